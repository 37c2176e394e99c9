"""What the vendors' verbs have in common: clicks, the wheel, and keys under loose names."""

from __future__ import annotations

import re
from collections.abc import Iterable

from surefoot.actions.keyboard import key_name

CLICKS: dict[str, dict[str, str | int]] = {
    **{name: {} for name in ("click", "click_at", "left_click")},
    "right_click": {"button": "right"},
    "middle_click": {"button": "middle"},
    "double_click": {"count": 2},
    "triple_click": {"count": 3},
}
WHEEL = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
NOTCH = 100  # pixels for one click of the wheel

_MODIFIERS = ("Control", "Shift", "Alt", "Meta")
_SIDED = re.compile(
    r"(?:left|right)?(ctrl|control|shift|alt|meta|super|cmd|win)(?:left|right|l|r)?"
)
_KEYPAD = re.compile(r"kp|numpad")
_NAMES = {
    "add": "+", "subtract": "-", "multiply": "*", "divide": "/", "decimal": ".", "equal": "=",
    "comma": ",", "period": ".", "slash": "/", "backslash": "\\", "semicolon": ";", "colon": ":",
    "apostrophe": "'", "quotedbl": '"', "grave": "`", "bracketleft": "[", "bracketright": "]",
    "underscore": "_", "asterisk": "*", "question": "?", "exclam": "!", "at": "@", "less": "<",
    "greater": ">", "numbersign": "#", "print": "PrintScreen", "scrolllock": "ScrollLock",
    "menu": "ContextMenu", "pause": "Pause",
}  # fmt: skip


def unknown(verb: str) -> ValueError:
    return ValueError(f"there is no action {verb!r}")


def chord(names: str | Iterable[str]) -> str:
    """Keys that are pressed together: ["CTRL", "A"] or "ctrl+a"."""
    parts = [names] if isinstance(names, str) else names
    keys = [_key(name) for part in parts for name in re.split(r"(?<=[^+])\+(?=.)", part)]
    if not keys or not all(keys):
        raise ValueError("no key is named")
    if len(keys) > 1 and len(keys[-1]) == 1:
        keys[-1] = keys[-1].upper() if "Shift" in keys else keys[-1].lower()
    return "+".join(keys)


def presses(text: str) -> str:
    """xdotool's form, in which a space separates one chord from the next."""
    return " ".join(map(chord, text.split() or [text]))


def modifiers(names: str | Iterable[str] | None) -> list[str] | None:
    """The keys held during an action of the pointer."""
    if not names:
        return None
    keys = chord(names).split("+")
    if wrong := [key for key in keys if key not in _MODIFIERS]:
        raise ValueError(f"{wrong[0]!r} cannot be held; use {', '.join(_MODIFIERS)}")
    return keys


def _key(name: str) -> str:
    name = name.strip() or (name and "Space")
    if len(name) <= 1:
        return name
    plain = re.sub(r"[\s_-]", "", name).lower()
    if sided := _SIDED.fullmatch(plain):
        return key_name(sided[1])
    if keypad := _KEYPAD.match(plain):
        name = plain = plain[keypad.end() :]
    return _NAMES.get(plain) or key_name(name)
