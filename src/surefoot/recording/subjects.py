"""Whose page a step was taken on: another's has the same controls."""

from __future__ import annotations

import re
from collections.abc import Iterator

from surefoot.recording.format import Step, Subject
from surefoot.recording.patterns import literal_part, values_in, words_of
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.targets import naming
from surefoot.recording.values import Values, proper_names

# One user is greeted by the name that was entered, and the next by a first name.
_GREETING = re.compile(r"(welcome|hello|hi|howdy)\b", re.I)


def learn(
    page: Snapshot, done: list[tuple[Step, Snapshot | None]], ahead: list[Step], values: Values
) -> list[Subject]:
    """For each value that the page is about, its most prominent text that names it.

    `done` has the earlier steps, each with the page that it was taken on.
    """
    found = []
    for name, value in values.variables.items():
        # A value that is yet to be used may be there by chance, and an address is proof enough.
        if any(_uses(step, name) for step in ahead) or value in values_in(values.start_url):
            continue
        if not (subject := next(_naming(name, page, values), None)):
            continue
        if origins := [before for step, before in done if _uses(step, name)]:
            stood = origins[0] is None or subject in _naming(name, origins[0], values)
            if stood or not _is_shown_as_entered(value.strip(), page):
                continue
        if subject not in found:
            found.append(subject)
    return found


def absence(subjects: list[Subject], page: Snapshot, values: Values) -> str:
    """Why this may be another's page, if it may."""
    for subject in subjects:
        texts = (p.text for p in page.prose if p.heading) if subject.heading else page.texts
        if not any(values.match(subject.text, text) for text in texts):
            lacks = f'{"heading" if subject.heading else "text"} "{values.fill(subject.text)}"'
            return f"this page lacks the {lacks}, so it may be another's"
    return ""


def _uses(step: Step, name: str) -> bool:
    return f"{{{name}}}" in f"{step} {step.arguments}"


def _is_shown_as_entered(value: str, page: Snapshot) -> bool:
    """Whether other values would be too: sites reformat numbers, and complete names."""
    names = (name for prose in page.prose for name in proper_names(prose.text))
    own = value.casefold()
    is_part = any(own in name.casefold() and own != name.casefold() for name in names)
    return any(map(str.isalpha, value)) and not (is_part and " " not in value)


def _naming(name: str, page: Snapshot, values: Values) -> Iterator[Subject]:
    """The texts outside of lists that name the value, headings first."""
    texts = [(prose.text, bool(prose.heading)) for prose in page.prose if not prose.listed]
    for line in page.lines:
        if line.kind == "row" and len(line.cells) == 2 and not line.elements:  # "Name | Ada"
            texts.append((line.text, False))
    value = values.variables[name].strip().casefold()
    for text, heading in sorted(texts, key=lambda each: not each[1]):
        pattern = naming(text, values) if len(value) > 1 and value in text.casefold() else ""
        _, named, rest = pattern.partition(f"{{{name}}}")
        # "Kettle: sold" and "Kettle 7 €" tell of today.
        is_news = any(map(str.isdigit, literal_part(pattern))) or (words_of(rest) and not heading)
        if named and not (is_news or _GREETING.match(pattern)):
            yield Subject(text=pattern, heading=heading)
