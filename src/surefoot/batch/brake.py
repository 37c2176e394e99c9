"""Stopping a batch whose rows all fail the same way."""

from __future__ import annotations

import re

from surefoot.batch.results import Report
from surefoot.batch.rows import Row

AT_THE_START = 5
LATER = 25


class Brake:
    def __init__(self, *, at_the_start: bool) -> None:
        self._at_the_start = at_the_start
        self._way: object = None
        self._count = 0

    def reason_after(self, row: Row, report: Report) -> str | None:
        """Why no further row should start, if that is so."""
        self._at_the_start &= not report.completed
        # Later on, a site may well turn down many rows in a row, each for itself.
        if report.completed or (report.stop_reason == "gave_up" and self._is_verdict(report)):
            self._way = None
            return None
        way = (report.stop_reason, _gist(row, report))
        self._way, self._count = way, self._count + 1 if way == self._way else 1
        if self._count < (AT_THE_START if self._at_the_start else LATER):
            return None
        return (
            f"{self._count} rows in a row failed the same way ({report.stop_reason}): "
            f"{report.message} Put that right, and run the same command to go on."
        )

    def _is_verdict(self, report: Report) -> bool:
        return report.acted and not self._at_the_start


def _gist(row: Row, report: Report) -> str:
    if report.usage and report.stop_reason != "error":  # a model never says it the same way twice
        return ""
    text = re.sub(r"\w+://\S+", "", report.message)
    for value in sorted(row.variables.values(), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(value.strip())}(?!\w)", "", text)
    return re.sub(r"\d+", "", text)
