"""What Surefoot raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from surefoot.results import AgentResult, StopReason


class SurefootError(Exception):
    """The base of every error of ours. The message names the cause and the next move."""


class UsageError(SurefootError, ValueError):
    """A mistake in the caller's arguments, files or settings, found before anything ran."""


class AgentBusyError(SurefootError):
    """The agent is already running a task."""


class BrowserError(SurefootError):
    """The browser could not be started, or has closed, crashed or stopped answering."""


class ModelError(SurefootError):
    """The model's API failed, and trying again did not help."""


class ActionError(SurefootError):
    """An action did not happen. The model reads the message and may try something else."""


class TaskFailedError(SurefootError):
    """A task did not complete. `result` holds all that happened."""

    def __init__(self, result: AgentResult) -> None:
        super().__init__(f"The task ended as {result.stop_reason}: {result.message}")
        self.result = result


class Stop(Exception):
    """Ends the run with this reason. The loop turns it into a result; callers never see it."""

    def __init__(self, reason: StopReason, message: str) -> None:
        super().__init__(message)
        self.reason: StopReason = reason
        self.message = message
