"""From an element to its identity, and from an identity to the elements that have it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from surefoot.placeholders import PLACEHOLDER
from surefoot.recording.format import Target
from surefoot.recording.patterns import ANY, holds, is_at, literal_part, outside_gaps, words_of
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
    alike = (each for each in page.elements if is_like(target, each, values))
    return [each for each in alike if is_placed(target, each, page, values)]


def is_like(target: Target, element: Element, values: Values) -> bool:
    if element.role != target.role:
        return False
    if not target.label:
        return not label_of(element) and values.vault.redact(_hint(element)) == target.hint
    return any(values.match(target.label, name) for name in (element.name, *element.aliases))


def is_placed(target: Target, element: Element, page: Snapshot, values: Values) -> bool:
    document = element.document
    if bool(document.parent) != bool(target.frame):
        return False
    if target.frame and not is_at(target.frame, values.address(document.url)):
        return False
    if target.section and not values.match(target.section, element.section):
        return False
    # A field that is wrapped in a box of its own has no row left, but still has its legend.
    row = [text for text in element.row if text != label_of(element)] or [element.section]
    for index, key in enumerate(target.row):
        fitting = [text for text in row if values.match(key, text)]
        column = words_of(target.columns.get(key, ""))
        if column and (element in page.columns or column in map(words_of, row)):
            captions = (each for text in fitting for each in _captions(text, element, page))
            fits = column in map(words_of, captions)
        elif key in target.positions:
            fits = bool({*fitting} & {*row[target.positions[key] :][:1]})
        else:
            fits = bool({*fitting} & {*_lead(row)} if target.leads and not index else fitting)
        if not fits:
            return False
    return True


def _captions(text: str, element: Element, page: Snapshot) -> list[str]:
    """The headings of the columns that hold a text of its row, or what stands before it."""
    if cells := page.columns.get(element):
        return [heading for heading, cell in cells if holds(cell, text)]
    return [before for before, each in zip(element.row, element.row[1:]) if each == text]


def identify(
    seen: Sighting, values: Values, entered_later: Collection[str] = (), stood: bool = False
) -> Target | None:
    """None unless the instruction and the values single the element out, on any day.

    `stood`: it had its label before the value in that label was entered.
    """
    element, label = seen.element, label_of(seen.element)
    target = _outline(seen, values)
    target.label = _label(seen, values)
    if values.names_in(target.label) and _is_by_chance(target.label, seen, values, stood=stood):
        target.label = values.vault.redact(label)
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


def pinned(seen: Sighting, values: Values) -> Target:
    """This very element, for the rest of this run."""
    target = _outline(seen, values)
    target.label, target.hint = label_of(seen.element), _hint(seen.element)
    target.row = _lead(seen.telling_texts) if seen.twins else []
    return target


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


def _label(seen: Sighting, values: Values) -> str:
    element = seen.element
    picked = element.role in _CHOICES
    for name in (element.name, *element.aliases):
        for pattern in (values.template(name, entered=picked), values.template(name)):
            if values.names_in(pattern) and not literal_part(pattern).strip():
                return pattern
    pattern = outside_gaps(values.template(label_of(element)), _COUNT)
    loose = _loosened(pattern, values) if element.role in ("option", "link") else pattern
    return pattern if _has_kin(loose, seen, values) else loose


def _is_by_chance(pattern: str, seen: Sighting, values: Values, *, stood: bool) -> bool:
    """Someone who types "Save" has not named that button, nor has "nein" named "Nein, danke"."""
    element, own_words = seen.element, words_of(literal_part(pattern))
    if seen.among or element.role == "option":
        return False
    if not own_words:
        return stood
    given = [values.variables[name].strip() for name in values.names_in(pattern)]
    if element.identity["listed"] or not all(value.isalpha() for value in given):
        return False
    has_kin = _has_kin(PLACEHOLDER.sub(ANY, pattern), seen, values)
    if all(value in label_of(element) for value in given):
        return stood and not has_kin
    return not (has_kin and any(map(values.is_mentioned, own_words)))


def _has_kin(pattern: str, seen: Sighting, values: Values) -> bool:
    """Whether an element with its role and another label fits the pattern."""
    own = seen.element
    labels = {label_of(each) for each in seen.page.elements if each.role == own.role}
    return any(values.match(pattern, label) for label in labels - {label_of(own)})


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
    for text, key in variable.items():
        opens = text in _lead(own) and any(map(str.isalpha, text))
        for caption in [] if opens else _captions(text, element, seen.page)[:1]:
            if element in seen.page.columns or (twins and all(caption in t.row for t in twins)):
                target.columns[key] = values.vault.redact(caption)
        by_order = target.among == "rows" or not any(map(str.isalpha, text))
        if by_order and not opens and key not in target.columns:
            target.positions[key] = own.index(text)
    target.row += _conditions(seen, values, skip) if keys else []

    titles_a_card = any(element.section in each.row for each in (element, *twins))
    if not titles_a_card and any(twin.section != element.section for twin in twins):
        target.section = _telling(values.mask(element.section))
    if not variable and len(find(target, seen.page, values)) > 1:
        target.row += [values.vault.redact(text) for text in texts if text not in keys]
    return bool(variable or values.names_in(target.section))


def _conditions(seen: Sighting, values: Values, skip: Collection[str]) -> list[str]:
    """What the task asks of the row ("the pending order"), on a day when every row has it."""
    others = {*seen.telling_texts, *map(label_of, seen.page.elements)}
    shared = [text for text in dict.fromkeys(seen.element.row) if text not in others]
    patterns = [values.template(text, skip=skip) for text in shared if len(text) > 2]
    return [p for p in patterns if values.is_mentioned(p) or PLACEHOLDER.fullmatch(p)]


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
        if values.names_in(pattern := values.template(text)):
            return naming(text, values)
        own = set(words_of(text)) <= set(words_of(label))
        return pattern if values.is_mentioned(text) and not own else ""

    if target.popup:
        keys = [_telling(values.mask_question(text)) for text in texts[:1]]
    else:
        keys = [subject(text) for text in texts]
    target.row = list(filter(None, keys))
    if not target.row and element.section != label:
        target.section = subject(element.section)


def naming(text: str, values: Values) -> str:
    """The pattern of a text that does little more than name a value, as a title does."""
    pattern = values.template(text)
    brief = len(words_of(literal_part(pattern))) <= 2 and not SUCCESS.search(pattern)
    return _loosened(pattern, values) if brief else ""


def _with_variables(texts: list[str], values: Values, skip: Collection[str]) -> dict[str, str]:
    found = {text: values.template(text, skip=skip) for text in texts}
    found = {text: pattern for text, pattern in found.items() if values.names_in(pattern)}
    entire = {text: p for text, p in found.items() if not literal_part(p).strip()}
    covered = {name for pattern in entire.values() for name in values.names_in(pattern)}
    rest = {t: _loosened(p, values) for t, p in found.items() if values.names_in(p) - covered}
    return entire | rest


def _loosened(pattern: str, values: Values) -> str:
    """Makes "{name} (Oslo)" into "{name} ({*})": the rest belongs to this value only.

    Words before the value say what is done with it, as in "Archive - {name}", and stay.
    """
    if not values.names_in(pattern):
        return pattern
    parts = _SEPARATOR.split(pattern)
    first = next((at for at, part in enumerate(parts) if values.names_in(part)), 0)
    for at in range(0, len(parts), 2):
        part = parts[at]
        introduces = at < first and not any(map(str.isdigit, part))
        if part and not (values.names_in(part) or introduces or values.is_mentioned(part)):
            parts[at] = ANY
    return "".join(parts)


def _telling(pattern: str) -> str:
    return pattern if words_of(pattern) else ""


def _lead(texts: list[str]) -> list[str]:
    """The texts up to the first that has a letter."""
    first = next((i for i, text in enumerate(texts) if any(map(str.isalpha, text))), len(texts))
    return texts[: first + 1]


def _hint(element: Element) -> str:
    return str(element.states.get("hint", ""))
