"""The actions of computer-use mode, which point at CSS pixels of the viewport.

Those that stand in for a built-in action hand over to it when given a ref or a label, so plain
commands and recordings work in this mode too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal

from surefoot.actions import by_position_keys as keys
from surefoot.actions import choosing, clicking, looking, pointer
from surefoot.actions.builtin import BUILTIN
from surefoot.actions.context import ActionContext
from surefoot.actions.registry import ActionSpec, FunctionAction, action
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.errors import ActionError
from surefoot.results import Action
from surefoot.view.elements import Element

INVALID_CALL = "invalid_call"
Modifiers = Sequence[Literal["Control", "Shift", "Alt", "Meta"]]
Pixel = float | None

_DRAG_STEPS = 6
_OPTIONS_SHOWN = 60


@action()
async def click(
    ctx: ActionContext,
    x: Pixel = None,
    y: Pixel = None,
    button: pointer.Button = "left",
    count: clicking.Count = 1,
    modifiers: Modifiers = (),
    target: Element | None = None,
) -> str:
    if target:
        async with keys.holding(ctx, modifiers):
            return await clicking.click(ctx, target, button, count)
    x, y = _point(x, y)
    document, element = await _name_target(ctx, x, y)
    # On Linux that pastes whatever was last selected, on any site.
    if button == "middle" and ctx.vault and (not element or element.role != "link"):
        raise ActionError("in a task with secrets, the middle button works only on links")
    await pointer.point_at(ctx, x, y)
    async with keys.holding(ctx, modifiers):
        await ctx.tab.input(ctx.tab.page.mouse.click(x, y, button=button, click_count=count))
    if document.parent and not element:  # the executor waits only for a target's frame
        await ctx.tabs.settle(document)
    return _about_dropdown(ctx, element) if element else ""


def _about_dropdown(ctx: ActionContext, element: Element) -> str:
    options = element.states.get("options")
    if not options or element.role != "combobox" or element.disabled:
        return ""
    shown = ", ".join(ctx.viewer.notation.quoted(each, 80) for each in options[:_OPTIONS_SHOWN])
    more = f" and {len(options) - _OPTIONS_SHOWN} more" if len(options) > _OPTIONS_SHOWN else ""
    return f"screenshots do not show this dropdown's list; call select with one of {shown}{more}"


@action(effect="read")
async def hover(
    ctx: ActionContext,
    x: Pixel = None,
    y: Pixel = None,
    modifiers: Modifiers = (),
    target: Element | None = None,
) -> str:
    if target:
        return await clicking.hover(ctx, target)
    x, y = _point(x, y)
    await _name_target(ctx, x, y)
    async with keys.holding(ctx, modifiers):
        await _move(ctx, x, y)
    return ""


@action(effect="read")
async def scroll(
    ctx: ActionContext,
    x: Pixel = None,
    y: Pixel = None,
    scroll_x: float = 0,
    scroll_y: float = 0,
    modifiers: Modifiers = (),
    direction: clicking.Direction | None = None,
    target: Element | None = None,
) -> str:
    """Turn the wheel over a point, or scroll a screen in a direction."""
    if target or direction:
        return await clicking.scroll(ctx, direction, target)
    await pointer.move(ctx, *_point(x, y))
    async with keys.holding(ctx, modifiers):
        await ctx.tab.input(ctx.tab.page.mouse.wheel(scroll_x, scroll_y))
    with suppress(DocumentGone, DialogOpened, TabClosed):
        await (await ctx.tab.document()).call("nextFrame")  # in which the scrolling begins
    return ""


@action()
async def drag(
    ctx: ActionContext,
    x: Pixel = None,
    y: Pixel = None,
    to_x: Pixel = None,
    to_y: Pixel = None,
    via: Sequence[tuple[float, float]] = (),
    modifiers: Modifiers = (),
    target: Element | None = None,
    to: Element | None = None,
) -> str:
    if target and to:
        async with keys.holding(ctx, modifiers):
            return await clicking.drag(ctx, target, to)
    start, end = _point(x, y), _point(to_x, to_y)
    ctx.outcome.to_target = await ctx.viewer.element_at(*end)
    async with keys.holding(ctx, modifiers):
        try:
            await mouse_down(ctx, *start)
            for point in via:
                await pointer.move(ctx, *point, steps=2)
            await mouse_up(ctx, *end)
        finally:
            await keys.release(ctx, [keys.MOUSE])
    return ""


@action()
async def mouse_down(ctx: ActionContext, x: float, y: float) -> str:
    document, _ = await _name_target(ctx, x, y)
    if ctx.vault:  # selected text can be dragged into a frame or a tab of another site
        selection = await document.call("describeSelection")
        if selection["secret"] or ctx.vault.spans(selection["text"]):
            raise ActionError("a secret is selected, and may not be dragged")
    await pointer.move(ctx, x, y)
    tab = ctx.held[keys.MOUSE] = ctx.tab
    await tab.input(tab.page.mouse.down())
    return ""


@action()
async def mouse_up(ctx: ActionContext, x: float, y: float) -> str:
    await _move(ctx, x, y)
    await ctx.tab.input(ctx.tab.page.mouse.up())
    ctx.held.pop(keys.MOUSE, None)
    return ""


async def _move(ctx: ActionContext, x: float, y: float) -> None:
    # A page takes a move for a drag only if it passes through points between, and rests at its end.
    if keys.MOUSE in ctx.held and ctx.cursor != (x, y):
        await pointer.move(ctx, x, y, steps=_DRAG_STEPS)
        await ctx.tabs.settle()
    await pointer.move(ctx, x, y)


@action()
async def upload(
    ctx: ActionContext,
    files: choosing.Names,
    x: Pixel = None,
    y: Pixel = None,
    target: Element | None = None,
) -> str:
    """Give files to the file field or upload button that you have just clicked."""
    if not (target := target or (await _name_target(ctx, *_point(x, y)))[1]):
        raise ActionError("no file field or button is under the pointer; click one first")
    return await choosing.upload(ctx, target, files)


@action(effect="read")
async def zoom(ctx: ActionContext, region: tuple[float, float, float, float]) -> str:
    """The whole viewport is pictured; the planner cuts the region out at its model's size."""
    return await looking.screenshot(ctx)


@action(effect="read")
async def cursor_position(x: float, y: float) -> str:
    """The planner answers it, in its model's coordinates."""
    return ""


def _point(x: Pixel, y: Pixel) -> tuple[float, float]:
    if x is None or y is None:
        raise ActionError("it needs a point")
    return x, y


async def _name_target(ctx: ActionContext, x: float, y: float) -> tuple[Document, Element | None]:
    document, ctx.outcome.target = await ctx.viewer.locate({"x": x, "y": y})
    return document, ctx.outcome.target


class _InvalidCall(ActionSpec):
    """Stands in a step for a call that could not be translated, and never runs."""

    def __init__(self) -> None:
        super().__init__(INVALID_CALL, "", "read")
        self.builtin = True

    def schema(self) -> dict[str, Any]:
        return {"type": "object", "properties": {}}

    def validate(self, action: Action) -> dict[str, Any]:
        raise ActionError("the model is told so")

    def invoke(self, context: ActionContext, arguments: dict[str, Any]) -> None:
        raise AssertionError("it never passes validation")


_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    *(click, hover, scroll, drag, mouse_down, mouse_up, upload, zoom, cursor_position),
    *(keys.type_at, keys.press, keys.key_down, keys.key_up, keys.select),
)
_SPECS = (*BUILTIN, *map(FunctionAction, _FUNCTIONS), _InvalidCall())
# The built-in actions, with these in the place of those of the same name.
BY_POSITION = tuple({spec.name: spec for spec in _SPECS}.values())
