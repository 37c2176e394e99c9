"""Finding a recorded step's targets and outcome on the page, waiting for them by cause."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from surefoot.actions.context import ActionContext
from surefoot.planners.replay.progress import Owed, Progress
from surefoot.recording import endings, subjects, targets
from surefoot.recording.answers import Unreadable
from surefoot.recording.evidence import Mismatch
from surefoot.recording.format import Ending, Step, Target
from surefoot.recording.patterns import ANY
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.values import Values
from surefoot.results import Action
from surefoot.view.elements import Element

PATIENCE_S = 5.0
_RECHECK_MS = 250  # a change inside a frame or a shadow root is noticed no later


@dataclass
class Missing:
    text: str
    settled: bool = False  # waiting would not help


class Follower:
    def __init__(self, context: ActionContext, values: Values) -> None:
        self._context = context
        self._values = values
        self.extra_s = 0.0
        self.page: Snapshot | None = None  # the whole page, if it was read since it last changed
        self.form: Snapshot | None = None  # the whole page, if it has only been typed in since

    async def whole_page(self) -> Snapshot:
        self.page = self.page or await Snapshot.take(self._context.viewer)
        return self.page

    async def outcome(self, owed: Owed, progress: Progress) -> Mismatch | None:
        step, patient = owed.due.step, not (owed.waited or owed.due.step.judgement)
        owed.waited = True
        if not (step.submits or step.expect.texts or step.expect.address):
            return None
        if step.expect.texts and not progress.pending:  # a message, often above a long table
            now = await Snapshot.take(self._context.viewer, rows=False)
            if not progress.mismatch(step, owed.before, now):
                return None
        async for _ in self._tries(patient):
            reads = step.submits or step.expect.texts
            now = await self.whole_page() if reads else Snapshot(self._context.tab.url)
            mismatch = progress.mismatch(step, owed.before, now)
            if not mismatch or mismatch.refused:
                break
        return mismatch

    async def action(
        self, step: Step, otherwise: Step | None, *, patient: bool
    ) -> Action | Missing | None:
        """None if the step is optional, and the page is ready for the one after it."""
        if found_before := self._in_form(step):
            return found_before
        self.form = None
        if step.action == "type" and otherwise and _is_plain_entry(otherwise):
            await self.whole_page()
        async for _ in self._tries(patient):
            found = await self._aim(step)
            if isinstance(found, Action) or found.settled:
                break
            if step.optional and (not otherwise or await self._is_ready_for(otherwise)):
                return None
        return found

    async def finish(self, ending: Ending, *, patient: bool) -> Action | Missing:
        if dialog := self._context.tab.dialog:
            return Missing(f'a dialog is open: "{dialog.message}"')
        async for _ in self._tries(patient):
            page = await self.whole_page() if endings.needs_page(ending) else Snapshot("")
            if other := subjects.absence(ending.page_of, page, self._values):
                missing = Missing(other)
                continue
            try:
                return endings.finish(ending, page, self._values)
            except Unreadable as error:
                missing = Missing(str(error))
        return missing

    async def _tries(self, patient: bool) -> AsyncIterator[None]:
        """Once now, and again whenever the page may have changed, until patience runs out."""
        deadline = time.monotonic() + PATIENCE_S + self.extra_s
        yield
        while (
            patient and (left := deadline - time.monotonic()) > 0 and not self._context.tab.dialog
        ):
            await self._context.viewer.await_change(min(left * 1000, _RECHECK_MS))
            self.page = None
            yield

    def _in_form(self, step: Step) -> Action | None:
        """One look serves a run of fields: the executor confirms each before it acts."""
        if not (self.form and step.target and _is_plain_entry(step)):
            return None
        found = targets.find(step.target, self.form, self._values)
        if len(found) != 1 or found[0].disabled or not found[0].document.alive:
            return None
        self._context.viewer.remember(found)
        return Action.model_validate(step.arguments | {"type": step.action, "ref": found[0].ref})

    async def _is_ready_for(self, step: Step) -> bool:
        return step.judgement or step.optional or isinstance(await self._aim(step), Action)

    async def _aim(self, step: Step) -> Action | Missing:
        fields = dict(step.arguments)
        if step.submits or step.page_of:
            page = await self.whole_page()
            if (
                page.dialog is None
                and not page.popup
                and (other := subjects.absence(step.page_of, page, self._values))
            ):
                return Missing(other)
        if step.target and step.target.role == "dialog":
            return self._answer(step, step.target)
        for key, target in (("ref", step.target), ("to_ref", step.to)):
            found = await self._locate(target) if target else None
            if isinstance(found, Missing):
                return found
            fields |= {key: found.ref} if found else {}
        if dialog := self._context.tab.dialog:
            return Missing(f'a dialog is open: "{dialog.message}"', settled=True)
        if step.action == "navigate" and str(fields.get("url")).startswith("/"):
            start = urlsplit(self._values.start_url)
            fields["url"] = f"{start.scheme}://{start.netloc}" * bool(start.netloc) + fields["url"]
        return Action.model_validate(fields | {"type": step.action})

    def _answer(self, step: Step, target: Target) -> Action | Missing:
        if not (dialog := self._context.tab.dialog):
            return Missing("no dialog is open")
        if not self._values.match(target.label, dialog.message):
            return Missing(f'the dialog now says "{dialog.message}"', settled=True)
        return Action.model_validate(step.arguments | {"type": step.action})

    async def _locate(self, target: Target) -> Element | Missing:
        values = self._values
        searchable = target.label and ANY not in target.label
        if (
            searchable
            and not values.vault.mentions(target.label)
            and (target.role == "text" or not (self.page or target.columns))
        ):
            page = await Snapshot.take(self._context.viewer, values.fill(target.label))
        else:
            page = await self.whole_page()
        if page.dialog is not None:
            return Missing(f'a dialog is open: "{page.dialog}"', settled=True)
        found = targets.find(target, page, values)
        if len(found) > 1:
            return Missing(f"{len(found)} elements fit it", settled=True)
        if not found:
            return Missing(self._absence(target, page))
        if found[0].disabled:
            return Missing("it is disabled")
        self._context.viewer.remember(found)
        return found[0]

    def _absence(self, target: Target, page: Snapshot) -> str:
        if page.popup != target.popup:
            return "a pop-up covers the page" if page.popup else "the pop-up is not there"
        alike = sum(targets.is_like(target, each, self._values) for each in page.elements)
        others = f" (only {alike} of that name elsewhere)" if alike else ""
        return f"it is not on the page {self._values.address(page.url)}{others}"


def _is_plain_entry(step: Step) -> bool:
    alone = step.target is not None and not step.target.among
    sends = step.submits or "submit" in step.arguments
    return (
        alone and step.action in ("type", "check") and not (sends or step.judgement or step.page_of)
    )
