"""Real key events, for text in any writing system and for keys under any vendor's names."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Iterator
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError

from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, Tab, TabClosed
from surefoot.errors import ActionError

LONG_TEXT = 200  # beyond this, the text is inserted at once
_SLOW_LINK_S = 0.03
_CONTROL, _META, _SHIFT = 2, 4, 8

# The US layout's other keys: plain, shifted, code, key code.
_PUNCTUATION = [
    (" ", "", "Space", 32), ("-", "_", "Minus", 189), ("=", "+", "Equal", 187),
    ("[", "{", "BracketLeft", 219), ("]", "}", "BracketRight", 221), ("\\", "|", "Backslash", 220),
    (";", ":", "Semicolon", 186), ("'", '"', "Quote", 222), (",", "<", "Comma", 188),
    (".", ">", "Period", 190), ("/", "?", "Slash", 191), ("`", "~", "Backquote", 192),
    *((str(digit), ")!@#$%^&*("[digit], f"Digit{digit}", 48 + digit) for digit in range(10)),
    *((chr(code + 32), chr(code), f"Key{chr(code)}", code) for code in range(65, 91)),
]  # fmt: skip
_KEYS = {
    character: (code, key_code, _SHIFT * shifted)
    for *characters, code, key_code in _PUNCTUATION
    for shifted, character in enumerate(characters)
}
_NAMED = (
    "Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft "
    "ArrowRight Space Control Shift Alt Meta ControlOrMeta CapsLock NumLock ContextMenu PrintScreen"
)
_KEY_NAMES = {name.lower(): name for name in _NAMED.split()} | {
    "ctrl": "Control", "cmd": "Meta", "command": "Meta", "super": "Meta", "win": "Meta",
    "option": "Alt", "return": "Enter", "esc": "Escape", "del": "Delete", "spacebar": "Space",
    "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
    "pgup": "PageUp", "pgdn": "PageDown", "prior": "PageUp", "next": "PageDown",
    "plus": "+", "minus": "-",
}  # fmt: skip


def key_name(name: str) -> str:
    """Playwright's name for a key, however it is spelt."""
    if len(name) == 1:
        return name
    plain = re.sub(r"[\s_-]", "", name).lower()
    return _KEY_NAMES.get(plain) or (plain.upper() if re.fullmatch(r"f\d+", plain) else name)


def chords(keys: str, mac: bool = False) -> list[str]:
    """ "ctrl+a Delete" is two presses."""
    keys = re.sub(r"(?<=\w)\s*\+\s*(?=\S)", "+", keys.strip()) or "Space"
    single = key_name(keys) in _KEY_NAMES.values()
    presses = []
    for chord in [keys] if single else keys.split():
        *held, key = map(key_name, re.split(r"(?<=[^+])\+(?=.)", chord))
        key = key.lower() if held and len(key) == 1 and "Shift" not in held else key
        # People and models say Control for the editing shortcuts that macOS puts on Command.
        if mac and held == ["Control"] and key in "acvxz":
            held = ["Meta"]
        presses.append("+".join([*held, key]))
    return presses


async def press(tab: Tab, chord: str) -> None:
    try:
        await tab.input(tab.page.keyboard.press(chord))
    except PlaywrightError as error:
        if "Unknown key" not in str(error):
            raise
        for held in chord.split("+")[:-1]:
            if held in _KEY_NAMES.values():
                await tab.input(tab.page.keyboard.up(held))
        raise ActionError(
            f"{chord!r} is not a key; use names such as Enter, ArrowDown or Control+a, "
            "and the type action for text"
        ) from None


async def select_all(tab: Tab, mac: bool) -> None:
    key = {"key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65}
    key["modifiers"] = _META if mac else _CONTROL
    await tab.input(
        tab.key_event({"type": "rawKeyDown", "commands": ["selectAll"], **key}),
        tab.key_event({"type": "keyUp", **key}),
    )


async def type_text(
    document: Document,
    text: str,
    *,
    careful: bool = False,
    secret: bool = False,
    over: str | None = None,
) -> None:
    """Type at the focus. `careful` lets code boxes move the focus on after each key.

    `over` is the selected text of a field whose scripts listen. How they take the first letter
    shows whether that text must be erased by hand, and whether each key must wait for a redraw.
    """
    tab = document.tab
    strokes = _strokes(text)
    sent, late = 0, False
    while sent < len(strokes):
        watched = late or over is not None
        if tab.round_trip_s > _SLOW_LINK_S and not (careful or secret or watched):
            await tab.input(*(event for stroke in strokes[sent:] for event in _events(tab, stroke)))
            return
        if tab.dialog:
            raise DialogOpened
        if not document.alive or (
            (careful or secret) and not await document.call("beforeKey", careful, secret)
        ):
            raise ActionError("the focus left the field before all was typed")
        stroke, sent = strokes[sent], sent + 1
        sending = tab.input(*_events(tab, stroke))
        if not watched:
            await sending
            continue
        field = await _after(document, sending)
        late = late or field["late"]
        if over is not None and letters(stroke):
            erased = _outlived(over, stroke, field["text"]) and await erase(document, field)
            if erased or _only_cleared(over, stroke, field["text"]):
                sent = 0
            over = None


async def _after(document: Document, key: Awaitable[None]) -> dict[str, Any]:
    """The field once it has taken a key. The question travels with the key, so it costs no time."""

    async def ask() -> dict[str, Any]:
        with suppress(DocumentGone, DialogOpened, TabClosed):
            return dict(await document.call("afterKey"))
        return {"late": False, "text": None, "caret": None}

    return dict((await asyncio.gather(key, ask()))[1])


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def keeps_letters(text: str, held: str) -> bool:
    rest = iter(letters(held))
    return all(letter in rest for letter in letters(text))


def _outlived(old: str, stroke: str, held: str | None) -> bool:
    """Whether a mask has ignored the selection, and not just a key of a kind that it refuses."""
    if re.fullmatch(r"\+\d{1,3}\D*", old):  # a dialling code is meant to stay
        return False
    old = letters(old).lstrip("0")
    if not old or not held or letters(held).lstrip("0") == letters(stroke):
        return False
    if letters(held).lstrip("0") == old:
        return any(letter.isdigit() == letters(stroke)[0].isdigit() for letter in old)
    return keeps_letters(old, held) and not keeps_letters(old, stroke)


def _only_cleared(old: str, stroke: str, held: str | None) -> bool:
    """Whether a field with a fixed start, such as https://, took the key only as a deletion."""
    return (
        bool(held and old.startswith(held)) and letters(stroke)[-1] not in letters(held or "")[-1:]
    )


async def erase(document: Document, field: dict[str, Any]) -> bool:
    """Backspace for as long as it does something; in an empty field it would remove a tag."""
    start = field["text"]
    for _ in range(min(2 * len(start), LONG_TEXT)):
        before, field = field, await _after(document, press(document.tab, "Backspace"))
        if not field["text"] or all(field[key] == before[key] for key in ("text", "caret")):
            break
    return bool(field["text"] != start)


def _strokes(text: str) -> list[str]:
    # Key by key, a line break could send a message, and an editor would indent and close brackets.
    if len(text) > LONG_TEXT or re.search(r"[\n\t]", text):
        return [text]
    return list(text)


def _events(tab: Tab, stroke: str) -> Iterator[Awaitable[Any]]:
    if len(stroke) > 1 or not stroke.isprintable() or ord(stroke) > 0xFFFF:
        yield tab.key_event({"text": stroke}, "insertText")
        # Some pages read a field on keyup. A letter would land wherever an editor puts the caret.
        shift = {"key": "Shift", "code": "ShiftLeft", "windowsVirtualKeyCode": 16}
        yield tab.key_event({"type": "rawKeyDown", **shift})
        yield tab.key_event({"type": "keyUp", **shift})
        return
    code, key_code, modifiers = _KEYS.get(stroke, ("", 0, 0))
    key = {"key": stroke, "code": code, "windowsVirtualKeyCode": key_code, "modifiers": modifiers}
    yield tab.key_event({"type": "keyDown", "text": stroke, **key})
    yield tab.key_event({"type": "keyUp", **key})
