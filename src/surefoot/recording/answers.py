"""Where an answer stood in the page, and reading it from there afresh."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from surefoot.recording.format import Answer, Read
from surefoot.recording.patterns import (
    LABELLED_VALUE,
    READ,
    STAND_IN,
    holds,
    literal_part,
    outside_gaps,
    tidy,
    whole,
    words_of,
)
from surefoot.recording.places import KEY_AND_COLUMN, Listing, Place, joined, listings_in, places_in
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import CHOOSING, FILLER, FILTERING
from surefoot.view.elements import Line

_MARKS: tuple[Literal[".", ","], ...] = (".", ",")
_FIGURE = re.compile(r"[-−]?\d(?:[\d.,]|[ '](?=\d{3}\b))*(?<![.,])")
_MOST_PLACES = 4


class Unreadable(Exception):
    """The answer cannot be had from the page without a judgement."""


class Reader:
    """Reads one page, or the pages of one listing."""

    def __init__(self, pages: list[list[Line]], values: Values) -> None:
        self._pages = pages
        self._values = values

    @cached_property
    def places(self) -> list[Place]:
        return places_in(self._pages[0]) if len(self._pages) == 1 else []

    @cached_property
    def _listings(self) -> list[Listing]:
        return joined([listings_in(lines) for lines in self._pages])

    def read(self, answer: Answer, places: list[Place] | None = None) -> Any:
        if answer.fields is not None:
            return {name: self.read(field, places) for name, field in answer.fields.items()}
        if answer.each:
            return self._read_list(answer.listing, answer.each)
        found = [self._agreed(reads, places) for reads in answer.reads]
        parts = map(self._values.fill, answer.text.split(READ))
        text = "".join(part + value for part, value in zip(parts, [*found, ""]))
        if not answer.decimal_mark:
            return text
        if (number := _number(text, answer.decimal_mark)) is None:
            raise Unreadable(f'"{text}" is not a number')
        return number

    def _read_list(self, name: str, each: Answer) -> list[Any]:
        lists = []
        for listing in self._listings:
            if listing.items and self._values.match(name, listing.name):
                items = [self._try(each, item) for item in listing.items]
                lists += [items] if any(item is not None for item in items) else []
        if len(lists) != 1 or None in lists[0]:
            raise Unreadable(f"the list ({name}) no longer has its recorded form")
        return lists[0]

    def _try(self, answer: Answer, places: list[Place] | None) -> Any:
        try:
            return self.read(answer, places)
        except Unreadable:
            return None

    def _agreed(self, reads: list[Read], places: list[Place] | None) -> str:
        found = [self._values_at(read, self.places if places is None else places) for read in reads]
        if not all(found) or len(values := set().union(*found)) != 1:
            name = reads[0].label or reads[0].text.replace(READ, "…")
            raise Unreadable(f'"{name}" no longer labels exactly one value')
        return values.pop()

    def _values_at(self, read: Read, places: list[Place]) -> set[str]:
        match = self._values.match
        texts = [p.text for p in places if p.kind == read.place and match(read.label, p.label)]
        if read.text.endswith(READ):  # a full stop at the end is then part of the value
            found = [m.string[m.start(1) :] for text in texts if (m := match(read.text, text))]
            found = texts if read.text == READ else found
        else:
            found = [m[1] for text in texts if (m := match(read.text, text))]
        return {value for value in found if not read.digits or re.search(r"\d", value)}

    def learn(self, value: Any, name: str = "") -> Answer:
        """How to read this value. Raises `Unreadable` if it stands in no fixed place."""
        if isinstance(value, dict):
            return Answer(fields={key: self.learn(item, key) for key, item in value.items()})
        if isinstance(value, list):
            return self._learn_list(value)
        if isinstance(value, str):
            echo = self._values.template(value, entered=True)
            if self._values.names_in(echo) and not literal_part(echo).strip():
                return Answer(text=echo)
        options = [
            option
            for option in self._options(value, self.places)
            if self._is_labelled(option.reads[0][0]) and self._try(option, None) == value
        ]
        for about in (name.replace("_", " "), self._values.instruction):
            wanted = set(words_of(about)) - FILLER
            options = [o for o in options if wanted & _words(o.reads[0][0])] or options
        options = [o for o in options if o.decimal_mark == options[0].decimal_mark]
        if not 0 < len(options) <= _MOST_PLACES:
            raise Unreadable
        return options[0].model_copy(update={"reads": [[o.reads[0][0] for o in options]]})

    def _learn_list(self, items: list[Any]) -> Answer:
        """Only a list that holds every row, in the page's order, rests on no choice."""
        for listing in self._listings if items and not self._rests_on_a_choice("") else ():
            if len(listing.items) != len(items) or self._passes_a_filter(listing, items[0]):
                continue
            if each := self._learn_item(items, listing):
                answer = Answer(each=each, listing=self._values.mask(listing.name))
                if self._try(answer, None) == items:
                    return answer
        raise Unreadable

    def _passes_a_filter(self, listing: Listing, sample: Any) -> bool:
        """On a day when every row is unpaid, "the unpaid ones" only looks like the whole list."""
        rows = [{place.text for place in item if place.kind != "link"} for item in listing.items]
        shared = set.intersection(*rows) if len(rows) > 1 else set()
        # A card repeats the captions of its fields, which the answer's fields are named after.
        fields = set(
            words_of(" ".join(sample).replace("_", " ")) if isinstance(sample, dict) else ()
        )
        states = [t for t in shared if not t.endswith(":") and not fields & set(words_of(t))]
        values = self._values
        return bool(FILTERING.search(values.instruction)) or any(map(values.is_mentioned, states))

    def _learn_item(self, items: list[Any], listing: Listing, name: str = "") -> Answer | None:
        if all(isinstance(item, dict) for item in items):
            fields = {
                key: field
                for key in items[0]
                if (field := self._learn_item([item.get(key) for item in items], listing, key))
            }
            return Answer(fields=fields) if fields and len(fields) == len(items[0]) else None
        sample = next((pair for pair in zip(items, listing.items) if pair[0]), None)
        fitting = []
        for option in self._options(*sample) if sample else ():
            read = option.reads[0][0]
            read.digits = all(re.search(r"\d", str(item)) for item in items)
            if all(self._try(option, row) == item for item, row in zip(items, listing.items)):
                fitting.append(option)
        fitting = [o for o in fitting if o.decimal_mark == fitting[0].decimal_mark]
        named = [o for o in fitting if set(words_of(name)) & _words(o.reads[0][0])]
        reads = [option.reads[0][0] for option in named or fitting]
        return fitting[0].model_copy(update={"reads": [reads]}) if reads else None

    def _options(self, value: Any, places: list[Place]) -> Iterator[Answer]:
        """A way to read the value from each place that holds it."""
        if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
            return
        for place in places:
            for start, end, mark in _spans(value, tidy(place.text)):
                text = tidy(place.text)
                around = self._values.mask(f"{text[:start]}{STAND_IN}{text[end:]}")
                around = outside_gaps(around, LABELLED_VALUE).replace(STAND_IN, READ)
                label = self._values.template(place.label)
                digits = any(map(str.isdigit, text[start:end]))
                if READ in around:
                    read = Read(place=place.kind, label=label, text=around, digits=digits)
                    yield Answer(text=READ, reads=[[read]], decimal_mark=mark)

    def _is_labelled(self, read: Read) -> bool:
        """Whether the place is known by a label, and not by the data around it."""
        values = self._values
        if values.is_chosen(read.label) or self._rests_on_a_choice(f"{read.label} {read.text}"):
            return False
        if read.place == "text":
            return any(len(word) > 3 for word in _words(read)) or ":" in read.text
        if read.place == "cell" and KEY_AND_COLUMN in read.label:
            key = read.label.rpartition(KEY_AND_COLUMN)[0]
            return bool(values.names_in(key)) or values.is_mentioned(key)
        return ":" not in read.text and len(words_of(literal_part(read.text))) <= 1

    def _rests_on_a_choice(self, label: str) -> bool:
        """The cheapest is no fixed place, unless the page says so or a judgement led here."""
        word = CHOOSING.search(self._values.instruction)
        return bool(word and not self._values.chosen and not holds(label, word[0]))


def _words(read: Read) -> set[str]:
    return set(words_of(literal_part(f"{read.label} {read.text}")))


def _spans(value: str | float, text: str) -> Iterator[tuple[int, int, Literal["", ".", ","]]]:
    if isinstance(value, str):
        if value in text:
            expression = rf"(?<!\d[.,]){whole([value])}(?![.,]\d)"
            yield from ((*found.span(), "") for found in re.finditer(expression, text))
        return
    for found in _FIGURE.finditer(text):
        marks = [mark for mark in _MARKS if _number(found[0], mark) == value]
        yield from ((*found.span(), mark) for mark in marks[:1])


def _number(text: str, mark: str) -> float | None:
    group = "[, ']" if mark == "." else "[. ']"
    expression = rf"([-−]?)(\d{{1,3}}(?:{group}\d{{3}})+|\d+)(?:[{mark}](\d+))?"
    if not (found := re.fullmatch(expression, text)):
        return None
    digits = "-" * len(found[1]) + re.sub(r"\D", "", found[2])
    return float(f"{digits}.{found[3]}") if found[3] else int(digits)
