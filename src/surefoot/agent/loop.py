"""Plan, act, tell: until the task is finished or something stops it."""

from __future__ import annotations

from dataclasses import dataclass

from surefoot.actions.executor import Executor
from surefoot.actions.outcome import Outcome
from surefoot.agent.control import Control
from surefoot.agent.finishing import Finisher
from surefoot.agent.limits import Limits
from surefoot.agent.lineup import Lineup
from surefoot.agent.transcript import Transcript
from surefoot.errors import Stop
from surefoot.planners.base import InvalidReply, Plan, StepReport
from surefoot.results import Action


@dataclass
class Loop:
    lineup: Lineup
    executor: Executor
    finisher: Finisher
    limits: Limits
    control: Control
    transcript: Transcript

    async def run(self) -> Stop:
        """The ending that a step led to. Limits and faults between steps raise theirs."""
        extractor = self.finisher.extractor
        extractor.executor, extractor.before_request = self.executor, self._before_extra_request
        while True:
            await self.control.checkpoint()
            try:
                plan = await self.lineup.plan(self.limits)
            except InvalidReply as error:
                self.limits.count_invalid_reply(error)
                continue
            await self.control.checkpoint()
            async with self.transcript.step(plan, self.executor.context) as step:
                ending = await self._act(step)
            await self.lineup.tell(step)
            if ending := ending or self.finisher.ending:
                return ending
            self.limits.count_step(step)

    async def _before_extra_request(self) -> None:
        await self.control.checkpoint()
        self.limits.check_cost()

    async def _act(self, step: StepReport) -> Stop | None:
        """Run the step's actions in order, as far as they work."""
        for index, action in enumerate(step.plan.output.actions):
            try:
                await self.control.checkpoint()
                outcome = await self._run(action, step.plan, index)
            except Stop as stop:
                step.outcomes.append(Outcome(action, False, stop.message))
                return stop
            step.outcomes.append(outcome)
            if not outcome.success or self.finisher.ending:
                break
        return None

    async def _run(self, action: Action, plan: Plan, index: int) -> Outcome:
        reason = plan.reasons[index] if plan.reasons else plan.output.thoughts or None
        replay = self.lineup.replay
        if action.type == "finish":
            verdict = await replay.intercept(action, plan) if replay else None
            return verdict or await self.finisher.judge(action, reason, self.executor.context)
        if self.lineup.look_only and self._changes_something(action):
            message = "Not run: it might submit a second time. Only look at the page, and finish."
            return Outcome(action, False, message)
        if plan.decided_by == "model":
            self.limits.count_model_action()
        if replay:
            return await replay.perform(action, reason, plan)
        return await self.executor.run(action, reason)

    def _changes_something(self, action: Action) -> bool:
        registry = self.executor.registry
        clicks = action.type == "extract" and "next_page" in action.arguments
        return clicks or (action.type in registry and registry[action.type].effect != "read")
