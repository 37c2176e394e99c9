"""Actions that only look or wait."""

from __future__ import annotations

import asyncio
import time
from typing import Annotated

from pydantic import Field

from surefoot.actions.context import ActionContext
from surefoot.actions.registry import action
from surefoot.errors import ActionError
from surefoot.view.elements import Element, Line
from surefoot.view.screenshot import screenshot as take_screenshot

MAX_WAIT_MS = 60_000
TEXT_WAIT_MS = 5_000
_MAX_FIND_CHARACTERS = 3000
_CHANGE_WAIT_MS = 1000  # a change inside a frame or a shadow root is noticed no later


@action(effect="read")
async def find(ctx: ActionContext, text: Annotated[str, Field(min_length=1)]) -> str:
    sought = " ".join(ctx.fill(text).split())
    lines, count = await ctx.viewer.find(sought)
    if not lines:
        return "no match on the page; a list that loads as it scrolls may hold more"
    lines.sort(key=lambda line: _best_match(line, sought)[0])
    if first := _best_match(lines[0], sought)[1]:
        await first.document.call("reveal", first.node)
    shown: list[str] = []
    for written in ctx.viewer.notation.lines(lines, sought=sought):
        if shown and sum(map(len, shown)) + len(written) > _MAX_FIND_CHARACTERS:
            break
        shown.append(written)
    more = f", the first {len(shown)}" if count > len(shown) else ""
    return "\n".join([f"{count} match{'es' * (count > 1)}{more}:", *shown])


def _best_match(line: Line, sought: str) -> tuple[int, Element | None]:
    """A rank, lower for a closer match, and the element to bring into view."""
    exact = [element for element in line.elements if element.is_labelled(sought)]
    partial = [element for element in line.elements if sought.casefold() in element.name.casefold()]
    return (0 if exact else 1), next(iter([*exact, *partial, *line.elements]), None)


@action(effect="read")
async def wait(
    ctx: ActionContext, time_ms: Annotated[int, Field(ge=0)] | None = None, text: str | None = None
) -> str:
    """For a time, or until a text shows."""
    if not text:
        await asyncio.sleep(min(1000 if time_ms is None else time_ms, MAX_WAIT_MS) / 1000)
        return ""
    limit = min(time_ms or TEXT_WAIT_MS, MAX_WAIT_MS) / 1000
    deadline = time.monotonic() + limit
    while not await ctx.viewer.shows(ctx.fill(text)):
        left = deadline - time.monotonic()
        if left <= 0 or ctx.tab.dialog:
            raise ActionError(f"the text did not show within {limit:g} s")
        await ctx.viewer.await_change(min(left * 1000, _CHANGE_WAIT_MS))
    return ""


@action(effect="read")
async def screenshot(ctx: ActionContext) -> str:
    ctx.outcome.image = await take_screenshot(ctx.viewer)
    if ctx.outcome.image is None:
        raise ActionError("the page could not be pictured")
    return ""
