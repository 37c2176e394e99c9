"""One task from its checks to its result."""

from __future__ import annotations

import logging
import traceback
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.actions.executor import Executor
from surefoot.actions.mcp_config import check_servers
from surefoot.actions.mcp_tools import mcp_tools
from surefoot.agent.control import Control
from surefoot.agent.finishing import Finisher
from surefoot.agent.hooks import describe, hook
from surefoot.agent.limits import Limits
from surefoot.agent.lineup import assemble
from surefoot.agent.loop import Loop
from surefoot.agent.options import (
    AgentOptions,
    TaskParams,
    check_instruction,
    check_options,
    check_params,
)
from surefoot.agent.transcript import Transcript
from surefoot.agent.workspace import Start, Workspace, registry_for
from surefoot.browser import downloads
from surefoot.errors import AgentBusyError, Stop, SurefootError, UsageError
from surefoot.models.config import ModelChoice, resolve_model
from surefoot.models.meter import Meter
from surefoot.planners.cua import check_model
from surefoot.planners.replay import Reel, ReplayPlanner
from surefoot.report.debug import DebugFolder
from surefoot.results import AgentResult, TaskStatus
from surefoot.safety.secrets import Vault
from surefoot.safety.sites import SitePolicy

logger = logging.getLogger(__name__)

_STATUS = {"done": TaskStatus.COMPLETED, "cancelled": TaskStatus.CANCELLED}


def prepare(given: Mapping[str, Any]) -> AgentOptions:
    """Check an agent's options, and import its model's SDK while the browser gets ready."""
    options = check_options(given)
    registry = registry_for(options, Finisher({}).actions)
    check_servers(options.get("mcp_servers", ()))
    Vault(options.get("secrets"))
    SitePolicy(options.get("allowed_domains"))
    # A fault in the environment's model counts only if no agent names another.
    with suppress(*(() if "model" in options else (UsageError,))):
        if choice := _resolve(options):
            choice.preload(*(spec.schema for spec in registry))
    return options


class Run:
    """Making one raises for the caller's mistakes. After that, every ending is a result."""

    def __init__(
        self, start: Start, options: AgentOptions, instruction: str, params: Mapping[str, Any]
    ) -> None:
        self.id = uuid.uuid4().hex[:12]
        self._instruction = check_instruction(instruction)
        self._options = options
        self._params = check_params(params)
        self._choice = _choose_model(options, self._params)
        self.meter = Meter()
        self._finisher = Finisher(self._params, self._choice, self.meter)
        self._workspace = self._workspace_from(start)
        self._reel = self._load_recording()
        if self._reel and self._reel.opens and start.user_instructs:
            home = (*start.home, self._reel.opens)  # naming a recording names its site
            self._workspace = self._workspace_from(replace(start, home=home))
        self._vault = self._workspace.vault
        self.debug = None
        if options.get("debug"):
            root = Path(self._params.get("debug_dir", "debug")).expanduser()
            self.debug = DebugFolder(root, self.id, self._instruction, self._vault, self.meter)
        self._transcript = Transcript(self.id, self._params, self._vault, self.debug)
        self.control = Control(self._params.get("timeout_s"))

    def _workspace_from(self, start: Start) -> Workspace:
        return Workspace(
            start,
            self._options,
            self._params,
            instruction=self._instruction,
            extra_actions=self._finisher.actions,
        )

    def _load_recording(self) -> Reel | None:
        params, workspace = self._params, self._workspace
        if not (file := params.get("recording")):
            return None
        return Reel(
            file,
            params.get("recording_mode", "auto"),
            self._instruction,
            workspace.variables,
            workspace.vault,
            workspace.start.page.url,
            self._finisher.schema.json_schema,
        )

    async def execute(self) -> AgentResult:
        logger.info("Task %s: %r", self.id, self._vault.redact(self._instruction))
        try:
            result = self._result(_owning_up(await self._ending(), self._workspace.lost_downloads))
        except BaseException as error:
            refused = isinstance(error, SurefootError)
            self.control.status = TaskStatus.FAILED if refused else TaskStatus.CANCELLED
            raise
        if result.completed:
            try:
                await hook("on_complete", self._params.get("on_complete"))(result)
            except Stop as stop:
                result = self._result(stop)
        logger.info("Task %s ended as %s: %r", self.id, result.stop_reason, result.message)
        if self.debug:
            await self.debug.close(result)
        return result

    async def _ending(self) -> Stop:
        def on_close(_: object) -> None:
            self.control.stop(Stop("error", "The browser was closed, or has crashed."))

        browser_context = self._workspace.start.page.context
        browser_context.on("close", on_close)  # or we would first wait for the model's reply
        try:
            return await self._work()
        except Stop as stop:
            return stop
        except SurefootError as error:
            if isinstance(error, UsageError | AgentBusyError) and not self._transcript.steps:
                raise
            return self.control.cause(Stop("error", str(error)))
        except Exception as error:  # a fault of ours must not cost the caller the steps so far
            logger.error("Task %s: %s", self.id, self._vault.redact(traceback.format_exc()))
            return self.control.cause(Stop("error", f"Unexpected {describe(error)}"))
        finally:
            browser_context.remove_listener("close", on_close)

    async def _work(self) -> Stop:
        options, params, meter = self._options, self._params, self.meter
        async with (
            self.control.interruptible(),
            self._workspace.open() as executor,
            mcp_tools(executor, check_servers(options.get("mcp_servers", ()))),
            assemble(
                self._instruction,
                options,
                params,
                executor,
                self._choice,
                meter,
                self._replay(executor),
            ) as lineup,
        ):
            limits = Limits(options, params, meter)
            loop = Loop(lineup, executor, self._finisher, limits, self.control, self._transcript)
            try:
                ending = await loop.run()
            finally:
                await self._wind_down(executor.context.tabs.kept)
            if lineup.replay and ending.reason == "done" and not executor.context.tabs.kept.lost:
                return await lineup.replay.conclude(ending)
            return ending

    def _replay(self, executor: Executor) -> ReplayPlanner | None:
        reel = self._reel
        if reel is None or (reel.variant and reel.variant.plain):
            return None
        return ReplayPlanner(reel, executor, self._finisher.extractor)

    async def _wind_down(self, kept: downloads.Downloads) -> None:
        """Downloads under way are part of the task, so `timeout_s` and `cancel` end them too."""
        try:
            await kept.finish(0 if self.control.must_end else downloads.FINISH_S)
        finally:
            self.control.disarm()

    def _result(self, stop: Stop) -> AgentResult:
        self.control.status = _STATUS.get(stop.reason, TaskStatus.FAILED)
        return AgentResult(
            status=self.control.status,
            steps=self._transcript.steps,
            output=self._finisher.output,
            success=stop.reason != "error",
            completed=stop.reason == "done",
            stop_reason=stop.reason,
            message=self._vault.redact(stop.message),
            actions=self._transcript.actions,
            usage=self.meter.usage,
            provider=self._choice.provider if self._choice else "builtin",
            model=self._choice.name if self._choice else "builtin/direct",
            downloads=self._workspace.downloads,
            recording=self._reel.report if self._reel and stop.reason == "done" else None,
        )


def _owning_up(ending: Stop, lost_downloads: list[str]) -> Stop:
    if not lost_downloads:
        return ending
    lost = f"A download was lost: {'; '.join(dict.fromkeys(lost_downloads))}."
    return Stop("error" if ending.reason == "done" else ending.reason, f"{lost} {ending.message}")


def _resolve(options: AgentOptions) -> ModelChoice | None:
    choice = resolve_model(options.get("model"))
    if choice and options.get("mode") == "cua":
        check_model(choice)
    return choice


def _choose_model(options: AgentOptions, params: TaskParams) -> ModelChoice | None:
    choice = _resolve(options)
    if choice and "max_cost_usd" in params and not choice.priced():
        raise UsageError(
            f"The price of {choice.name} is unknown, so max_cost_usd cannot be enforced. "
            "Limit the task with max_steps or timeout_s instead."
        )
    return choice
