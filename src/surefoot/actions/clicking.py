"""Actions of the pointer."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field

from surefoot.actions import pointer
from surefoot.actions.context import ActionContext
from surefoot.actions.registry import action
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.errors import ActionError
from surefoot.view.elements import Element

Count = Annotated[int, Field(ge=1, le=3)]
Direction = Literal["up", "down", "left", "right", "top", "bottom"]
_DRAG_STEPS = 6


@action()
async def click(
    ctx: ActionContext, target: Element, button: pointer.Button = "left", count: Count = 1
) -> str:
    """count 2 is a double click."""
    await pointer.click(ctx, target, button, count)
    return ""


@action()
async def click_at(ctx: ActionContext, x: float, y: float) -> str:
    """Click pixels of a screenshot, where there is no ref."""
    width, height = await (await ctx.tab.document()).call("viewportSize")
    if not (0 <= x < width and 0 <= y < height):
        raise ActionError(f"the point is outside the {width}x{height} screenshot")
    await pointer.point_at(ctx, x, y)
    await ctx.tab.input(ctx.tab.page.mouse.click(x, y))
    return ""


@action(effect="read")
async def hover(ctx: ActionContext, target: Element) -> str:
    first = await pointer.hover(ctx, target)
    # The menu that the pointer has left may close, and shift the page under it.
    with suppress(ActionError):
        await ctx.tabs.settle(target.document)
        now = await pointer.aim(ctx, target, scroll=False)
        if abs(now.x - first.x) > now.size[0] / 2 or abs(now.y - first.y) > now.size[1] / 2:
            await pointer.move(ctx, now.x, now.y)
    return ""


@action()
async def check(ctx: ActionContext, target: Element, checked: bool = True) -> str:
    state = await pointer.confirm(ctx, target, "toggleState")
    word = "checked" if checked else "unchecked"
    if state is None:
        raise ActionError("it is no checkbox, radio or switch; name the box, or click this")
    if state["checked"] == checked:
        return f"it was already {word}"
    if state["radio"] and not checked:
        raise ActionError("a radio cannot be unchecked; check another one")
    with suppress(DocumentGone, DialogOpened, TabClosed):
        # A mixed box may pass through the other state first.
        for _ in range(2 if state["checked"] == "mixed" else 1):
            await pointer.click(ctx, target)
            await ctx.tabs.settle(target.document)
            try:
                await pointer.confirm(ctx, target)
            except ActionError as error:  # a list may replace or drop the row that was ticked
                if isinstance(error, pointer.Recycled) and target.identity["twinned"]:
                    return "and then its row changed"
            state = await target.document.call("toggleState", target.node)
            if state is None or state["checked"] == checked:
                return f"now {word}"
        raise ActionError(f"it was clicked, but did not become {word}")
    return ""


@action()
async def drag(ctx: ActionContext, target: Element, to: Element) -> str:
    tab = ctx.tab
    await pointer.aim(ctx, to)  # so that both are on screen, where they can be
    start = await pointer.hover(ctx, target)
    try:
        end = await pointer.aim(ctx, to, scroll=False)
    except pointer.Covered:
        end = None
    together = to.document is target.document
    below = together and await to.document.call("dropBelow", target.node, to.node)
    before = await target.document.call("dragState", target.node)
    await tab.input(tab.page.mouse.down())
    try:
        await target.document.call("settle", 1000)  # some lists lift an item only once it is held
        await pointer.move(ctx, start.x + 6, start.y + 6, steps=2)
        await target.document.call("settle", 500)
        if end:  # lifting may have made room for drop zones; the lifted item may also hide it
            with suppress(ActionError):
                end = await pointer.aim(ctx, to, scroll=False)
        end = end or await pointer.aim(ctx, to)
        x, y = (end.x, end.y + below) if below else _drop_point(start, end)
        await pointer.move(ctx, x - 1, y, steps=_DRAG_STEPS)
        await to.document.call("settle", 1000)
        await pointer.move(ctx, x, y)
    finally:
        await tab.input(tab.page.mouse.up())
    with suppress(DocumentGone, DialogOpened, TabClosed):
        await ctx.tabs.settle(target.document, to.document)
        after = await target.document.call("dragState", target.node)
        unmoved = after["look"] == before["look"] and "drop" not in after["events"]
        if unmoved and together:
            if "dragstart" in after["events"]:
                raise ActionError("that place did not accept the drop")
            return "but nothing on the page moved"
    return ""


def _drop_point(start: pointer.Aim, end: pointer.Aim) -> tuple[float, float]:
    """A sortable list swaps two like items only once the pointer is past the middle."""
    alike = all(abs(a - b) <= 0.3 * max(a, b) for a, b in zip(start.size, end.size))
    across, down = end.x - start.x, end.y - start.y
    if not alike:
        return end.x, end.y
    if abs(down) >= abs(across):
        return end.x, end.y + end.size[1] * (0.25 if down > 0 else -0.25)
    return end.x + end.size[0] * (0.25 if across > 0 else -0.25), end.y


@action(effect="read")
async def scroll(
    ctx: ActionContext, direction: Direction | None = None, target: Element | None = None
) -> str:
    """The page, or the box at ref. With no direction, brings ref into view."""
    if target:
        await pointer.confirm(ctx, target)
    if target and not direction:
        await target.document.call("reveal", target.node)
        return ""
    direction = direction or "down"
    document = target.document if target else await ctx.tab.document()
    further = ctx.viewer.shown_below if direction == "down" else 0
    moved = await document.call("scrollBox", target and target.node, direction, further)
    while "frame" in moved:
        if not (inner := await ctx.tab.child_document(document, moved["frame"])):
            raise ActionError("the frame has not loaded")
        document = inner
        moved = await document.call("scrollBox", None, direction, further)
    if "wheel" in moved:
        moved = await _turn_wheel(ctx, document, target, *moved["wheel"])
    ctx.viewer.shown_below = 0
    await ctx.tabs.settle(document)
    if record := ctx.outcome.record:
        record.scroll_x, record.scroll_y = moved["x"], moved["y"]
    return "" if moved["x"] or moved["y"] else "already at the end"


async def _turn_wheel(
    ctx: ActionContext, document: Document, target: Element | None, x: int, y: int
) -> dict[str, int]:
    """For a box or a page that scrolls by script. Only a change shows that a page did."""
    if target:
        await pointer.hover(ctx, target)
    else:
        width, height = await document.call("viewportSize")
        await pointer.move(ctx, width / 2, height / 2)
    before = target or await document.call("markupHash")
    await ctx.tab.input(ctx.tab.page.mouse.wheel(x, y))
    await document.call("nextFrame")
    await ctx.tabs.settle(document)
    turned = target or before != await document.call("markupHash")
    return {"x": x, "y": y} if turned else {"x": 0, "y": 0}
