"""From a choice to a Pydantic AI model. The SDKs take a second to import, so that is done late."""

from __future__ import annotations

import gc
import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from surefoot.errors import UsageError

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx2
    from pydantic_ai.models import Model
    from pydantic_ai.providers import Provider

    from surefoot.models.config import ModelChoice

# Two threads that import one web of circular modules can each be handed a half-made one.
_IMPORTING = threading.Lock()

# What a first request would otherwise import, on the event loop.
_COMMON_MODULES = ("surefoot.models.connection", "anyio._backends._asyncio")
_CHAT_MODULES = ("pydantic_ai.models.openai", "openai.resources.chat")
_MODULES = {
    "openai": ("pydantic_ai.models.openai", "openai.resources.responses"),
    "anthropic": ("pydantic_ai.models.anthropic", "anthropic.resources.beta.messages"),
    "google": ("pydantic_ai.models.google",),
    "ollama": _CHAT_MODULES,
    "compatible": _CHAT_MODULES,
}
_PLAIN_HEADERS = ("host", "accept", "content-", "connection", "user-agent", "authorization")


class Client(NamedTuple):
    model: Model
    connections: AbstractAsyncContextManager[Any]  # leaving it closes them


def build(choice: ModelChoice) -> Client:
    """A client that has not connected yet. Slow the first time: call it in a thread."""
    modules = (*_COMMON_MODULES, *_MODULES.get(choice.provider, ()))
    with _IMPORTING:
        missing = [name for name in modules if name not in sys.modules]
        with _no_collections() if missing else nullcontext():
            for name in missing:
                importlib.import_module(name)
            client = _client(choice)
            if choice.given is None:
                _ = client.model.profile  # reads the price list
            return client


@contextmanager
def _no_collections() -> Iterator[None]:
    """A fifth of the import's time would go on searching its new classes for garbage."""
    if not gc.isenabled() or gc.get_freeze_count():  # the program tunes the collector itself
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # with the next line: all counts as old, without having been searched
        gc.unfreeze()
        gc.enable()


def _client(choice: ModelChoice) -> Client:
    import httpx2
    from pydantic_ai.models import infer_model

    if choice.given is not None:
        return Client(choice.given, nullcontext())  # the user's own client is theirs to close
    name = f"{choice.provider}:{choice.model}"
    given = {"api_key": choice.api_key, "base_url": choice.base_url}
    arguments: dict[str, Any] = {key: value for key, value in given.items() if value}
    if choice.provider not in _MODULES:
        model = infer_model(name, lambda provider: _provider_class(provider)(**arguments))
        return Client(model, model)
    timeout = httpx2.Timeout(choice.timeout_s + 1, connect=10)  # our own deadline comes first
    http = httpx2.AsyncClient(verify=_certificates(), timeout=timeout)
    if choice.self_hosted:
        return Client(_self_hosted(choice, http), http)
    if choice.provider == "google":
        arguments = {"client": _google_client(choice, http)}
    else:
        arguments["http_client"] = http
    return Client(infer_model(name, lambda provider: _provider_class(provider)(**arguments)), http)


@cache
def _certificates() -> SSLContext:
    """Reading them takes longer than all the rest of setting up a client."""
    import httpx2

    return httpx2.create_ssl_context()


def _self_hosted(choice: ModelChoice, http: httpx2.AsyncClient) -> Model:
    """OpenAI's SDK, without the keys and headers that it finds in OpenAI's variables."""
    from openai import AsyncOpenAI
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    async def keep_plain_headers(request: httpx2.Request) -> None:
        for header in list(request.headers):
            if not header.startswith(_PLAIN_HEADERS):
                del request.headers[header]

    http.event_hooks["request"].append(keep_plain_headers)
    key = choice.api_key or "none"
    sdk = AsyncOpenAI(
        base_url=choice.base_url,
        api_key=key,
        default_headers={"Authorization": f"Bearer {key}"},
        http_client=http,
    )
    if choice.provider == "ollama":
        return OllamaModel(choice.model, provider=OllamaProvider(openai_client=sdk))
    provider = OpenAICompatibleProvider("compatible", openai_client=sdk)
    return OpenAIChatModel(choice.model, provider=provider)


def _google_client(choice: ModelChoice, http: httpx2.AsyncClient) -> Any:
    from google import genai

    options = genai.types.HttpOptions(
        base_url=choice.base_url,
        api_version="v1beta",
        timeout=round((choice.timeout_s + 1) * 1000),
        httpx_async_client=http,
        # For the SDK's other transports, which we never use but it sets up all the same.
        client_args={"verify": _certificates()},
        async_client_args={"ssl": _certificates()},
    )
    return genai.Client(vertexai=False, api_key=choice.api_key, http_options=options)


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
