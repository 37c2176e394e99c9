"""A file of rows, as the cells that a person sees in it."""

from __future__ import annotations

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from surefoot.errors import UsageError

MAX_BYTES = 200_000_000
Line = tuple[int, list[str]]  # its number in the file, and its cells

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "gb18030", "cp949", "big5"),
)
# A few names say little about a code page: "Håkon" in Western is "Hĺkon" in Central European.
_HEAD_START = {"Windows-1252": 1.4}
_FIXED_DIGITS = re.compile(r"(0+)(?:\.(0+))?(%?)")


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path, encoding: str | None) -> str:
    import chardet

    data = read_bytes(path)
    if not encoding:
        guesses = chardet.detect_all(
            data, ignore_threshold=True, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS
        )
        best = max(guesses, key=lambda g: g["confidence"] * _HEAD_START.get(g["encoding"] or "", 1))
        encoding = best["encoding"]
    if not encoding:
        raise UsageError(f"{path} is not text. Save it as CSV, TSV, xlsx or JSON Lines.")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise UsageError(
            f"Cannot read {path} as {encoding} ({error}). Save it as UTF-8, or give --encoding."
        ) from None


def delimited(text: str, delimiter: str, *, spaced: bool = False) -> Iterator[Line]:
    """Raises `UsageError` at a quote that does not fit."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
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


def sheets(path: Path) -> Iterator[Iterator[Line]]:
    """The visible sheets, beginning with the one that the workbook opens on."""
    from openpyxl import load_workbook

    data = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and such, which we do not use
            shown = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            written = load_workbook(io.BytesIO(data), read_only=True)
    except (BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise UsageError(
            f"{path} is not a readable workbook ({error}). Save it as xlsx with no password."
        ) from None
    for sheet in sorted(shown.worksheets, key=lambda sheet: sheet is not shown.active):
        if sheet.sheet_state == "visible":
            yield _sheet_lines(sheet, written[sheet.title])


def _sheet_lines(shown: Any, written: Any) -> Iterator[Line]:
    shown.reset_dimensions()  # some programs state them wrongly
    written.reset_dimensions()
    for number, (cells, sources) in enumerate(zip(shown.iter_rows(), written.iter_rows()), 1):
        for cell, source in zip(cells, sources):
            uncalculated = source.data_type == "f" and cell.value is None and cell.data_type == "n"
            if uncalculated:
                raise UsageError(
                    f"The formula in {source.coordinate} has no saved value. "
                    "Open the workbook in a spreadsheet program and save it."
                )
        yield number, [_shown(cell.value, cell.number_format) for cell in cells]


def _shown(value: Any, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    form = _FIXED_DIGITS.fullmatch((number_format or "").replace("#,##", ""))
    whole, decimals, percent = form.groups("") if form else ("", "", "")
    digits = f"{abs(value) * (100 if percent else 1):.15g}"
    if "e" not in digits:  # the format may add zeros, but no digit is ever rounded away
        before, _, after = digits.partition(".")
        digits = f"{before.zfill(len(whole))}.{after.ljust(len(decimals), '0')}".rstrip(".")
    elif value == int(value):
        digits = str(abs(int(value)))
    return f"{'-' if value < 0 else ''}{digits}{percent}"
