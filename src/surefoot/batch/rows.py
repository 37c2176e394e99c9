"""The rows of a batch: all read and checked before the first one runs."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from surefoot.batch import tables
from surefoot.batch.tables import Doubtful, Line
from surefoot.errors import UsageError

RowSource = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
MAX_TITLE_LINES = 100
_DELIMITERS = "\t;,"  # with one column the first is taken, which leaves 1,50 whole
_UNITS = re.compile(r"(\|([$€£¥%]|[(\[][^\d|]{1,8}[)\]])?)+")
_TOTAL = re.compile(r"\|*((grand )?totals?|sum):?\|[\W\d]*\d[^\w]*", re.I)
_NOTE = re.compile(r"[^\s|]+( [^\s|]+){3,}\|+")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")

_Record = tuple[str, dict[str, str]]  # where it stands, and its values by column


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # from 1, among the rows
    key: str  # the same wherever the row stands, and whatever other columns it has
    values: dict[str, str]  # by the file's names
    variables: dict[str, str]  # those that the task uses, by its names


@lru_cache(maxsize=1024)
def column_id(name: str) -> str:
    """A column's name with its case and spacing set aside."""
    return re.sub(r"[\s_\-\u200b\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def read_rows(
    source: RowSource, names: Sequence[str], key: Sequence[str] = (), encoding: str | None = None
) -> list[Row]:
    """`names` are the columns that the task uses. Raises `UsageError` for any fault in any row."""
    wanted = {name: column_id(name) for name in (*names, *key)}
    identifying = sorted({wanted[name] for name in key or names})
    rows: list[Row] = []
    seen: Counter[str] = Counter()
    first: dict[str, tuple[str, dict[str, str]]] = {}
    for place, values in _records(source, wanted, encoding):
        by_id = {column_id(name): value for name, value in values.items()}
        if missing := [name for name, column in wanted.items() if column not in by_id]:
            raise _missing(place, missing, values)
        _refuse_unusable(place, [by_id[column] for column in wanted.values()])
        variables = {name: by_id[wanted[name]] for name in names}
        identity = json.dumps([_tidy(by_id[column]) for column in identifying])
        digest = hashlib.sha256(identity.encode()).hexdigest()[:32]
        if key and first.setdefault(digest, (place, variables))[1] != variables:
            raise UsageError(
                f"{first[digest][0]} and {place.lower()} differ, but have the same key {identity}. "
                "Give a --key that tells the rows apart."
            )
        seen[digest] += 1
        rows.append(Row(len(rows) + 1, f"{digest}-{seen[digest]}", values, variables))
    return rows


def _tidy(value: str) -> str:
    """Without what an editor may change unseen: spaces, line ends and the form of accents."""
    return " ".join(unicodedata.normalize("NFC", value).split())


def _refuse_unusable(place: str, used: list[str]) -> None:
    for value in used:
        if isinstance(value, Doubtful):
            raise UsageError(value.why)
        if _HALF_A_CHARACTER.search(value):
            raise UsageError(f"{place} has half of a character in {value[:40]!a}. Correct it.")


def _records(source: RowSource, wanted: dict[str, str], encoding: str | None) -> Iterator[_Record]:
    if not isinstance(source, str | os.PathLike):
        if isinstance(source, Mapping) or not isinstance(source, Iterable):
            raise UsageError("rows must be the path of a file, or an iterable of dicts.")
        return _objects("Row", ((n, _pairs(n, row)) for n, row in enumerate(source, 1)))
    path = Path(source).expanduser()
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook(path, wanted)
    text = tables.read_text(path, encoding)
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return _objects("Line", tables.json_lines(text))
    return _separated(path, text, wanted)


def _pairs(number: int, row: object) -> Iterable[tuple[Any, Any]]:
    if not isinstance(row, Mapping):
        raise UsageError(f"Row {number} is a {type(row).__name__}. Give each row as a dict.")
    return row.items()


def _objects(
    noun: str, objects: Iterable[tuple[int, Iterable[tuple[Any, Any]]]]
) -> Iterator[_Record]:
    for number, pairs in objects:
        texts = [(str(name), _as_text(value)) for name, value in pairs]
        _refuse_doubles(f"{noun} {number}", [name for name, _ in texts])
        if any(value.strip() for _, value in texts):
            yield f"{noun} {number}", dict(texts)


def _as_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):  # a data frame's blank
        return ""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _workbook(path: Path, wanted: dict[str, str]) -> Iterator[_Record]:
    from surefoot.batch.sheets import sheets  # openpyxl is slow to import

    heads: list[Line] = []
    for lines in sheets(path):
        head = _head(lines)
        if header := _header(head, wanted):
            body = list(filter(_is_filled, lines[header[0] :]))
            # A sheet's rows end at their last value, so none of them is ragged.
            width = max(len(cells) for _, cells in [header, *body])
            header, *body = [(n, c + [""] * (width - len(c))) for n, c in [header, *body]]
            return _table("Row", header, body)
        heads += head
    raise _no_header(path, heads, wanted)


def _separated(path: Path, text: str, wanted: dict[str, str]) -> Iterator[_Record]:
    heads = {
        d: _head(_up_to_a_fault(tables.delimited(text, d, spaced=True, strict=False)))
        for d in _DELIMITERS
    }
    headers = {d: header for d, head in heads.items() if (header := _header(head, wanted))}
    if not headers:
        raise _no_header(path, itertools.chain(*heads.values()), wanted)
    delimiter = min(headers, key=lambda d: (headers[d][0], -len(headers[d][1])))
    start = headers[delimiter][0]

    def read(spaced: bool) -> Iterator[Line]:
        return filter(_is_filled, tables.delimited(text, delimiter, spaced=spaced, start=start))

    lines = read(_is_spaced(_head(_up_to_a_fault(read(False)))))
    return _table("Line", next(lines), lines)


def _is_spaced(lines: list[Line]) -> bool:
    """Whether a space follows each separator by habit, and so is no part of a value."""
    spaces = [[cell.startswith(" ") for cell in cells[1:] if cell] for _, cells in lines]
    rest = [*itertools.chain(*spaces[1:])]
    return bool(spaces and spaces[0]) and all(spaces[0]) and 2 * sum(rest) > len(rest)


def _up_to_a_fault(lines: Iterator[Line]) -> Iterator[Line]:
    """Quotes seldom fit under the wrong separator."""
    with suppress(UsageError):
        yield from lines


def _head(lines: Iterable[Line]) -> list[Line]:
    return list(itertools.islice(filter(_is_filled, lines), MAX_TITLE_LINES))


def _is_filled(line: Line) -> bool:
    return any(cell.strip() for cell in line[1])


def _header(head: list[Line], wanted: dict[str, str]) -> Line | None:
    return next((line for line in head if not _lacking(line, wanted)), None)


def _lacking(line: Line, wanted: dict[str, str]) -> list[str]:
    present = set(map(column_id, line[1]))
    return [name for name, column in wanted.items() if column not in present]


def _table(noun: str, header: Line, body: Iterable[Line]) -> Iterator[_Record]:
    titles = [cell.strip() for cell in header[1]]
    _refuse_doubles(f"The header ({noun.lower()} {header[0]})", list(filter(None, titles)))
    last: Line | None = None
    apart = False
    for number, cells in filter(_is_filled, body):
        if last is None and _UNITS.fullmatch(_joined(cells)):
            raise UsageError(f"{noun} {number} looks like units, not a row to run. Remove it.")
        apart = last is not None and number > last[0] + 1
        last = number, cells
        if len(cells) != len(titles):
            raise UsageError(
                f"{noun} {number} has {len(cells)} value{'s' * (len(cells) > 1)}, "
                f"but the header has {len(titles)}. "
                "Give it one for each column, and put a value that holds a separator in quotes."
            )
        if len(titles) > 1 and cells == header[1]:  # again, where two files were joined
            continue
        columns = enumerate(zip(titles, cells), 1)
        values = {title or f"(column {n})": cell for n, (title, cell) in columns if title or cell}
        yield f"{noun} {number}", values
    text = _joined(last[1]) if last else ""
    if last and (_TOTAL.fullmatch(text) or (apart and _NOTE.fullmatch(text))):
        raise UsageError(
            f"{noun} {last[0]} looks like a total or a note. "
            "Remove it, or move it up if it is a row to run."
        )


def _joined(cells: list[str]) -> str:
    return "|".join(cell.strip() for cell in cells)


def _refuse_doubles(place: str, names: list[str]) -> None:
    counts = Counter(map(column_id, names))
    if doubled := [name for name in names if counts[column_id(name)] > 1]:
        raise UsageError(f"{place} has the column {doubled[0]!r} twice. Rename or remove one.")


def _no_header(path: Path, lines: Iterable[Line], wanted: dict[str, str]) -> UsageError:
    nearest = min(lines, key=lambda x: (len(_lacking(x, wanted)), -len(x[1])), default=None)
    if nearest is None:
        return UsageError(f"{path} has no rows. It needs a header with: {', '.join(wanted)}.")
    return _missing(str(path), _lacking(nearest, wanted), nearest[1])


def _missing(place: str, missing: list[str], present: Iterable[str]) -> UsageError:
    shown = ", ".join(repr(name[:40]) for name in itertools.islice(filter(None, present), 30))
    return UsageError(
        f"{place} has no column {', '.join(map(repr, missing))}; it has {shown}. "
        "Correct the name, or give the value with --var or --secret."
    )
