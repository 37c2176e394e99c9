"""A text file of rows, as the cells that a person sees in it."""

from __future__ import annotations

import csv
import io
import itertools
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from surefoot.errors import UsageError

logger = logging.getLogger(__name__)

MAX_BYTES = 200_000_000
Line = tuple[int, list[str]]  # its number in the file, and its cells

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030", "cp949", "big5"),
)
# A few names say little about a code page: "Håkon" in Western is "Hĺkon" in Central European.
_HEAD_START = {"Windows-1252": 1.7}


class Doubtful(str):
    """A cell that no row may run with. In a column that the task does not use, it is harmless."""

    why: str

    def __new__(cls, text: str, why: str) -> Self:
        self = super().__new__(cls, text)
        self.why = why
        return self


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path, encoding: str | None) -> str:
    data = read_bytes(path)
    if not (used := encoding or _detected(data)):
        raise UsageError(f"{path} is not text. Save it as CSV, TSV, xlsx or JSON Lines.")
    try:
        text = data.decode(used)
    except (LookupError, UnicodeError) as error:
        raise UsageError(
            f"Cannot read {path} as {used} ({error}). Save it as UTF-8, or give --encoding."
        ) from None
    is_guess = not encoding and not used.lower().startswith("utf")
    if is_guess and (word := re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)):
        logger.warning(
            "%s does not say its encoding, and was read as %s. If %r looks wrong, give --encoding.",
            *(path, used, word[0]),
        )
    return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")  # where files were joined


def _detected(data: bytes) -> str | None:
    import chardet

    # Among many plain lines, the few that tell code pages apart would count for nothing.
    lines = (line for n, line in enumerate(data.splitlines()) if n == 0 or not line.isascii())
    sample = data if b"\0" in data else b"\n".join(lines)
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS
    )
    best = max(guesses, key=lambda g: g["confidence"] * _HEAD_START.get(g["encoding"] or "", 1))
    return best["encoding"]


def delimited(
    text: str, delimiter: str, *, spaced: bool, start: int = 1, strict: bool = True
) -> Iterator[Line]:
    """The lines from number `start` on. Raises `UsageError` at a quote that does not fit."""
    stream = itertools.islice(io.StringIO(text, newline=""), start - 1, None)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=spaced, strict=strict)
    number = start
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + start
    except csv.Error as error:
        raise UsageError(
            f"Line {number} is not valid CSV ({error}). Look for a quote that is not closed, "
            'and write a quote inside a value as "".'
        ) from None


def json_lines(text: str) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """Each object as pairs, so that a doubled key shows. Numbers stay as they are written."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            plain = json.loads(line)
            pairs = json.loads(line, parse_float=str, parse_int=str, object_pairs_hook=list)
        except (ValueError, RecursionError):
            plain = None
        if not isinstance(plain, dict):
            raise UsageError(f"Line {number} is not a JSON object. Write one object on each line.")
        yield number, [(k, plain[k] if isinstance(v, list) else v) for k, v in pairs]
