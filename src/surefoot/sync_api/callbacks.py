"""The caller's sync functions, as async code can call them."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from surefoot.actions.context import ActionContext
from surefoot.sync_api.bridge import outside_the_loop

Present = Callable[[Any], Any]  # gives the sync form of a page, and anything else as it is

_CALLBACKS = ("approve", "ask_user", "verify", "debug_on_agent_output")  # and every on_*


def adapted(settings: Mapping[str, Any], present: Present) -> dict[str, Any]:
    """Options or parameters whose sync functions get sync pages, and may call them."""

    def adapt(function: Any) -> Any:
        is_sync = callable(function) and not inspect.iscoroutinefunction(function)
        return _Callback(function, present) if is_sync else function

    result = dict(settings)
    for key, value in settings.items():
        if key in _CALLBACKS or key.startswith("on_"):
            result[key] = adapt(value)
        elif key == "actions" and isinstance(value, list | tuple):
            result[key] = [adapt(each) for each in value]
    return result


class _Callback:
    def __init__(self, function: Callable[..., Any], present: Present) -> None:
        functools.update_wrapper(self, function)  # an action is read from its name and signature
        self._function = function
        self._present = present

    async def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        call = functools.partial(self._function, *map(self._for_sync_code, args), **kwargs)
        result = await outside_the_loop(call)
        return await result if inspect.isawaitable(result) else result

    def _for_sync_code(self, argument: Any) -> Any:
        if not isinstance(argument, ActionContext):
            return self._present(argument)
        context = copy.copy(argument)
        context.present = lambda page: self._present(argument.present(page))
        return context

    def __repr__(self) -> str:
        return repr(self._function)
