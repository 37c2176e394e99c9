"""Cuts an instruction into words, quotations and the marks between commands."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from surefoot.placeholders import PLACEHOLDER

MAX_CHARACTERS = 100_000
MAX_TOKENS = 3_000

Kind = Literal["word", "quoted", "placeholder", "comma", "stop"]

_CLOSERS = {
    **dict.fromkeys('"“”„', '"“”'),
    **dict.fromkeys("'‘’‚", "'‘’"),
    "`": "`",
    "«": "»",
}
_TOKEN_START = re.compile(r"\S|\n")
_WORD = re.compile(r"\w+://\S+|(?:[^\s,;]|[,;](?![^\W\d]))+")  # "Save,click" is two words
_AFTER_TOKEN = re.compile(r"\s|$|[.,;:!?]+(?:\s|$)|[,;](?=\w)")
_LIST_MARKER = re.compile(
    r"(?:[-*•–—]|(?:step +|\()?\d{1,3}[.):])(?:\s|$)|\d{1,3}[.)](?=[a-z])", re.I
)
_TRAILING = ".,;!…"


class NotPlain(Exception):
    """The instruction is no sequence of plain commands. The message says what is unclear."""

    def __init__(self, message: str, words: str = "") -> None:
        super().__init__(message)
        self.words = words  # the part of the instruction that is at fault


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str  # a quotation comes without its quotes
    start: int
    end: int
    source: str = field(repr=False)

    @property
    def word(self) -> str:
        """The token as the grammar reads it. What is quoted is never a keyword."""
        if self.kind not in ("word", "comma"):
            return ""
        return self.text.casefold().replace("’", "'")


Words = Sequence[Token]


def written(words: Words) -> str:
    """These tokens as they stand in the instruction."""
    return words[0].source[words[0].start : words[-1].end] if words else ""


def tokenize(instruction: str, names: Collection[str] = ()) -> list[Token]:
    """`names` are those of the variables and secrets. A list's markers become stops."""
    if len(instruction) > MAX_CHARACTERS:
        raise NotPlain(f"The instruction is longer than {MAX_CHARACTERS:,} characters.")
    text = instruction.strip().lstrip("\ufeff")
    tokens: list[Token] = []
    position = 0
    while found := _TOKEN_START.search(text, position):
        start = found.start()
        starts_line = not tokens or text[tokens[-1].start] == "\n"
        if starts_line and (marker := _LIST_MARKER.match(text, start)):
            tokens.append(Token("stop", marker[0].strip(), start, marker.end(), text))
        else:
            tokens.extend(_read(text, start, names))
        position = tokens[-1].end
        if len(tokens) > MAX_TOKENS:
            raise NotPlain(f"The instruction has more than {MAX_TOKENS:,} words and marks.")
    if tokens and tokens[0].text in ("1.", "1)", "(1)") and "\n" not in text:
        _mark_numbers(tokens)
    return tokens


def _read(text: str, start: int, names: Collection[str]) -> Iterator[Token]:
    if text[start] in "\n,;":
        yield Token("comma" if text[start] == "," else "stop", text[start], start, start + 1, text)
        return
    if text[start] in _CLOSERS:
        yield _quotation(text, start)
        return
    name = PLACEHOLDER.match(text, start)
    if name and name[1] in names and _AFTER_TOKEN.match(text, name.end()):
        yield Token("placeholder", name[0], start, name.end(), text)
        return
    whole = _WORD.match(text, start)
    assert whole
    word = whole[0].rstrip(_TRAILING)
    end = start + len(word)
    if word:
        yield Token("word", word, start, end, text)
    if marks := whole[0][len(word) :]:
        yield Token("comma" if marks[-1] == "," else "stop", marks, end, whole.end(), text)


def _quotation(text: str, start: int) -> Token:
    """It ends at the first closing quote that ends a word, so an apostrophe does not end it."""
    closers = _CLOSERS[text[start]]
    for end in range(start + 1, len(text)):
        if text[end] in closers and _AFTER_TOKEN.match(text, end + 1):
            inside = text[start + 1 : end]
            if any(f"\\{closer}" in inside for closer in closers):
                raise NotPlain(
                    "A backslash before a quote may be an escape or text. "
                    "Put another kind of quotes around that text."
                )
            return Token("quoted", inside, start, end + 1, text)
    raise NotPlain(f"The quotation that begins {text[start : start + 30]} is never closed.")


def _mark_numbers(tokens: list[Token]) -> None:
    """Find the later numbers of a list that is written on one line: 1. Click A 2. Click B."""
    last = 1
    for index, (token, following) in enumerate(pairwise(tokens)):
        marker = re.fullmatch(r"\(?(\d{1,3})(\)?)", token.word)
        if not marker or not (marker[2] or following.text == "."):
            continue
        after = tokens[index + 1 : index + 2] if marker[2] else tokens[index + 2 : index + 3]
        if not (after and after[0].word[:1].isalpha()):
            continue
        if int(marker[1]) == last + 1:
            tokens[index] = replace(token, kind="stop")
            last += 1
        elif int(marker[1]) == last > 1:
            raise NotPlain(
                f"It is unclear which {last} numbers the list. Put each command on its own line."
            )
