"""Asking the observer in every frame, and joining the answers in reading order."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from surefoot.browser.document import Document, DocumentGone
from surefoot.errors import BrowserError
from surefoot.view.elements import Element, Line

MAX_FRAME_DEPTH = 6
MAX_FRAMES = 60
FRAME_PATIENCE_MS = 4000
FRAME_S = 12.0  # for a frame to answer; a second less at each level, so the innermost is blamed
SILENT_FRAME_S = 1.0


@dataclass
class Survey:
    """What one question found in a document and the frames in it."""

    url: str
    title: str
    lines: list[Line]
    outline: list[Line] = field(default_factory=list)  # the main headings of a long page
    documents: list[Document] = field(default_factory=list)
    found: int = 0
    status: int = 0  # HTTP
    skipped: bool = False  # parts far from the viewport were not looked at
    modal: bool = False
    loading: bool = False
    starting: bool = False  # still blank, though its scripts may not say what they wait for
    stale: bool = False  # a frame took time, in which the documents around it may have changed
    frames_left_out: bool = False
    screens: tuple[float, float] = (0, 0)  # left to scroll, above and below


async def survey(document: Document, question: dict[str, Any]) -> Survey:
    return await _Surveyor(question).ask(document, 0)


def element_from(document: Document, record: dict[str, Any]) -> Element:
    return Element(document, **record)


class _Surveyor:
    def __init__(self, question: dict[str, Any]) -> None:
        self._question = question
        self._frames = 0

    async def ask(self, document: Document, depth: int, around: Any = None) -> Survey:
        question = {**self._question, "around": around}
        if depth and question.get("patience"):
            question["patience"] = min(question["patience"], FRAME_PATIENCE_MS)
        answer = await document.survey(question)
        if count := answer.get("tooLarge"):
            raise BrowserError(
                f"The page is too large: it has {count:,} elements, and the limit is "
                f"{answer['limit']:,}. Open a smaller page, or a filtered view of this one."
            )
        result = Survey(
            answer["url"],
            answer["title"],
            [],
            [_line(document, row) for row in answer["outline"]],
            [document],
            answer.get("found", 0),
            answer["status"],
            answer.get("skipped", False),
            answer.get("modal", False),
            answer["loading"],
            starting=answer.get("starting", False),
            stale=bool(depth and answer["waited"]),
            screens=tuple(answer.get("screens", (0, 0))),
        )
        frames = {i: frame for i, row in enumerate(answer["lines"]) if (frame := _frame(row))}
        asked = (self._ask_frame(document, frame, depth + 1, result) for frame in frames.values())
        inner = dict(zip(frames, await asyncio.gather(*asked)))
        for index, row in enumerate(answer["lines"]):
            if index not in frames:
                result.lines.append(_line(document, row))
            elif part := inner[index]:
                _join(result, part, row["distance"])
        return result

    async def _ask_frame(
        self, parent: Document, frame: dict[str, Any], depth: int, outer: Survey
    ) -> Survey | None:
        self._frames += 1
        if depth > MAX_FRAME_DEPTH or self._frames > MAX_FRAMES:
            outer.frames_left_out = True
            return None
        node = frame["frame"]
        # A frozen advertisement must not end the task, nor cost its whole deadline at every look.
        seconds = SILENT_FRAME_S if node in parent.silent_frames else FRAME_S - depth
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    if document := await parent.tab.child_document(parent, node):
                        inner = await self.ask(document, depth, frame["around"])
                        parent.silent_frames.discard(node)
                        return inner
        except DocumentGone:
            outer.stale = True
            return None
        if node in parent.child_frames:
            parent.silent_frames.add(node)
            outer.frames_left_out = True
        return None


def _frame(row: dict[str, Any]) -> dict[str, Any] | None:
    first = next((part for cell in row["cells"] for part in cell), None)
    return first if isinstance(first, dict) and "frame" in first else None


def _line(document: Document, row: dict[str, Any]) -> Line:
    cells = [
        [part if isinstance(part, str) else element_from(document, part) for part in cell]
        for cell in row["cells"]
    ]
    group, family = (
        f"{document.frame_id}/{row[key]}" if key in row else "" for key in ("group", "family")
    )
    return Line(cells, row["kind"], row["level"], row["distance"], group, family, "afterGap" in row)


def _join(outer: Survey, inner: Survey, distance: float) -> None:
    for line in inner.lines:
        if distance:
            line.distance = distance + abs(line.distance) * (1 if distance > 0 else -1)
    outer.lines += inner.lines
    outer.documents += inner.documents
    outer.found += inner.found
    outer.skipped |= inner.skipped
    outer.loading |= inner.loading
    outer.stale |= inner.stale
    outer.frames_left_out |= inner.frames_left_out
    outer.screens = max(outer.screens, inner.screens, key=sum)
