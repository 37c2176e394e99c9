"""A workbook, as the cells that a person sees in it."""

from __future__ import annotations

import io
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from surefoot.batch.tables import Doubtful, Line, read_bytes
from surefoot.errors import UsageError

_DECORATION = re.compile(r'\[[^\]]*\]|[_*].|["\\]|;.*')  # colours, padding, further sections
_DIGITS = re.compile(r"([0#,]+)(?:\.(0*))?")
_MASK = re.compile(r"(?<![0#,.])0[0#]*(?:[-/ ()]+[0#]+)+|(?<![0#,.])0+#[0#]*")  # 00000-0000


def sheets(path: Path) -> Iterator[list[Line]]:
    """The visible sheets, beginning with the one that the workbook opens on."""
    data = read_bytes(path)
    with _reading(path):
        shown = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        written = load_workbook(io.BytesIO(data))  # has the formulas and the layout
    for sheet in sorted(shown.worksheets, key=lambda sheet: sheet is not shown.active):
        if sheet.sheet_state == "visible":
            with _reading(path):
                lines = _lines(sheet, written[sheet.title])
            yield lines


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and such, which we do not use
            yield
    except (BadZipFile, zlib.error, LookupError, TypeError, ValueError, SyntaxError, OSError) as e:
        raise UsageError(
            f"{path} is not a readable workbook ({e}). Save it as xlsx with no password."
        ) from None


def _lines(shown: Any, written: Any) -> list[Line]:
    shown.reset_dimensions()  # some programs state them wrongly
    rows = [[_text(cell, written) for cell in cells] for cells in shown.iter_rows()]
    for merged in written.merged_cells.ranges:  # a cell that spans rows belongs to each
        column, spanned = merged.min_col, rows[merged.min_row - 1 : merged.max_row]
        for cells in spanned:
            cells += [""] * (column - len(cells))
            cells[column - 1] = spanned[0][column - 1]
    for number, layout in written.row_dimensions.items():
        if layout.hidden and number <= len(rows):
            why = f"Row {number} is hidden. Show it if it is to run, or else delete it."
            rows[number - 1] = [Doubtful(text, why) for text in rows[number - 1]]
    return list(enumerate(rows, 1))


def _text(cell: Any, written: Any) -> str:
    if cell.data_type == "e":
        why = f"The cell {cell.coordinate} holds the error {cell.value}. Correct it or clear it."
        return Doubtful(cell.value or "", why)
    if cell.value is not None:
        return _shown(cell.value, cell.number_format or "")
    is_stored = hasattr(cell, "row") and cell.data_type == "n"
    if is_stored and written.cell(cell.row, cell.column).data_type == "f":
        return Doubtful(
            "(formula)",
            f"The formula in {cell.coordinate} has no saved value. "
            "Open the workbook in a spreadsheet program and save it.",
        )
    return ""


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        clock = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    elif isinstance(value, datetime | time):
        clock = str(value)
    else:
        return str(unescape(str(value)))
    return clock if "ss" in number_format.lower() else clock.removesuffix(":00")


def _number(value: float, number_format: str) -> str:
    """The format may add zeros, but no digit is rounded away, and no currency or unit added."""
    is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", number_format)
    form = _DECORATION.sub("", number_format)
    exact = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    before, _, after = f"{abs(exact).scaleb(2 * is_percent):f}".partition(".")
    mask, digits = _MASK.search(form), _DIGITS.search(form)
    if mask and not after and "." not in form:
        before = _masked(before, mask[0])
    elif digits and "E" not in form:
        before, after = before.zfill(digits[1].count("0")), after.ljust(len(digits[2] or ""), "0")
    return f"{'-' * (value < 0)}{before}{'.' * bool(after)}{after}{'%' * is_percent}"


def _masked(digits: str, mask: str) -> str:
    left = list(digits)
    marks = [(left.pop() if left else m.strip("#")) if m in "0#" else m for m in reversed(mask)]
    return "".join([*left, *reversed(marks)])
