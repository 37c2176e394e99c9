"""A run that nobody watched, and that the site turned down, is no success to record."""

from __future__ import annotations

import re
from dataclasses import dataclass

from surefoot.recording import evidence
from surefoot.recording.patterns import tidy
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.targets import label_of
from surefoot.recording.trail import Kept, Taken
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import REFUSAL, SIGNING_IN
from surefoot.view.viewer import Viewer

# Class names are English on sites of any language. `role=alert` announces successes too.
# In a table, red is for debts and for what is overdue.
_STYLED_AS_ERRORS = (
    "[class*=error i], .invalid-feedback, .alert-danger, "
    ":is(.text-danger, .is-danger):not(td, td *)"
)
_AMOUNT = re.compile(r"\W*([A-Z]{3})?\W*\d[\W\d]*([A-Z]{3})?")


@dataclass
class Verdict:
    text: str
    refused: bool  # or else the site has answered in words that only a model can judge


async def judge(
    trail: list[Taken | Kept], page: Snapshot, values: Values, viewer: Viewer
) -> Verdict | None:
    """What speaks against the run's last submission, if anything."""
    if REFUSAL.search(values.instruction):  # the refusal may be what the task is after
        return None
    taken = [entry for entry in trail if isinstance(entry, Taken) and entry.effect != "read"]
    entry = next((e for e in reversed(taken) if e.commits() or SIGNING_IN.search(_label(e))), None)
    if entry is None:
        return None
    earlier = taken[: taken.index(entry) + 1]
    pressed = next((each for each in reversed(earlier) if each.before.dialog is None), entry)
    is_last = all(each.action == "dialog" for each in taken[len(earlier) :])
    before, after, label = pressed.before, page if is_last else entry.after, _label(pressed)
    stays = bool(label) and any(label_of(each) == label for each in after.elements)
    if not (stays or entry.commits()) or _was_awaited(trail[trail.index(entry) :], before, values):
        return None

    form_stays = stays and any(each.action == "type" for each in earlier)
    marked = await _marked_as_errors(viewer) if form_stays and is_last else []
    prefix = f"After {pressed.action}{f' {label!r}' if label else ''}, the page says"
    if said := evidence.refusal(before, after, values, stays=stays, marked=marked):
        return Verdict(f"{prefix} {said}.", refused=True)
    if (
        is_last
        and (form_stays or entry.posted)
        and (said := evidence.unclear(before, after, values))
    ):
        return Verdict(f"{prefix} {said}.", refused=False)
    return None


def _label(taken: Taken) -> str:
    return label_of(taken.target.element) if taken.target else ""


def _was_awaited(since: list[Taken | Kept], before: Snapshot, values: Values) -> bool:
    """Whether the task has named the outcome that it wants, and that has come up."""
    waits = [each for each in since if isinstance(each, Taken) and each.action == "wait"]
    texts = (values.fill(each.arguments.get("text", "")) for each in waits)
    return any(text.casefold() not in before.content.casefold() for text in texts)


async def _marked_as_errors(viewer: Viewer) -> list[str]:
    tab = viewer.tabs.current
    if tab.dialog:
        return []
    marked = tab.page.locator(_STYLED_AS_ERRORS).filter(visible=True)
    texts = map(tidy, await tab.race(marked.all_inner_texts()))
    return [text for text in texts if not _AMOUNT.fullmatch(text)]
