"""Where an answer stood in the page, and reading it from there afresh."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from surefoot.recording import numbers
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
from surefoot.recording.places import (
    KEY_AND_COLUMN,
    Listing,
    Place,
    digest,
    joined,
    listings_in,
    pagers,
    places_in,
)
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import CHOOSING, FILLER, FILTERING
from surefoot.view.elements import Line

_MOST_PLACES = 4


class Unreadable(Exception):
    """The answer cannot be had from the page without a judgement."""


class GoesOn(Unreadable):
    """A list has pages that the recording does not know how to reach."""


class Reader:
    """Reads one page, or the pages of one listing, which `pager` has turned."""

    def __init__(self, pages: list[list[Line]], values: Values, pager: str = "") -> None:
        self._pager = pager
        self._pages = pages
        self._values = values

    @cached_property
    def places(self) -> list[Place]:
        return places_in(self._pages[0]) if len(self._pages) == 1 else []

    @cached_property
    def _listings(self) -> list[Listing]:
        return joined([listings_in(lines) for lines in self._pages])

    @cached_property
    def _content(self) -> str:
        return "\n".join(line.text for lines in self._pages for line in lines)

    @cached_property
    def _usual_mark(self) -> numbers.Mark:
        return numbers.mark_in(self._content)

    def read(self, answer: Answer, places: list[Place] | None = None) -> Any:
        if answer.fields is not None:
            return {name: self.read(field, places) for name, field in answer.fields.items()}
        if answer.each:
            return self._read_list(answer, answer.each)
        found = [self._agreed(reads, places) for reads in answer.reads]
        parts = map(self._values.fill, answer.text.split(READ))
        text = "".join(part + value for part, value in zip(parts, [*found, ""]))
        if answer.shown and not holds(self._content, tidy(text)):
            raise Unreadable(f'the page does not show "{text}"')
        if not answer.decimal_mark:
            return text
        if (number := numbers.parse(text, answer.decimal_mark, self._usual_mark)) is None:
            raise Unreadable(f'"{text}" is not surely one number')
        return number

    def _read_list(self, answer: Answer, each: Answer) -> list[Any]:
        lists = []
        for listing in self._listings:
            if self._values.match(answer.listing, listing.name) and listing.under >= {
                *answer.under
            }:
                items = [self._try(each, row) for row in self._rows(listing, answer.footer)]
                lists += [(listing, items)] if any(item is not None for item in items) else []
        if len(lists) != 1 or None in lists[0][1]:
            raise Unreadable(f"the list ({answer.listing}) no longer has its recorded form")
        listing, items = lists[0]
        if self._strays(listing, answer.footer) > answer.strays:
            raise Unreadable(f"the list ({answer.listing}) has items of another form")
        lines = self._pages[0]
        has_pager = any(e.is_labelled(self._pager) for line in lines for e in line.elements)
        if len(self._pages) == 1 and not (self._pager and has_pager):
            for label in pagers(lines) + (listing.controls if answer.paged else []):
                if not any(self._values.match(known, label) for known in answer.controls):
                    raise GoesOn(f'the list may go on behind "{label}"')
        return items

    def _strays(self, listing: Listing, footer: str) -> int:
        return listing.strays + bool(
            listing.footer and not self._values.match(footer, listing.footer)
        )

    def _rows(self, listing: Listing, footer: str) -> list[list[Place]]:
        rows = zip(listing.keys, listing.items)
        return [row for key, row in rows if not (footer and self._values.match(footer, key))]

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
        texts = [text for text in texts if not read.next_digest or digest(text) != read.next_digest]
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
        options = [
            option
            for option in self._options(value, self.places)
            if self._is_labelled(option.reads[0][0]) and self._try(option, None) == value
        ]
        for about in (name.replace("_", " "), self._values.instruction):
            wanted = set(words_of(about)) - FILLER
            options = [o for o in options if wanted & _words(o.reads[0][0])] or options
        if options and len((answer := _together(options)).reads[0]) <= _MOST_PLACES:
            return answer
        echo = self._values.template(value, entered=True) if isinstance(value, str) else ""
        if not self._values.names_in(echo) or literal_part(echo).strip():
            raise Unreadable
        return Answer(text=echo, shown=holds(self._content, tidy(value)))

    def _learn_list(self, items: list[Any]) -> Answer:
        """Only a list that holds every row, in the page's order, rests on no choice."""
        mask, paged = self._values.mask, len(self._pages) > 1
        asked = set(words_of(literal_part(self._values.instruction))) - FILLER
        for found in self._listings if items and not self._rests_on_a_choice("") else ():
            footer = mask(found.footer) if len(found.items) > len(items) else ""
            listing = replace(found, items=self._rows(found, footer))
            if len(listing.items) != len(items) or self._passes_a_filter(listing, items[0]):
                continue
            if each := self._learn_item(items, listing):
                answer = Answer(each=each, listing=mask(listing.name), footer=footer, paged=paged)
                answer.strays = self._strays(listing, footer)
                controls = listing.controls if paged else pagers(self._pages[0])
                answer.controls = [*dict.fromkeys(map(mask, controls))]
                given = set(words_of(" ".join(self._values.variables.values())))
                for words in (listing.under & asked, listing.under - given):
                    answer.under = sorted(word for word in words if self._is_public(word))
                    if self._try(answer, None) == items:
                        return answer
        raise Unreadable

    def _is_public(self, word: str) -> bool:
        return holds(self._values.vault.redact(self._content), word)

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
        named = [o for o in fitting if set(words_of(name)) & _words(o.reads[0][0])]
        return _together(named or fitting) if fitting else None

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
                    read.next_digest = digest(self._values.vault.redact(place.next_line))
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


def _together(options: list[Answer]) -> Answer:
    """One answer that all of these places must agree on."""
    marks = {option.decimal_mark for option in options}
    reads = {read.model_dump_json(): read for option in options for read in option.reads[0]}
    mark = "?" if len(marks) > 1 else marks.pop()
    return options[0].model_copy(update={"reads": [[*reads.values()]], "decimal_mark": mark})


def _words(read: Read) -> set[str]:
    return set(words_of(literal_part(f"{read.label} {read.text}")))


def _spans(value: str | float, text: str) -> Iterator[tuple[int, int, numbers.Mark]]:
    if isinstance(value, str):
        if value in text:
            expression = rf"(?<!\d[.,]){whole([value])}(?![.,]\d)"
            yield from ((*found.span(), "") for found in re.finditer(expression, text))
        return
    for found in numbers.FIGURE.finditer(text):
        marks = [mark for mark in numbers.MARKS if numbers.parse(found[0], mark) == value]
        yield from ((*found.span(), mark) for mark in marks)
