"""From a choice to a Pydantic AI model. The SDKs take a second to import, so that is done late."""

from __future__ import annotations

import importlib
import threading
from typing import TYPE_CHECKING, Any

from surefoot.errors import UsageError

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.providers import Provider

    from surefoot.models.config import ModelChoice

# Two threads that import one web of circular modules can each be handed a half-made one.
_IMPORTING = threading.Lock()

# What a first request would otherwise import, on the event loop.
_CHAT_MODULES = ("pydantic_ai.models.openai", "openai.resources.chat")
_MODULES = {
    "openai": ("pydantic_ai.models.openai", "openai.resources.responses"),
    "anthropic": ("pydantic_ai.models.anthropic", "anthropic.resources.beta.messages"),
    "google": ("pydantic_ai.models.google",),
    "ollama": _CHAT_MODULES,
    "compatible": _CHAT_MODULES,
}


def load(choice: ModelChoice) -> None:
    """Import all that a request needs. Slow the first time: call it in a thread."""
    with _IMPORTING:
        for name in ("surefoot.models.connection", *_MODULES.get(choice.provider, ())):
            importlib.import_module(name)


def build(choice: ModelChoice) -> Model:
    """The model, with a new client that has not connected yet. Call it in a thread."""
    load(choice)
    if choice.given is not None:
        return choice.given
    from pydantic_ai.models import infer_model

    if choice.provider == "compatible":
        from pydantic_ai.models.openai import OpenAIChatModel

        model: Model = OpenAIChatModel(choice.model, provider=_compatible(choice))
    else:
        provider = _provider_class(choice.provider)(**_arguments(choice))
        model = infer_model(f"{choice.provider}:{choice.model}", lambda _: provider)
    _ = model.profile  # reads the price list, which is slow once
    return model


def _compatible(choice: ModelChoice) -> Provider[Any]:
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    return OpenAICompatibleProvider("compatible", **_arguments(choice))


def key_variables(provider: str) -> tuple[str, ...]:
    """Where one of Pydantic AI's other providers looks for its key."""
    with _IMPORTING:
        return _provider_class(provider).credential_env_vars


def check(choice: ModelChoice) -> None:
    """Raise `UsageError` unless one of Pydantic AI's other providers can be set up like this."""
    from pydantic_ai.exceptions import UserError

    try:
        build(choice)
    except TypeError as error:
        raise UsageError(
            f"{choice.name} cannot be set up with these settings ({error}). "
            "Build the Pydantic AI model yourself, and pass that as model."
        ) from None
    except (UserError, ImportError) as error:
        advice = str(error).partition(" To try Pydantic AI")[0]
        raise UsageError(f"{choice.name} cannot be used. {advice}") from None


def _arguments(choice: ModelChoice) -> dict[str, Any]:
    given = {"api_key": choice.api_key, "base_url": choice.base_url}
    return {name: value for name, value in given.items() if value}


def _provider_class(provider: str) -> type[Provider[Any]]:
    from pydantic_ai.providers import infer_provider_class

    try:
        return infer_provider_class(provider)
    except ValueError:
        raise UsageError(
            f"There is no model provider {provider!r}. Use one of {', '.join(_MODULES)}, "
            "or another that Pydantic AI knows."
        ) from None
    except ImportError as error:
        raise UsageError(f"The provider {provider!r} is not installed. {error}") from None
