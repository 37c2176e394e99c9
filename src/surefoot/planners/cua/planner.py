"""One turn: show the screen, ask the model, and turn its calls into actions."""

from __future__ import annotations

import asyncio
import hashlib
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

from surefoot.actions.by_position import INVALID_CALL
from surefoot.actions.context import ActionContext
from surefoot.actions.outcome import Outcome
from surefoot.browser.document import Document
from surefoot.errors import ActionError, ModelError, Stop
from surefoot.models.prompt import text_of
from surefoot.planners.base import InvalidReply, Plan, StepReport, Unconfirmed
from surefoot.planners.cua import endings, prompt, verbs
from surefoot.planners.cua.calls import Call, News, Reply, SafetyCheck
from surefoot.planners.cua.line import ConversationTooLong, Line
from surefoot.planners.cua.screen import Screen
from surefoot.planners.dom.history import History
from surefoot.planners.dom.prompt import defuse, task_text
from surefoot.planners.finish import FINISH
from surefoot.results import Action, AgentOutput
from surefoot.view.screenshot import screenshot

# A conversation only grows, until it restarts from a summary. Past the first pair of limits the
# model gets one more turn to take notes. The tightest vendors allow 100 images and 20 MB of base64.
ROOMY = (50, 8_000_000)  # images, and their bytes
FULL = (90, 13_000_000)
MAX_RESULT = 40_000  # characters

_PAGE_COORDINATES = re.compile(r" (to_)?[xy]=[\d.]+")
_MARKER = re.compile(r"<(/?browser)>", re.I)
_PAGE_CHANGED = "another page has loaded since the screenshot; look again"


class CuaPlanner:
    def __init__(
        self,
        instruction: str,
        context: ActionContext,
        line: Line,
        on_safety_check: Callable[[SafetyCheck], Awaitable[object]] | None,
    ) -> None:
        self._context = context
        self._line = line
        self._vendor = line.vendor
        self._on_safety_check = on_safety_check
        self._redact = redact = context.vault.redact
        self._task = task_text(
            instruction, context.variables, context.vault.names, context.files, redact
        )
        self._summary = History(redact)
        self._screen = Screen((1280, 720), self._vendor.image_limits)
        self._picture = b""
        self._pictured: Document | None = None
        self._calls: list[Call] = []  # of the last reply, not yet answered
        self._notes: list[str] = []
        self._told = ""  # the surroundings, as the model last heard of them
        self._taking_notes = False
        self._doubt = ""  # last words, which may have been a report, a question or giving up

    async def plan(self) -> Plan:
        await self._look()
        said = self._speak()
        try:
            reply = await self._line.ask(self._screen)
        except ConversationTooLong:
            if len(self._vendor.history) == 1:
                raise
            said = self._begin()
            reply = await self._line.ask(self._screen)
        except ModelError:
            if not endings.reports_success(self._doubt):
                raise
            self._calls = []  # no verdict can be had, so the report stands
            return Plan(AgentOutput(actions=[self._ending(self._doubt)]), "model")
        self._summary.mark_read()
        text, thinking = reply.text.strip(), reply.thinking.strip()
        self._accept(reply, text)
        actions = await self._actions(reply.calls) if reply.calls else [self._ending(text)]
        thoughts = "\n".join(filter(None, [thinking, text if reply.calls else ""]))
        reasons = [call.reason or thoughts or None for call in reply.calls for _ in call.actions]
        output = AgentOutput(
            thoughts=thoughts,
            memory=text if self._taking_notes else "",
            next_goal=next((call.reason for call in reply.calls if call.reason), ""),
            actions=actions,
        )
        return Plan(
            output,
            "model",
            state=hashlib.sha256(self._picture + self._told.encode()).hexdigest(),
            reasons=reasons,
            screenshot=self._picture,
            prompt={"system": self._vendor.system, "user": said},
            reply=reply.raw,
        )

    async def tell(self, step: StepReport) -> None:
        self._summary.add_step(step)
        if step.plan.decided_by != "model":  # the model catches up from the summary
            self._vendor.history.clear()
            return
        outcomes = iter(step.outcomes)
        failed = False
        for call in self._calls:
            await self._report(call, [next(outcomes) for _ in call.actions])
            call.skipped, failed = failed, failed or call.failed
        if not self._calls:  # an ending in words that was not accepted
            self._notes += [self._clean(outcome.message) for outcome in step.outcomes]

    def note(self, text: str) -> None:
        self._notes.append(self._clean(text))

    # What the model is shown

    async def _look(self) -> None:
        context = self._context
        if not self._picture:  # later, the executor has waited
            await context.tabs.settle()
        picture, _ = await asyncio.gather(screenshot(context.viewer), self._measure())
        self._screen.pointer = context.cursor
        self._pictured = self._top_document()
        if picture or not self._picture:
            self._picture = await asyncio.to_thread(self._screen.fit, picture)
        if not picture and not context.tab.dialog:
            self._notes.append("The page could not be pictured, so the screenshot is old.")

    async def _measure(self) -> None:
        with suppress(ActionError):  # a dialog, or a page that is leaving
            width, height = await (await self._context.tab.document()).call("viewportSize")
            if width and height:
                self._screen.viewport = (width, height)

    def _top_document(self) -> Document | None:
        tab = self._context.tab
        return tab.documents.get(tab.target_id)

    def _speak(self) -> str:
        """Add what is new to the conversation. Gives its words."""
        vendor, calls = self._vendor, self._calls
        if not vendor.history or self._taking_notes:
            return self._begin()
        self._calls = []
        here = self._clean(prompt.surroundings(self._context))
        if calls and self._holds_more_than(ROOMY):
            self._taking_notes = True
            self._notes.append(prompt.KEEP_NOTES)
        news = News(here if here != self._told else "", "\n".join(self._notes))
        self._notes, self._told = [], here
        if calls:
            vendor.answer(calls, news, self._picture)
        else:
            vendor.say(str(news))
        if self._holds_more_than(FULL):
            return self._begin()
        return "\n".join(filter(None, [*(call.text for call in calls), str(news)]))

    def _holds_more_than(self, limits: tuple[int, int]) -> bool:
        return self._vendor.images > limits[0] or self._vendor.image_bytes > limits[1]

    def _begin(self) -> str:
        self._told = self._clean(prompt.surroundings(self._context))
        done = self._clean(text_of(self._summary.parts()), most=None)
        so_far = f"What has been done so far:\n{done}\n" if done else ""
        news = News(so_far + self._told, "\n".join(self._notes))
        text = f"{self._task}\n{news}"
        self._vendor.begin(text, self._picture)
        self._calls, self._notes, self._taking_notes = [], [], False
        return text

    async def _report(self, call: Call, outcomes: list[Outcome]) -> None:
        lines = []
        for outcome in outcomes:
            action = outcome.action
            if outcome.image and not call.native:
                call.image = await asyncio.to_thread(self._screen.shrink, outcome.image)
            elif outcome.image:
                region = action.arguments.get("region")
                call.image = await asyncio.to_thread(self._screen.fit, outcome.image, region)
            if action.type == INVALID_CALL:
                lines.append("{name} was not run: {problem}.".format(**action.arguments))
            elif action.type == "cursor_position" and outcome.success:
                x, y = (round(action.arguments[axis] / self._screen.scale) for axis in "xy")
                lines.append(f"X={x},Y={y}")
            elif not outcome.message.endswith(": ok"):
                message = outcome.message  # in which the points are not in the model's coordinates
                lines.append(_PAGE_COORDINATES.sub("", message) if call.native else message)
        call.text = self._clean("\n".join(lines))
        call.failed = not all(outcome.success for outcome in outcomes)
        call.url = self._redact(self._context.tab.url)

    def _clean(self, untrusted: str, most: int | None = MAX_RESULT) -> str:
        text = _MARKER.sub(r"‹\1›", defuse(self._redact(untrusted)))
        if most and len(text) > most:
            return f"{text[:most]}\n({len(text) - most} more characters were left out.)"
        return text

    # What the model says

    def _accept(self, reply: Reply, text: str) -> None:
        """Keep the reply in the conversation, unless nothing in it may be acted on."""
        if reply.refusal:
            raise Stop("gave_up", f"The model refused: {reply.refusal}")
        if reply.unfinished or not (reply.calls or text):
            problem = f"was cut off ({reply.unfinished})" if reply.unfinished else "was empty"
            self._taking_notes |= "context_window" in reply.unfinished
            self._notes.append(f"Your last reply {problem}, so none of it ran. Carry on.")
            raise InvalidReply(f"The reply {problem}.")
        self._vendor.history += reply.content
        self._calls = reply.calls

    def _ending(self, text: str) -> Action:
        finish = next(each for each in self._vendor.functions if each.name == FINISH)
        wants_output = "output" in finish.parameters["properties"]
        is_output = wants_output and endings.is_data(text)
        first, self._doubt = self._doubt, ""
        if not (first or is_output or endings.says_only_done(text)):
            self._doubt = text
            self._notes.append(endings.ASK_FOR_FINISH)
            raise Unconfirmed(f"It made no call, and said: {self._redact(text)[:400]}")
        for words in [first] if is_output else [first, text]:
            if words and not endings.reports_success(words):
                return Action(type=FINISH, success=False, message=words)
        return endings.finish_with(text if is_output else first or text, wants_output=wants_output)

    async def _actions(self, calls: list[Call]) -> list[Action]:
        self._doubt = ""
        for call in calls:
            call.actions = [self._translate(call, *verb) for verb in call.verbs]
        for call in calls:
            await self._confirm(call)
        first = calls[0].actions[0]
        points = calls[0].native and first.type in ("click", "drag", "mouse_down", "type", "press")
        if points and self._pictured and self._top_document() is not self._pictured:
            calls[0].actions[0] = Action(type=INVALID_CALL, name=first.type, problem=_PAGE_CHANGED)
        return [action for call in calls for action in call.actions]

    def _translate(self, call: Call, verb: str, arguments: object) -> Action:
        try:
            fields = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
            if not isinstance(fields, dict):
                raise ValueError("its arguments must be an object")
            if call.native:
                return self._vendor.translate(verb, fields, self._screen)
            if all(function.name != verb for function in self._vendor.functions):
                raise verbs.unknown(verb)
            place = self._screen.at_pointer() if verb == "upload" else {}
            return Action.model_validate({**fields, **place, "type": verb})
        except KeyError as error:
            problem = f"{error} is missing or unknown"
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            problem = str(error)
        return Action(type=INVALID_CALL, name=str(verb), problem=problem)

    async def _confirm(self, call: Call) -> None:
        """Stop the run unless a person agrees to all that the vendor flagged in this call."""
        provider, vault = self._line.choice.provider, self._context.vault
        for code, message in call.flags:
            reason = f'"{message or code or "no reason given"}"'
            if call.blocked:
                raise Stop("denied", f"The vendor blocked an action: {reason}")
            if self._on_safety_check is None:
                raise Stop(
                    "denied",
                    f"The vendor wants a person to confirm an action: {reason}. "
                    "Pass on_safety_check to decide, or run the command in a terminal.",
                )
            actions = [Action(**vault.redact_data(each.model_dump())) for each in call.actions]
            url = vault.redact(self._context.tab.url)
            check = SafetyCheck(provider, code, vault.redact(message or code or ""), url, actions)
            if not await self._on_safety_check(check):
                raise Stop("denied", f"A safety check was not confirmed: {reason}")
            call.confirmed = True
