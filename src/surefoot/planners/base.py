"""What the loop and the planners say to each other."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol

from surefoot.actions.outcome import Outcome
from surefoot.results import AgentOutput, Decider
from surefoot.view.elements import View


@dataclass
class Plan:
    """The next actions. A run completes only through a `finish` action that succeeds."""

    output: AgentOutput
    decided_by: Decider
    view: View | None = None  # what the planner saw
    state: str = ""  # equal for an unchanged page, so that the loop can notice circles
    reasons: list[str | None] = field(default_factory=list)  # per action; default: the thoughts
    screenshot: bytes | None = None  # the one that the model saw
    prompt: Any = None  # JSON data for the debug folder
    reply: Any = None


@dataclass
class Abstention:
    """The planner leaves this step to the next one. With none left, `reason` ends the run."""

    reason: str
    # A hint for the model, such as what is left to do. It arrives through `Planner.note`.
    advice: str = ""
    # The model may look and judge, but change nothing: a submission must not be repeated.
    look_only: bool = False


class InvalidReply(Exception):
    """The model's reply was unusable. The planner has noted why, and may be asked again."""


class Unconfirmed(InvalidReply):
    """The model ended in words alone. Asking for its verdict uses up no step."""


@dataclass
class StepReport:
    idx: int
    plan: Plan
    outcomes: list[Outcome]  # one for each planned action, also for those that did not run


class Planner(Protocol):
    """Lives for one run."""

    async def plan(self) -> Plan | Abstention:
        """Look at the page and decide. May raise `Stop`, `InvalidReply` or `ModelError`."""

    async def tell(self, step: StepReport) -> None:
        """Learn what came of a step, whoever planned it."""

    def note(self, text: str) -> None:
        """Learn something that is no action's outcome, such as another planner's advice."""
