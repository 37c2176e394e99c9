"""A folder for each task, with what was asked, answered and done at every step."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from surefoot.models.meter import Meter
from surefoot.planners.base import Plan
from surefoot.report.html import StepPage, write_report
from surefoot.results import AgentAction, AgentResult, AgentStep, Usage
from surefoot.safety.secrets import Vault

logger = logging.getLogger(__name__)


class DebugFolder:
    """Failing to write never fails the task: it is logged, and the result stands."""

    def __init__(
        self, root: Path, task_id: str, instruction: str, vault: Vault, meter: Meter
    ) -> None:
        self.path = root.absolute() / f"{time.strftime('%Y%m%d-%H%M%S')}-{task_id}"
        self.report: Path | None = None
        self._instruction = instruction
        self._vault = vault
        self._meter = meter
        self._pages: list[StepPage] = []
        self._began = self._step_began = time.monotonic()
        self._spent = Usage()

    def add_step(
        self, step: AgentStep, actions: list[AgentAction], plan: Plan, screenshot: bytes | None
    ) -> None:
        folder = self.path / f"step-{step.idx:03}"
        now, spent = time.monotonic(), self._meter.usage or Usage()
        page = StepPage(
            step=step,
            actions=actions,
            view=plan.view.text if plan.view else "",
            seconds=now - self._step_began,
            usage=_since(self._spent, spent),
        )
        self._pages.append(page)
        self._step_began, self._spent = now, spent
        with _unless_it_fails(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if plan.prompt is not None:
                self._write_json(folder / "prompt.json", plan.prompt)
            self._write_json(folder / "reply.json", plan.reply or step.agent_output.model_dump())
            self._write_json(folder / "outcomes.json", step.model_dump()["action_outputs"])
            if screenshot:
                (folder / "screenshot.png").write_bytes(screenshot)
                page.screenshot = folder / "screenshot.png"

    async def close(self, result: AgentResult) -> None:
        seconds = time.monotonic() - self._began
        instruction = self._vault.redact(self._instruction)
        with _unless_it_fails(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / "result.json").write_bytes(to_json(result, indent=2, fallback=str))
            report = self.path / "report.html"
            await asyncio.to_thread(write_report, report, instruction, result, self._pages, seconds)
            self.report = report

    def _write_json(self, path: Path, data: Any) -> None:
        path.write_bytes(to_json(self._vault.redact_data(data), indent=2, fallback=str))


@contextmanager
def _unless_it_fails(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # ValueError: text that JSON cannot hold
        logger.warning("The debug files in %s could not be written: %s", folder, error)


def _since(before: Usage, after: Usage) -> Usage | None:
    if after.requests == before.requests:
        return None
    return Usage(**{k: v - (getattr(before, k) or 0) for k, v in after if v is not None})
