"""Which planners a task gets, and whose turn it is."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from surefoot.actions.executor import Executor
from surefoot.agent.hooks import hook
from surefoot.agent.limits import Limits
from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.errors import Stop
from surefoot.models.chat import ChatModel
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.planners.base import Abstention, Plan, Planner, StepReport
from surefoot.planners.cua import cua_planner
from surefoot.planners.direct import DirectPlanner
from surefoot.planners.dom import DomPlanner
from surefoot.planners.replay import ReplayPlanner

NO_MODEL = (
    "No model is set to work this out. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, "
    "or name a model, such as ollama/qwen3, with --model, model= or SUREFOOT_MODEL."
)


@dataclass
class Lineup:
    free: list[Planner]  # asked first, in order; their steps count against no limit
    model: Planner | None
    replay: ReplayPlanner | None = None  # the first of the free ones, which sees every action
    look_only: bool = False  # whether the latest plan may change nothing
    _advice: str = ""

    async def plan(self, limits: Limits) -> Plan:
        """The plan of the first planner that has one."""
        abstentions: list[Abstention] = []
        for planner in self.free:
            answer = await planner.plan()
            if isinstance(answer, Plan):
                self.look_only = any(each.look_only for each in abstentions)
                return answer
            abstentions.append(answer)
        if self.model is None:
            raise Stop("error", " ".join([*(each.reason for each in abstentions), NO_MODEL]))

        self.look_only = any(each.look_only for each in abstentions)
        advice = " ".join(each.advice for each in abstentions if each.advice)
        if advice and advice != self._advice:
            self.model.note(advice)
        self._advice = advice
        limits.count_model_turn()
        answer = await self.model.plan()
        if isinstance(answer, Abstention):
            raise Stop("error", answer.reason)
        if warning := limits.count_model_plan(answer):
            self.model.note(warning)
        return answer

    async def tell(self, step: StepReport) -> None:
        for planner in filter(None, [*self.free, self.model]):
            await planner.tell(step)


@asynccontextmanager
async def assemble(
    instruction: str,
    options: AgentOptions,
    params: TaskParams,
    executor: Executor,
    choice: ModelChoice | None,
    meter: Meter,
    replay: ReplayPlanner | None = None,
) -> AsyncIterator[Lineup]:
    lineup = Lineup([replay] if replay else [], None, replay)
    if _reads_plain_commands(options, params) and not (replay and replay.has_steps):
        lineup.free.append(DirectPlanner(instruction, executor.context, has_model=bool(choice)))
    async with AsyncExitStack() as stack:
        if choice and options.get("mode") == "cua":
            confirm = options.get("on_safety_check")
            planner = cua_planner(
                instruction,
                executor,
                choice,
                meter,
                system_prompt=options.get("system_prompt"),
                on_safety_check=hook("on_safety_check", confirm) if confirm else None,
            )
            lineup.model = await stack.enter_async_context(planner)
        elif choice:
            lineup.model = DomPlanner(
                instruction,
                executor.context,
                executor.registry,
                await stack.enter_async_context(ChatModel(choice, meter)),
                system_prompt=options.get("system_prompt"),
                vision=options.get("vision", False),
            )
        if replay:
            stack.push_async_callback(replay.close)
            replay.tell_model = lineup.model.note if lineup.model else None
            if choice and options.get("mode") == "cua":
                replay.marker = await stack.enter_async_context(ChatModel(choice, meter))
        yield lineup


def _reads_plain_commands(options: AgentOptions, params: TaskParams) -> bool:
    if (direct := options.get("direct")) is not None:
        return direct
    wants_model = options.get("mode") == "cua" or options.get("system_prompt")
    return not wants_model and "output_schema" not in params
