"""Actions of the keyboard."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from surefoot.actions import keyboard, pointer
from surefoot.actions.choosing import select
from surefoot.actions.context import ActionContext
from surefoot.actions.keyboard import letters
from surefoot.actions.registry import action
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.browser.tabs import SETTLE_S
from surefoot.errors import ActionError
from surefoot.view.elements import Element

_FORMATS = {
    "date": "2031-03-09",
    "time": "14:30",
    "datetime-local": "2031-03-09T14:30",
    "month": "2031-03",
    "week": "2031-W10",
    "color": "#336699",
}
_COPYING = re.compile(
    r"(?=.*(Control|Meta))(.*\+)?(key)?(c|x|Insert)(\+|$)|(?=.*Shift).*Delete", re.I
)
_MAX_SLIDER_KEYS = 500
_MOVED_ON = "and the page moved on by itself"  # so Enter would press something else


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
        note = await _set_directly(ctx, target, field, value, secret)
    else:
        if not (field["editable"] and field["focused"]):
            await _focus(ctx, target, field["editable"])
        note = await replace_text(ctx, target.document, target.node, value, secret, submit=submit)
    if submit and note != _MOVED_ON:
        await keyboard.press(ctx.tab, "Enter")
    return note


async def _set_directly(
    ctx: ActionContext, target: Element, field: dict[str, Any], value: str, secret: bool
) -> str:
    await pointer.reach_for(ctx, target)
    if written := await target.document.call("setValue", target.node, value, secret):
        whole = {"before": None, "proxy": False, "selected": True}
        return await _read_back(ctx, target.document, written["value"], whole)
    if field["type"] == "range":
        raise ActionError("it takes {:g} to {:g}, in steps of {:g}".format(*field["range"]))
    raise ActionError(f"this field takes a value like {_FORMATS[field['type']]}")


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
    ctx: ActionContext,
    document: Document,
    node: int | None,
    value: str,
    secret: bool,
    *,
    submit: bool = False,
) -> str:
    """Type over the text of the focused field, and report what it holds if that differs."""
    field = await document.call("beginTyping", node, True)
    if field is None:
        raise ActionError("no text field took the focus")
    ended = False
    try:
        typed = await _type_over(ctx, document, field, value, secret)
        note = await _read_back(ctx, document, typed, field, submit)
        ended = not ctx.tab.dialog
        return note
    finally:
        if not ended:  # or else the page would go on holding keys back
            with suppress(DocumentGone):
                document.post("endTyping")


async def _type_over(
    ctx: ActionContext, document: Document, field: dict[str, Any], value: str, secret: bool
) -> str:
    value = value.replace("\r\n", "\n")
    if not field["multiline"]:
        value = re.sub(r"[\r\n]+", " ", value.rstrip("\r\n"))
    if not field["selected"]:
        await keyboard.select_all(ctx.tab, field["mac"])
    if not value and field["watched"]:
        await keyboard.erase(document, {"text": field["before"], "caret": None})
    elif (not value and (field["before"] or field["proxy"])) or (
        field["before"].strip() and not field["selected"]
    ):
        await keyboard.press(ctx.tab, "Backspace")
    spills = 0 < field["room"] < len(value) <= 32
    if field["unheard"] and value and not spills:
        if secret and not await document.call("beforeKey", False, True):
            raise ActionError("the field lost the focus, so the secret was not typed")
        # No script listens for keys or input there, so none can tell this from typing.
        await ctx.tab.input(ctx.tab.key_event({"text": value}, "insertText"))
    else:
        over = field["before"] if field["watched"] else None
        await keyboard.type_text(document, value, careful=spills, secret=secret, over=over)
    return value


async def _read_back(
    ctx: ActionContext, document: Document, typed: str, field: Any, submit: bool = False
) -> str:
    with suppress(DocumentGone, DialogOpened, TabClosed):
        # Scripts may store or cut the text after a pause, and Enter must not come before that.
        waits = SETTLE_S if field.get("watched") else 0
        now = await document.call("readBack", waits * 1000, submit, patience=waits)
        if not waits and _fault(typed, field, now):
            now = await document.call("readBack", SETTLE_S * 1000, submit, patience=SETTLE_S)
        fault = _fault(typed, field, now)
        taken = submit and (now["left"] or ctx.tab.activity.leaving)
        if not fault and (now["text"] is None or taken):
            return _MOVED_ON
        if not fault and (field["proxy"] or now["text"].split() == typed.split()):
            return ""
        if not fault and not now["focused"]:
            return "the page moved the focus on while typing"
        held = ctx.viewer.notation.quoted(now["text"] or "")
        note = "the field changed the text" if now["secret"] else f"the field now holds {held}"
        if fault:
            # So that nothing submits the wrong value before somebody has looked at it.
            raise ActionError(fault if now["secret"] or now["text"] is None else f"{fault}; {note}")
        return note
    return "" if document.alive else _MOVED_ON


def _fault(typed: str, field: dict[str, Any], now: dict[str, Any]) -> str:
    held = now["text"]
    if now["strayed"]:
        return "the focus left the field before all was typed"
    # A field may hand its text on, and be emptied or removed.
    if held is None or field["proxy"] or not (now["focused"] or letters(held)):
        return ""
    if now["first"] == typed and held != (field["before"] or None):
        cut = letters(held) and keyboard.keeps_letters(held, typed) and not re.search("[•●*]", held)
        if not cut:  # it took the text, and has since sent it off, completed it or hidden it
            return ""
    if field.get("counts") and held.lstrip("0") == typed.lstrip("0"):
        return ""
    figures = re.sub(r"[^\d.-]", "", held)
    if re.fullmatch(r"-?\d+\.\d*0", typed) and figures == typed.rstrip("0").rstrip("."):
        return ""
    if "xn--" in held and not typed.isascii():  # how the browser gives an e-mail's domain
        return ""
    if _became_tags(typed, held, now["around"]):
        return ""
    if held == field["before"] and letters(held) != letters(typed):
        return "the field refused the text"
    if now["secret"] and field.get("selected") and not _holds_secret(typed, held, field):
        return "the field cut or changed the text"
    if field.get("selected"):
        lost = _lost_some(typed, held)
    else:  # an editor turns "1. " into a list, and draws only a part of a long text
        short = 0 < len(letters(held)) < len(letters(typed)) <= keyboard.LONG_TEXT
        lost = short and letters(typed).startswith(letters(held))
    return "not all of the text was kept" if lost else ""


def _lost_some(typed: str, held: str) -> bool:
    """A mask may add to a text and move its punctuation, but 1,50 is not 150."""
    typed = typed.strip()
    if re.fullmatch(r"-\d[\d.,]*", typed) and not re.search(r"[-\u2212(]", held):
        return True
    number = re.fullmatch(r"-?[\d.,]*[.,](\d\d?)|-?\d*[.,]\d+", typed)
    if number and (
        held.isdigit() or (number[1] and not re.search(rf"\D{number[1]}0*(?!\d)", held))
    ):
        return True
    return not keyboard.keeps_letters(typed, held)


def _holds_secret(typed: str, held: str, field: dict[str, Any]) -> bool:
    """Every mark counts, a number's separators aside. In a password, so do case and spaces."""
    if not field.get("password"):
        typed, held = typed.casefold().replace(" ", ""), held.casefold()
    if re.fullmatch(r"\d+([ /-]\d+)*", typed):
        return letters(typed) == letters(held)
    rest = iter(held)
    return letters(typed) == letters(held) and all(character in rest for character in typed)


def _became_tags(typed: str, held: str, around: str) -> bool:
    """At a comma or a space, a box of tags moves what was typed out of its field."""
    moved = typed.removesuffix(held)
    tags = re.findall(r"[^,;\s]+", moved)
    ended = typed.endswith(held) and re.search(r"[,;\s]$", moved)
    return bool(ended and tags) and all(tag.casefold() in around.casefold() for tag in tags)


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
