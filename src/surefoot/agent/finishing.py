"""Whether a planner's `finish` is accepted."""

from __future__ import annotations

from typing import Any

from surefoot.actions.context import ActionContext
from surefoot.actions.outcome import Outcome
from surefoot.actions.registry import FunctionAction
from surefoot.agent.hooks import hook
from surefoot.agent.options import TaskParams
from surefoot.errors import ActionError, Stop
from surefoot.extraction import Extractor
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.planners.finish import OutputSchema, finish_action
from surefoot.results import Action, AgentAction


class Finisher:
    def __init__(
        self, params: TaskParams, choice: ModelChoice | None = None, meter: Meter | None = None
    ) -> None:
        self.schema = OutputSchema(params.get("output_schema"))
        self.action = finish_action(self.schema)
        self.extractor = Extractor(self.schema, choice, meter)  # keeps data that it may refer to
        self.actions = [FunctionAction(self.extractor.extract), self.action]
        self.ending: Stop | None = None  # set once a finish has been accepted
        self.output: Any = None
        self._wants_text = "output_schema" not in params
        self._verify = hook("verify", params["verify"]) if "verify" in params else None

    async def judge(self, action: Action, reason: str | None, context: ActionContext) -> Outcome:
        """A failed outcome sends the planner back to work."""
        record = AgentAction(type="finish", reasoning=reason)
        redacted = Action(type="finish", **context.vault.redact_data(action.arguments))
        try:
            fields = self.action.validate(self.extractor.fill(redacted))
            message = record.text = fields["message"]
            if fields["success"]:
                output = (fields["output"] or message) if self._wants_text else fields["output"]
                await self._check(context, output)
                self.output, self.ending = output, Stop("done", message or "Done.")
            else:
                self.ending = Stop("gave_up", message or "The model gave up.")
        except ActionError as error:
            return Outcome(action, False, context.vault.redact(str(error)), record)
        return Outcome(action, True, self.ending.message, record)

    async def _check(self, context: ActionContext, output: Any) -> None:
        verdict = await self._verify(context.page, output) if self._verify else True
        if isinstance(verdict, str) or not verdict:
            raise ActionError(f"Not finished: {verdict or 'the check (verify) did not pass.'}")
