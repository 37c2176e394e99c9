"""How far the recording has got, whoever did its steps."""

from __future__ import annotations

from dataclasses import dataclass

from surefoot.recording import evidence, targets
from surefoot.recording.format import Step, Target
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.trail import ENTRIES, Kept, Taken
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import COMMITTING, DISMISSING, EVERY, PASSING


@dataclass(eq=False)
class Due:
    """A recorded step that is still to be done."""

    number: int
    step: Step
    tried: bool = False  # the model may have submitted in its place, so it is never replayed

    def __str__(self) -> str:
        return f"step {self.number} ({self.step})"


@dataclass
class Owed:
    """A step that was done, and whose outcome has yet to be seen."""

    due: Due
    before: Snapshot | None
    entry: Taken | Kept
    waited: bool = False


class Progress:
    def __init__(self, steps: list[Step], values: Values, recorded_start: str) -> None:
        self.pending = [Due(number, step) for number, step in enumerate(steps, 1)]
        self.trail: list[Taken | Kept] = []
        self.owed: Owed | None = None
        self.stuck: Due | None = None  # the step that did not fit
        self.failure = ""  # why its action failed, until the model has done something
        self._steps = steps
        self._values = values
        self._start = recorded_start
        self._detour: list[Taken] = []  # what the model has done since
        self._submitted: list[tuple[Step, str]] = []  # and at which address
        self._judged: list[Taken] = []  # submissions that were judgements

    @property
    def head(self) -> Due | None:
        return self.pending[0] if self.pending else None

    @property
    def has_submitted(self) -> bool:
        return bool(self._submitted)

    @property
    def is_whole(self) -> bool:
        """Whether the trail can stand for the task. A model may finish because nothing is due."""
        return not any(d.step.judgement or (d.step.submits and not d.tried) for d in self.pending)

    def adopt(self, steps: list[Step]) -> bool:
        """Go on with other steps, if they begin with those that are done."""
        done = len(self._steps) - len(self.pending)
        same = [_without_outcome(s) for s in self._steps[:done]] == [
            *map(_without_outcome, steps[:done])
        ]
        if not same or any(isinstance(e, Taken) and not e.judgement for e in self.trail):
            return False
        self._steps = steps
        self.pending = [Due(number, step) for number, step in enumerate(steps, 1)][done:]
        self.stuck, self.failure = None, ""
        for entry, step in zip(self.trail, steps[:done]):
            if isinstance(entry, Kept) and len(self.trail) == done:
                entry.step, entry.before, entry.after = step, None, None
        if self.owed:
            self.owed.due = Due(done, steps[done - 1])
        return True

    def skip(self) -> None:
        self.trail.append(Kept(self.pending.pop(0).step))

    def replayed(self, before: Snapshot | None, url: str) -> None:
        due = self.pending[0]
        self.close_judgements()
        self.trail.append(entry := Kept(due.step))
        self._done(due, entry, before, url)

    def mismatch(
        self, step: Step, before: Snapshot | None, now: Snapshot
    ) -> evidence.Mismatch | None:
        before = before if step.submits else None
        done = self._steps[: len(self._steps) - len(self.pending)]
        lingering = [text for each in done if each is not step for text in each.expect.texts]
        return evidence.check(step, before, now, self._values, self._start, lingering)

    def close_judgements(self) -> None:
        """A judgement may press a button as often as it likes, but not once it is over."""
        while self._judged:
            self._note_submission(self._judged.pop())

    # What the model does

    def is_foreseen(self, taken: Taken) -> bool:
        return bool(self._recorded_as(taken) or (self.head and self.head.step.judgement))

    def would_repeat(self, taken: Taken) -> bool:
        """Whether the model is about to submit what has been submitted."""
        if self._recorded_as(taken) or (self.head and self._is_judgement(self.head.step, taken)):
            return False
        if taken.action == "reload":  # which posts a form again
            return self.has_submitted
        here = self._values.address_pattern(taken.before.url)
        return any(
            self._is_same(step, taken)
            or self._is_its_button(step, taken)
            or (taken.presses_enter and self._is_there(step.target, taken.before))
            for step, address in self._submitted
            if address == here and step.action != "dialog"
        )

    def witness(self, taken: Taken) -> None:
        head, due = self.head, self._recorded_as(taken)
        self.failure = ""
        if due and self._catch_up(due, taken):
            unchanged = due is not self.stuck and self._has_same_arguments(due.step, taken)
            taken.routine |= unchanged
            self._done(due, taken, taken.before, taken.before.url)
        elif head and head.step.judgement:
            taken.judgement = True
            self._judged += [taken] if head.step.submits and taken.commits() else []
            if self._is_judgement(head.step, taken) and not self._is_open_ended():
                self._done(head, taken, taken.before, taken.before.url)
        elif head and self._stands_in(head.step, taken):
            self._done(head, taken, taken.before, taken.before.url)
        elif head:
            self._detour.append(taken)
            self._note_attempt(head, taken)
        self.trail.append(taken)

    def _done(self, due: Due, entry: Taken | Kept, before: Snapshot | None, url: str) -> None:
        self.pending.remove(due)
        # What only cleared the way for a step that then fitted may not be needed next time.
        if due is self.stuck and (isinstance(entry, Kept) or self._is_same(due.step, entry)):
            for taken in self._detour:
                taken.optional = taken.target is not None and taken.action == "click"
        self._detour, self.stuck = [], None
        self.owed = Owed(due, before, entry)
        # A "Pay" that used to ask first may now pay at once.
        target = due.step.target
        may_commit = target and target.role == "button" and COMMITTING.search(target.label)
        if (due.step.submits or may_commit) and not due.step.judgement:
            self._submitted.append((due.step, self._values.address_pattern(url)))
            if isinstance(entry, Taken):  # its control may have another name by now
                self._note_submission(entry)

    def _note_submission(self, taken: Taken) -> None:
        if taken.target:
            target = targets.pinned(taken.target, self._values)
            step = Step(action=taken.action, target=target, arguments=taken.arguments)
            self._submitted.append((step, self._values.address_pattern(taken.before.url)))

    def _is_its_button(self, step: Step, taken: Taken) -> bool:
        """Whether it presses the button of a form that the step submitted with Enter."""
        if not (step.target and taken.target and step.action in ("type", "press")):
            return False
        elements = taken.before.elements
        for field in targets.find(step.target, taken.before, self._values):
            buttons = [each for each in elements[elements.index(field) :] if each.role == "button"]
            if taken.target.element in buttons[:1] and taken.commits():
                return True
        return False

    def _recorded_as(self, taken: Taken) -> Due | None:
        near = self.pending[:1] if taken.effect == "read" or not taken.target else self.pending
        return next(
            (d for d in near if not d.step.judgement and self._is_same(d.step, taken)), None
        )

    def _catch_up(self, due: Due, taken: Taken) -> bool:
        """Pass over the steps before this one, unless that might skip a submission."""
        earlier = self.pending[: self.pending.index(due)]
        owing = any(d.step.submits and not (d.tried or d.step.judgement) for d in earlier)
        if owing and not due.step.submits:
            return False
        for each in earlier:
            step = each.step
            # A form may be filled in any order.
            beside = step.judgement or self._is_there(step.target, taken.before)
            if due.step.submits or not (
                taken.action in ENTRIES and step.action in ENTRIES and beside
            ):
                self.pending.remove(each)
                made = any(isinstance(e, Taken) and e.judgement for e in self.trail[-1:])
                self.trail += [Kept(step)] if step.optional or (step.judgement and not made) else []
        return True

    def _stands_in(self, step: Step, taken: Taken) -> bool:
        """Whether the model has done by other means what the step was for."""
        if step.action in ENTRIES and not step.submits:
            gone = not self._is_there(step.target, taken.before)
            return gone and taken.action == step.action and self._has_same_arguments(step, taken)
        if step.action == taken.action == "extract":
            return True
        if taken.effect == "read" or self.mismatch(step, taken.before, taken.after):
            return False
        if self.mismatch(step, None, taken.before):  # so the action brought the outcome about
            return True
        if not (step.target and taken.target) or self._is_there(step.target, taken.after):
            return False
        element = taken.target.element
        label = targets.label_of(element)
        aside = any(
            w.search(label) and not w.search(step.target.label) for w in (DISMISSING, PASSING)
        )
        alike = (taken.action, element.role, taken.before.popup) == (
            step.action,
            step.target.role,
            step.target.popup,
        )
        return (
            alike
            and not aside
            and targets.is_placed(step.target, element, taken.target.page, self._values)
        )

    def _note_attempt(self, head: Due, taken: Taken) -> None:
        """An action that may have been the submission, although its outcome does not show."""
        target = head.step.target
        if not (head.step.submits and taken.commits()) or (
            taken.before.popup and not taken.after.popup and not (target and target.popup)
        ):
            return
        if self._is_there(target, taken.after) and not self._is_there(target, taken.before):
            return  # it has led to the step
        head.tried = True
        self._note_submission(taken)

    def _is_open_ended(self) -> bool:
        """A judgement over many items takes as many actions as there are today."""
        kinds = [(d.step.action, d.step.target) for d in self.pending[:2] if d.step.judgement]
        repeated = (
            len(kinds) == 2 and kinds[0] == kinds[1] and kinds[0][0] not in ("type", "select")
        )
        return repeated or bool(EVERY.search(self._values.instruction))

    def _is_judgement(self, step: Step, taken: Taken) -> bool:
        kind, seen = step.target, taken.target
        if not step.judgement or step.action != taken.action:
            return False
        if not (kind and seen):
            return not seen
        if kind.label:
            return targets.is_like(kind, seen.element, self._values)
        return (kind.role, kind.among, kind.popup) == (
            seen.element.role,
            seen.among,
            seen.page.popup,
        )

    def _is_same(self, step: Step, taken: Taken) -> bool:
        if step.action != taken.action and {step.action, taken.action} != {"click", "check"}:
            return False
        if step.action == "dialog":
            return True
        if not (step.target and taken.target):
            return self._has_same_arguments(step, taken)
        if step.action == "press" and not self._has_same_arguments(step, taken):
            return False
        return taken.target.element in targets.find(step.target, taken.target.page, self._values)

    def _has_same_arguments(self, step: Step, taken: Taken) -> bool:
        def filled(value: object) -> object:
            if isinstance(value, list):
                return [filled(item) for item in value]
            return self._values.fill(value) if isinstance(value, str) else value

        ours, theirs = ({k: filled(v) for k, v in each.arguments.items()} for each in (step, taken))
        return ours == theirs

    def _is_there(self, target: Target | None, page: Snapshot) -> bool:
        return bool(target and targets.find(target, page, self._values))


def _without_outcome(step: Step) -> dict[str, object]:
    return step.model_dump(exclude={"expect"})
