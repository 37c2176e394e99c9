"""The caller's own functions, as a run calls them."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from surefoot.actions.registry import action
from surefoot.callbacks import call
from surefoot.errors import Stop


def hook(name: str, function: Callable[..., Any] | None) -> Callable[..., Awaitable[Any]]:
    """`function` as a coroutine function. An exception in it ends the run, under this name."""

    async def guarded(*arguments: Any) -> Any:
        try:
            return await call(function, *arguments) if function else None
        except Exception as error:
            raise Stop("error", f"The callback {name} raised {describe(error)}") from error

    return guarded


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def ask_user_action(function: Callable[[str], Any]) -> Callable[..., Any]:
    ask = hook("ask_user", function)

    @action(effect="read")
    async def ask_user(question: str) -> str:
        """Ask the user for what only they can give or do: a code, a choice, a CAPTCHA."""
        answer = await ask(question)
        return "The user gave no answer." if answer in (None, "") else f"The user said: {answer}"

    return ask_user
