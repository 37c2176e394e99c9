"""A worker: it has the browser, the keys and the secrets, and runs any batch's rows."""

from __future__ import annotations

import asyncio
import tempfile
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import cast

from temporalio import activity
from temporalio.client import Client, WorkflowFailureError
from temporalio.exceptions import ApplicationError, WorkflowAlreadyStartedError
from temporalio.service import RPCError
from temporalio.worker import Worker

from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.batch.pool import Pool
from surefoot.batch.results import Report
from surefoot.batch.runner import RowRunner
from surefoot.batch.temporal import SENT_OPTIONS, SENT_PARAMS, pick
from surefoot.batch.temporal.wire import Answer, Assignment, Copy, Replica, connect, is_too_large
from surefoot.batch.temporal.workflows import HEARTBEAT_S, RUN_ROW, RowWorkflow, TurnWorkflow
from surefoot.errors import UsageError

MAX_BATCHES = 32  # whose sign-in and recording are remembered
DRAIN = timedelta(seconds=20)  # for rows under way, when the worker is stopped


@asynccontextmanager
async def working(
    address: str, queue: str, rows_at_once: int, pool: Pool, params: TaskParams
) -> AsyncIterator[None]:
    """Take rows from the queue for as long as the block lasts."""
    client = await connect(address)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="surefoot-")))
        stack.push_async_callback(pool.close)
        worker = Worker(
            client,
            task_queue=queue,
            workflows=[RowWorkflow, TurnWorkflow],
            activities=[_Rows(client, pool, params, folder).run],
            max_concurrent_activities=rows_at_once,
            max_cached_workflows=0,  # so that no row waits for a dead worker's cache
            max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT_S),
            graceful_shutdown_timeout=DRAIN,
        )
        await stack.enter_async_context(worker)
        yield


class _Rows:
    def __init__(self, client: Client, pool: Pool, params: TaskParams, folder: Path) -> None:
        self._client, self._pool, self._params, self._folder = client, pool, params, folder
        self._batches: dict[str, tuple[RowRunner, Replica]] = {}

    @activity.defn(name=RUN_ROW)
    async def run(self, assignment: Assignment) -> Answer:
        async def heartbeat() -> None:
            activity.heartbeat()

        try:
            runner, replica = self._batch(assignment)
            replica.adopt(assignment.recording)
            async with _repeating(heartbeat):
                report = await runner.run(assignment.order, self._begin)
        except UsageError as error:
            message = f"A worker cannot run this batch: {error}"
            return Answer(report=Report(status="pending", stop_reason="error", message=message))
        if report.status == "pending" and report.stop_reason == "cancelled":
            raise ApplicationError("the worker was stopped")  # so that another takes the row
        is_newer = replica.copy.version > assignment.recording.version
        answer = Answer(report=report, recording=replica.copy if is_newer else None)
        if is_too_large(answer):
            report.status = "interrupted" if report.acted else "failed"
            report.stop_reason, report.output = "error", None
            report.message = "The task ended, but its answer is too large to go through Temporal."
            return Answer(report=report)
        return answer

    async def _begin(self) -> bool:
        info = activity.info()
        row = self._client.get_workflow_handle(info.workflow_id or "", run_id=info.workflow_run_id)
        try:
            return await row.execute_update(RowWorkflow.begin, info.activity_id)
        except RPCError:  # the row has ended without us, or the server is out of reach
            return False

    def _batch(self, assignment: Assignment) -> tuple[RowRunner, Replica]:
        if (batch := self._batches.pop(assignment.run_id, None)) is None:
            replica = Replica(self._folder / f"{uuid.uuid4().hex}.json", Copy())
            turn = _Turn(self._client, f"surefoot-{assignment.run_id}-turn", replica)
            options = _combined(self._pool.options, assignment)
            params = cast(TaskParams, {**self._params, **pick(SENT_PARAMS, assignment.params)})
            runner = RowRunner(assignment.job, self._pool, options, params, replica.path, turn)
            batch = runner, replica
        self._batches[assignment.run_id] = batch
        if len(self._batches) > MAX_BATCHES:
            del self._batches[next(iter(self._batches))]
        return batch


def _combined(own: AgentOptions, assignment: Assignment) -> AgentOptions:
    """A batch may choose the model, and narrow the worker's sites."""
    if lacking := set(assignment.secrets) - own.get("secrets", {}).keys():
        raise UsageError(f"it lacks a secret. Start it with --secret {min(lacking)}.")
    asked = pick(SENT_OPTIONS, assignment.options)
    allowed = own.get("allowed_domains")
    if allowed and (beyond := set(asked.get("allowed_domains", ())) - set(allowed)):
        raise UsageError(f"it was not started with --allow {min(beyond)}.")
    return cast(AgentOptions, {**own, **asked})


class _Turn:
    """A lock across all workers, which brings the newest recording with it."""

    def __init__(self, client: Client, name: str, replica: Replica) -> None:
        self._client, self._name, self._replica = client, name, replica
        self._here = asyncio.Lock()
        self._held = AsyncExitStack()

    async def __aenter__(self) -> None:
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self._here)
            run_id = await self._take()
            turn = self._client.get_workflow_handle(self._name, run_id=run_id)

            async def release() -> None:
                self._replica.notice_changes()
                with suppress(RPCError):  # it has run out; the row's answer has the recording too
                    await turn.signal(TurnWorkflow.release, self._replica.copy)

            stack.push_async_callback(release)
            await stack.enter_async_context(_repeating(lambda: turn.signal(TurnWorkflow.hold)))
            self._held = stack.pop_all()

    async def __aexit__(self, *error: object) -> None:
        await self._held.aclose()

    async def _take(self) -> str | None:
        while True:
            with suppress(RPCError, WorkflowFailureError):  # nobody has had it yet
                latest = self._client.get_workflow_handle_for(TurnWorkflow.run, self._name)
                self._replica.adopt(await latest.result())
            with suppress(WorkflowAlreadyStartedError):
                turn = await self._client.start_workflow(
                    TurnWorkflow.run,
                    self._replica.copy,
                    id=self._name,
                    task_queue=activity.info().task_queue,
                )
                return turn.result_run_id


@asynccontextmanager
async def _repeating(sign_of_life: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            with suppress(RPCError):
                await sign_of_life()

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
