"""The keyboard as computer-use models know it: keys go to the focus, and may be held down."""

from __future__ import annotations

import asyncio
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any

from playwright.async_api import Error as PlaywrightError
from pydantic import Field

from surefoot.actions import choosing, entering, keyboard, pointer
from surefoot.actions.context import ActionContext
from surefoot.actions.looking import MAX_WAIT_MS
from surefoot.actions.registry import action
from surefoot.browser.document import Document
from surefoot.errors import ActionError, BrowserError
from surefoot.view.elements import Element

MOUSE = "mouse"  # among the held keys, the left button
_LIFT_S = 2.0
_CODE_LENGTH = 32  # a longer text is no code that spreads over boxes
_SHORTCUT_KEYS = {"Control", "Meta", "ControlOrMeta"}
_COPY_KEYS = {"c", "C", "KeyC", "x", "X", "KeyX", "Insert", "Numpad0"}
_CUT_KEYS = {"Delete", "NumpadDecimal"}  # with Shift
_KEYS_IN_TEXT = {"\n": "Enter", "\t": "Tab"}


@action(name="type")
async def type_at(
    ctx: ActionContext,
    text: str,
    x: float | None = None,
    y: float | None = None,
    replace: bool | None = None,
    submit: bool = False,
    target: Element | None = None,
) -> str:
    """At the caret, after a click on the point if one is given."""
    if target and replace is not False:
        return await entering.type_into(ctx, target, text, submit)
    if target:
        await _give_focus(ctx, target)
    elif x is not None and y is not None:
        await pointer.point_at(ctx, x, y)
        await ctx.tab.input(ctx.tab.page.mouse.click(x, y))
        await ctx.tabs.settle()
    note = await _type_lines(ctx, text.replace("\r\n", "\n"), bool(replace))
    if submit:
        await keyboard.press(ctx.tab, "Enter")
    return note


async def _type_lines(ctx: ActionContext, text: str, replace: bool) -> str:
    """Line breaks and tabs are keys, except within the text of a field that has lines."""
    note = ""
    while True:
        document = await _focused(ctx)
        field = await document.call("describeFocus")
        ctx.reveal(text, document)  # a secret that does not belong here stops it before any key
        head, *rest = re.split(r"(\n)\Z" if field["multiline"] else r"([\n\t])", text, maxsplit=1)
        note = await _enter(ctx, document, field, head, replace) or note
        if rest:
            await keyboard.press(ctx.tab, _KEYS_IN_TEXT[rest[0]])
        if not (rest and rest[1]):
            return note
        await ctx.tabs.settle(document)
        text, replace = rest[1], False


async def _enter(
    ctx: ActionContext, document: Document, field: dict[str, Any], text: str, replace: bool
) -> str:
    value, secret = ctx.reveal(text, document), bool(ctx.vault.mentions(text))
    # A date is taken whole. In any other form it is typed as a person would.
    if (
        field["picker"]
        and value
        and await document.call("setValue", field["picker"], value, secret)
    ):
        return ""
    if replace and not (field["dropdown"] or field["picker"]):
        return await entering.replace_text(ctx, document, None, value, secret)
    value = value if field["multiline"] else re.sub(r"[\r\n\t]+", " ", value)
    spills = 0 < field["room"] < len(value) <= _CODE_LENGTH
    await keyboard.type_text(document, value, careful=spills, secret=secret)
    lands = field["editable"] or field["dropdown"] or field["picker"]
    return "but no text field had the focus" if value and not lands else ""


async def _give_focus(ctx: ActionContext, target: Element) -> None:
    await pointer.confirm(ctx, target)
    if not await target.document.call("giveFocus", target.node):
        raise ActionError("it cannot take the focus")


async def _focused(ctx: ActionContext) -> Document:
    """The document with the focus. The outcome names the element that had it first."""
    document, element = await ctx.viewer.locate(None)
    ctx.outcome.target = ctx.outcome.target or element
    return document


@action()
async def press(
    ctx: ActionContext,
    keys: str,
    repeat: Annotated[int, Field(ge=1, le=200)] = 1,
    time_ms: Annotated[int, Field(ge=0)] | None = None,
    target: Element | None = None,
) -> str:
    """`time_ms` holds the keys down."""
    if target:
        await _give_focus(ctx, target)
    document = target.document if target else await _focused(ctx)
    mac = "+" in keys and await document.call("isMac")
    chords = keyboard.chords(ctx.fill(keys), mac)
    for chord in chords * repeat:
        if time_ms is None:
            await _refuse_copying(ctx, _keys_of(chord))
            await keyboard.press(ctx.tab, chord)
        else:
            async with holding(ctx, _keys_of(chord)):
                await asyncio.sleep(min(time_ms, MAX_WAIT_MS) / 1000 / len(chords * repeat))
    if chords[-1] in ("Control+l", "Meta+l"):  # or the address would be typed into the page
        raise ActionError("this browser has no address bar; use navigate")
    return ""


@action()
async def key_down(ctx: ActionContext, keys: str) -> str:
    await _hold(ctx, _keys_of(keys))
    return ""


@action()
async def key_up(ctx: ActionContext, keys: str) -> str:
    await release(ctx, _keys_of(keys))
    return ""


@action()
async def select(ctx: ActionContext, options: choosing.Names, target: Element | None = None) -> str:
    """Choose by their labels in the native dropdown that you have just clicked."""
    if not (target := target or await ctx.viewer.focused()):
        raise ActionError("no dropdown has the focus; click it first")
    ctx.outcome.target = target
    await target.document.call("closeDropdown")
    return await choosing.select(ctx, target, options)


def _keys_of(keys: str) -> list[str]:
    return [key for chord in keyboard.chords(keys) for key in re.split(r"(?<=[^+])\+(?=.)", chord)]


async def _refuse_copying(ctx: ActionContext, keys: Iterable[str]) -> None:
    """Keys that are still held from earlier actions make a shortcut too."""
    down = {re.sub("(?<=.)(Left|Right)$", "", key) for key in (*ctx.held, *keys)}
    if (down & _SHORTCUT_KEYS and down & _COPY_KEYS) or ("Shift" in down and down & _CUT_KEYS):
        await entering.refuse_copying_secrets(ctx, "Control+c")


@asynccontextmanager
async def holding(ctx: ActionContext, keys: Iterable[str]) -> AsyncIterator[None]:
    fresh = [key for key in keys if key not in ctx.held]
    try:
        await _hold(ctx, fresh)
        yield
    finally:
        await release(ctx, fresh)


async def _hold(ctx: ActionContext, keys: list[str]) -> None:
    await _refuse_copying(ctx, keys)
    for key in keys:
        tab = ctx.held[key] = ctx.tab
        await tab.input(tab.page.keyboard.down(key))


async def release(ctx: ActionContext, keys: Iterable[str]) -> None:
    """Let go of those that are held. The button goes up off the page, where it clicks nothing."""

    async def lift(key: str) -> None:
        with suppress(PlaywrightError):  # the tab has closed, or it was no key
            if key == MOUSE:
                await tab.page.mouse.move(-1, -1)
                await tab.page.mouse.up()
            else:
                await tab.page.keyboard.up(key)

    for key in reversed([key for key in keys if key in ctx.held]):
        tab = ctx.held.pop(key)
        # Shielded: Playwright must hear of it even while a dialog keeps the page from answering.
        with suppress(ActionError, BrowserError, TimeoutError):
            await asyncio.wait_for(tab.race(asyncio.shield(lift(key))), _LIFT_S)
