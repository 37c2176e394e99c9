"""Surefoot does browser tasks that you describe in words."""

import logging

from surefoot.actions.context import ActionContext
from surefoot.actions.outcome import ApprovalRequest
from surefoot.actions.registry import action
from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.agent.task import Task
from surefoot.batch.plan import BatchOptions
from surefoot.batch.results import RowResult
from surefoot.batch.run import run_batch
from surefoot.browser.cdp import CdpOptions
from surefoot.browser.hyperbrowser import HyperbrowserConfig
from surefoot.browser.launch import LocalOptions
from surefoot.errors import (
    ActionError,
    AgentBusyError,
    BrowserError,
    ModelError,
    SurefootError,
    TaskFailedError,
    UsageError,
)
from surefoot.facades.agent import Agent
from surefoot.facades.browser import Browser
from surefoot.facades.page import Page
from surefoot.models.config import ModelConfig
from surefoot.planners.cua import SafetyCheck
from surefoot.results import (
    Action,
    ActionOutput,
    AgentAction,
    AgentOutput,
    AgentResult,
    AgentStep,
    TaskOutput,
    TaskStatus,
    Usage,
)
from surefoot.safety.secrets import Secret
from surefoot.view.elements import View

__all__ = [
    "Action",
    "ActionContext",
    "ActionError",
    "ActionOutput",
    "Agent",
    "AgentAction",
    "AgentBusyError",
    "AgentOptions",
    "AgentOutput",
    "AgentResult",
    "AgentStep",
    "ApprovalRequest",
    "BatchOptions",
    "Browser",
    "BrowserError",
    "CdpOptions",
    "HyperbrowserConfig",
    "LocalOptions",
    "ModelConfig",
    "ModelError",
    "Page",
    "SafetyCheck",
    "RowResult",
    "Secret",
    "SurefootError",
    "Task",
    "TaskFailedError",
    "TaskOutput",
    "TaskParams",
    "TaskStatus",
    "Usage",
    "UsageError",
    "View",
    "action",
    "run_batch",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())  # silent unless the user sets it up
