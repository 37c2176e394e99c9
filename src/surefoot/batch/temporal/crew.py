"""The batch's side: handing rows to Temporal, and fetching their results."""

from __future__ import annotations

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowFailureError
from temporalio.service import RPCError, RPCStatusCode

from surefoot.batch.journal import Journal
from surefoot.batch.plan import Plan
from surefoot.batch.results import Report, cut_off
from surefoot.batch.rows import Row
from surefoot.batch.runner import GRACE_S, Order
from surefoot.batch.temporal import QUEUE, SENT_OPTIONS, SENT_PARAMS, pick
from surefoot.batch.temporal.wire import Answer, Assignment, Copy, Replica, connect, is_too_large
from surefoot.batch.temporal.workflows import RowWorkflow
from surefoot.errors import SurefootError

logger = logging.getLogger(__name__)


class RemoteCrew:
    def __init__(self, client: Client, plan: Plan, journal: Journal, recording: Path) -> None:
        self._client, self._plan, self._journal = client, plan, journal
        self._queue = plan.queue or QUEUE
        self._run_id = uuid.uuid4().hex[:12]
        replacing = plan.params.get("recording_mode") == "overwrite"
        self._replica = Replica(recording, Copy() if replacing else Copy.of(recording, 1))

    async def warn_if_idle(self) -> None:
        request = DescribeTaskQueueRequest(
            namespace=self._client.namespace,
            task_queue=TaskQueue(name=self._queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
        if not (await self._client.workflow_service.describe_task_queue(request)).pollers:
            logger.warning(
                "No worker is there yet. The rows wait for `surefoot worker --temporal %s`.",
                self._plan.temporal,
            )

    async def run(self, row: Row, order: Order) -> Report:
        entry = self._journal.entry(row)
        if entry and entry.ticket:  # an earlier run handed it over, and did not see it end
            report = (await self._answer(entry.ticket)).report
            stopping = (task := asyncio.current_task()) and task.cancelling()
            if stopping or report.status not in ("pending", *self._plan.retry):
                return report.typed(self._plan.schema)
        plan = self._plan
        assignment = Assignment(
            run_id=self._run_id,
            job=plan.job,
            options=pick(SENT_OPTIONS, plan.options),
            params=pick(SENT_PARAMS, {**plan.params, "output_schema": plan.schema.json_schema}),
            secrets=plan.secrets,
            order=order,
            recording=self._replica.copy,
        )
        if is_too_large(assignment):
            message = "The row and the recording are too large to go through Temporal."
            return Report(status="failed", stop_reason="error", message=message)
        ticket = f"surefoot-{self._run_id}-row-{row.number}"
        self._journal.begin(row, ticket)
        answer = await self._answer(ticket, assignment)
        self._replica.adopt(answer.recording)
        return answer.report.typed(plan.schema)

    async def _answer(self, ticket: str, assignment: Assignment | None = None) -> Answer:
        """When we are cancelled, a row that has not acted is withdrawn."""
        handle = self._client.get_workflow_handle_for(RowWorkflow.run, ticket)
        starting = asyncio.create_task(self._start(ticket, assignment))
        try:
            try:
                await asyncio.shield(starting)
                return await handle.result()
            except asyncio.CancelledError:
                with suppress(TimeoutError):  # or else the next run fetches it
                    async with asyncio.timeout(GRACE_S):
                        await starting
                        with suppress(RPCError):  # it has ended
                            await handle.signal(RowWorkflow.withdraw)
                        return await handle.result()
                raise
        except WorkflowFailureError as error:
            return Answer(report=cut_off(f"Its workflow was ended ({error.cause}).", "cancelled"))
        except RPCError as error:
            if assignment or error.status != RPCStatusCode.NOT_FOUND:
                raise
            return Answer(report=cut_off("Temporal does not know what became of it."))

    async def _start(self, ticket: str, assignment: Assignment | None) -> None:
        if assignment:
            await self._client.start_workflow(
                RowWorkflow.run, assignment, id=ticket, task_queue=self._queue
            )


@asynccontextmanager
async def remote_crew(plan: Plan, journal: Journal, recording: Path) -> AsyncIterator[RemoteCrew]:
    crew = RemoteCrew(await connect(plan.temporal or ""), plan, journal, recording)
    try:
        await crew.warn_if_idle()
        yield crew
    except RPCError as error:
        raise SurefootError(
            f"Temporal at {plan.temporal} failed: {error}. Run the same command again to go on."
        ) from error
