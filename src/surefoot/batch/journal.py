"""Which rows have begun and how they ended, on disk before anything relies on it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from surefoot.batch.results import Report, cut_off
from surefoot.batch.rows import Row
from surefoot.errors import SurefootError, UsageError

# The lock is the system's, so it is held until we close or die: one process for each journal.
_OPEN = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS batch (task TEXT NOT NULL, cost_usd REAL NOT NULL);
CREATE TABLE IF NOT EXISTS rows (
    key TEXT PRIMARY KEY,
    variables TEXT NOT NULL,
    binding INTEGER NOT NULL, -- whether it has completed, or may have changed something
    ticket TEXT, -- the workflow that it was handed to
    report TEXT -- NULL from its first action until its end
);
COMMIT;
"""


class JournalError(SurefootError):
    """Nothing more may run, since it could not be noted."""


@dataclass(frozen=True)
class Entry:
    report: Report
    variables: dict[str, str]  # the values that it ran with
    ticket: str | None


class Journal:
    def __init__(self, path: Path, task: Mapping[str, Any], *, fresh: bool) -> None:
        """Raises `UsageError` if the file is in use, damaged, or about another task."""
        self._path = path
        try:
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
            try:
                self._db.executescript(_OPEN)
                self._adopt(task, fresh)
            except BaseException:
                self._db.close()
                raise
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(
                    f"This batch is running already: {path} is in use. Wait for it, or stop it."
                ) from None
            raise UsageError(
                f"Cannot use the journal {path}: {error}. Give another --out; "
                "all rows then run anew."
            ) from None

    def _adopt(self, task: Mapping[str, Any], fresh: bool) -> None:
        stored = self._db.execute("SELECT task FROM batch").fetchone()
        before = json.loads(stored[0]) if stored else None
        if before == task and not fresh:
            return
        if before and not fresh and self.binding_keys():
            changed = next(name for name in task if task[name] != before.get(name))
            raise UsageError(
                f"{self._path} is the journal of a batch with another {changed}: "
                f"{before.get(changed)!r}. Restore that to go on, give another --out, "
                "or use --fresh to run every row anew."
            )
        with self._db:
            self._db.execute("DELETE FROM rows")
            self._db.execute("DELETE FROM batch")
            self._db.execute("INSERT INTO batch VALUES (?, 0)", (json.dumps(task),))

    def close(self) -> None:
        self._db.close()

    @property
    def cost_usd(self) -> float:
        """Of all runs of this batch."""
        return float(self._db.execute("SELECT cost_usd FROM batch").fetchone()[0])

    def binding_keys(self) -> set[str]:
        return {key for (key,) in self._db.execute("SELECT key FROM rows WHERE binding")}

    def entry(self, row: Row) -> Entry | None:
        return self.entry_of(row.key)

    def entry_of(self, key: str) -> Entry | None:
        query = "SELECT report, variables, ticket FROM rows WHERE key = ?"
        if (found := self._db.execute(query, (key,)).fetchone()) is None:
            return None
        text, variables, ticket = found
        report = Report.model_validate_json(text) if text else cut_off("The run was cut off.")
        if ticket:
            report.message = "It was handed to Temporal. Run the same command to fetch its result."
        return Entry(report, json.loads(variables), ticket)

    def begin(self, row: Row, ticket: str | None = None) -> None:
        """From here on the row counts as interrupted, until `end` says otherwise."""
        with self._writing():
            self._put(row, True, ticket, None)

    def end(self, row: Row, report: Report) -> None:
        text = to_json(report, fallback=str).decode()
        with self._writing():
            self._put(row, report.acted or report.completed, None, text)
            self._db.execute("UPDATE batch SET cost_usd = cost_usd + ?", (report.cost_usd or 0,))

    def _put(self, row: Row, binding: bool, ticket: str | None, report: str | None) -> None:
        fields = (row.key, json.dumps(row.variables), binding, ticket, report)
        self._db.execute("INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?, ?)", fields)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._db:
                yield
        except sqlite3.Error as error:
            raise JournalError(
                f"Cannot write the journal {self._path}: {error}. "
                "Make room on the disk, and run the same command again."
            ) from error
