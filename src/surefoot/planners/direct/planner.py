"""Carries out plain commands one by one, and steps aside at the first doubt."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from surefoot.placeholders import fill
from surefoot.planners.base import Abstention, Plan, StepReport
from surefoot.planners.direct.errors import SiteErrors
from surefoot.planners.direct.grammar import Command, parse, quote
from surefoot.planners.direct.matching import Matcher, Unclear
from surefoot.planners.direct.phrases import is_address
from surefoot.planners.direct.tokens import NotPlain
from surefoot.planners.direct.vocabulary import FIELDS
from surefoot.results import Action, AgentOutput
from surefoot.view.elements import normalise

if TYPE_CHECKING:
    from surefoot.actions.context import ActionContext
    from surefoot.actions.outcome import Outcome

_HELD = re.compile(r'ok, the field now holds "((?:[^"\\]|\\.)*)"')
_IF_MEANT = "If that is as it should be, follow it with: wait for 'a text of the page'."
_EXAMPLE = "Plain commands look like this: type 'kettle' into Search, then click the Go button."


class DirectPlanner:
    def __init__(self, instruction: str, context: ActionContext, has_model: bool = False) -> None:
        self._instruction = instruction
        self._context = context
        self._has_model = has_model
        self._commands: list[Command] = []
        self._done = 0  # commands
        self._on_alert = False
        self._last: Outcome | None = None  # of the last command
        self._messages: list[str] = []
        self._errors = SiteErrors(context)
        self._plan: Plan | None = None
        self._out: Abstention | None = None

    async def plan(self) -> Plan | Abstention:
        if self._out:
            return self._out
        try:
            names = {*self._context.variables, *self._context.vault.names}
            self._commands = self._commands or parse(self._instruction, names)
            self._plan = await self._next()
        except NotPlain as unclear:
            # Only a person needs the labels, and a large page takes time to read.
            nearest = (
                "" if self._has_model else await Matcher(self._context).nearest([unclear.words])
            )
            return self._leave(" ".join(filter(None, [str(unclear), _EXAMPLE, nearest])))
        except Unclear as unclear:
            left = self._commands[self._done :]
            stop = f"Stopped at {quote(left[0].text) if left else 'the end'}: {unclear}"
            return self._leave(" ".join(filter(None, [self._errors.error, stop])))
        if self._errors.forbids(self._plan.output.actions[0]):
            return self._leave(f"{self._errors.error} {_IF_MEANT}")
        return self._plan

    async def tell(self, step: StepReport) -> None:
        if self._out:
            return
        if step.plan is not self._plan:
            self._out = Abstention("Another planner has begun this task.")
            return
        (outcome,) = step.outcomes
        # A drag that moved nothing may have been a drawing stroke, which only a model can see.
        idle = outcome.message.endswith("nothing on the page moved")
        if not outcome.success or idle or self._lost_text(outcome):
            failed = f"{quote(step.plan.output.next_goal)} failed: {outcome.message}"
            self._leave(" ".join(filter(None, [self._errors.error, failed])))
            return
        await self._errors.note(outcome, step.plan.output.next_goal)
        if not self._on_alert:
            self._done, self._last = self._done + 1, outcome
            self._messages.append(outcome.message)

    def _lost_text(self, outcome: Outcome) -> bool:
        """A mask may add to what was typed, but a field that drops some holds another value."""
        held = _HELD.search(outcome.message) if outcome.action.type == "type" else None
        if not held or held[1].endswith("…"):
            return False
        typed = fill(outcome.action.arguments["text"], self._context.variables)
        typed = re.sub(r"^(-?\d+\.\d*?)0+$", r"\1", typed).removesuffix(".")  # 1.50 is 1.5
        shown = iter(json.loads(f'"{held[1]}"').casefold())
        marks = ".,-" if outcome.target and outcome.target.role == "spinbutton" else ""
        return not all(c in shown for c in typed.casefold() if c.isalnum() or c in marks)

    def note(self, text: str) -> None:
        """Advice is for models."""

    async def _next(self) -> Plan:
        self._on_alert = False
        command = self._commands[self._done] if self._done < len(self._commands) else None
        if self._context.tab.dialog:
            return self._answer_dialog(command)
        if not command:
            message = " ".join(
                m if m.endswith((".", "!", "?")) else f"{m}." for m in self._messages
            )
            return self._step(Action(type="finish", success=True, message=message), "Finish")
        matcher = Matcher(self._context)
        try:
            action = await self._action(command, matcher)
        except Unclear:
            if not self._context.tab.dialog:
                raise
        # A dialog may have opened while the page settled.
        return await self._next() if self._context.tab.dialog else self._step(action, command.text)

    async def _action(self, command: Command, matcher: Matcher) -> Action:
        if not self._done:
            await self._check_doubts(matcher)
        fit = await matcher.choose(command)
        action = fit.action
        if action.type == "dialog":
            raise Unclear("no alert, confirm or prompt is open.")
        if fit.reading.loose_key and not self._is_at_the_keyboard(action.arguments["keys"]):
            raise Unclear(
                'nothing on the page has that label. For the key, write "press the ... key".'
            )
        if action.type == "navigate":
            url = fill(action.arguments["url"], self._context.variables).strip()
            if not is_address(url):
                raise Unclear(f"{quote(url)} is not a web address.")
        if action.type == "type" and not fit.element:
            return Action(type="type", ref=await self._focused_field(), **action.arguments)
        return action

    def _is_at_the_keyboard(self, key: str) -> bool:
        """Whether the command before shows that a key is meant, and not a button."""
        before = self._last.action if self._last else None
        if before and before.type == "type":  # "type 'DELETE', press Delete" confirms something
            return key == "Enter" or key.startswith("Arrow")
        return bool(before and before.type == "press" and before.arguments["keys"] != "Enter")

    async def _check_doubts(self, matcher: Matcher) -> None:
        """Nothing starts while any command may be a condition, a description or a question."""
        for command in self._commands:
            if command.doubtful and not await matcher.fits(command.readings):
                raise NotPlain(
                    f"{quote(command.text)} reads like a condition, a question or a description. "
                    "If it names a label, put that in quotes.",
                    command.text,
                )

    async def _focused_field(self) -> int:
        """Text goes to the focus only when the command before put the focus there."""
        field = await self._context.viewer.focused()
        if field and self._last and field.role in FIELDS and not field.states.get("value"):
            before, target = self._last.action, self._last.target
            clicked = before.type == "click" and target and target.ref == field.ref
            if clicked or before.arguments.get("keys") in ("Tab", "Shift+Tab"):
                return field.ref
        raise Unclear("it names no field. Write: type ... into LABEL.")

    def _answer_dialog(self, command: Command | None) -> Plan:
        dialog = self._context.tab.dialog
        assert dialog
        said = quote(self._context.vault.redact(dialog.message), 1000)
        if command and (answer := _dialog_answer(command, dialog.type)):
            return self._step(answer, command.text)
        if dialog.type != "alert":
            raise Unclear(
                f"the page asks {said}, and the instruction gives no answer. Add "
                '"accept the dialog", "dismiss the dialog" or "answer the prompt with \'...\'".'
            )
        self._on_alert = True
        self._messages.append(f"Accepted the alert {said}.")
        return self._step(Action(type="dialog", accept=True), "Accept the alert")

    def _step(self, action: Action, goal: str) -> Plan:
        goal = self._context.vault.redact(goal)
        output = AgentOutput(thoughts=goal, next_goal=goal, routine=True, actions=[action])
        # Clicking Add six times is no circle when the instruction says so six times.
        return Plan(output, "direct", state=f"step {len(self._messages)}")

    def _leave(self, reason: str) -> Abstention:
        """Stay out for the rest of the run: only a model can tell how far a model has got."""
        advice = ""
        if self._plan:
            left = "; ".join(command.text for command in self._commands[self._done :])
            advice = (
                f"The first {self._done} of the task's {len(self._commands)} commands are done: "
                f"do not repeat them. {reason} Left to do: {left or 'only to finish'}."
            )
        if look_only := self._errors.submitted:
            advice += " It may have been submitted, so you may only look and finish."
        redact = self._context.vault.redact
        self._out = Abstention(redact(reason), redact(advice), look_only)
        return self._out


def _dialog_answer(command: Command, kind: str) -> Action | None:
    """The command as an answer to a native dialog, whose buttons are OK and Cancel."""
    for reading in command.readings:
        target = reading.target
        if reading.action.type == "dialog":
            can_be_given = kind == "prompt" or "text" not in reading.action.arguments
            return reading.action if can_be_given else None
        if reading.action == Action(type="click") and target and target.label:
            buttons = {"ok": True} if kind == "alert" else {"ok": True, "cancel": False}
            accept = buttons.get(normalise(target.label.text))
            if accept is not None and not (target.row or target.section) and target.ordinal is None:
                return Action(type="dialog", accept=accept)
    return None
