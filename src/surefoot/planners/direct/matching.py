"""Holds a command's readings against the page. Exactly one must fit, on exactly one element."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from heapq import nlargest
from typing import TYPE_CHECKING

from surefoot.placeholders import fill
from surefoot.planners.direct.grammar import Command, quote
from surefoot.planners.direct.phrases import Label, Target
from surefoot.planners.direct.rules import Reading
from surefoot.planners.direct.vocabulary import CONTAINERS, FIELDS, ROLES, TEXT
from surefoot.results import Action
from surefoot.view.elements import Element, View, normalise

if TYPE_CHECKING:
    from surefoot.actions.context import ActionContext

SHOWN = 5  # elements listed in a message


class Unclear(Exception):
    """The page does not settle what a command means. The message says why."""


@dataclass
class Fit:
    reading: Reading
    element: Element | None = None
    to: Element | None = None

    @property
    def action(self) -> Action:
        ends = (("ref", self.element), ("to_ref", self.to))
        refs = {field: element.ref for field, element in ends if element}
        return Action(type=self.reading.action.type, **refs, **self.reading.action.arguments)


class Matcher:
    """Looks at the page as it is now; make a new one after every action."""

    def __init__(self, context: ActionContext) -> None:
        self._context = context
        self._labelled: dict[str, list[Element]] = {}
        self._view: View | None = None

    async def choose(self, command: Command) -> Fit:
        """What the command means here, or `Unclear`."""
        if rivals := await self.fits(command.rivals):
            raise Unclear(
                f"{self._listed(rivals)} runs on into the next command. "
                'Put the label in quotes, or join the two commands with "then".'
            )
        fits = await self.fits(command.readings)
        if not fits:
            raise Unclear(await self._why_none(command))
        if len(fits) > 1:
            raise Unclear(self._why_many(fits))
        (fit,) = fits
        for element in (fit.element, fit.to):
            if element and element.disabled:
                raise Unclear(f"{self._describe(element)} is disabled.")
        for target, element in ((fit.reading.target, fit.element), (fit.reading.to, fit.to)):
            if target and target.row and element:
                await self._check_row(self._filled(target.row), element)
        return fit

    async def fits(self, readings: Iterable[Reading]) -> list[Fit]:
        """Every different action that these readings could stand for."""
        fits: list[Fit] = []
        for reading in readings:
            starts = await self._find(reading, reading.target) if reading.target else [None]
            ends = await self._find(reading, reading.to) if reading.to else [None]
            fits += [Fit(reading, start, end) for start in starts for end in ends[:SHOWN]]
        # As for a single label, plain text counts only when no control does.
        fewest = min(map(_texts, fits), default=0)
        return list({repr(fit.action): fit for fit in fits if _texts(fit) == fewest}.values())

    async def _find(self, reading: Reading, target: Target) -> list[Element]:
        found = [
            element
            for element in await self._carrying(target.label)
            if _suits(element, reading, target)
            and self._is_placed(element, target)
            and self._offers(element, reading, target)
        ]
        if found and not target.label and target.roles == ROLES["search box"]:
            # Many a search box is an ordinary field, beside a filter that has the role.
            elements = await self._carrying(None)
            found += [e for e in elements if e.role in FIELDS - target.roles and _is_for_search(e)]
        if target.ordinal is None:
            return found
        return found[target.ordinal :][:1] if len(found) >= target.among else []

    async def _carrying(self, label: Label | None) -> list[Element]:
        if label is None:
            return (await self._read()).elements
        text = self._filled(label)
        if text not in self._labelled:
            self._labelled[text] = await self._context.viewer.labelled(text) if text else []
        found = self._labelled[text]
        if label.asks:  # "Forgot password?" is a label, "click Save?" a question
            return [element for element in found if "?" in element.name]
        return found

    async def _read(self) -> View:
        self._view = self._view or await self._context.viewer.read()
        return self._view

    def _filled(self, label: Label) -> str:
        return fill(label.text, self._context.variables).strip()

    def _is_placed(self, element: Element, target: Target) -> bool:
        place = target.row or target.section
        if not place:
            return True
        text = self._filled(place)
        return bool(text) and (replace(element, section="") if target.row else element).is_within(
            text
        )

    def _offers(self, element: Element, reading: Reading, target: Target) -> bool:
        """A dropdown that is named may keep its options hidden until it is opened."""
        if not reading.option:
            return True
        if "options" not in element.states:
            return target != Target() and not reading.option.doubtful
        return normalise(self._filled(reading.option)) in map(normalise, element.states["options"])

    async def _check_row(self, text: str, element: Element) -> None:
        """Alice's own row may lack the control, while a row that mentions her has it."""
        lines = (await self._read()).lines
        families = {line.family for line in lines for e in line.elements if e.ref == element.ref}
        rows: dict[str, list[str]] = {}
        for line in lines:
            if line.family and line.family in families and line.kind != "header":
                rows.setdefault(line.group, []).append(line.text)
        count = sum(replace(element, row=row, section="").is_within(text) for row in rows.values())
        if count > 1:
            raise Unclear(f"{count} rows say {self._quote(text)}. Name a text that only one has.")

    def _why_many(self, fits: list[Fit]) -> str:
        if any(fit.element is None for fit in fits):
            others = self._listed([fit for fit in fits if fit.element])
            return f'it may mean a key or {others}. Write "press the ... key" or "click ...".'
        if len({fit.element.ref for fit in fits if fit.element}) == 1 and not fits[0].to:
            verbs = " or ".join(f'"{fit.action.type}"' for fit in fits)
            return f"{self._listed(fits[:1])} can take that in two ways. Write {verbs}."
        return (
            f"{len(fits)} elements fit: {self._listed(fits)}. "
            'Add a role word ("the ... button"), an ordinal ("the second ...") '
            'or a row ("in the ... row").'
        )

    async def _why_none(self, command: Command) -> str:
        targets = [t for r in command.readings for t in (r.target, r.to) if t and t.label]
        labels = [self._filled(target.label) for target in targets if target.label]
        carriers = {e.ref: e for label in labels for e in self._labelled.get(label, [])}
        reason = "nothing on the page fits it exactly."
        for element in list(carriers.values())[:1]:
            options = ", ".join(map(self._quote, element.states.get("options", [])[:20]))
            if options and any(reading.option for reading in command.readings):
                return f"{self._describe(element)} has no such option. It offers {options}."
            if element.role in TEXT and command.readings[0].action.type == "click":
                reason = f"{self._quote(element.name)} is plain text, not a control."
        return f"{reason} {await self.nearest(labels)}".strip()

    async def nearest(self, labels: list[str]) -> str:
        """A sentence that lists the controls most like these labels, if the page has any."""
        nearest = _nearest(labels, (await self._read()).elements)
        listed = ", ".join(f"the {element.role} {self._quote(element.name)}" for element in nearest)
        return f"The nearest labels: {listed}." if listed else ""

    def _listed(self, fits: list[Fit]) -> str:
        ends = ([self._describe(e) for e in (fit.element, fit.to) if e] for fit in fits[:SHOWN])
        more = f" and {len(fits) - SHOWN} more" if len(fits) > SHOWN else ""
        return ", ".join(" to ".join(pair) for pair in ends) + more

    def _describe(self, element: Element) -> str:
        place = " ".join(element.row)
        where = f" in {self._quote(place)}" if place and place != element.name else ""
        return f"the {element.role} {self._quote(element.name)}{where}"

    def _quote(self, text: str) -> str:
        return quote(self._context.vault.redact(text), 60)


def _suits(element: Element, reading: Reading, target: Target) -> bool:
    roles = {element.role}
    if roles & {"button", "clickable"} and any(map(element.states.get, ("collapsed", "expanded"))):
        roles.add("opener")
    if any(
        allowed is not None and not roles & allowed for allowed in (target.roles, reading.needs)
    ):
        return False
    if reading.action.type == "type" and "options" in element.states:
        return False
    if reading.action.type == "click" and element.role in CONTAINERS:
        return False  # it would hit whichever entry lies in the middle
    return element.role not in TEXT or reading.takes_text or target.roles == TEXT


def _is_for_search(element: Element) -> bool:
    labels = (element.name, *element.aliases, element.states.get("hint", ""))
    return any("search" in label.casefold() for label in labels)


def _texts(fit: Fit) -> int:
    return sum(element.role in TEXT for element in (fit.element, fit.to) if element)


def _nearest(labels: list[str], elements: list[Element]) -> list[Element]:
    """The controls whose labels are most like these. For messages only, never for acting."""
    wanted = [normalise(label)[:80] for label in labels]
    controls = {(e.role, e.name): e for e in reversed(elements) if e.name and e.role not in TEXT}
    names = {element: normalise(element.name)[:80] for element in reversed(controls.values())}
    pairs = {text[i : i + 2] for text in wanted for i in range(len(text) - 1)}
    # Shared letter pairs are cheap, and leave few for the costly comparison.
    likely = nlargest(
        200, names, key=lambda e: sum(pair in names[e] for pair in pairs) / (len(names[e]) + 10)
    )

    def likeness(element: Element) -> float:
        return max((SequenceMatcher(None, w, names[element]).ratio() for w in wanted), default=0)

    return nlargest(SHOWN, likely, key=likeness)
