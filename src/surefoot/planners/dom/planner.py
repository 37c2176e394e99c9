"""One turn: look at the page, ask the model, check its answer."""

from __future__ import annotations

import asyncio

from surefoot.actions.context import ActionContext
from surefoot.actions.registry import Registry
from surefoot.errors import ActionError
from surefoot.models.chat import ChatModel, UnusableReply
from surefoot.models.prompt import Part, text_of
from surefoot.models.schemas import Schema
from surefoot.planners.base import InvalidReply, Plan, StepReport
from surefoot.planners.dom.history import History
from surefoot.planners.dom.prompt import page_text, system_text, task_text
from surefoot.planners.dom.schema import read_step, step_schema
from surefoot.view.screenshot import screenshot

_IMAGES_SHOWN = 3
_PROBLEM_SHOWN = 800  # characters


class DomPlanner:
    def __init__(
        self,
        instruction: str,
        context: ActionContext,
        registry: Registry,
        chat: ChatModel,
        system_prompt: str | None = None,
        vision: bool = False,
    ) -> None:
        self._viewer = context.viewer
        self._registry = registry
        self._chat = chat
        self._vision = vision
        self._redact = redact = context.vault.redact
        self._system = system_text(system_prompt and redact(system_prompt))
        self._task = task_text(
            instruction, context.variables, context.vault.names, context.files, redact
        )
        self._history = History(redact)
        self._images: list[bytes] = []  # from actions, not yet seen by the model
        self._schema: Schema = {}

    async def _get_ready(self) -> None:
        await self._chat.connect()
        self._schema = step_schema(self._registry)

    async def plan(self) -> Plan:
        if self._schema:
            view = await self._viewer.observe()
        else:  # while the browser is at work
            view, _ = await asyncio.gather(self._viewer.observe(), self._get_ready())
        self._history.add_changes(view)
        images = self._images[-_IMAGES_SHOWN:]
        if self._vision and (marked := await screenshot(self._viewer, view)):
            images.append(marked)
        page = page_text(view.text)
        parts: list[Part] = [self._task, *self._history.parts(), *images, page]
        try:
            reply = await self._chat.ask(
                system=self._system, parts=parts, schema=self._schema, name="step"
            )
            output = read_step(reply, self._registry)
        except (UnusableReply, ActionError) as error:
            problem = self._redact(str(error))[:_PROBLEM_SHOWN]
            self.note(f"Your last reply was invalid, so none of it ran. {problem}")
            raise InvalidReply(problem) from None
        self._history.mark_read()
        self._images.clear()
        return Plan(
            output,
            "model",
            view,
            view.state,
            screenshot=images[-1] if images else None,
            prompt={"system": self._system, "schema": self._schema, "user": text_of(parts)},
            reply=reply,
        )

    async def tell(self, step: StepReport) -> None:
        if step.plan.decided_by != "model" and step.plan.view:  # a view that we did not take
            self._history.add_changes(step.plan.view)
        self._history.add_step(step)
        self._images += [outcome.image for outcome in step.outcomes if outcome.image]

    def note(self, text: str) -> None:
        self._history.add_note(text)
