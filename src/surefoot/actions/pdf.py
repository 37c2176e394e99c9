"""The text of the PDFs that a tab shows, which Chromium's viewer keeps out of the page."""

from __future__ import annotations

import asyncio
import base64
import io
from collections.abc import Iterator, Sequence
from typing import Any

from playwright.async_api import Error as PlaywrightError

from surefoot.browser.document import Document
from surefoot.errors import ActionError
from surefoot.view.elements import Line

MAX_BYTES = 50_000_000
_CHUNK = 1_000_000
_DOWNLOAD_S = 45


async def pdf_lines(documents: Sequence[Document]) -> list[Line]:
    """The lines of those documents that are PDFs."""
    lines: list[Line] = []
    for document in documents:
        try:
            tree = (await _send(document, "Page.getFrameTree"))["frameTree"]
            frame = next((each for each in _frames(tree) if each["id"] == document.frame_id), {})
            if frame.get("mimeType") != "application/pdf":
                continue
            content = await _content(document, frame["url"])
        except PlaywrightError as error:
            raise ActionError(f"the page could not be read: {error.message}") from None
        lines += [Line([[text]]) for text in await asyncio.to_thread(_text_lines, content)]
    return lines


def _frames(tree: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _frames(child)


async def _send(document: Document, method: str, **params: Any) -> dict[str, Any]:
    return await document.tab.race(document.connection.session.send(method, params), _DOWNLOAD_S)


async def _content(document: Document, url: str) -> bytes:
    where = {"frameId": document.frame_id, "url": url}
    if not url.startswith("http"):
        reply = await _send(document, "Page.getResourceContent", **where)
        return _decoded(reply["content"], reply)
    # The browser keeps no copy of one from the network, so it asks again, with the tab's cookies.
    options = {"disableCache": False, "includeCredentials": True}
    reply = await _send(document, "Network.loadNetworkResource", **where, options=options)
    if not (stream := reply["resource"].get("stream")):
        raise ActionError("the site would not send the PDF a second time; download it instead")
    content = bytearray()
    while not reply.get("eof") and len(content) <= MAX_BYTES:
        reply = await _send(document, "IO.read", handle=stream, size=_CHUNK)
        content += _decoded(reply["data"], reply)
    await _send(document, "IO.close", handle=stream)
    return bytes(content)


def _decoded(data: str, reply: dict[str, Any]) -> bytes:
    return base64.b64decode(data) if reply.get("base64Encoded") else data.encode()


def _text_lines(content: bytes) -> list[str]:
    import pypdf  # slow to import, and seldom needed

    if len(content) > MAX_BYTES:
        raise ActionError(f"the PDF is over {MAX_BYTES // 10**6} MB; open a smaller one")
    try:
        pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages]
    except Exception as error:  # a damaged file makes pypdf raise nearly anything
        raise ActionError(f"the PDF cannot be read ({error}); is it damaged or locked?") from None
    if lines := [line for page in pages for line in page.splitlines() if line.strip()]:
        return lines
    raise ActionError("the PDF holds no text, as a scan would; read it from a screenshot")
