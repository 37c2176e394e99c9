"""A page as text, in parts that a model can answer in full. No line is in two parts."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import urlsplit

from surefoot.view.elements import Element, Line, View
from surefoot.view.notation import Notation

# An answer repeats its keys for every row, so it can be several times as long as its part.
MAX_LINES = 120
MAX_CHARACTERS = 12_000
_CARD_LINES = 20  # anything longer is a section
_HREF_SHOWN = 80
_WHOLE = sys.maxsize


@dataclass(frozen=True)
class _Row:
    line: Line
    text: str
    rank: int  # how good a place to cut lies before it
    above: tuple[str, ...]  # the headings and the table header that it stands under


@dataclass(frozen=True)
class Part:
    page: View
    heading: str  # the title and the address
    rows: Sequence[_Row]

    @property
    def text(self) -> str:
        above = [f"Under: {text}" for text in self.rows[0].above] if self.rows else []
        body: list[str] = []
        for _, rows in groupby(self.rows, key=lambda row: row.line.group):
            texts = [row.text for row in rows]
            body += texts if len(texts) == 1 else ["", *texts, ""]  # a card stands apart
        return "\n".join(["<page>", self.heading, *above, *body, "</page>"])

    @property
    def links(self) -> dict[int, str]:
        """The addresses of its links, by ref."""
        elements = (element for row in self.rows for element in row.line.elements)
        return {each.ref: each.states["href"] for each in elements if "href" in each.states}

    @property
    def words(self) -> str:
        """What a person reads in it, without our notation."""
        lines = [row.line for row in self.rows]
        values = (str(each.states.get("value", "")) for line in lines for each in line.elements)
        return "\n".join([*(line.text for line in lines), *values])

    def halves(self) -> list[Part]:
        return self.cut(len(self.rows) // 2 + 1)

    def cut(self, max_lines: int = MAX_LINES) -> list[Part]:
        return [Part(self.page, self.heading, rows) for rows in _runs(self.rows, max_lines)]


def parts_of(page: View, notation: Notation, *, whole_addresses: bool = False) -> list[Part]:
    """Addresses are cut short unless asked for, since our model gives them by ref."""
    heading = f"Title: {notation.plain(page.title, 150)}\nURL: {notation.plain(page.url, 300)}"
    origin = "{}://{}".format(*urlsplit(page.url))
    texts = [_write(line, notation, None if whole_addresses else origin) for line in page.lines]
    rows = list(map(_Row, page.lines, texts, _ranks(page.lines), _above(page.lines, texts)))
    return Part(page, heading, rows).cut()


def _runs(rows: Sequence[_Row], max_lines: int) -> Iterator[Sequence[_Row]]:
    start = 0
    while True:
        end, size = start + 1, 0
        while end < len(rows) and end - start < max_lines:
            size += len(rows[end - 1].text)
            if size + len(rows[end].text) > MAX_CHARACTERS:
                break
            end += 1
        if end >= len(rows):
            yield rows[start:]
            return
        earliest = start + 1 + (end - start) // 4
        end = max(range(earliest, end + 1), key=lambda index: (rows[index].rank, index))
        yield rows[start:end]
        start = end


def _ranks(lines: Sequence[Line]) -> Iterator[int]:
    """Best is the start of a record in the longest list; worst is the middle of a record."""
    families = [line.family or (line.level and f"h{line.level}") for line in lines]
    last = {family: index for index, family in enumerate(families)}
    first: dict[object, tuple[int, int]] = {}
    groups: set[str] = set()
    for index, (line, family) in enumerate(zip(lines, families)):
        previous = lines[index - 1]
        titled = previous.kind in ("heading", "header") and not previous.group
        rank = -1 if line.group in groups or titled or previous.kind == "header" else 0
        if family and line.kind != "header" and line.group not in groups:
            start, columns = first.setdefault(family, (index, len(line.cells)))
            # A table row of another shape, such as one of details, belongs to the row before.
            if rank == 0 and (line.kind != "row" or len(line.cells) == columns):
                rank = last[family] - start
        if line.group:
            groups.add(line.group)
        yield rank


def _above(lines: Sequence[Line], texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    headings: dict[int, int] = {}  # the open ones' indexes, by level
    header: list[str] = []
    for index, (line, text) in enumerate(zip(lines, texts)):
        if line.kind == "heading":
            headings = {level: at for level, at in headings.items() if level < line.level}
            header = []
        # The title of the card before this one would pass for this one's.
        titles = (
            texts[at] for at in headings.values() if not lines[at].group or index - at > _CARD_LINES
        )
        yield (*titles, *(header if line.kind == "row" else ()))
        if line.kind == "heading":
            headings[line.level] = index
        elif line.kind == "header" and (len(line.cells) > 1 or not header):
            header = [*header[-2:], text] if lines[index - 1].kind == "header" else [text]


def _write(line: Line, notation: Notation, origin: str | None) -> str:
    def write(part: str | Element) -> str:
        if isinstance(part, str):
            return notation.plain(part, _WHOLE)
        words = [str(part.ref), part.role, notation.quoted(part.name, _WHOLE)]
        for key, value in part.states.items():
            if key == "href" and origin:
                short = value.removeprefix(origin) if value.startswith(f"{origin}/") else value
                words.append(f"href={notation.quoted(short, _HREF_SHOWN)}")
            elif isinstance(value, list):
                words.append(f"{key}=({','.join(notation.quoted(v, _WHOLE) for v in value)})")
            else:
                words.append(key if value is True else f"{key}={notation.quoted(value, _WHOLE)}")
        return f"[{' '.join(words)}]"

    text = " | ".join(" ".join(map(write, cell)) for cell in line.cells)
    if line.kind in ("row", "header"):
        return f"| {text} |"
    return f"{'#' * line.level} {text}" if line.kind == "heading" else text
