"""Joining overlapping looks at a virtual list, so that each row is there once and in its place."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from surefoot.view.elements import Line

_SAME_PLACE_PX = 8


@dataclass(eq=False)
class _Record:
    """A row or a card, or else one loose line."""

    lines: list[Line]
    text: str
    family: str
    top: float | None  # within all that scrolls


class Stitched:
    def __init__(self) -> None:
        self.size = 0  # in characters
        self._records: list[_Record] = []
        self._last: list[_Record] = []  # those that the last look showed
        self._numbers = itertools.count(1)

    @property
    def lines(self) -> list[Line]:
        return [line for record in self._records for line in record.lines]

    def add(self, lines: list[Line], tops: Mapping[str, float]) -> None:
        """Take in a look from further down. `tops` has the place of each group of lines."""
        look = _records(lines, tops)
        known = self._recognise(look)
        # What is new goes before the next known thing that is no row of its own list.
        fresh: dict[_Record | None, list[tuple[float, _Record]]] = defaultdict(list)
        anchors: list[_Record] = []
        top = float("inf")
        for record in reversed(look):
            if record in known:
                anchors.append(known[record])
                continue
            others = (a for a in reversed(anchors) if not a.family or a.family != record.family)
            top = top if record.top is None else record.top
            fresh[next(others, None)].append((top, self._set_apart(record)))
        for anchor, batch in fresh.items():
            place = self._records.index(anchor) if anchor else len(self._records)
            ordered = sorted(batch[::-1], key=lambda pair: pair[0]) if self._last else batch[::-1]
            self._records[place:place] = [record for _, record in ordered]
        self._last = [known.get(record, record) for record in look]

    def _recognise(self, look: list[_Record]) -> dict[_Record, _Record]:
        """Equal rows are told apart by their places, which a list may correct for the others."""
        earlier = defaultdict(list)
        for record in self._last:
            earlier[record.text].append(record)
        counts = Counter(record.text for record in (*self._last, *look))
        known = {}
        for record in look:
            for old in earlier[record.text]:
                moved = abs((old.top or 0) - (record.top or 0)) > _SAME_PLACE_PX
                if not moved or counts[record.text] == 2:
                    known[record], old.top = old, record.top
                    earlier[record.text].remove(old)
                    break
        return known

    def _set_apart(self, record: _Record) -> _Record:
        """A reused element stands for another row now, whose link needs a ref of its own."""
        group = record.family and str(next(self._numbers))
        for index, line in enumerate(record.lines):
            cells = [
                [p if isinstance(p, str) else replace(p, node=-next(self._numbers)) for p in cell]
                for cell in line.cells
            ]
            record.lines[index] = replace(line, cells=cells, group=group)
        self.size += len(record.text)
        return record


def _records(lines: list[Line], tops: Mapping[str, float]) -> list[_Record]:
    runs = (list(run) for _, run in itertools.groupby(lines, lambda line: line.group or id(line)))
    return [
        _Record(run, "\n".join(line.text for line in run), run[0].family, tops.get(run[0].group))
        for run in runs
    ]
