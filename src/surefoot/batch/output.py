"""The file of results. It can always be made again from the journal."""

from __future__ import annotations

import csv
import itertools
import json
import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TextIO

from pydantic_core import to_jsonable_python

from surefoot.batch.results import RowResult
from surefoot.batch.rows import Row, column_id
from surefoot.errors import UsageError

logger = logging.getLogger(__name__)

FIELDS = ("status", "stop_reason", "output", "message", "tokens", "cost_usd", "seconds")
# Where a cell may begin: an Excel that separates by semicolons ignores our quotes, and so
# begins one after each semicolon and line break too.
_SIGN = r"[=+\-@＝＋－＠]"
_FORMULA = re.compile(rf'^(?=[\t\r]|[\s"]*{_SIGN})|(?<=[;\r\n])(?=(?:[^\S\r\n]|")*{_SIGN})')
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


class Output:
    """Rows are added as they end, and put in the input's order at the close."""

    def __init__(self, path: Path, rows: Sequence[Row]) -> None:
        if path.suffix.lower() not in (".csv", ".jsonl", ".ndjson"):
            raise UsageError(f"Cannot tell the format of {path}. End its name in .csv or .jsonl.")
        self.path = path
        self._is_csv = path.suffix.lower() == ".csv"
        self._columns = list(dict.fromkeys(name for row in rows for name in row.values))
        self._adding = False

    def open(self, settled: Iterable[RowResult]) -> None:
        with suppress(OSError):  # locked: `close` deals with that
            self._draft(settled).replace(self.path)
            self._adding = True

    def add(self, result: RowResult) -> None:
        if self._adding:
            with suppress(OSError), _open(self.path, "a") as stream:
                self._write(stream, result)

    def close(self, results: Iterable[RowResult]) -> None:
        """If the file is locked, as Excel does, `path` becomes a new one beside it."""
        draft = self._draft(results)
        try:
            draft.replace(self.path)
        except OSError as error:
            names = (self.path.with_stem(f"{self.path.stem} ({n})") for n in itertools.count(2))
            spare = draft.rename(next(name for name in names if not name.exists()))
            logger.warning(
                "%s cannot be written (%s), so the results are in %s.",
                *(self.path, error.strerror, spare),
            )
            self.path = spare

    def _draft(self, results: Iterable[RowResult]) -> Path:
        draft = self.path.with_name(f".{self.path.name}.draft")
        with _open(draft, "w") as stream:
            if self._is_csv:
                stream.write("\ufeff")  # without it, Excel reads a local code page
                csv.writer(stream).writerow(map(_cell, [*self._titles(), *FIELDS]))
            for result in results:
                self._write(stream, result)
        return draft

    def _titles(self) -> list[str]:
        ours = set(map(column_id, FIELDS))
        return [f"{name} (input)" if column_id(name) in ours else name for name in self._columns]

    def _write(self, stream: TextIO, result: RowResult) -> None:
        fields = {name: to_jsonable_python(getattr(result, name), fallback=str) for name in FIELDS}
        if self._is_csv:
            values = [result.values.get(name, "") for name in self._columns]
            csv.writer(stream).writerow(map(_cell, [*values, *fields.values()]))
        else:
            record = {"row": result.row, "values": result.values, **fields}
            stream.write(json.dumps(record, ensure_ascii=False) + "\n")


def _open(path: Path, mode: Literal["w", "a"]) -> TextIO:
    return path.open(mode, encoding="utf-8", errors="backslashreplace", newline="")


def _cell(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _FORMULA.sub("'", text)
