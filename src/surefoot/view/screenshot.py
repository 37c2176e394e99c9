"""Pictures of the viewport, in CSS pixels, without our cursor and with secrets painted over."""

from __future__ import annotations

import asyncio
import base64
import struct
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError

from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, Tab, TabClosed
from surefoot.view.elements import View
from surefoot.view.viewer import Viewer

_ATTEMPTS = 3
_PNG_SIZE_AT = 16


async def screenshot(viewer: Viewer, marks: View | None = None) -> bytes | None:
    """A PNG, with the refs of `marks` drawn on it. None while a dialog blocks the page."""
    for _ in range(_ATTEMPTS):
        tab = viewer.tabs.current
        if tab.dialog:
            break
        # A document that arrives between the masks and the picture would be unmasked.
        with suppress(DocumentGone, DialogOpened, TabClosed, PlaywrightError):
            documents = await _documents(viewer, tab)
            drawn = True
            try:
                ready = await asyncio.gather(*(_prepare(viewer, each, marks) for each in documents))
                drawn = any(each["drawn"] for each in ready)
                picture = await _capture(tab, ready[0])
            finally:
                if drawn or viewer.vault:
                    await asyncio.gather(*(each.call("endScreenshot") for each in documents))
            return picture
    return None


async def _capture(tab: Tab, screen: dict[str, Any]) -> bytes:
    """Playwright's way takes seven round trips, so it is kept for pictures that need scaling."""
    if screen["density"] == 1:
        picture = base64.b64decode((await tab.send("Page.captureScreenshot"))["data"])
        if list(struct.unpack_from(">II", picture, _PNG_SIZE_AT)) == screen["size"]:
            return picture
    return await tab.race(tab.page.screenshot(scale="css", caret="initial"))


async def _documents(viewer: Viewer, tab: Tab) -> list[Document]:
    # A survey also opens closed shadow roots, where a secret may stand.
    if (len(tab.page.frames) > 1 or viewer.vault) and (found := await viewer.survey()):
        return found.documents
    return [await tab.document()]


async def _prepare(viewer: Viewer, document: Document, marks: View | None) -> Any:
    elements = [e for e in marks.elements if e.document is document] if marks else []
    secrets = viewer.vault.spans(await document.call("textOnScreen")) if viewer.vault else []
    unread = list(document.silent_frames) if viewer.vault else []
    return await document.call(
        "beginScreenshot", [(e.node, e.ref) for e in elements], secrets, unread
    )
