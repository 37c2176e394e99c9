"""What the executor reports about one action."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from surefoot.results import Action, ActionOutput, AgentAction
from surefoot.view.elements import Element

# "read" changes nothing that a site would keep, so it needs no approval.
Effect = Literal["read", "navigate", "input"]


@dataclass
class Outcome:
    action: Action  # as planned, with placeholders in place of secrets
    success: bool
    message: str  # names the target and what happened; holds no secret
    record: AgentAction | None = None  # None when the action was not run at all
    effect: Effect = "read"
    target: Element | None = None  # also for a label, a position or the focus
    to_target: Element | None = None  # where a drag ended
    url_before: str = ""
    url_after: str = ""
    extract: Any = None
    image: bytes | None = None  # a PNG for the model

    @property
    def ran(self) -> bool:
        return self.record is not None

    def output(self) -> ActionOutput:
        return ActionOutput(success=self.success, message=self.message, extract=self.extract)


@dataclass(frozen=True)
class ApprovalRequest:
    """What `approve` is asked about, before an action that changes something."""

    action: Action
    label: str | None  # of the action's target
    url: str
    description: str
