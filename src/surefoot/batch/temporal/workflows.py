"""One small workflow for each row, so no history grows with the size of a batch."""

from __future__ import annotations

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

from surefoot.batch.results import Report, cut_off
from surefoot.batch.temporal.wire import Answer, Assignment, Copy

RUN_ROW = "surefoot-run-row"
HEARTBEAT_S = 3
PRESUMED_DEAD = timedelta(seconds=15)
TRIES = 5  # of a row that has not acted


@workflow.defn(name="surefoot-row", sandboxed=False)
class RowWorkflow:
    """Its history is the row's journal: leave to act is given to one try only."""

    def __init__(self) -> None:
        self._try = ""
        self._acted = False
        self._withdrawn = False

    @workflow.run
    async def run(self, assignment: Assignment) -> Answer:
        for number in range(TRIES):
            self._try = str(number)
            attempt = workflow.start_activity(
                RUN_ROW,
                assignment,
                activity_id=self._try,
                result_type=Answer,
                start_to_close_timeout=timedelta(days=1),
                heartbeat_timeout=PRESUMED_DEAD,
                retry_policy=RetryPolicy(maximum_attempts=1),  # only we know if another is safe
            )
            await workflow.wait_condition(lambda a=attempt: a.done() or self._is_called_off())  # type: ignore[misc]
            if not attempt.done():
                stopped = "The batch was stopped."
                return Answer(
                    report=Report(status="pending", stop_reason="cancelled", message=stopped)
                )
            try:
                answer: Answer = attempt.result()
                answer.report.acted |= self._acted
                return answer
            except ActivityError as error:
                cause = f"Its worker was lost ({error.cause})."
            if self._acted:
                return Answer(report=cut_off(cause))
        return Answer(report=Report(status="failed", stop_reason="error", message=cause))

    def _is_called_off(self) -> bool:
        return self._withdrawn and not self._acted

    @workflow.update
    def begin(self, attempt: str) -> bool:
        """A worker that was given up for dead may still ask, and is refused."""
        allowed = attempt == self._try and not self._is_called_off()
        self._acted |= allowed
        return allowed

    @workflow.signal
    def withdraw(self) -> None:
        self._withdrawn = True


@workflow.defn(name="surefoot-turn", sandboxed=False)
class TurnWorkflow:
    """The right to solve or repair, held by whoever started it. It ends with the recording."""

    def __init__(self) -> None:
        self._alive = False
        self._result: Copy | None = None

    @workflow.run
    async def run(self, recording: Copy) -> Copy:
        with suppress(TimeoutError):  # the holder has died
            while self._result is None:
                self._alive = False
                await workflow.wait_condition(lambda: self._alive, timeout=PRESUMED_DEAD)
        return self._result or recording

    @workflow.signal
    def hold(self) -> None:
        self._alive = True

    @workflow.signal
    def release(self, recording: Copy) -> None:
        self._alive, self._result = True, recording
