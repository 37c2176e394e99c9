"""Someone to hand tasks to, one at a time."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack

from playwright.async_api import Page as PlaywrightPage

from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.agent.task import Task
from surefoot.errors import AgentBusyError
from surefoot.facades.page import Page, start_task
from surefoot.results import AgentResult


class Agent:
    """Each task begins on `page`, which stays yours: it is never closed for you."""

    _task: Task | None = None

    def __init__(self, page: PlaywrightPage, **options: Unpack[AgentOptions]) -> None:
        self._page = Page(page, **options)

    async def execute(self, instruction: str, **params: Unpack[TaskParams]) -> AgentResult:
        """Do the task. Only your own mistakes raise: every other ending is in the result."""
        return await self.start(instruction, **params)

    def start(self, instruction: str, **params: Unpack[TaskParams]) -> Task:
        """Begin the task in the background, and give its handle at once."""
        if self._task and self._task.active:
            raise AgentBusyError(
                f"This agent is busy with task {self._task.id}. "
                "Await or cancel it, or use another agent on another page."
            )
        self._task = self._begin(instruction, params)
        return self._task

    def _begin(self, instruction: str, params: Mapping[str, Any]) -> Task:
        return start_task(self._page, instruction, params)
