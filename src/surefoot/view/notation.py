"""Lines and elements as the text that a model reads, in a notation that no page can imitate."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from surefoot.view.elements import Element, Line

MAX_NAME = 160
MAX_TEXT = 700
MAX_VALUE = 600
MAX_OPTIONS = 12
_MAX_OPTION = 80
_LONG_PREFIX = 24

_REF = re.compile(r"((?<!\\)\[\d+ (?=[a-z]+ \"))")
_BRACKET = re.compile(r"\[(?=\s*\d+\s)")
_MARKER = re.compile(r"<(?=\s*/?\s*page\s*>)", re.I)
_RESERVED_START = re.compile(r"(title|url|tabs|dialog)\s*:|\((?!image\b)|#+ ", re.I)
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_BREAKS = re.compile(r"[\x7f-\x9f\u2028\u2029]")
_JSON = json.JSONEncoder(ensure_ascii=False)


def escape(text: str) -> str:
    return _MARKER.sub("‹", _BRACKET.sub(r"\\[", _SPACES.sub(" ", text)))


class Notation:
    """Secrets are taken out of each text before it is cut short."""

    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact

    def plain(self, text: str, most: int = MAX_TEXT) -> str:
        return escape(self._cut(text, most))

    def quoted(self, text: str, most: int = MAX_NAME) -> str:
        string = _JSON.encode(self._cut(text, most))
        string = _BRACKET.sub(r"\\u005b", _MARKER.sub(r"\\u003c", string))
        return _BREAKS.sub(" ", string)

    def _cut(self, text: str, most: int) -> str:
        text = self._redact(text)
        return text if len(text) <= most else f"{text[: most - 1]}…"

    def redacted(self, written: str) -> str:
        """For what runs across lines. Refs are ours, and stay even if a secret is such a number."""
        pieces = _REF.split(written)
        pieces[::2] = map(self._redact, pieces[::2])
        return "".join(pieces)

    def mention(self, element: Element) -> str:
        """An element in a sentence: enough to know later which one it was."""
        name = element.name or element.states.get("hint") or element.states.get("value", "")
        words = f"{element.role} {self.quoted(name, 60)}" if name else element.role
        place = _place(element) if not element.name or _needs_its_row(element) else ""
        return f"{words} in {self.quoted(place, 50)}" if place else words

    def lines(
        self,
        lines: Sequence[Line],
        *,
        is_new: Callable[[Element], bool] = lambda _: False,
        sought: str = "",
    ) -> list[str]:
        elements = [element for line in lines for element in line.elements]
        twins = Counter((element.role, element.name) for element in elements)
        short = {} if sought else _without_shared_prefix(elements)
        written = []
        for line in lines:
            if (whole := self._without_split_secret(line)) is not None:
                written.append(whole)
                continue
            said = [line.text]

            def write(part: str | Element, said: list[str] = said) -> str:
                if isinstance(part, str):
                    return self.plain(part)
                repeats = twins[part.role, part.name] > 1 or bool(sought)
                place = _place(part) if repeats and part.role != "text" else ""
                known = any(place[:20] in text for text in said)
                extras = [] if known else [f"in={self.quoted(place, 50)}"]
                said.append(place)
                extras += ["new"] if is_new(part) else []
                return self.element(part, short.get(part), extras, sought)

            cells = [" ".join(map(write, cell)) for cell in line.cells]
            written.append(_laid_out(line, cells))
        return written

    def _without_split_secret(self, line: Line) -> str | None:
        """The line's text and then its elements, if a secret runs across a link's edge."""
        texts = [part if isinstance(part, str) else part.name for part in line.parts]
        joined = " ".join(texts)
        if len(texts) < 2 or (whole := self._redact(joined)) == joined:
            return None
        if whole == " ".join(map(self._redact, texts)):
            return None
        elements = (self.element(e, None if e.name in whole else "…") for e in line.elements)
        return _laid_out(line, [" ".join([self.plain(whole), *elements])])

    def element(
        self,
        element: Element,
        name: str | None = None,
        extras: Collection[str] = (),
        sought: str = "",
    ) -> str:
        most = MAX_TEXT if element.role == "text" else MAX_NAME
        states = (self._state(key, value, sought) for key, value in element.states.items())
        words = [str(element.ref), element.role, self.quoted(name or element.name, most)]
        return f"[{' '.join([*words, *filter(None, states), *extras])}]"

    def _state(self, key: str, value: Any, sought: str) -> str:
        if key == "href":
            return ""
        if value is True:
            return key
        if key != "options":
            return f"{key}={self.quoted(value, MAX_VALUE)}"
        options = [option for option in value if sought.casefold() in option.casefold()] or value
        shown = options if len(options) <= MAX_OPTIONS + 3 else options[:MAX_OPTIONS]
        more = f" +{len(value) - len(shown)} more" if len(shown) < len(value) else ""
        whole = [self._redact(option) for option in shown]
        short = map(_abridged, whole, ["", *whole])
        return f"options=({','.join(map(self.quoted, short))}{more})"


def _abridged(option: str, previous: str) -> str:
    """Without a long start that it shares with the option before; and never without its end."""
    shared = os.path.commonprefix([option, previous]).rpartition(" ")[0]
    if len(shared) >= _LONG_PREFIX:
        return f"…{option[len(shared) + 1 :][-_MAX_OPTION:]}"
    half = _MAX_OPTION // 2
    return option if len(option) <= _MAX_OPTION else f"{option[:half]}…{option[-half:]}"


def _laid_out(line: Line, cells: list[str]) -> str:
    if line.kind in ("row", "header"):
        return f"| {' | '.join(cells)} |"
    text = ""
    for cell in filter(None, cells):
        apart = not text or text.endswith(("]", ":")) or cell.startswith("[")
        text = f"{text} {cell}".lstrip() if apart else f"{text} | {cell}"
    if line.kind == "heading":
        return f"{'#' * line.level} {text}"
    if line.kind == "item" and not text.startswith("["):
        return f"- {text}"
    return f"\\{text}" if _RESERVED_START.match(text) else text


def _place(element: Element) -> str:
    """The first words of an element's row or card, or else its section."""
    others = [text for text in element.row if text != element.name and any(map(str.isalnum, text))]
    section = element.section if element.section != element.name else ""
    row = " ".join(others[:2])
    return (row or section) if element.identity["listed"] else (section or row)


def _needs_its_row(element: Element) -> bool:
    return bool(
        element.identity["twinned"] or (element.identity["listed"] and element.role != "link")
    )


def _without_shared_prefix(elements: Sequence[Element]) -> dict[Element, str]:
    """Unseen labels such as "Select this row - Ann" are written in full only once."""
    families: dict[tuple[str, str], list[Element]] = {}
    for element in elements:
        if element.unseen and element.row and len(element.name) > _LONG_PREFIX:
            families.setdefault((element.role, element.name[:_LONG_PREFIX]), []).append(element)
    short: dict[Element, str] = {}
    for family in (family for family in families.values() if len(family) >= 8):
        prefix = os.path.commonprefix([element.name for element in family]).rpartition(" ")[0]
        short |= {element: f"…{element.name[len(prefix) :]}" for element in family[1:]}
    return short
