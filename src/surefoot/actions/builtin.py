"""The actions that every run has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from surefoot.actions import choosing, clicking, entering, looking, navigating
from surefoot.actions.registry import FunctionAction

_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    clicking.click,
    entering.type_into,
    choosing.select,
    clicking.check,
    clicking.hover,
    entering.press,
    clicking.scroll,
    clicking.drag,
    choosing.upload,
    navigating.navigate,
    navigating.back,
    navigating.forward,
    navigating.reload,
    navigating.switch_tab,
    navigating.close_tab,
    navigating.dialog,
    looking.find,
    looking.wait,
    looking.screenshot,
    clicking.click_at,
)
# Shared by all runs, so that their schemas are built once.
BUILTIN = tuple(map(FunctionAction, _FUNCTIONS))
