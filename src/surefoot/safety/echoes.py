"""Finding a value in text that may have escaped, re-spaced, re-cased or cut it.

The text is unescaped a layer at a time. Each layer is folded (lower case, no separators) and
searched, and what is found is traced back to its place in the original.
"""

from __future__ import annotations

import base64
import html
import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from urllib.parse import unquote_to_bytes

Span = tuple[int, int]

LAYERS = 3  # of escapes: a URL inside a URL inside JSON
SHORT = 4  # a shorter value counts only as a word of its own, and a shorter piece not at all
TELLING = 8  # from this length on, a match is no accident
LONG = 24  # a piece this long counts wherever in the value it comes from

_ESCAPE = re.compile(
    r"""%[cd][0-9a-f]%[89ab][0-9a-f] | %e[0-9a-f](?:%[89ab][0-9a-f]){2}
      | %f[0-4](?:%[89ab][0-9a-f]){3} | %[0-9a-f]{2}
      | &(?:\#\d{1,7}|\#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});
      | (?-i:\\ud[89abAB]\w\w\\u[dD]\w{3} | \\u\w{4} | \\x[0-9a-fA-F]{2} | \\[\\/"'bfnrt])""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
# What pages add or drop between characters. A form sends a space as "+"; a view parts cells by "|".
_SEPARATORS = re.compile(r"[\s+|_\-\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]+")
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*~]')
_CUT_AFTER = re.compile(r"(?:%\w?|&#?\w{0,8}|\\\w{0,4})?(?:…|\.\.\.)")  # maybe inside an escape
_CUT_BEFORE = ("…", "...")


class Rewritten:
    """A text with some parts replaced, which can tell where each character came from."""

    def __init__(self, source: str, pattern: re.Pattern[str], replace: Callable[[str], str]):
        self._source, self._pattern, self._replace = source, pattern, replace
        self.text = pattern.sub(lambda match: replace(match[0]), source)

    @cached_property
    def _edits(self) -> list[tuple[int, int, int, int]]:
        edits, shift = [(0, 0, 0, 0)], 0
        for match in self._pattern.finditer(self._source):
            start, size = match.start() + shift, len(self._replace(match[0]))
            edits.append((start, start + size, *match.span()))
            shift += size - len(match[0])
        return edits

    def origin(self, span: Span) -> Span:
        return self._character(span[0])[0], self._character(span[1] - 1)[1]

    def _character(self, index: int) -> Span:
        edit = bisect_right(self._edits, index, key=lambda edit: edit[0]) - 1
        _, end, source_start, source_end = self._edits[edit]
        if index < end:
            return source_start, source_end
        return source_end + index - end, source_end + index - end + 1


class Haystack:
    """A text, prepared once for any number of values."""

    def __init__(self, text: str) -> None:
        self.layers = [(text, _fold(text))]
        self._steps: list[Rewritten] = []
        while len(self._steps) < LAYERS:
            step = Rewritten(text, _ESCAPE, _unescape)
            if step.text == text:
                break
            text = step.text
            self._steps.append(step)
            self.layers.append((text, _fold(text)))

    def origin(self, span: Span, depth: int) -> Span:
        for step in reversed(self._steps[:depth]):
            span = step.origin(span)
        return span


class Echoes:
    """The ways in which one value can come back."""

    def __init__(self, value: str) -> None:
        self._value = value.strip()
        # Unescaping a text also unescapes what only looks like an escape in the value.
        forms = {value, value.upper(), *_garbled(value)}
        if len(file_name := _NOT_IN_FILE_NAMES.sub("", value)) >= TELLING:
            forms.add(file_name)
        spellings = {folded.text for form in forms for _, folded in Haystack(form).layers}
        encodings = {_fold(form).text for form in _encodings(value)}
        self._needles = [(form, _seeds(form), False) for form in spellings if form]
        self._needles += [(form, _seeds(form), True) for form in encodings if len(form) > SHORT]

    def find(self, haystack: Haystack) -> Iterator[Span]:
        """Spans of the original text. They may overlap."""
        for depth, (text, folded) in enumerate(haystack.layers):
            for start in _occurrences(self._value, text):
                span = start, start + len(self._value)
                if len(self._value) >= SHORT or _stands_alone(text, span):
                    yield haystack.origin(span, depth)
            for needle, seeds, encoded in self._needles:
                for piece in _pieces(needle, seeds, folded.text, encoded):
                    span = folded.origin(piece)
                    size = piece[1] - piece[0]
                    unbroken = size >= SHORT and span[1] - span[0] == size
                    if size >= TELLING or unbroken or _stands_alone(text, span):
                        yield haystack.origin(span, depth)


def _fold(text: str) -> Rewritten:
    # "İ" is the one letter whose lower case is longer, and "ς" depends on its neighbours.
    lower = text.replace("İ", "i").lower().replace("ς", "σ")
    return Rewritten(lower, _SEPARATORS, lambda _: "")


def _unescape(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    if escape[0] == "%":
        raw = unquote_to_bytes(escape)
        return raw.decode("latin-1" if len(raw) == 1 else "utf-8", "replace")
    with suppress(ValueError):
        return str(json.loads('"{}"'.format(escape.replace("\\x", "\\u00"))))
    return "'" if escape == "\\'" else escape


def _garbled(value: str) -> Iterator[str]:
    """What servers make of letters outside ASCII."""
    yield from (unicodedata.normalize(form, value) for form in ("NFC", "NFD"))
    yield from (
        value.encode("utf-8", "replace").decode(code, "replace") for code in ("latin-1", "cp1252")
    )
    if sum(map(str.isascii, value)) >= TELLING:  # or too little is left to tell it by
        yield value.encode("latin-1", "replace").decode("utf-8", "replace")
        yield value.encode("ascii", "replace").decode()
        yield value.encode("ascii", "ignore").decode()
        yield unicodedata.normalize("NFD", value).encode("ascii", "ignore").decode()


def _encodings(value: str) -> Iterator[str]:
    for raw in {value.encode("utf-8", "replace"), value.encode("latin-1", "replace")}:
        if len(raw) >= SHORT:
            yield raw.hex()
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(raw).decode()
            # Inside a longer message the value starts at any of three offsets. Keep the
            # characters that depend on it alone.
            for offset in range(3):
                first, last = -(-offset * 8 // 6), (offset + len(raw)) * 8 // 6
                yield encode(bytes(offset) + raw).decode()[first:last]


def _seeds(needle: str) -> list[tuple[int, str]]:
    """Parts of the needle, with their offsets, one of which is in every piece that counts."""
    blocks = range(0, len(needle) - TELLING + 1, TELLING)
    tail = max(len(needle) - SHORT, 0)
    ends = {(0, needle[:SHORT]), (tail, needle[tail:])}
    return [*ends, *((at, needle[at : at + TELLING]) for at in blocks[1:])]


def _occurrences(part: str, text: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)


def _pieces(needle: str, seeds: list[tuple[int, str]], text: str, encoded: bool) -> Iterator[Span]:
    """Where the text has the needle, or enough of it to give it away."""
    found: dict[int, range] = {}  # by alignment, so that no piece is grown twice
    for offset, seed in seeds:
        if seed not in text:
            continue
        for at in _occurrences(seed, text):
            zero, start, end = at - offset, at, at + len(seed)
            if at in found.get(zero, ()):
                continue
            while start > max(zero, 0) and text[start - 1] == needle[start - 1 - zero]:
                start -= 1
            while end < min(zero + len(needle), len(text)) and text[end] == needle[end - zero]:
                end += 1
            from_start, to_end, size = start == zero, end == zero + len(needle), end - start
            opens = from_start or text.endswith(_CUT_BEFORE, 0, start)
            closes = to_end or _CUT_AFTER.match(text, end)
            # "Password" on a page is no echo of "password123".
            wordlike = not encoded and text[start:end].isalpha() and size < 2 * TELLING
            if (opens and closes) or size >= LONG or (opens and size >= TELLING and not wordlike):
                found[zero] = range(start, end)
                yield start, end


def _stands_alone(text: str, span: Span) -> bool:
    """Whether neither end of the span is inside a word or a number."""

    def joined(at: int) -> bool:
        pair = text[max(at - 1, 0) : at + 1]
        return len(pair) == 2 and (pair.isalpha() or pair.isdigit())

    return not (joined(span[0]) or joined(span[1]))
