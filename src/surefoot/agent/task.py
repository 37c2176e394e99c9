"""The handle on a running task."""

from __future__ import annotations

import asyncio
from collections.abc import Generator
from contextvars import ContextVar, copy_context
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from surefoot.agent.run import Run
from surefoot.errors import AgentBusyError, Stop
from surefoot.results import AgentResult, TaskStatus, Usage

_WITHIN: ContextVar[tuple[str, ...]] = ContextVar("tasks", default=())  # ids, outermost first
# By the tab that each began on, whichever `Page` or `Agent` it was started through.
_BY_TAB: WeakValueDictionary[object, Task] = WeakValueDictionary()


class Task:
    """A task that runs in the background. `await task` gives its `AgentResult`."""

    def __init__(self, run: Run) -> None:
        self._take(run._workspace.start.page)
        self.id = run.id
        self._control = run.control
        self._debug = run.debug
        self._meter = run.meter
        context = copy_context()
        context.run(_WITHIN.set, (*_WITHIN.get(), run.id))
        self._runner = asyncio.create_task(
            run.execute(), name=f"surefoot-{run.id}", context=context
        )
        self._runner.add_done_callback(lambda _: self)  # the handle lives as long as the work

    def _take(self, tab: object) -> None:
        earlier = _BY_TAB.get(tab)
        if not (earlier and earlier.active):
            _BY_TAB[tab] = self
        elif not earlier.is_caller():  # a callback or a custom action, which its task waits for
            raise AgentBusyError(
                f"This page is busy with task {earlier.id}. "
                "Await or cancel it, or use another page."
            )

    @property
    def status(self) -> TaskStatus:
        return self._control.status

    @property
    def active(self) -> bool:
        """Whether it is pending, running or paused."""
        return self._control.active

    @property
    def report(self) -> Path | None:
        """With `debug`, the task's report.html, once it has been written."""
        return self._debug.report if self._debug else None

    @property
    def usage(self) -> Usage | None:
        """What it has spent so far."""
        return self._meter.usage

    def is_caller(self) -> bool:
        """Whether the code that asks is running within this task."""
        return self.id in _WITHIN.get()

    def pause(self) -> TaskStatus:
        """Hold before the next action or model call. A reply that is on its way is kept."""
        self._control.pause()
        return self.status

    def resume(self) -> TaskStatus:
        self._control.resume()
        return self.status

    def cancel(self) -> TaskStatus:
        """Stop at once, in the middle of a model call too. The result keeps the steps so far."""
        self._control.stop(Stop("cancelled", "The task was cancelled."))
        return self.status

    def __await__(self) -> Generator[Any, None, AgentResult]:
        return self._result().__await__()

    async def _result(self) -> AgentResult:
        try:
            return await asyncio.shield(self._runner)
        except asyncio.CancelledError:
            # Whoever waited is leaving, so nothing may go on acting behind their back.
            self.cancel()
            await asyncio.wait([self._runner])
            raise

    def __repr__(self) -> str:
        return f"Task({self.id}, {self.status})"
