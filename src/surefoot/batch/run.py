"""A batch from its journal to its output."""

from __future__ import annotations

import asyncio
import logging
import tempfile
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    ExitStack,
    aclosing,
    asynccontextmanager,
    closing,
    suppress,
)
from pathlib import Path
from typing import Protocol, Unpack

from surefoot.batch.brake import AT_THE_START, Brake
from surefoot.batch.journal import Entry, Journal
from surefoot.batch.lookalikes import refuse_lookalikes
from surefoot.batch.plan import BatchOptions, Plan
from surefoot.batch.pool import Pool
from surefoot.batch.results import Report, RowResult, total
from surefoot.batch.rows import Row, RowSource
from surefoot.batch.runner import OVER_BUDGET, Order, RowRunner, records
from surefoot.errors import SurefootError
from surefoot.recording.file import RecordingFile
from surefoot.results import StopReason, Usage

logger = logging.getLogger(__name__)

_STOPPED = Report(status="pending", stop_reason="cancelled", message="The batch was stopped.")


async def run_batch(
    rows: RowSource, instruction: str, **options: Unpack[BatchOptions]
) -> AsyncGenerator[RowResult, None]:
    """Do the task for each row, and give every row's result, in the input's order.

    `rows` is the path of a CSV, TSV, xlsx or JSON Lines file, or an iterable of mappings. With
    `out`, the same call goes on where an earlier one stopped, and submits no row a second time.
    """
    waiting: dict[int, RowResult] = {}
    number = 1
    async with aclosing(Batch(Plan(rows, instruction, options)).run()) as results:
        async for result in results:
            waiting[result.row] = result
            while number in waiting:
                yield waiting.pop(number)
                number += 1


class Crew(Protocol):
    """Where rows run. It calls `Journal.begin` before a row can act."""

    async def run(self, row: Row, order: Order) -> Report: ...


class Batch:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.due = 0  # how many rows this run set out to do
        self.usage: Usage | None = None  # of this run
        self.halt: Report | None = None  # why it stopped short
        self.counts: Counter[str] = Counter()  # of all rows by status, once it has ended
        self._journal: Journal
        self._mode = plan.params.get("recording_mode", "auto")

    async def run(self) -> AsyncGenerator[RowResult, None]:
        """Each row once: those of earlier runs, then the others as they end, then those left."""
        plan = self.plan
        with ExitStack() as stack:
            out = plan.output.path if plan.output else Path(stack.enter_context(_scratch()), "rows")
            with suppress(OSError):  # the journal then says what is wrong
                out.parent.mkdir(parents=True, exist_ok=True)
            if plan.recording and self._mode != "overwrite":
                RecordingFile(plan.recording).load(plan.job.instruction)
            self._journal = Journal(Path(f"{out}.journal"), plan.identity, fresh=plan.fresh)
            stack.enter_context(closing(self._journal))
            self._check_missing_rows()
            stack.callback(self._close)

            due = {row.number: row for row in plan.rows if self._is_due(self._journal.entry(row))}
            self.due = len(due)
            if plan.output:
                plan.output.open(self._settled_but(due))
            for result in self._settled_but(due):
                yield result
            if due:
                async with (
                    self._crew(plan.recording or self._own_recording(out)) as crew,
                    aclosing(self._work(crew, list(due.values()))) as results,
                ):
                    async for result in results:
                        del due[result.row]
                        yield result
            for row in due.values():
                yield self._standing(row)

    def _is_due(self, entry: Entry | None) -> bool:
        if entry is None or entry.report.status in ("pending", *self.plan.retry):
            return True
        if entry.ticket:
            return bool(self.plan.temporal)  # only its result is fetched
        # A fault that kept a row from acting says nothing about the row.
        return not entry.report.acted and entry.report.stop_reason in ("error", "timeout")

    def _check_missing_rows(self) -> None:
        journal, rows = self._journal, self.plan.rows
        if gone := journal.binding_keys() - {row.key for row in rows}:
            entries = filter(None, map(journal.entry_of, gone))
            refuse_lookalikes(
                (entry.variables for entry in entries if entry.report.status != "failed"),
                (row for row in rows if not journal.entry(row)),
            )
            logger.warning(
                "%d rows that ran earlier are no longer in the input. "
                "A row whose values were changed counts as a new one, unless --key names it.",
                len(gone),
            )

    def _own_recording(self, out: Path) -> Path:
        file = RecordingFile(f"{out}.recording.json")
        if not records(file, self.plan.job.instruction):
            file.path.unlink(missing_ok=True)
        return file.path

    def _crew(self, recording: Path) -> AbstractAsyncContextManager[Crew]:
        if not self.plan.temporal:
            return _local_crew(self.plan, self._journal, recording)
        from surefoot.batch.temporal.crew import remote_crew

        return remote_crew(self.plan, self._journal, recording)

    async def _work(self, crew: Crew, rows: list[Row]) -> AsyncGenerator[RowResult, None]:
        brake = Brake(at_the_start=not self._journal.binding_keys())
        waiting = rows[::-1]
        running: dict[asyncio.Task[Report], Row] = {}
        alone = AT_THE_START  # rows go one at a time until one has shown the way
        try:
            while True:
                while waiting and len(running) < (1 if alone else self.plan.workers):
                    if (order := self._order(waiting[-1])) is None:
                        break
                    row = waiting.pop()
                    running[asyncio.create_task(self._settle(crew, row, order))] = row
                if not running:
                    return
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    row, report = running.pop(task), task.result()
                    alone = 0 if report.completed else max(alone - 1, 0)
                    if report.status == "pending":
                        self._stop(report.stop_reason, report.message)
                    elif (reason := brake.reason_after(row, report)) and waiting:
                        self._stop("error", reason)
                    yield _result(row, report)
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _order(self, row: Row) -> Order | None:
        """None once no further row may start."""
        cap = self.plan.params.get("max_cost_usd")
        left = None if cap is None else cap - self._journal.cost_usd
        if left is not None and left <= 0:
            self._stop("budget", OVER_BUDGET)
        if self.halt:
            return None
        return Order(variables=row.variables, budget_usd=left, recording_mode=self._mode)

    def _stop(self, reason: StopReason | None, message: str) -> None:
        self.halt = self.halt or Report(status="pending", stop_reason=reason, message=message)

    async def _settle(self, crew: Crew, row: Row, order: Order) -> Report:
        report = await crew.run(row, order)
        self._journal.end(row, report)
        self.usage = total([self.usage, report.usage])
        if report.completed and self._mode == "overwrite":
            self._mode = "auto"
        if self.plan.output and report.status != "pending":
            self.plan.output.add(_result(row, report))
        return report

    def _settled_but(self, due: dict[int, Row]) -> Iterator[RowResult]:
        return (self._standing(row) for row in self.plan.rows if row.number not in due)

    def _standing(self, row: Row) -> RowResult:
        """The row as the journal has it."""
        if (entry := self._journal.entry(row)) is None:
            left = self.halt or _STOPPED
            return _result(row, left.model_copy(update={"message": f"Not run. {left.message}"}))
        result = _result(row, entry.report)
        result.earlier = result.status != "pending"
        if entry.variables != row.variables:
            result.message += f" It ran with other values than it has now: {entry.variables}."
        return result.typed(self.plan.schema)

    def _close(self) -> None:
        def counted() -> Iterator[RowResult]:
            for result in map(self._standing, self.plan.rows):
                self.counts[result.status] += 1
                yield result

        if output := self.plan.output:
            try:
                output.close(counted())
            except OSError as error:
                raise SurefootError(
                    f"Cannot write {output.path}: {error.strerror}. The journal has every "
                    "result: run the same command again to get them."
                ) from error


def _result(row: Row, report: Report) -> RowResult:
    return RowResult(**dict(report), row=row.number, values=row.values)


def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="surefoot-", ignore_cleanup_errors=True)


class _LocalCrew:
    def __init__(self, runner: RowRunner, journal: Journal) -> None:
        self._runner, self._journal = runner, journal

    async def run(self, row: Row, order: Order) -> Report:
        async def begin() -> bool:
            self._journal.begin(row)
            return True

        return await self._runner.run(order, begin)


@asynccontextmanager
async def _local_crew(plan: Plan, journal: Journal, recording: Path) -> AsyncIterator[Crew]:
    pool = Pool(plan.provider or "local", plan.options)
    try:
        yield _LocalCrew(RowRunner(plan.job, pool, plan.options, plan.params, recording), journal)
    finally:
        await pool.close()
