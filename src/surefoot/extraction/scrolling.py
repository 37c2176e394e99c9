"""The rows that a page loads, or draws, only as it is scrolled."""

from __future__ import annotations

import asyncio
import itertools
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from surefoot.actions.context import ActionContext
from surefoot.actions.listing import MAX_CHARACTERS, Listing
from surefoot.actions.pdf import pdf_lines
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened
from surefoot.errors import ActionError
from surefoot.extraction.stitching import Stitched
from surefoot.view.elements import Line

MAX_LOADS = 30
MAX_S = 120.0
_MESSAGE_LINES = 2  # that may come and go with the scrolling, such as "Back to top"
_GOES_ON = "The list goes on as it is scrolled, and only its beginning was read."
_EARLIER_PAGES = "The pages before the last were not scrolled, so they may lack rows."


async def read_scrolled(context: ActionContext, listing: Listing) -> None:
    """Complete the listing's last page, and leave it scrolled as it was."""
    shown = [each for each in context.tab.documents.values() if each.url]
    scrolls = await _ask(shown, "beginSweep")
    if not (documents := list(itertools.compress(shown, scrolls))):
        return
    sweep = _Sweep(context, documents)
    try:
        lines = await sweep.read()
    finally:
        with suppress(ActionError):
            await _ask(documents, "endSweep")
    if lines is None:
        return
    page = listing.pages[-1]
    lines += await pdf_lines([each for each in shown if each.alive])
    if len(listing.pages) > 1 and len(lines) > len(page.lines) + _MESSAGE_LINES:
        listing.gaps.append(_EARLIER_PAGES)
    listing.pages[-1] = replace(page, lines=lines)
    listing.gaps += [_GOES_ON] * sweep.cut_off


async def _ask(documents: list[Document], function: str, *arguments: str) -> list[Any]:
    async def ask(document: Document) -> Any:
        with suppress(DocumentGone):  # a frame may go as it is scrolled past
            return await document.call(function, *arguments)

    return await asyncio.gather(*map(ask, documents))


class _Sweep:
    def __init__(self, context: ActionContext, documents: list[Document]) -> None:
        self._context = context
        self._documents = documents
        self._top = context.tab.documents.get(context.tab.target_id)
        self._deadline = time.monotonic() + MAX_S
        self._height = 0
        self._changed = False  # since the last look
        self.cut_off = False

    async def read(self) -> list[Line] | None:
        """All the lines; or None, if scrolling changes nothing."""
        await self._measure()
        await self._load("top")
        await self._load("end")
        if not self._changed:
            return None
        at_end = await self._look()
        await self._scroll("top")
        at_top = await self._look()
        if not _are_rows(_lacking(at_top, at_end)):
            return at_end
        # Rows that differ only with the time, such as prices, must not be read twice.
        await self._scroll("end")
        passing = _lacking(_lacking(at_end, at_top), await self._look())
        if not _are_rows(_lacking(_lacking(at_end, at_top), passing)):
            return at_end
        await self._scroll("top")
        return await self._step_through()

    async def _load(self, edge: str) -> None:
        for _ in range(MAX_LOADS):
            before = self._height
            await self._scroll(edge)
            if self._height <= before or not self._changed:
                return
            if time.monotonic() > self._deadline:
                break
        self.cut_off = True

    async def _step_through(self) -> list[Line]:
        rows = Stitched()
        while True:
            if self._changed or not rows.size:
                lines = await self._look()
                rows.add(lines, await self._tops({line.group for line in lines}))
            if not await self._scroll("on"):
                return rows.lines
            if rows.size > MAX_CHARACTERS or time.monotonic() > self._deadline:
                self.cut_off = True
                return rows.lines

    async def _tops(self, groups: set[str]) -> dict[str, float]:
        tops: dict[str, float] = {}
        for document in (each for each in self._documents if each.alive):
            own = [group for group in groups if group.startswith(f"{document.frame_id}/")]
            numbers = [int(group.rpartition("/")[2]) for group in own]
            tops |= zip(own, await document.call("sweepTops", numbers))
        return tops

    async def _scroll(self, where: str) -> bool:
        if moved := any(await _ask(self._documents, "sweep", where)):
            await self._context.tabs.settle(*self._documents)
            await self._measure()
        if self._top and not self._top.alive:
            raise ActionError("another page loaded while this one was being scrolled")
        return moved

    async def _measure(self) -> None:
        states = list(filter(None, await _ask(self._documents, "sweepState")))
        self._height = sum(state["height"] for state in states)
        self._changed |= any(state["changed"] for state in states)

    async def _look(self) -> list[Line]:
        self._changed = False
        if (found := await self._context.viewer.survey("all")) is None:
            raise DialogOpened
        return found.lines


def _lacking(lines: list[Line], others: list[Line]) -> list[Line]:
    known = {line.text for line in others}
    return [line for line in lines if line.text not in known]


def _are_rows(lines: list[Line]) -> bool:
    return len(lines) > _MESSAGE_LINES or any(line.group for line in lines)
