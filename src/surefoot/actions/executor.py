"""The one door to the page: every action of every planner passes the same guards here."""

from __future__ import annotations

import asyncio
import inspect
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Error as PlaywrightError
from pydantic_core import to_jsonable_python

from surefoot import callbacks
from surefoot.actions import pointer, targets
from surefoot.actions.context import ActionContext
from surefoot.actions.outcome import ApprovalRequest, Outcome
from surefoot.actions.registry import TARGET_FIELDS, ActionSpec, Registry
from surefoot.browser.document import DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.errors import ActionError, BrowserError, Stop
from surefoot.results import Action, AgentAction

log = logging.getLogger("surefoot")

_TARGETING = {field for fields in TARGET_FIELDS.values() for field in fields}
_RECORDED = ("x", "y", "text", "scroll_x", "scroll_y", "url", "time_ms")
_WORKS_UNDER_A_DIALOG = ("dialog", "wait")


class Executor:
    def __init__(
        self,
        context: ActionContext,
        registry: Registry,
        approve: Callable[[ApprovalRequest], Any] | None = None,
        wait_between_actions_ms: float = 0,
    ) -> None:
        self.context = context
        self.registry = registry
        self._approve = approve
        self._pause_s = wait_between_actions_ms / 1000
        self._acted = False
        self.names_what_it_hits = approve is not None  # also for actions by position or focus

    async def run(self, action: Action, reasoning: str | None = None) -> Outcome:
        """Run one action and wait for what it set off. Raises `Stop` and `BrowserError` only."""
        context = self.context
        if self._pause_s and self._acted:
            await asyncio.sleep(self._pause_s)
        self._acted = True
        tab = context.tab
        failures = tab.activity.failures
        outcome = context.outcome = Outcome(action, False, "", url_before=tab.url)
        try:
            spec = self.registry[action.type]
            outcome.effect = spec.effect
            arguments = await self._prepare(spec, outcome)
            await self._ask_approval(outcome)
            outcome.record = _record(spec, action, reasoning, context)
            tab.activity.posts.on_action(running=spec.effect == "input")
            note = await self._invoke(spec, arguments)
            outcome.success = True
        except ActionError as error:
            note = str(error)
        if outcome.ran:
            await self._settle(outcome)
        tab.activity.posts.on_action(running=False)
        if outcome.success and tab.activity.failures > failures and tab.activity.load_error:
            outcome.success = False
            note = f"it was done, but the next page did not load: {tab.activity.load_error}"
        outcome.url_after = context.tab.url
        outcome.message = context.viewer.notation.redacted(self._report(outcome, note))
        log.debug("%s", outcome.message)
        return outcome

    async def clear_cursor(self) -> None:
        """Take the cursor off the pages, at the end of a run."""
        for tab in self.context.tabs.all if self.context.highlight_cursor else ():
            if document := tab.documents.get(tab.target_id):
                with suppress(ActionError, BrowserError, TimeoutError):
                    await asyncio.wait_for(document.call("drawCursor", None), 1)

    async def _prepare(self, spec: ActionSpec, outcome: Outcome) -> dict[str, Any]:
        context, action = self.context, outcome.action
        if context.tab.dialog and spec.builtin and spec.name not in _WORKS_UNDER_A_DIALOG:
            raise DialogOpened
        if spec.name != "dialog":
            context.tabs.dialogs_in_a_row = 0
        typed = {"text"} if spec.name == "type" else set()
        for field, value in action.arguments.items():
            if field not in typed and (
                names := context.vault.mentions(json.dumps(value, ensure_ascii=False))
            ):
                raise ActionError(f"the secret {{{names[0]}}} can only be typed into a field")
        if not spec.builtin:
            action = Action(type=action.type, **_filled(action.model_extra or {}, context.fill))
        arguments = spec.validate(action)
        for parameter, required in spec.targets.items():
            fields = [arguments.pop(field, None) for field in TARGET_FIELDS[parameter]]
            element = await targets.resolve(context, spec.name, *fields)
            if element is None and required:
                raise ActionError("it needs a {} or a {}".format(*TARGET_FIELDS[parameter]))
            # A copy, since it may come to stand for a twin while the ref stays with the original.
            arguments[parameter] = element = element and replace(element)
            if parameter == "to":
                outcome.to_target = element
            else:
                outcome.target = element
        if self.names_what_it_hits and spec.builtin and spec.effect == "input":
            await self._name_target(outcome)
        return arguments

    async def _name_target(self, outcome: Outcome) -> None:
        viewer, fields = self.context.viewer, outcome.action.arguments
        if outcome.target or self.context.tab.dialog:
            return
        by_position = "x" in fields and "y" in fields
        outcome.target = await (
            viewer.element_at(fields["x"], fields["y"]) if by_position else viewer.focused()
        )

    async def _ask_approval(self, outcome: Outcome) -> None:
        if self._approve is None or outcome.effect == "read":
            return
        redact = self.context.vault.redact
        dialog = self.context.tab.dialog
        label = outcome.target.name if outcome.target else dialog.message if dialog else None
        description = redact(self._describe(outcome))
        request = ApprovalRequest(
            outcome.action, label and redact(label), redact(outcome.url_before), description
        )
        if not await callbacks.call(self._approve, request):
            raise Stop("denied", f"Approval was refused for: {description}")

    async def _invoke(self, spec: ActionSpec, arguments: dict[str, Any]) -> str:
        context = self.context
        try:
            result = spec.invoke(context, arguments)
            result = await result if inspect.isawaitable(result) else result
        except (ActionError, BrowserError, Stop):
            raise
        except PlaywrightError as error:
            raise ActionError(str(error).splitlines()[0]) from None
        except Exception as error:
            if spec.builtin:
                raise
            # What a custom action raises is its answer to the model.
            raise ActionError(f"{type(error).__name__}: {error}") from error
        if not spec.builtin and result is not None:
            data = to_jsonable_python(result, serialize_unknown=True, bytes_mode="base64")
            context.outcome.extract = data = context.vault.redact_data(data)
            return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
        return str(result or "")

    async def _settle(self, outcome: Outcome) -> None:
        context = self.context
        context.viewer.disturbed = True
        acted_in = [element.document for element in (outcome.target, outcome.to_target) if element]
        await context.tabs.settle(*acted_in)
        if context.tabs.take_chooser():
            context.tabs.notify("It asks for a file: use upload on it instead.")
        with suppress(DocumentGone, DialogOpened, TabClosed):
            await pointer.draw_cursor(context)

    def _describe(self, outcome: Outcome) -> str:
        notation = self.context.viewer.notation
        words = [outcome.action.type]
        if outcome.target:
            words.append(notation.mention(outcome.target))
        if outcome.to_target:
            words.append(f"to {notation.mention(outcome.to_target)}")
        for field, value in outcome.action.arguments.items():
            if field in _TARGETING and outcome.target:
                continue
            if isinstance(value, str):
                text = notation.quoted(value, 100)
                words.append(text if field in ("text", "url", "keys") else f"{field}={text}")
            elif value is not False or field in ("accept", "checked"):
                words.append(
                    f"{field}={notation.plain(json.dumps(value, ensure_ascii=False), 100)}"
                )
        return " ".join(words)

    def _report(self, outcome: Outcome, note: str) -> str:
        context = self.context
        notices = context.tabs.take_notices()
        if blocked := context.tabs.take_blocked():
            outcome.success, note = False, "" if outcome.ran else note
            notices = list(dict.fromkeys([blocked, *notices]))
        verdict = "ok" if outcome.success else "failed" if outcome.ran else "not run"
        if outcome.ran and (dialog := context.tab.dialog):
            text = context.viewer.notation.quoted(dialog.message)
            notices.append(f"A dialog is open: {dialog.type} {text}.")
        detail = "" if not note else f", {note}" if outcome.success else f": {note}"
        message = f"{self._describe(outcome)}: {verdict}{detail}"
        return " ".join([f"{message.removesuffix('.')}.", *notices]) if notices else message


def _record(
    spec: ActionSpec, action: Action, reasoning: str | None, context: ActionContext
) -> AgentAction:
    given = spec.validate(action) if spec.builtin else {}
    fields = {key: given[key] for key in _RECORDED if given.get(key) is not None}
    if text := fields.get("text") or given.get("keys") or ", ".join(given.get("options") or ()):
        fields["text"] = context.fill(text)
    if "url" in fields:
        fields["url"] = context.fill(fields["url"])
    return AgentAction(type=action.type, reasoning=reasoning, **fields)


def _filled(value: Any, fill: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, fill) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, fill) for item in value]
    return fill(value) if isinstance(value, str) else value
