"""What a caller may set, and the checks that run before anything else does."""

from __future__ import annotations

import difflib
import math
import os
from collections.abc import Callable, Mapping, Sequence
from datetime import date, time
from numbers import Number
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast
from uuid import UUID

from surefoot.actions.outcome import ApprovalRequest
from surefoot.errors import UsageError
from surefoot.models.config import ModelConfig
from surefoot.planners.cua import SafetyCheck
from surefoot.results import AgentOutput, AgentResult, AgentStep
from surefoot.safety.secrets import Secret

if TYPE_CHECKING:
    from pydantic_ai.models import Model
else:
    Model = Any  # slow to import

StrPath = str | os.PathLike[str]


class AgentOptions(TypedDict, total=False):
    """What holds for every task of an agent. docs/api.md describes each key."""

    model: str | ModelConfig | Model | None
    mode: Literal["dom", "cua"]
    direct: bool | None
    vision: bool
    system_prompt: str | None
    wait_between_actions_ms: int
    debug: bool
    actions: Sequence[Callable[..., Any]]
    mcp_servers: Sequence[Mapping[str, Any]]
    secrets: Mapping[str, str | Secret]
    allowed_domains: Sequence[str] | None
    strict_domains: bool
    approve: Callable[[ApprovalRequest], Any] | None
    ask_user: Callable[[str], Any] | None
    on_safety_check: Callable[[SafetyCheck], Any] | None
    downloads_dir: StrPath


class TaskParams(TypedDict, total=False):
    """What holds for one task. docs/api.md describes each key."""

    max_steps: int
    max_actions: int | None
    timeout_s: float | None
    max_cost_usd: float | None
    highlight_cursor: bool
    output_schema: Any
    debug_dir: StrPath
    on_step: Callable[[AgentStep], Any] | None
    on_complete: Callable[[AgentResult], Any] | None
    debug_on_agent_output: Callable[[AgentOutput], Any] | None
    verify: Callable[[Any, Any], Any] | None
    variables: Mapping[str, Any]
    files: Sequence[StrPath]
    recording: StrPath | None
    recording_mode: Literal["auto", "strict", "overwrite"]


def check_options(options: Mapping[str, Any]) -> AgentOptions:
    """The options without those that are None, or a `UsageError` about the first bad one."""
    return cast(AgentOptions, _check(options, _OPTIONS, "option", _PARAMS, "execute() or start()"))


def check_params(params: Mapping[str, Any]) -> TaskParams:
    """The same for the parameters of a task."""
    return cast(TaskParams, _check(params, _PARAMS, "parameter", _OPTIONS, "the agent or browser"))


def check_instruction(instruction: object) -> str:
    if not isinstance(instruction, str) or not instruction.strip():
        raise UsageError("The instruction is empty or not text. Say in words what is to be done.")
    return instruction.strip()


_Rule = tuple[Callable[[Any], bool], str]  # a test, and what it wants in words


def _check(
    given: Mapping[str, Any],
    rules: Mapping[str, _Rule],
    noun: str,
    other_rules: Mapping[str, _Rule],
    other_place: str,
) -> dict[str, Any]:
    for key, value in given.items():
        if key in other_rules:
            raise UsageError(f"{key} is not accepted here. Pass it to {other_place}.")
        if key not in rules:
            near = difflib.get_close_matches(key, rules, n=1)
            advice = f"Did you mean {near[0]!r}?" if near else f"Use one of: {', '.join(rules)}."
            raise UsageError(f"Unknown {noun} {key!r}. {advice}")
        accepts, wanted = rules[key]
        if value is not None and not accepts(value):
            # Anything but a number might hold a secret or a key.
            shown = repr(value) if isinstance(value, Number) else f"this {type(value).__name__}"
            raise UsageError(f"{key} must be {wanted}, not {shown}.")
    return {key: value for key, value in given.items() if value is not None}


def _is(kind: Any) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kind)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _list_of(accepts: Callable[[Any], bool], items: str) -> _Rule:
    kinds = (list, tuple, set, frozenset)
    return lambda value: isinstance(value, kinds) and all(map(accepts, value)), f"a list of {items}"


def _dict_of(kind: Any, values: str) -> _Rule:
    def accepts(value: Any) -> bool:
        return isinstance(value, Mapping) and all(
            isinstance(name, str) and isinstance(item, kind) for name, item in value.items()
        )

    return accepts, f"a dict from names to {values}"


def _one_of(*choices: str) -> _Rule:
    return lambda value: value in choices, " or ".join(map(repr, choices))


_READ_LATER: _Rule = (lambda value: True, "")  # by the module that uses it
_FLAG: _Rule = (_is(bool), "True or False")
_FUNCTION: _Rule = (callable, "a function")
_PATH: _Rule = (_is(str | os.PathLike), "a path")
_COUNT: _Rule = (lambda value: type(value) is int and value >= 1, "a whole number of 1 or more")
_AMOUNT: _Rule = (lambda value: _is_number(value) and value > 0, "a number above 0")

_OPTIONS: dict[str, _Rule] = {
    "model": _READ_LATER,
    "mode": _one_of("dom", "cua"),
    "direct": _FLAG,
    "vision": _FLAG,
    "system_prompt": (_is(str), "text"),
    "wait_between_actions_ms": (lambda value: _is_number(value) and value >= 0, "0 or more"),
    "debug": _FLAG,
    "actions": _list_of(callable, "functions"),
    "mcp_servers": _list_of(_is(Mapping), "dicts"),
    "secrets": _dict_of(str | Secret, "texts or Secret objects"),
    "allowed_domains": _list_of(_is(str), "hosts"),
    "strict_domains": _FLAG,
    "approve": _FUNCTION,
    "ask_user": _FUNCTION,
    "on_safety_check": _FUNCTION,
    "downloads_dir": _PATH,
}
_PARAMS: dict[str, _Rule] = {
    "max_steps": _COUNT,
    "max_actions": _COUNT,
    "timeout_s": _AMOUNT,
    "max_cost_usd": _AMOUNT,
    "highlight_cursor": _FLAG,
    "output_schema": _READ_LATER,
    "debug_dir": _PATH,
    "on_step": _FUNCTION,
    "on_complete": _FUNCTION,
    "debug_on_agent_output": _FUNCTION,
    "verify": _FUNCTION,
    "variables": _dict_of(
        str | Number | date | time | UUID | os.PathLike, "texts, numbers or dates"
    ),
    "files": _list_of(_is(str | os.PathLike), "paths"),
    "recording": _PATH,
    "recording_mode": _one_of("auto", "strict", "overwrite"),
}
