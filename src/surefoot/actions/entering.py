"""Actions of the keyboard."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from surefoot.actions import keyboard, pointer
from surefoot.actions.choosing import select
from surefoot.actions.context import ActionContext
from surefoot.actions.registry import action
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.errors import ActionError
from surefoot.view.elements import Element

_FORMATS = {
    "date": "2031-03-09",
    "time": "14:30",
    "datetime-local": "2031-03-09T14:30",
    "month": "2031-03",
    "week": "2031-W10",
    "color": "#336699",
    "range": "7",
}
_COPYING = re.compile(
    r"(?=.*(Control|Meta))(.*\+)?(key)?(c|x|Insert)(\+|$)|(?=.*Shift).*Delete", re.I
)
_MAX_SLIDER_KEYS = 500


@action(name="type")
async def type_into(ctx: ActionContext, target: Element, text: str, submit: bool = False) -> str:
    """Replaces the text; ISO in a type=date or time field. submit presses Enter."""
    field = await pointer.confirm(ctx, target, "fieldKind")
    if field["disabled"]:
        raise ActionError("it is disabled")
    if field["kind"] == "select":
        return await select(ctx, target, [text])
    if field["kind"] == "readonly":  # against autofill, a field may be so until it has the focus
        await target.document.call("giveFocus", target.node)
        field = await target.document.call("fieldKind", target.node)
    if field["kind"] == "readonly":
        raise ActionError("it is read-only; if it is a picker, click it")
    if field["kind"] == "other" or (field["role"] == "link" and not field["editable"]):
        raise ActionError("it is not a text field")
    value = ctx.reveal(text, target.document)
    secret = bool(ctx.vault.mentions(text))
    if field["kind"] == "slider":
        return await _slide(ctx, target, value)
    if field["kind"] == "direct":
        if not await target.document.call("setValue", target.node, value, secret):
            raise ActionError(f"this field takes a value like {_FORMATS[field['type']]}")
        note = await _read_back(ctx, target.document, value, {"before": None, "proxy": False})
    else:
        if not (field["editable"] and field["focused"]):
            await _focus(ctx, target, field["editable"])
        note = await replace_text(ctx, target.document, target.node, value, secret)
    if submit:
        await keyboard.press(ctx.tab, "Enter")
    return note


async def _focus(ctx: ActionContext, target: Element, editable: bool) -> None:
    if not editable and target.role == "button":
        # Clicking it to see whether a field appears could submit a form.
        raise ActionError("it is not a text field")
    try:
        await pointer.click(ctx, target, patient=False)
    except pointer.Covered as covered:
        # Under the suggestions of the field before, a person would get there with the Tab key.
        if covered.modal or not await target.document.call("giveFocus", target.node):
            raise


async def replace_text(
    ctx: ActionContext, document: Document, node: int | None, value: str, secret: bool
) -> str:
    """Type over the text of the focused field, and report what it holds if that differs."""
    field = await document.call("beginTyping", node)
    if field is None:
        raise ActionError("no text field took the focus")
    value = value.replace("\r\n", "\n")
    if not field["multiline"]:
        value = re.sub(r"[\r\n]+", " ", value.rstrip("\r\n"))
    if not field["selected"]:
        await keyboard.select_all(ctx.tab, field["mac"])
    if not value or (field["before"].strip() and not field["selected"]):
        await keyboard.press(ctx.tab, "Backspace")
    spills = 0 < field["room"] < len(value) <= 32
    if field["unheard"] and value and not spills:
        if secret and not await document.call("beforeKey", False, True):
            raise ActionError("the field lost the focus, so the secret was not typed")
        # No script listens for keys or input there, so none can tell this from typing.
        await ctx.tab.input(ctx.tab.key_event({"text": value}, "insertText"))
    else:
        await keyboard.type_text(document, value, careful=spills, secret=secret)
    return await _read_back(ctx, document, value, field)


async def _read_back(ctx: ActionContext, document: Document, typed: str, field: Any) -> str:
    with suppress(DocumentGone, DialogOpened, TabClosed):
        now = await document.call("readBack")
        if now is None or field["proxy"] or now["text"].split() == typed.split():
            return ""
        if not now["focused"]:
            return "the page moved the focus on while typing"
        held = ctx.viewer.notation.quoted(now["text"])
        if now["text"] == field["before"] and _letters(now["text"]) != _letters(typed):
            still = "" if now["secret"] else f", and holds {held}"
            raise ActionError(f"the field refused the text{still}")
        note = "the field changed the text" if now["secret"] else f"the field now holds {held}"
        if field.get("selected") and _lost_some(typed, now["text"]):
            # So that nothing submits the wrong value before somebody has looked at it.
            raise ActionError(f"not all of the text was kept; {note}")
        return note
    return ""


def _lost_some(typed: str, held: str) -> bool:
    """A mask may add to a text and move its punctuation, but 1,50 is not 150."""
    rest = iter(_letters(held))
    return not all(letter in rest for letter in _letters(typed)) or bool(
        held.isdigit() and re.fullmatch(r"-\d+|-?\d*[.,]\d+", typed.strip())
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


async def _slide(ctx: ActionContext, target: Element, value: str) -> str:
    try:
        wanted = float(value)
    except ValueError:
        raise ActionError("a slider takes a number") from None
    await target.document.call("giveFocus", target.node)
    now = await target.document.call("sliderValue", target.node)
    rising = wanted > now
    for _ in range(_MAX_SLIDER_KEYS):
        if now == wanted or (wanted > now) != rising:
            break
        await keyboard.press(ctx.tab, "ArrowRight" if rising else "ArrowLeft")
        before, now = now, await target.document.call("sliderValue", target.node)
        if now == before:
            break
    if now != wanted:
        raise ActionError(f"the slider stopped at {now:g}")
    return ""


@action()
async def press(ctx: ActionContext, keys: str, target: Element | None = None) -> str:
    """E.g. Enter, Control+a."""
    if target:
        await pointer.confirm(ctx, target)
        if not await target.document.call("giveFocus", target.node):
            raise ActionError("it cannot take the focus")
    mac = "+" in keys and await (await ctx.tab.document()).call("isMac")
    for chord in keyboard.chords(ctx.fill(keys), mac):
        await refuse_copying_secrets(ctx, chord)
        await keyboard.press(ctx.tab, chord)
    return ""


async def refuse_copying_secrets(ctx: ActionContext, chord: str) -> None:
    """The clipboard would carry a secret to any other site."""
    if ctx.vault and _COPYING.match(chord):
        document, _ = await ctx.viewer.locate(None)
        if ctx.vault.spans(await document.call("selectedText")) or await document.call(
            "isInSecret"
        ):
            raise ActionError("a secret may not be copied")
