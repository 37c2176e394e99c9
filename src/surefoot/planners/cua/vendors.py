"""Which adapter a model gets. Nothing heavy is imported until a task needs it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from surefoot.actions.by_position_keys import release
from surefoot.actions.executor import Executor
from surefoot.errors import UsageError
from surefoot.models import clients
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.planners.cua.calls import SafetyCheck, Vendor

if TYPE_CHECKING:
    from surefoot.planners.cua.planner import CuaPlanner


def check_model(choice: ModelChoice) -> None:
    if choice.given is not None or choice.provider not in ("openai", "anthropic", "google"):
        raise UsageError(
            f'mode="cua" cannot use {"a Pydantic AI model" if choice.given else choice.name}. '
            "Name a computer-use model as openai/..., anthropic/... or google/..., "
            'or use mode="dom", which takes any model.'
        )


@asynccontextmanager
async def cua_planner(
    instruction: str,
    executor: Executor,
    choice: ModelChoice,
    meter: Meter,
    *,
    system_prompt: str | None = None,
    on_safety_check: Callable[[SafetyCheck], Awaitable[object]] | None = None,
) -> AsyncIterator[CuaPlanner]:
    """A planner for one run. Leaving closes its connections, and lifts any key left down."""
    model, connections = await asyncio.to_thread(clients.build, choice)
    from surefoot.planners.cua import anthropic, google, line, openai, planner, prompt

    context = executor.context
    kinds: dict[str, type[Vendor]] = {
        "openai": openai.OpenAI,
        "anthropic": anthropic.Anthropic,
        "google": google.Google,
    }
    kind = kinds[choice.provider]
    vendor = kind(
        model.client,  # type: ignore[attr-defined]  # the vendor's own SDK
        choice.model,
        prompt.system_text(system_prompt and context.vault.redact(system_prompt)),
        prompt.functions(executor.registry, without=kind.has_verbs_for),
    )
    async with connections:
        try:
            yield planner.CuaPlanner(
                instruction, context, line.Line(vendor, choice, meter), on_safety_check
            )
        finally:
            await release(context, context.held)
