"""The row function: the same on one machine and on many."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, cast

from pydantic import BaseModel

from surefoot.actions.outcome import ApprovalRequest
from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.agent.task import Task
from surefoot.batch.job import Job
from surefoot.batch.pool import Pool, Seat
from surefoot.batch.results import Report, cut_off, total
from surefoot.batch.signin import SetupFailed, SignIn, Visit
from surefoot.browser.posts import Post, failure
from surefoot.callbacks import call
from surefoot.errors import BrowserError, Stop, UsageError
from surefoot.facades.agent import Agent
from surefoot.facades.page import Page, keeping_to_the_list, open_address
from surefoot.recording.file import RecordingFile
from surefoot.results import AgentResult, AgentStep
from surefoot.safety.sites import SitePolicy, brief

TRIES = 3  # of a row that has not acted, after a crash or a sign-out
GRACE_S = 5.0  # for a row that has acted to end by itself, once it is cancelled
OVER_BUDGET = "The batch has reached its cost limit (--max-cost). Raise it to go on."
_SIGNED_OUT = Stop("error", "The site signed us out.")
_LOST = "The site's answer was lost"
_PREPARING = ("type", "select", "check", "upload", "hover", "navigate", "back")
_BROKEN_OFF = ("error", "step_limit", "stuck")
_FOR_SETUP = ("max_steps", "max_actions", "timeout_s", "highlight_cursor", "debug_dir", "files")

# Notes for good that the row is about to act. False forbids it.
Begin = Callable[[], Awaitable[bool]]


class Order(BaseModel):
    """What differs from row to row."""

    variables: dict[str, str]
    budget_usd: float | None = None  # what is left to the whole batch
    recording_mode: Literal["auto", "strict", "overwrite"] = "auto"


@dataclass
class RowRunner:
    """Runs any number of rows at once."""

    job: Job
    pool: Pool
    options: AgentOptions
    params: TaskParams
    recording: Path
    turn: AbstractAsyncContextManager[object] = field(default_factory=asyncio.Lock)
    cost_usd: float = 0  # of the tasks that have ended
    running: set[Task] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.sign_in = SignIn(self.pool)

    async def run(self, order: Order, begin: Begin) -> Report:
        """A `pending` report says that the row did not act, and why no row should be started."""
        began = time.monotonic()
        row = _Row(self, order, begin)
        report = await row.run()
        report.usage = total(task.usage for task in row.tasks)
        report.seconds = round(time.monotonic() - began, 3)
        return report


class _Row:
    def __init__(self, runner: RowRunner, order: Order, begin: Begin) -> None:
        self.tasks: list[Task] = []
        self._runner, self._job, self._order, self._begin = runner, runner.job, order, begin
        self._cost_before = runner.cost_usd
        self._address: str | None = None
        self._status = 0  # with which the first page came
        self._acted = False
        self._marks: list[set[Post]] = []  # the tab's posts before each action that may send
        self._cut: Stop | None = None  # why we broke the task off

    async def run(self) -> Report:
        try:
            self._address = self._job.address(self._order.variables)
        except UsageError as error:
            return Report(status="failed", stop_reason="gave_up", message=str(error))
        if self._address and (blocked := self._blocked(self._address)):
            return blocked
        setup = self._set_up if self._job.setup else None
        for _ in range(TRIES):
            try:
                visit = await self._runner.sign_in.visit(self._address, self._open, setup)
                async with self._runner.pool.lend(visit.state) as seat:
                    report, again = await self._try(seat, visit)
            except (BrowserError, SetupFailed) as error:
                stop = self._cut or Stop("error", str(error))
                report = Report(status="pending", stop_reason=stop.reason, message=stop.message)
                again = isinstance(error, BrowserError) and not self._cut
            if not again:
                break
            self._cut = None
        return report

    async def _try(self, seat: Seat, visit: Visit) -> tuple[Report, bool]:
        """The report, and whether the row can and should be tried again."""
        page = seat.page
        try:
            redirected = await self._open(page)
        except BrowserError as error:
            failure = Report(status="failed", stop_reason="error", message=str(error))
            return failure, await seat.slate.is_lost()

        async def signed_out() -> bool:
            if await visit.has_ended(page, on_first_page=not self._acted):
                self._cut = _SIGNED_OUT
            return self._cut is _SIGNED_OUT

        async def on_need(reason: str) -> None:
            if await signed_out() or self._over_budget():
                raise cast(Stop, self._cut)

        if (redirected or not visit.redirects) and await signed_out():
            return _cut_short(_SIGNED_OUT, acted=False), True
        if self._status >= 500 or self._status == 429:  # no model could help
            message = f"The first page answered HTTP {self._status}. Try again later."
            return Report(status="failed", stop_reason="error", message=message), False
        result = await self._work(seat, on_need)
        # Plain commands complete with their last click, wherever that has led.
        unchecked = result.recording != "replayed" and visit.is_door(page.url)
        if result.completed and not (unchecked and await signed_out()):
            return self._report(result), False
        if await seat.slate.is_lost():
            self._cut = self._cut or Stop("error", "The browser crashed.")
        elif result.stop_reason == "budget" and not self._over_budget():
            self._cut = Stop("budget", result.message)
        elif not self._cut:
            await signed_out()
        if self._cut:
            again = not self._acted and self._cut.reason == "error"
            return _cut_short(self._cut, self._acted), again
        if self._acted and result.stop_reason == "timeout":
            return cut_off(result.message, "timeout"), False
        posts = self._sent(seat, since=0)
        if self._marks and (seat.slate.lacks_its_page or any(p.is_in_doubt for p in posts)):
            return cut_off(f"{_LOST}. {result.message}"), False
        if self._marks and self._lost_its_judge(result):
            return cut_off(result.message, result.stop_reason), False
        return self._report(result), False

    def _lost_its_judge(self, result: AgentResult) -> bool:
        """Whether the model broke off before it could say what came of the row."""
        has_model = result.model != "builtin/direct" and self._order.recording_mode != "strict"
        return has_model and result.stop_reason in _BROKEN_OFF

    def _blocked(self, url: str) -> Report | None:
        """A first page that the row chose, and the user did not, obeys `allowed_domains`."""
        policy = SitePolicy(self._runner.options.get("allowed_domains"))
        if self._job.names_its_site or not (reason := policy.refusal(url)):
            return None
        message = f"Blocked {brief(url)}: {reason}."
        return Report(status="failed", stop_reason="gave_up", message=message)

    def _report(self, result: AgentResult) -> Report:
        saved = [f"Saved as {path.name}." for path in result.downloads]  # names may repeat
        return Report(
            status="completed" if result.completed else "failed",
            stop_reason=result.stop_reason,
            output=result.output,
            message=" ".join([result.message, *saved]),
            acted=self._acted,
            recording=result.recording,
            downloads=result.downloads,
        )

    async def _open(self, page: Page) -> bool:
        if self._address is None:
            return False
        async with keeping_to_the_list(page, self._address):
            response = await open_address(page, self._address, chosen=self._job.names_its_site)
        self._status = response.status if response else 0
        return bool(response and response.request.redirected_from)

    async def _work(self, seat: Seat, on_need: Callable[[str], Any]) -> AgentResult:
        job, runner = self._job, self._runner
        params: TaskParams = {
            **runner.params,
            "variables": job.constants | self._order.variables,
            "recording": RecordingFile(runner.recording, runner.turn, on_need),
            "recording_mode": self._order.recording_mode,
        }
        return await self._execute(seat.page, job.instruction, params, partial(self._may_act, seat))

    def _sent(self, seat: Seat, *, since: int) -> list[Post]:
        return [p for p in seat.slate.posts if self._marks and p not in self._marks[since]]

    async def _may_act(self, seat: Seat, request: ApprovalRequest) -> bool:
        action = request.action
        failed = failure(self._sent(seat, since=-1), request.url)
        if failed and failed.is_in_doubt and (failed.status or failed.error):
            self._cut = Stop("error", f"{_LOST} ({failed}).")  # a model would try again
            return False
        self._acted = self._acted or await self._begin()
        if action.type not in _PREPARING or action.arguments.get("submit"):
            self._marks.append({*seat.slate.posts})
        if not self._acted:
            self._cut = Stop("cancelled", "The row was withdrawn.")
        return self._acted

    async def _set_up(self, page: Page, watch: Callable[[ApprovalRequest], bool]) -> AgentResult:
        """It has a recording of its own, so that signing in again costs no model call."""
        given = self._runner.params
        params = cast(TaskParams, {k: v for k, v in given.items() if k in _FOR_SETUP})
        params["variables"] = self._job.constants_in(self._job.setup)
        instruction = self._job.setup or ""
        file = RecordingFile(self._runner.recording.with_suffix(".setup.json"))
        if self._order.recording_mode != "strict":
            params["recording"] = file
            params["recording_mode"] = "auto" if records(file, instruction) else "overwrite"
        elif records(file, instruction):
            params["recording"], params["recording_mode"] = file, "strict"
        result = await self._execute(page, instruction, params, watch)
        if self._cut:
            raise SetupFailed(self._cut.message)
        return result

    async def _execute(
        self,
        page: Page,
        instruction: str,
        params: TaskParams,
        before_action: Callable[[ApprovalRequest], Any],
    ) -> AgentResult:
        runner, their_on_step = self._runner, params.get("on_step")
        their_approve = runner.options.get("approve")

        async def approve(request: ApprovalRequest) -> bool:
            approved = not their_approve or await call(their_approve, request)
            return bool(approved and await call(before_action, request))

        async def on_step(step: AgentStep) -> None:
            if their_on_step:
                await call(their_on_step, step)
            ends = any(action.type == "finish" for action in step.agent_output.actions)
            if step.decided_by == "model" and not ends and self._over_budget():
                task.cancel()

        params = {**params, "on_step": on_step, "max_cost_usd": self._order.budget_usd}
        options: AgentOptions = {**runner.options, "approve": approve}
        task = Agent(page, **options).start(instruction, **params)
        self.tasks.append(task)
        runner.running.add(task)
        try:
            return await self._result_of(task)
        finally:
            runner.running.remove(task)
            runner.cost_usd += _cost(task)

    async def _result_of(self, task: Task) -> AgentResult:
        """When we are cancelled, the task still gives its result, which must be journalled."""
        ending = asyncio.ensure_future(task)
        try:
            await asyncio.wait([ending])
        except asyncio.CancelledError:
            self._cut = Stop("cancelled", "The batch was stopped.")
            try:
                await asyncio.wait([ending], timeout=GRACE_S if self._acted else 0)
            finally:
                task.cancel()
        return await ending

    def _over_budget(self) -> bool:
        """The other workers spend from the same budget while this row runs."""
        runner, budget = self._runner, self._order.budget_usd
        spent = runner.cost_usd - self._cost_before + sum(map(_cost, runner.running))
        if budget is None or spent < budget:
            return False
        self._cut = Stop("budget", OVER_BUDGET)
        return True


def records(file: RecordingFile, instruction: str) -> bool:
    try:
        return file.load(instruction) is not None
    except UsageError:
        return False


def _cut_short(cause: Stop, acted: bool) -> Report:
    if acted:
        return cut_off(cause.message, cause.reason)
    status: Literal["failed", "pending"] = "failed" if cause.reason == "error" else "pending"
    return Report(status=status, stop_reason=cause.reason, message=cause.message)


def _cost(task: Task) -> float:
    return (task.usage and task.usage.cost_usd) or 0
