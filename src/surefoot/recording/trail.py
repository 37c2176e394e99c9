"""What a run has done, with the pages that it was done on."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from surefoot.actions.outcome import Effect
from surefoot.actions.registry import TARGET_FIELDS
from surefoot.extraction.extractor import Extract
from surefoot.recording.format import Step
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.targets import FIELDS, Sighting, label_of
from surefoot.recording.vocabulary import COMMITTING, DISMISSING, ONWARD, PASSING, READING
from surefoot.results import Action
from surefoot.view.elements import Element

ENTRIES = ("type", "select", "check", "upload")
GLANCES = ("find", "screenshot", "zoom", "cursor_position")  # a replay has no use for them

_AIMING = {"x", "y", "to_x", "to_y", "via"}.union(*TARGET_FIELDS.values())
_USUAL = {"button": "left", "count": 1, "repeat": 1, "modifiers": [], "submit": False}
_PASSIVE_ROLES = (*FIELDS, "link", "tab", "option", "treeitem", "checkbox", "radio")
_TOGGLES = ("checkbox", "switch")
_NEEDS_AN_ELEMENT = ("click", "hover", "drag", "mouse_down", "mouse_up", *ENTRIES)


@dataclass(eq=False)
class Taken:
    """An action that a model or a plain command chose, and that worked."""

    action: str
    arguments: dict[str, Any]
    effect: Effect
    custom: bool
    routine: bool
    before: Snapshot
    after: Snapshot
    target: Sighting | None = None
    to: Sighting | None = None
    judgement: bool = False  # it stands where the recording has one, whatever its mark
    optional: bool = False
    posted: bool = False  # it sent its site a request other than a GET
    memory: str = ""
    result: str = ""  # what a custom action gave back
    extract: Extract | None = None

    @property
    def presses_enter(self) -> bool:
        keys = str(self.arguments.get("keys", "")) if self.action == "press" else ""
        return bool(re.search("enter|return", keys, re.I) or self.arguments.get("submit"))

    @property
    def is_by_pixels(self) -> bool:
        """Whether its meaning lies in a point, or a caret, and not in an element."""
        if self.custom or self.action not in _NEEDS_AN_ELEMENT:
            return False
        if not self.target or (self.action == "drag" and not self.to):
            return True
        spread = self.arguments.get("replace") is False and "\t" in self.arguments["text"]
        pointed = self.action != "type" and self.target.element.role in ("canvas", "slider")
        return spread or pointed or self.action.startswith("mouse_")

    @property
    def ticks(self) -> bool | None:
        """The state that a click gave a checkbox or switch, which another click might undo."""
        box = self.target.element if self.target else None
        if self.action != "click" or self.arguments or not box or box.role not in _TOGGLES:
            return None
        same = (each for each in self.after.elements if each.document is box.document)
        after = next((each for each in same if each.node == box.node), box)
        was, is_now = (bool(each.states.get("checked")) for each in (box, after))
        return None if was == is_now else is_now

    def commits(self, *, last: bool = False) -> bool:
        """Whether doing it again might have the site do something twice."""
        if self.effect != "input":
            return False
        if self.action == "dialog":
            return bool(self.arguments.get("accept"))
        element = self.target.element if self.target else None
        label = label_of(element) if element and not self.custom else ""
        if element and self._has_posted(element):
            return True
        if element and self.presses_enter:
            return element.role != "searchbox" and not PASSING.search(label)
        if self.action in (*ENTRIES, "press"):
            return last or self.presses_enter
        if self.after.dialog is not None or (self.after.popup and not self.before.popup):
            return last
        if element and element.role in _PASSIVE_ROLES:
            acts = element.role == "link" and not self._has_left
            return bool(COMMITTING.search(label)) if acts and not last else last
        if COMMITTING.search(label):
            return True
        harmless = PASSING.search(label) or DISMISSING.search(label)
        return not harmless or (last and bool(ONWARD.search(label)))

    @property
    def _has_left(self) -> bool:
        return self.after.url.rstrip("#") != self.before.url.rstrip("#")

    def _has_posted(self, element: Element) -> bool:
        """Sites also post to search, to suggest entries, and to fetch what a link leads to."""
        presses = self.presses_enter or (
            self.action == "click" and element.role in ("button", "link", "menuitem", "clickable")
        )
        follows = self._has_left and self.after.url == element.states.get("href")
        opens = self.after.dialog is not None or (self.after.popup and not self.before.popup)
        reads = element.role == "searchbox" or READING.search(label_of(element))
        return self.posted and presses and not (follows or opens or reads)


@dataclass(eq=False)
class Kept:
    """A recorded step. It has pages only if its outcome was not the recorded one."""

    step: Step
    before: Snapshot | None = None
    after: Snapshot | None = None


def arguments_of(action: Action, target: Element | None, *, custom: bool) -> dict[str, Any]:
    """An action's fields without its aim, in the form that every mode understands."""
    if custom:
        return {key: v for key, v in action.arguments.items() if not (target and key in _AIMING)}
    given = action.model_dump(mode="json", exclude_none=True, exclude={"type", *_AIMING})
    fields = {key: value for key, value in given.items() if _USUAL.get(key, ...) != value}
    if action.type == "scroll" and "direction" not in fields and "x" in action.arguments:
        down, right = fields.get("scroll_y", 0), fields.get("scroll_x", 0)
        sideways = "right" if right > 0 else "left"
        return {"direction": ("down" if down > 0 else "up") if down else sideways}
    if action.type == "type" and "replace" in fields and "\t" not in fields["text"]:
        if fields["text"].endswith("\n"):
            fields |= {"text": fields["text"][:-1], "submit": True}
        if fields["replace"] or (target and not target.states.get("value")):
            del fields["replace"]
    return fields
