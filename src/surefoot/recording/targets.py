"""From an element to its identity, and from an identity to the elements that have it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from surefoot.recording.format import Target
from surefoot.recording.patterns import ANY, is_at, literal_part, outside_gaps, words_of
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import CHOOSING, COMMITTING, PASSING, SUCCESS
from surefoot.view.elements import Element
from surefoot.view.viewer import Viewer

FIELDS = ("textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox", "file")
_CHOICES = ("radio", "option", "menuitemradio")
_SEPARATOR = re.compile(r"( [-–—·|•] |, | ?[()])")
_COUNT = r"(?<=\()\d+(?=\)$)"
_PASSING_FIGURE = re.compile(r"\d:\d\d|\bago\b|just now|^\W*\d{1,3}\W*$|\d[.,]\d\d\b|[$€£%]", re.I)


@dataclass
class Sighting:
    """An element that is about to be acted on, and the page around it."""

    element: Element
    page: Snapshot

    @classmethod
    async def of(cls, element: Element, page: Snapshot, viewer: Viewer) -> Sighting:
        if element.role in ("text", "heading"):
            page = await Snapshot.take(viewer, element.name)
        same = (e for e in page.elements if e.document is element.document)
        return cls(next((e for e in same if e.node == element.node), element), page)

    @property
    def twins(self) -> list[Element]:
        """The others with its role and label, in its frame."""
        own = self.element
        return [
            other
            for other in self.page.elements
            if other is not own
            and (other.document, other.role) == (own.document, own.role)
            and (other.is_labelled(label_of(own)) if label_of(own) else _hint(other) == _hint(own))
        ]

    @property
    def among(self) -> Literal["", "rows", "cards"]:
        if any(line.kind == "row" and self.element in line.elements for line in self.page.lines):
            return "rows"
        return "cards" if self.element.identity["repeated"] or self.twins else ""

    @property
    def telling_texts(self) -> list[str]:
        """The texts of its row that not all of its twins have too."""
        twins, label = self.twins, label_of(self.element)
        return [
            text
            for text in dict.fromkeys(self.element.row)
            if text != label
            and words_of(text)
            and not (twins and all(text in t.row for t in twins))
        ]


def label_of(element: Element) -> str:
    return element.name or next(iter(element.aliases), "")


def find(target: Target, page: Snapshot, values: Values) -> list[Element]:
    if page.popup != target.popup:
        return []
    return [e for e in page.elements if is_like(target, e, values) and is_placed(target, e, values)]


def is_like(target: Target, element: Element, values: Values) -> bool:
    if element.role != target.role:
        return False
    if not target.label:
        return not label_of(element) and values.vault.redact(_hint(element)) == target.hint
    return any(values.match(target.label, name) for name in (element.name, *element.aliases))


def is_placed(target: Target, element: Element, values: Values) -> bool:
    document = element.document
    if bool(document.parent) != bool(target.frame):
        return False
    if target.frame and not is_at(target.frame, values.address(document.url)):
        return False
    if target.section and not values.match(target.section, element.section):
        return False
    # A field that is wrapped in a box of its own has no row left, but still has its legend.
    row = [text for text in element.row if text != label_of(element)] or [element.section]
    if target.leads and not any(values.match(target.row[0], text) for text in _lead(row)):
        return False
    return all(any(values.match(key, text) for text in row) for key in target.row)


def identify(
    seen: Sighting, values: Values, entered_later: Collection[str] = (), fixed_label: bool = False
) -> Target | None:
    """None unless the instruction and the values single the element out, on any day."""
    element, label = seen.element, label_of(seen.element)
    target = _outline(seen, values)
    target.label = values.vault.redact(label) if fixed_label else _label(element, values)
    target.hint = "" if label else values.vault.redact(_hint(element))
    named = bool(values.names_in(target.label))
    if seen.twins or (target.among and not named and not _titles_its_row(seen, values)):
        named |= _add_row(target, seen, values, entered_later)
    elif not named:
        _add_surroundings(target, seen, values)

    keys = [target.label, *target.row]
    if any(values.is_chosen(literal_part(key)) for key in keys):
        return None
    if target.among and not named and CHOOSING.search(values.instruction):
        by_label = not seen.twins and (values.is_mentioned(label) or element.role in FIELDS)
        if not by_label and not any(map(values.is_mentioned, target.row)):
            return None
    return target if find(target, seen.page, values) == [element] else None


def sketch(seen: Sighting, values: Values) -> Target:
    """The kind of element that a judgement chose, without the choice."""
    target = _outline(seen, values)
    if seen.twins or seen.element.role in FIELDS:
        target.label = values.mask(label_of(seen.element))
    return target


def choice_in(seen: Sighting, values: Values) -> set[str]:
    """The texts that would have been others, had the judgement gone otherwise."""
    element = seen.element
    if element.role in FIELDS and not seen.twins:
        return set()
    texts = seen.telling_texts if seen.among else []
    if not seen.twins and (seen.among or element.role != "button"):
        texts.append(label_of(element))
    return {t for t in texts if len(t) > 2 and not values.is_mentioned(t)} - {
        *values.variables.values()
    }


def _outline(seen: Sighting, values: Values) -> Target:
    document = seen.element.document
    frame = values.address_pattern(document.url) if document.parent else ""
    return Target(role=seen.element.role, frame=frame, popup=seen.page.popup, among=seen.among)


def _label(element: Element, values: Values) -> str:
    picked = element.role in _CHOICES
    for name in (element.name, *element.aliases):
        for pattern in (values.template(name, entered=picked), values.template(name)):
            if values.names_in(pattern) and not literal_part(pattern).strip():
                return pattern
    pattern = outside_gaps(values.template(label_of(element)), _COUNT)
    return _loosened(pattern, values) if element.role in ("option", "link") else pattern


def _titles_its_row(seen: Sighting, values: Values) -> bool:
    label = label_of(seen.element)
    verb = COMMITTING.fullmatch(label) or PASSING.fullmatch(label)
    about_a_value = _with_variables(seen.telling_texts, values, ())
    return label in _lead(seen.element.row) and not verb and not about_a_value


def _add_row(target: Target, seen: Sighting, values: Values, skip: Collection[str]) -> bool:
    """Give the target what tells it from its twins. True if a variable does."""
    element, texts, twins = seen.element, seen.telling_texts, seen.twins
    lead = [text for text in _lead(texts) if not _PASSING_FIGURE.search(text)][-1:]
    mentioned = [text for text in texts if values.is_mentioned(text)]
    # A row may hold, by chance, the very value that is about to be entered in it.
    variable = _with_variables(texts, values, skip)
    variable = variable or ({} if mentioned else _with_variables(texts, values, ()))
    if variable:
        keys = [*variable, *mentioned]
    elif values.names_in(target.label):
        keys = mentioned
    elif mentioned:
        keys = [*lead, *mentioned]
    else:
        keys = [text for text in texts if not _PASSING_FIGURE.search(text)] or texts
    keys = [text for text in texts if text in keys]
    target.row = [variable.get(text) or values.vault.redact(text) for text in keys]
    own = [text for text in element.row if text != label_of(element)]
    target.leads = bool(keys) and keys[0] in _lead(own)

    titles_a_card = any(element.section in each.row for each in (element, *twins))
    if not titles_a_card and any(twin.section != element.section for twin in twins):
        target.section = _telling(values.mask(element.section))
    if not variable and len(find(target, seen.page, values)) > 1:
        target.row += [values.vault.redact(text) for text in texts if text not in keys]
    return bool(variable or values.names_in(target.section))


def _add_surroundings(target: Target, seen: Sighting, values: Values) -> None:
    """One of a kind today may be a look-alike tomorrow: keep what it is about."""
    element, label = seen.element, label_of(seen.element)
    if element.role in FIELDS:
        return
    # A link may be a card's title. Beside another link, it is a menu's next entry.
    controls = {
        label_of(e) for e in seen.page.elements if e.role != "link" or e.role == element.role
    }
    texts = [text for text in seen.telling_texts if text not in controls]

    def subject(text: str) -> str:
        pattern = values.template(text)
        if values.names_in(pattern):
            brief = len(words_of(literal_part(pattern))) <= 2 and not SUCCESS.search(pattern)
            return _loosened(pattern, values) if brief else ""
        own = set(words_of(text)) <= set(words_of(label))
        return pattern if values.is_mentioned(text) and not own else ""

    if target.popup:
        varies = bool(values.variables or values.chosen)
        keys = [_telling(values.mask(text, names=varies)) for text in texts[:1]]
    else:
        keys = [subject(text) for text in texts]
    target.row = list(filter(None, keys))
    if not target.row and element.section != label:
        target.section = subject(element.section)


def _with_variables(texts: list[str], values: Values, skip: Collection[str]) -> dict[str, str]:
    found = {text: values.template(text, skip=skip) for text in texts}
    found = {text: pattern for text, pattern in found.items() if values.names_in(pattern)}
    entire = {text: p for text, p in found.items() if not literal_part(p).strip()}
    covered = {name for pattern in entire.values() for name in values.names_in(pattern)}
    rest = {t: _loosened(p, values) for t, p in found.items() if values.names_in(p) - covered}
    return entire | rest


def _loosened(pattern: str, values: Values) -> str:
    """Makes "{name} (Oslo)" into "{name} ({*})": the rest belongs to this value only."""
    if not values.names_in(pattern):
        return pattern
    parts = _SEPARATOR.split(pattern)
    parts[::2] = [part if not part or values.names_in(part) else ANY for part in parts[::2]]
    return "".join(parts)


def _telling(pattern: str) -> str:
    return pattern if words_of(pattern) else ""


def _lead(texts: list[str]) -> list[str]:
    """The texts up to the first that has a letter."""
    first = next((i for i, text in enumerate(texts) if any(map(str.isalpha, text))), len(texts))
    return texts[: first + 1]


def _hint(element: Element) -> str:
    return str(element.states.get("hint", ""))
