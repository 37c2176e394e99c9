"""Numbers as pages write them."""

from __future__ import annotations

import re
from typing import Literal

Mark = Literal["", ".", ",", "?"]  # the decimal mark; "?" if it is not known

MARKS: tuple[Mark, ...] = (".", ",")
FIGURE = re.compile(r"[-−]?\d(?:[\d.,]|[ '](?=\d{3}\b))*(?<![.,])")


def parse(text: str, mark: Mark, usual: Mark = "?") -> float | None:
    """None unless it is surely one number. `usual` is the mark of the page's other numbers."""
    if mark != "?":
        return _parse(text, mark)
    readings = {_parse(text, each) for each in MARKS} - {None}
    if len(readings) == 1:
        return readings.pop()
    # Where whole numbers stood, "1,200" is one too; "1.200" is as often a rate or a weight.
    if usual == "?":
        return _parse(text, ".") if "," in text else None
    return _parse(text, usual)


def mark_in(text: str) -> Mark:
    """The decimal mark of the numbers in a text that can be read in only one way."""
    marks = set()
    for figure in FIGURE.findall(text):
        fitting = [mark for mark in MARKS if _parse(figure, mark) is not None]
        marks.update(fitting if len(fitting) == 1 else [])
    return marks.pop() if len(marks) == 1 else "?"


def _parse(text: str, mark: str) -> float | None:
    group = "[, ']" if mark == "." else "[. ']"
    expression = rf"([-−]?)([1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)(?:[{mark}](\d+))?"
    if not (found := re.fullmatch(expression, text)):
        return None
    digits = "-" * len(found[1]) + re.sub(r"\D", "", found[2])
    return float(f"{digits}.{found[3]}") if found[3] else int(digits)
