"""A run that nobody watched, and that the site turned down, is no success to record."""

from __future__ import annotations

from surefoot.recording import evidence
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.targets import label_of
from surefoot.recording.trail import Kept, Taken
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import REFUSAL, SIGNING_IN


def unseen_refusal(trail: list[Taken | Kept], page: Snapshot, values: Values) -> str:
    """What the site said against the run's last submission, if anything."""
    if REFUSAL.search(values.instruction):  # the refusal may be what the task is after
        return ""
    taken = [entry for entry in trail if isinstance(entry, Taken) and entry.effect != "read"]
    for entry in reversed(taken):
        element = entry.target.element if entry.target else None
        label = label_of(element) if element else ""
        if not (entry.commits() or SIGNING_IN.search(label)):
            continue
        before, after = entry.before, page if entry is taken[-1] else entry.after
        if before.dialog is not None:
            earlier = [each.before for each in taken[: taken.index(entry)]]
            before = next((each for each in reversed(earlier) if each.dialog is None), before)
        stays = bool(label) and any(label_of(each) == label for each in after.elements)
        if (stays or entry.commits()) and (
            said := evidence.refusal(before, after, values, stays=stays)
        ):
            return f"After {entry.action}{f' {label!r}' if label else ''}, the page says {said}."
        break
    return ""
