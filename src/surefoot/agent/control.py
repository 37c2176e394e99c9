"""Pausing, cancelling and timing out a run from outside it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from surefoot.errors import Stop
from surefoot.results import TaskStatus


class Control:
    """`pause`, `resume` and `stop` may be called from any thread, and from callbacks."""

    def __init__(self, timeout_s: float | None) -> None:
        self.status = TaskStatus.PENDING
        self._timeout_s = timeout_s
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._stop: Stop | None = None
        self._deadline: asyncio.Timeout | None = None

    @property
    def active(self) -> bool:
        return self.status in (TaskStatus.PENDING, TaskStatus.RUNNING, TaskStatus.PAUSED)

    @property
    def must_end(self) -> bool:
        """Whether the run, which asks this itself, may wait for nothing more."""
        runner = asyncio.current_task()
        return bool(self._stop or self._overdue or (runner and runner.cancelling()))

    @property
    def _overdue(self) -> bool:
        when = self._deadline.when() if self._deadline else None
        return when is not None and self._loop.time() >= when

    def pause(self) -> None:
        if self.active:
            self.status = TaskStatus.PAUSED

    def resume(self) -> None:
        if self.status is TaskStatus.PAUSED:
            self.status = TaskStatus.RUNNING
            self._loop.call_soon_threadsafe(self._changed.set)

    def stop(self, stop: Stop) -> None:
        """End the run now, whatever it is waiting for. The first reason given stands."""
        if self.active and self._stop is None:
            self._stop = stop
            self._loop.call_soon_threadsafe(self._interrupt)

    def cause(self, error: Stop) -> Stop:
        """A stop from outside explains an error that follows it, as when the browser closes."""
        return self._stop or error

    async def checkpoint(self) -> None:
        """Wait here while paused, and go no further once stopped or out of time."""
        while self.status is TaskStatus.PAUSED and not self._stop:
            self._changed.clear()
            await self._changed.wait()
        if self._stop:
            raise self._stop
        if self._overdue:  # a callback that blocks keeps the timer from firing
            raise self._out_of_time()

    @asynccontextmanager
    async def interruptible(self) -> AsyncIterator[None]:
        """Break off the block with a `Stop` when `stop` is called or the time is up."""
        if self.status is TaskStatus.PENDING:
            self.status = TaskStatus.RUNNING
        deadline = asyncio.timeout(self._timeout_s)
        try:
            async with deadline:
                self._deadline = deadline
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            raise self._stop or self._out_of_time() from None
        finally:
            self._deadline = None

    def disarm(self) -> None:
        """The work is over: let nothing break off the tidying up."""
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(None)
        self._deadline = None

    def _interrupt(self) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(self._loop.time())

    def _out_of_time(self) -> Stop:
        return Stop("timeout", f"The time limit of {self._timeout_s} s (timeout_s) was reached.")
