"""What every command shares: groups of flags, `.env`, and errors as one sentence."""

from __future__ import annotations

import asyncio
import inspect
import re
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

import typer
from dotenv import load_dotenv
from typer.core import TyperCommand

from surefoot.cli import terminal
from surefoot.errors import SurefootError, UsageError

COMPLETED, NOT_COMPLETED, BAD_USAGE = 0, 1, 2
# The library's messages use Python's names for what the user gave as a flag.
_FLAGS = {
    "allowed_domains": "--allow",
    "max_cost_usd": "--max-cost",
    "max_steps": "--max-steps",
    "output_schema": "--schema",
    "timeout_s": "--timeout",
    'recording_mode="overwrite"': "--recording-mode overwrite",
}
_PYTHON_NAME = re.compile(rf"(?<![^ (])(?:{'|'.join(_FLAGS)})(?![^ ),.])")


class Command(TyperCommand):
    allow_extra_args = True  # so that we can say what to do about them

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if extra := super().parse_args(ctx, args):
            ctx.fail(
                f"{' '.join(extra)!r} is too much. Put an instruction in quotes, "
                "and give a flag before any other value, as in --url ADDRESS."
            )
        return extra


def in_flags(message: str) -> str:
    return _PYTHON_NAME.sub(lambda name: _FLAGS[name[0]], message)


def on_terminate(stop: Callable[[], object]) -> None:
    """SIGTERM is how a service manager or a container says Ctrl+C."""
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop)


def as_command(function: Callable[..., Any]) -> Callable[..., None]:
    """Make a Typer command of a function, sync or async, that returns its exit status.

    A parameter whose type is a dataclass stands for that class's fields, each a flag.
    """
    own = _parameters(function)
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    members = {name: _parameters(group) for name, group in groups.items()}

    def command(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in members[name]})
        raise typer.Exit(_exit_status(function, given))

    flat = [field for p in own for field in members.get(p.name, [p])]
    command.__name__, command.__doc__ = function.__name__, function.__doc__
    command.__annotations__ = {p.name: p.annotation for p in flat}
    command.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    return command


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]


def _exit_status(function: Callable[..., Any], arguments: dict[str, Any]) -> int:
    try:
        _read_dotenv()
        status = function(**arguments)
        return int(asyncio.run(status) if inspect.iscoroutine(status) else status)
    except SurefootError as error:
        terminal.say(f"Error: {in_flags(str(error))}", "red")
        return BAD_USAGE if isinstance(error, UsageError) else NOT_COMPLETED
    except KeyboardInterrupt:
        terminal.say("Cancelled.", "yellow")
        return NOT_COMPLETED


def _read_dotenv() -> None:
    try:
        load_dotenv(".env", encoding="utf-8-sig", interpolate=False)  # a password may hold ${
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read .env ({error}). Save it as UTF-8 text.") from None
