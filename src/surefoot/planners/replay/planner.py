"""Follows a recording for as long as it fits, and watches whoever takes over."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from typing import Any

from surefoot.actions import targets as aiming
from surefoot.actions.executor import Executor
from surefoot.actions.outcome import Outcome
from surefoot.errors import ActionError, Stop, UsageError
from surefoot.extraction import Extractor
from surefoot.models.chat import ChatModel
from surefoot.planners.base import Abstention, Plan, StepReport
from surefoot.planners.replay import advice
from surefoot.planners.replay.follower import Follower, Missing
from surefoot.planners.replay.marks import mark_routine
from surefoot.planners.replay.progress import Owed, Progress
from surefoot.planners.replay.reel import Reel
from surefoot.recording import refusals
from surefoot.recording.answers import GoesOn, Reader, Unreadable
from surefoot.recording.endings import NEUTRAL
from surefoot.recording.format import Answer, Variant
from surefoot.recording.recorder import Recorder
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.targets import Sighting
from surefoot.recording.trail import GLANCES, Kept, Taken, arguments_of
from surefoot.results import Action, AgentOutput
from surefoot.view.elements import Element, View

logger = logging.getLogger(__name__)


class ReplayPlanner:
    """The loop runs every action through `perform`, and shows it every `finish` first."""

    def __init__(self, reel: Reel, executor: Executor, extractor: Extractor) -> None:
        self.tell_model: Callable[[str], None] | None = None
        self.marker: ChatModel | None = None  # for a model that marks no step as routine
        self._reel = reel
        self._executor = executor
        self._extractor = extractor
        self._context = executor.context
        self._values = reel.values
        self._follower = Follower(executor.context, reel.values)
        self._progress = Progress(
            reel.variant.steps if reel.variant else [], reel.values, reel.recorded_start
        )
        self._to_open = reel.opens
        self._under_dialog: Snapshot | None = None  # the page before the last replayed step
        self._repairs = False
        self._awaits_verdict = False
        self._rejection = ""  # of our own `finish`
        self._unclear = ""  # the site's answer to plain commands, which the model is to judge
        self._finish: tuple[Action, Plan, Snapshot] | None = None

    @property
    def has_steps(self) -> bool:
        return self._reel.variant is not None

    async def close(self) -> None:
        await self._reel.give_turn()

    async def plan(self) -> Plan | Abstention:
        reel = self._reel
        if self._to_open:
            return self._plan(Action(type="navigate", url=self._to_open), "Open the first page")
        if self._unclear:
            return advice.unclear(self._unclear)
        self._follower.page = None
        answer = await self._follow(reel.variant) if reel.variant else advice.Misfit(reel.lack)
        if not isinstance(answer, advice.Misfit):
            return answer
        if reel.strict:
            raise Stop("error", f"{answer.reason} Strict mode repairs nothing.")
        newer = await reel.take_turn(answer.reason)
        if newer and self._progress.adopt(newer.steps):
            reel.variant = newer
            await reel.give_turn()
            return await self.plan()
        self._repairs = True
        self._awaits_verdict = answer.look_only and self._progress.owed is not None
        return Abstention(answer.reason, answer.advice, answer.look_only)

    async def tell(self, step: StepReport) -> None:
        outcome = step.outcomes[0]
        if step.plan.decided_by == "replay" and outcome.action.type == "finish":
            self._rejection = "" if outcome.success else outcome.message

    def note(self, text: str) -> None:
        """Advice is for models."""

    # Following

    async def _follow(self, variant: Variant) -> Plan | Abstention | advice.Misfit:
        progress, follower = self._progress, self._follower
        follower.extra_s = variant.wait_s
        if progress.owed and (doubt := await self._check(progress.owed)):
            return doubt
        self._awaits_verdict = False
        while due := progress.head:
            if due.step.judgement:
                return advice.judgement(progress.pending, self._values)
            found: Action | Missing | None = Missing(progress.failure or "it was tried another way")
            if not (progress.failure or due.tried):
                after = progress.pending[1].step if progress.pending[1:] else None
                found = await follower.action(due.step, after, patient=due is not progress.stuck)
            if isinstance(found, Missing):
                progress.stuck = due
                return advice.step_misfit(progress.pending, found.text, self._values)
            if found:
                if due.step.carry and self.tell_model:
                    self.tell_model(advice.carried(await follower.whole_page()))
                return self._plan(found, f"Recorded {due}")
            progress.skip()

        if self._rejection:
            return advice.rejected(self._rejection, look_only=progress.has_submitted)
        if not variant.ending or not self._has_schema_of(variant):
            return advice.answer()
        found = await follower.finish(variant.ending, patient=not self._repairs)
        if isinstance(found, Missing):
            return advice.unreadable(found.text)
        return self._plan(found, "Finish")

    async def _check(self, owed: Owed) -> Abstention | advice.Misfit | None:
        step = owed.due.step
        mismatch = await self._follower.outcome(owed, self._progress)
        if not mismatch or (step.judgement and self._reel.strict and not step.submits):
            self._progress.owed = None
            if isinstance(owed.entry, Kept) and step.submits:
                owed.entry.after = None  # it was only late
            return None
        self._progress.close_judgements()
        if step.judgement and not _has_submitted(owed):
            return advice.unconfirmed_judgement(owed.due, mismatch.text, self._values)
        misfit = advice.outcome_misfit(owed.due, mismatch.text, self._values)
        if mismatch.refused and step.submits:
            raise Stop("gave_up", misfit.reason)
        if isinstance(owed.entry, Kept) and (step.submits or not owed.entry.after):
            owed.entry.before, owed.entry.after = owed.before, await self._follower.whole_page()
        return misfit

    def _has_schema_of(self, variant: Variant) -> bool:
        return variant.schema_digest == self._reel.schema_digest

    def _plan(self, action: Action, goal: str) -> Plan:
        output = AgentOutput(thoughts=goal, next_goal=goal, routine=True, actions=[action])
        return Plan(output, "replay")

    # Acting

    async def perform(self, action: Action, reason: str | None, plan: Plan) -> Outcome:
        if plan.decided_by == "replay":
            return await self._replay(action, reason)
        self._follower.form = None
        if action.type in GLANCES or action.type not in self._executor.registry:
            return await self._executor.run(action, reason)
        taken = await self._foresee(action, plan)
        if taken.effect != "read" and self._reel.variant:
            if self._progress.would_repeat(taken):
                return Outcome(action, False, "Not run: it would send what was submitted already.")
            if self._reel.strict and not self._progress.is_foreseen(taken):
                raise Stop("error", advice.off_the_recording(action, self._progress.head))
        outcome = await self._executor.run(action, reason)
        if outcome.success or (self._reel.variant and self._went_out(outcome)):
            taken.after = await Snapshot.take(self._context.viewer)
            taken.posted = bool(taken.after.sent_since(taken.before))
            taken.result = outcome.message if taken.custom else ""
            taken.extract = self._extractor.kept[-1] if action.type == "extract" else None
            self._progress.witness(taken)
        return outcome

    async def _replay(self, action: Action, reason: str | None) -> Outcome:
        progress, variant = self._progress, self._reel.variant
        if self._to_open:
            self._to_open = ""
            if not (outcome := await self._executor.run(action, reason)).success:
                raise Stop("error", f"Open the first page yourself (--url): {outcome.message}")
            return outcome
        assert progress.head and variant
        step, before = progress.head.step, self._follower.page
        if before and before.dialog is not None:
            before = self._under_dialog
        self._under_dialog = before
        if step.reads and self._has_schema_of(variant):
            self._extractor.shortcut = self._shortcut(step.reads, step.arguments.get("next_page"))
        outcome = await self._executor.run(action, reason)
        self._extractor.shortcut = None
        earlier, typed = (
            self._follower.form,
            step.action == "type" and "submit" not in step.arguments,
        )
        self._follower.form = (earlier or before) if typed and outcome.success else None
        if outcome.success or (step.submits and self._went_out(outcome)):
            progress.replayed(before, outcome.url_before)
        elif not earlier:  # or else a fresh look may yet find it
            progress.failure = outcome.message
        return outcome

    def _went_out(self, outcome: Outcome) -> bool:
        """Whether a failed action reached the site, and only what came after it went wrong."""
        late = self._context.tab.activity.load_error or "Blocked " in outcome.message
        return outcome.ran and outcome.effect == "input" and bool(late)

    def _shortcut(self, reads: Answer, next_page: object) -> Callable[[list[View]], Any]:
        pager = self._values.fill(str(next_page or ""))

        def read(pages: list[View]) -> Any:
            try:
                return Reader([page.lines for page in pages], self._values, pager).read(reads)
            except GoesOn as error:  # a model that read these pages would miss the rest too
                raise ActionError(str(error)) from None
            except Unreadable:
                return None

        return read

    async def _foresee(self, action: Action, plan: Plan) -> Taken:
        """The action with its targets and their twins, which are gone once it has run."""
        viewer, spec = self._context.viewer, self._executor.registry[action.type]
        page = await Snapshot.take(viewer)
        seen = []
        for prefix in ("", "to_"):
            aims = spec.targets and page.dialog is None
            element = await self._element(action, prefix) if aims else None
            seen.append(await Sighting.of(element, page, viewer) if element else None)
        custom = not spec.builtin or action.type == "ask_user"
        arguments = arguments_of(action, seen[0].element if seen[0] else None, custom=custom)
        taken = Taken(action.type, arguments, spec.effect, custom, plan.output.routine, page, page)
        taken.target, taken.to, taken.memory = seen[0], seen[1], plan.output.memory
        return taken

    async def _element(self, action: Action, prefix: str) -> Element | None:
        viewer = self._context.viewer
        ref, label, within, x, y = (
            action.arguments.get(prefix + key) for key in ("ref", "label", "within", "x", "y")
        )
        try:
            if ref is not None or label:
                number = None if ref is None else int(ref)
                return await aiming.resolve(self._context, action.type, number, label, within)
            if action.type == "scroll":
                return None
            if x is not None and y is not None:
                return await viewer.element_at(x, y)
            at_focus = not prefix and action.type in ("type", "press", "select")
            return await viewer.focused() if at_focus else None
        except (ActionError, ValueError):  # the executor will say what is wrong with it
            return None

    # Ending

    async def intercept(self, finish: Action, plan: Plan) -> Outcome | None:
        """An outcome, if this `finish` is only the model's verdict on one step."""
        progress = self._progress
        if self._unclear or (plan.decided_by == "replay" and not self._repairs):
            return None
        if plan.decided_by != "replay" and finish.arguments.get("success") is not False:
            self._follower.page = None
            if progress.owed and progress.owed.due.step.submits and not self._awaits_verdict:
                await self._check(progress.owed)  # the site's refusal outweighs the model's word
            if self._awaits_verdict and progress.pending:
                progress.owed, self._awaits_verdict = None, False
                return Outcome(finish, True, "Noted: that step worked. The recording goes on.")
            if plan.decided_by == "direct" or len(plan.output.actions) > 1:  # nobody has looked
                page = await self._follower.whole_page()
                viewer = self._context.viewer
                verdict = await refusals.judge(progress.trail, page, self._values, viewer)
                if verdict and verdict.refused:
                    raise Stop("gave_up", verdict.text)
                if verdict and self.tell_model and plan.decided_by == "direct":
                    self._unclear = verdict.text
        self._finish = finish, plan, await self._follower.whole_page()
        return (
            Outcome(finish, False, "The site's answer is yet to be judged.")
            if self._unclear
            else None
        )

    async def conclude(self, ending: Stop) -> Stop:
        """Save what a completed run has learnt."""
        reel, progress = self._reel, self._progress
        downloads = len(self._context.tabs.downloads)
        if reel.variant and reel.variant.downloads and not downloads and not progress.pending:
            return Stop("error", "The recorded run downloaded a file, and this one did not.")
        if not self._repairs:
            reel.report = "replayed"
        elif self._finish and progress.is_whole:
            variant = await self._variant(*self._finish)
            variant.downloads = downloads
            try:
                reel.save(variant)
            except (OSError, UsageError) as error:
                logger.warning("The recording was not saved: %s", error)
                return Stop("done", f"{ending.message} (The recording was not saved: {error})")
        return ending

    async def _variant(self, finish: Action, plan: Plan, page: Snapshot) -> Variant:
        trail, given = self._progress.trail, finish.arguments
        routine, plain = plan.output.routine, plan.decided_by == "direct"
        steps = [entry for entry in trail if isinstance(entry, Taken)]
        if self.marker and not plain and (steps or plan.decided_by == "model"):
            routine |= await mark_routine(self.marker, steps, given, self._values)
        if plain:
            given = {"message": NEUTRAL.text}
        routine |= bool(given.get("extracted")) and "output" not in given
        recorder = Recorder(trail, page, self._values)
        old = self._reel.variant
        learns = routine and plan.decided_by != "replay" and (not old or self._has_schema_of(old))
        variant = recorder.variant(given if learns else None, old)
        variant.schema_digest = old.schema_digest if old else self._reel.schema_digest
        if not variant.ending:
            recorder.carry(json.dumps([*given.values()], ensure_ascii=False))
        variant.plain = plain and any(step.judgement for step in variant.steps)
        return variant


def _has_submitted(owed: Owed) -> bool:
    """Whether a judgement's action was surely the submission, and not a step towards it."""
    step, entry = owed.due.step, owed.entry
    if not (step.submits and isinstance(entry, Taken) and entry.commits()):
        return False
    return entry.posted or bool(step.target and (step.target.label or step.target.among))
