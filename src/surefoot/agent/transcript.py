"""What has happened in a run, with secrets taken out: for the result, callbacks, log and disk."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar

from pydantic import BaseModel

from surefoot.actions.context import ActionContext
from surefoot.actions.outcome import Outcome
from surefoot.agent.hooks import hook
from surefoot.agent.options import TaskParams
from surefoot.planners.base import Plan, StepReport
from surefoot.report.debug import DebugFolder
from surefoot.results import AgentAction, AgentStep
from surefoot.safety.secrets import Vault
from surefoot.view.screenshot import screenshot

logger = logging.getLogger(__name__)

Record = TypeVar("Record", bound=BaseModel)


class Transcript:
    def __init__(
        self, task_id: str, params: TaskParams, vault: Vault, debug: DebugFolder | None
    ) -> None:
        self.steps: list[AgentStep] = []
        self.actions: list[AgentAction] = []
        self._task_id = task_id
        self._vault = vault
        self._debug = debug
        self._on_plan = hook("debug_on_agent_output", params.get("debug_on_agent_output"))
        self._on_step = hook("on_step", params.get("on_step"))

    @asynccontextmanager
    async def step(self, plan: Plan, context: ActionContext) -> AsyncIterator[StepReport]:
        """Announce a step, and keep it however it ends. The block adds the outcomes."""
        step = StepReport(len(self.steps), plan, [])
        picture = plan.screenshot
        try:
            await self._on_plan(self._redacted(plan.output))
            if self._debug and not picture:
                picture = await screenshot(context.viewer)
            yield step
        except BaseException:
            _add_broken_off(step, context)
            raise
        finally:
            self._keep(step, picture)
        await self._on_step(self.steps[-1])

    def _keep(self, step: StepReport, picture: bytes | None) -> None:
        failed = step.outcomes and not step.outcomes[-1].success
        why = "an earlier action of this step failed" if failed else "the task had ended"
        for action in step.plan.output.actions[len(step.outcomes) :]:
            step.outcomes.append(Outcome(action, False, f"Not run: {why}."))
        kept = AgentStep(
            idx=step.idx,
            agent_output=self._redacted(step.plan.output),
            action_outputs=[self._redacted(outcome.output()) for outcome in step.outcomes],
            decided_by=step.plan.decided_by,
        )
        actions = [self._redacted(each.record) for each in step.outcomes if each.record]
        self.steps.append(kept)
        self.actions += actions
        for output in kept.action_outputs:
            logger.info("Task %s, step %d: %r", self._task_id, step.idx, output.message)
        if self._debug:
            self._debug.add_step(kept, actions, step.plan, picture)

    def _redacted(self, record: Record) -> Record:
        """A copy, so that a callback cannot change what is run."""
        return record.model_validate(self._vault.redact_data(record.model_dump()))


def _add_broken_off(step: StepReport, context: ActionContext) -> None:
    """An action that was under way may have had its effect, so it is listed as run."""
    left = step.plan.output.actions[len(step.outcomes) :]
    running: Outcome | None = getattr(context, "outcome", None)
    if left and running and running.action is left[0] and running.ran:
        running.success, running.message = False, "Broken off: it may or may not have taken effect."
        step.outcomes.append(running)
