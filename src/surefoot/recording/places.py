"""The labelled places of a page, and its tables and cards as lists of such places."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from urllib.parse import urlsplit

from surefoot.recording.patterns import words_of
from surefoot.recording.vocabulary import PAGING, TOTAL
from surefoot.view.elements import Element, Line

KEY_AND_COLUMN = " | "
_LABEL_WORDS = 5
_KEY_COLUMNS = 2


@dataclass(frozen=True)
class Place:
    kind: str
    label: str
    text: str
    next_line: str = ""


@dataclass
class Listing:
    name: str  # "table", or the heading above the cards
    items: list[list[Place]]
    keys: list[str]  # the first text of each item
    under: set[str]  # the words of the headings above it
    controls: list[str]  # the labels of those right after it
    footer: str = ""  # the key of a last row that is set apart from the others
    strays: int = 0  # lines that open like its cards, such as a featured one with another class


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6] if text else ""


def pagers(lines: list[Line]) -> list[str]:
    """The labels of the controls that seem to lead to a second page."""

    def turns(link: Element) -> bool:
        here, there = urlsplit(link.document.url), urlsplit(link.states.get("href", ""))
        second = re.search(r"=2(?:&|$)", there.query) and there.query != here.query
        return bool(second and here.path == there.path) or there.path.rstrip("/").endswith(
            "/page/2"
        )

    controls = _controls([line for line in lines if line.kind != "row"])
    return [each.name for each in controls if PAGING.fullmatch(each.name) or turns(each)]


def places_in(lines: list[Line]) -> list[Place]:
    places = [place for index in range(len(lines)) for place in _around(lines, index)]
    for header, rows in _tables(lines):
        for row in rows:
            keys = [*row.cell_texts[:_KEY_COLUMNS], *([""] if len(rows) == 1 else [])]
            places += [
                Place("cell", f"{key}{KEY_AND_COLUMN}{column}" if key else column, text)
                for key in keys
                for column, text in zip(header, _cell_values(row))
                if text != key
            ]
    return [place for place in places if place.text]


def listings_in(lines: list[Line]) -> list[Listing]:
    listings = []
    position = {id(line): at for at, line in enumerate(lines)}

    def add(name: str, members: list[Line], items: list[list[Place]]) -> Listing:
        start, end = position[id(members[0])], position[id(members[-1])] + 1
        controls = [each.name for each in _controls(lines[end : end + 1])]
        listings.append(Listing(name, items, [""] * len(items), _outline(lines[:start]), controls))
        return listings[-1]

    for header, rows in _tables(lines):
        if rows:
            table = add("table", rows, [list(_columns(header, row)) for row in rows])
            table.keys = [next(filter(None, row.cell_texts), "") for row in rows]
            shapes = {(row.family, len(row.cells)) for row in (rows[0], rows[-1])}
            table.footer = table.keys[-1] if len(shapes) > 1 or TOTAL.match(table.keys[-1]) else ""
    families: dict[str, list[Line]] = {}
    names: dict[str, str] = {}
    heading = ""
    for line in lines:
        if line.family and line.kind != "header":
            families.setdefault(line.family, []).append(line)
            names.setdefault(line.family, heading)
        elif line.kind == "heading":
            heading = line.text
    for family, members in families.items():
        cards = groupby(members, lambda line: line.group)
        items = [list(_positions(list(card))) for _, card in cards]
        listing = add(f"cards under {names[family]}".strip(), members, items)
        first, size = members[0], len(members) // len(items)
        start, end = position[id(first)], position[id(members[-1])] + 1
        region = lines[max(start - size, 0) : end + 1] if first.level else lines[start:end]
        alike = (line for line in region if (line.kind, line.level) == (first.kind, first.level))
        listing.strays = sum(not line.family for line in alike)
    return listings


def joined(pages: list[list[Listing]]) -> list[Listing]:
    """The listings that go on through every page."""

    def form(listing: Listing) -> tuple[str, list[str]]:
        first = listing.items[0] if listing.items else []
        name = re.sub(r"\d+", "", listing.name)  # of a heading that counts the pages
        return name, [place.label for place in first if place.kind != "link"]

    whole = []
    for listing in pages[0]:
        parts = [[each for each in page if form(each) == form(listing)] for page in pages[1:]]
        if all(len(part) == 1 for part in parts):
            run = [listing, *(each for (each,) in parts)]
            items = [item for each in run for item in each.items]
            keys = [key for each in run for key in each.keys]
            strays = max(each.strays for each in run)
            whole.append(replace(run[-1], name=listing.name, items=items, keys=keys, strays=strays))
    return whole


def _controls(lines: list[Line]) -> list[Element]:
    elements = (each for line in lines for each in line.elements if not each.disabled)
    return [each for each in elements if each.role in ("link", "button", "clickable")]


def _outline(lines: list[Line]) -> set[str]:
    """The words of the headings that are still in force after these lines."""
    words: set[str] = set()
    level = 7
    for line in reversed(lines):
        if line.kind == "heading" and line.level < level:
            level = line.level
            words.update(word for word in words_of(line.text) if word.isalpha())
    return words


def _around(lines: list[Line], index: int) -> Iterator[Place]:
    line, texts = lines[index], lines[index].cell_texts
    for element in line.elements:
        if "value" in element.states:
            yield Place("field", element.name, element.states["value"])
        if "href" in element.states:
            yield Place("link", element.name, element.states["href"])
    for text in texts:
        yield Place("text", "", text)
    if line.kind == "heading":
        yield Place("heading", f"h{line.level}", line.text)
    for label, text in zip(texts, texts[1:]):
        if _is_label(label) and (len(texts) == 2 or label.endswith(":")):
            yield Place("beside", label, text)
    if index and len(texts) == 1 and line.kind != "heading" and not line.text.endswith(":"):
        above = lines[index - 1]
        # A heading labels a value only if nothing else stands under it.
        crowded = above.kind == "heading" and any(map(_is_prose, lines[index + 1 : index + 2]))
        if len(above.cells) == 1 and not above.elements and _is_label(above.text) and not crowded:
            following = "".join(each.text for each in lines[index + 1 : index + 2])
            yield Place("under", above.text, line.text, following)


def _is_prose(line: Line) -> bool:
    return line.kind != "heading" and not line.elements


def _is_label(text: str) -> bool:
    return 0 < len(words_of(text)) <= _LABEL_WORDS and ": " not in text and not text.endswith(".")


def _tables(lines: list[Line]) -> list[tuple[list[str], list[Line]]]:
    tables: list[tuple[list[str], list[Line]]] = []
    for in_table, run in groupby(lines, lambda line: line.kind in ("header", "row")):
        headed = False
        for line in run if in_table else ():
            if line.kind == "header" and headed and len(line.cells) == 1 < len(tables[-1][0]):
                continue  # the title of a group of rows
            if line.kind == "header":
                tables.append((line.cell_texts, []))
                headed = True
            elif headed:
                tables[-1][1].append(line)
    return tables


def _cell_values(row: Line) -> list[str]:
    return [" ".join(filter(None, map(_value, cell))) for cell in row.cells]


def _value(part: str | Element) -> str:
    return part if isinstance(part, str) else str(part.states.get("value", part.name))


def _columns(header: list[str], row: Line) -> Iterator[Place]:
    if len(row.cells) == len(header):
        for column, cell, text in zip(header, row.cells, _cell_values(row)):
            yield Place("column", column, text)
            yield from _links(cell, column)


def _positions(card: list[Line]) -> Iterator[Place]:
    """A card's parts have no labels, so a card of another shape has other places."""
    parts = [(line, part) for line in card for part in line.parts]
    for number, (line, part) in enumerate(parts, 1):
        kind = line.kind if isinstance(part, str) else part.role
        label = f"{kind} {number} of {len(parts)}"
        yield Place("part", label, _value(part))
        yield from _links([part], label)


def _links(parts: list[str | Element], label: str) -> Iterator[Place]:
    for part in parts:
        if isinstance(part, Element) and "href" in part.states:
            yield Place("link", label, part.states["href"])
