"""What a task gives back. Every type here round-trips through JSON."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from surefoot.errors import TaskFailedError

StopReason = Literal[
    "done", "gave_up", "step_limit", "budget", "timeout", "stuck", "denied", "cancelled", "error"
]
Decider = Literal["direct", "replay", "model"]


class TaskStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Action(BaseModel):
    """An action as it was planned: its `type`, and that type's fields as attributes."""

    model_config = ConfigDict(extra="allow")

    type: str

    if TYPE_CHECKING:

        def __init__(self, *, type: str, **fields: Any) -> None: ...

    @property
    def arguments(self) -> dict[str, Any]:
        """The fields that were given, without `type` and without nulls."""
        return {key: value for key, value in (self.model_extra or {}).items() if value is not None}


class AgentOutput(BaseModel):
    """What a planner decided for one step."""

    thoughts: str = ""
    memory: str = ""
    next_goal: str = ""
    routine: bool = False
    actions: list[Action]


class ActionOutput(BaseModel):
    """What came of one planned action."""

    success: bool
    message: str
    extract: Any = None


class AgentStep(BaseModel):
    idx: int
    agent_output: AgentOutput
    action_outputs: list[ActionOutput]
    decided_by: Decider = "model"


class AgentAction(BaseModel):
    """An action that was run. `x` and `y` are where the pointer really went."""

    type: str
    reasoning: str | None = None
    x: float | None = None
    y: float | None = None
    text: str | None = None
    scroll_x: float | None = None
    scroll_y: float | None = None
    url: str | None = None
    time_ms: int | None = None


class Usage(BaseModel):
    """Totals over a task. `input_tokens` includes the cached ones."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    inference_time_ms: int = 0
    cost_usd: float | None = None
    requests: int = 0


class TaskOutput(BaseModel):
    status: TaskStatus
    steps: list[AgentStep] = []
    output: Any = None


class AgentResult(TaskOutput):
    """How a task ended. `success` means that nothing broke, `completed` that the task is done."""

    success: bool
    completed: bool
    stop_reason: StopReason
    message: str
    actions: list[AgentAction] = []
    usage: Usage | None = None
    provider: str
    model: str
    downloads: list[Path] = []
    recording: Literal["recorded", "replayed", "repaired", "extended"] | None = None

    def raise_for_status(self) -> Self:
        """Raise `TaskFailedError` unless the task was completed."""
        if not self.completed:
            raise TaskFailedError(self)
        return self

    def __repr__(self) -> str:
        message = self.message if len(self.message) <= 80 else f"{self.message[:79]}…"
        return f"AgentResult({self.stop_reason}, {len(self.steps)} steps, message={message!r})"

    __str__ = __repr__
