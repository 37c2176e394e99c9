"""Which lines fit in the view, and the notes on what was left out."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from surefoot.view.elements import Element, Line
from surefoot.view.notation import MAX_NAME, MAX_OPTIONS, MAX_TEXT, MAX_VALUE, Notation
from surefoot.view.survey import Survey

WHOLE_PAGE_TOKENS = 3000
WINDOW_TOKENS = 1700  # for a page that must be cut anyway; what is on screen may take more
_CROWD = 10
_SECTIONS = (4, 10)  # headings named above and below

_TOKEN = re.compile(r"[A-Za-z]{1,9}|\d{1,3}|[^\w\s]{1,2}|\w")


def fit(survey: Survey) -> list[int]:
    """The indexes of the lines to show: all of them, or those nearest to the viewport."""
    costs = [_tokens(line) for line in survey.lines]
    if not survey.skipped and sum(costs) <= WHOLE_PAGE_TOKENS:
        return list(range(len(costs)))

    def remoteness(index: int) -> tuple[float, int]:
        line = survey.lines[index]
        weight = 0 if line.kind == "header" else 1 if line.distance > 0 else -4
        return line.distance * weight, index if line.distance >= 0 else -index

    shown: list[int] = []
    spent = 0
    for index in sorted(range(len(costs)), key=remoteness):
        spent += costs[index]
        on_screen = not survey.lines[index].distance
        if shown and spent > (WHOLE_PAGE_TOKENS if on_screen else WINDOW_TOKENS):
            break
        shown.append(index)
    return sorted(shown)


def without_crowds(lines: list[Line]) -> list[Line]:
    """On a page that does not fit, the nameless marks of a chart or map make room for words."""
    places = [(line, part) for line in lines for part in line.parts]
    runs = (list(run) for kind, run in groupby(places, lambda place: _mark(*place)) if kind)
    crowds = [[part for _, part in run] for run in runs if len(run) >= _CROWD]
    if not crowds or sum(map(_tokens, lines)) <= WHOLE_PAGE_TOKENS:
        return lines
    instead: dict[str | Element, list[str | Element]] = {}
    for _, second, *rest in crowds:
        instead[second] = [second, f"… and {len(rest)} more like it: find one by its hint"]
        instead |= {mark: [] for mark in rest}
    thinned = (
        replace(
            line, cells=[[p for part in c for p in instead.get(part, [part])] for c in line.cells]
        )
        for line in lines
    )
    return [line for line in thinned if line.parts]


def _mark(line: Line, part: str | Element) -> str:
    """The same for nameless things that differ only in a number; empty for all else."""
    if isinstance(part, str) or part.name or part.role != "clickable" or line.kind == "row":
        return ""
    return re.sub(r"\d+", "", f"mark {part.states.get('hint', '')}")


def with_notes(survey: Survey, shown: list[int], texts: list[str], notation: Notation) -> list[str]:
    """The written lines, with a note wherever something was left out."""
    if len(shown) == len(survey.lines) and not survey.skipped:
        return texts
    lines: list[str] = []
    for before, index, text in zip([shown[0] - 1, *shown] if shown else [], shown, texts):
        if index > before + 1 or (lines and survey.lines[index].after_gap):
            lines.append("(… cut: scroll or find)")
        lines.append(text)
    distances = [survey.lines[index].distance for index in shown] or [0]
    above = [line for line in survey.outline if line.distance < min(distances)]
    below = [line for line in survey.outline if line.distance > max(distances)]
    if survey.screens[0] > 0.5 or (shown and shown[0] > 0):
        lines.insert(0, _note("Above", survey.screens[0], above, notation))
    if survey.screens[1] > 0.5 or (shown and shown[-1] < len(survey.lines) - 1):
        lines.append(_note("Below", survey.screens[1], below, notation))
    return lines if len(lines) > len(texts) else [*lines, "(… cut: scroll or find)"]


def _note(side: str, screens: float, headings: Sequence[Line], notation: Notation) -> str:
    count = max(1, math.ceil(screens))
    nearest = headings[-_SECTIONS[0] :] if side == "Above" else headings[: _SECTIONS[1]]
    sections = " ".join(notation.element(line.elements[0]) for line in nearest)
    if len(nearest) < len(headings):
        sections = f"… {sections}" if side == "Above" else f"{sections} …"
    amount = f"{count} more screen{'s' * (count > 1)}."
    return f"({side}: {amount}{f' Sections: {sections}' if sections else ''})"


def _tokens(line: Line) -> int:
    """Near enough to any tokenizer's count, and known before refs are given out."""
    return len(line.cells) + sum(
        _count(part[:MAX_TEXT]) if isinstance(part, str) else _element_tokens(part)
        for part in line.parts
    )


def _element_tokens(element: Element) -> int:
    states = element.states
    options = states.get("options", [])[:MAX_OPTIONS]
    words = [element.name[:MAX_NAME], str(states.get("value", ""))[:MAX_VALUE], *options]
    words += [states.get("hint", ""), states.get("label", "")]
    return 5 + 2 * len(states) + len(options) + _count(" ".join(words))


def _count(text: str) -> int:
    return len(_TOKEN.findall(text))
