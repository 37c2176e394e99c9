"""Which model to use, with which key and address. No SDK is imported here."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from surefoot.errors import UsageError
from surefoot.models import clients
from surefoot.models.meter import price

if TYPE_CHECKING:
    from pydantic_ai.models import Model

DEFAULT_TIMEOUT_S = 180.0


@dataclass(frozen=True)
class ModelConfig:
    """A model as `"provider/name"`. What is left out comes from the environment.

    `timeout_s` is how long one request may take.
    """

    name: str
    api_key: str | None = field(default=None, repr=False)
    base_url: str | None = None
    _: KW_ONLY
    timeout_s: float | None = None


@dataclass(frozen=True)
class _Provider:
    keys: tuple[str, ...]  # the environment variables that may hold its key
    address: str  # the one that may hold its base URL
    default_model: str = ""  # only for the hosted ones, which need a key


_PROVIDERS = {
    "openai": _Provider(("OPENAI_API_KEY",), "OPENAI_BASE_URL", "gpt-6.2-sol"),
    "anthropic": _Provider(("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "claude-sonnet-5-6"),
    "google": _Provider(
        ("GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "gemini-3.8-flash",
    ),
    "ollama": _Provider(("OLLAMA_API_KEY",), "OLLAMA_BASE_URL"),
    "compatible": _Provider(("SUREFOOT_API_KEY",), "SUREFOOT_BASE_URL"),
}


@dataclass(frozen=True)
class ModelChoice:
    """A model whose settings have been checked."""

    provider: str
    model: str  # the provider's own name for it
    api_key: str | None = field(default=None, repr=False)
    base_url: str | None = field(default=None, repr=False)
    timeout_s: float = DEFAULT_TIMEOUT_S
    given: Model | None = field(default=None, repr=False)  # the user's Pydantic AI model

    @property
    def name(self) -> str:
        return f"{self.provider}/{self.model}"

    @property
    def key_variable(self) -> str | None:
        known = _PROVIDERS.get(self.provider)
        return known.keys[0] if known else None

    @property
    def self_hosted(self) -> bool:
        return self.provider in ("ollama", "compatible")

    def preload(self, *chores: Callable[[], object]) -> None:
        """Start importing the SDK in a thread. A fault there shows again at the first request."""
        loader = ThreadPoolExecutor(1, "surefoot-preload")
        loader.submit(clients.build, self)
        for chore in chores:
            loader.submit(chore)
        loader.shutdown(wait=False)

    def priced(self) -> bool:
        return price(self.provider, self.model) is not None


def resolve_model(
    option: str | ModelConfig | Model | None, env: Mapping[str, str] = os.environ
) -> ModelChoice | None:
    """The model that `option` or the environment names, or None if there is none."""
    if option is None:
        option = _first(env, "SUREFOOT_MODEL") or _default_model(env)
        if option is None:
            return None
    if isinstance(option, str):
        option = ModelConfig(option)
    if isinstance(option, ModelConfig):
        return _from_config(option, env)
    models = sys.modules.get("pydantic_ai.models")  # whoever holds a Model has imported this
    if models is None or not isinstance(option, models.Model):
        raise UsageError(
            "model must be 'provider/name', a ModelConfig or a Pydantic AI model, "
            f"not {type(option).__name__}."
        )
    return ModelChoice(option.system, option.model_name, timeout_s=_timeout(env), given=option)


def _default_model(env: Mapping[str, str]) -> str | None:
    for name, provider in _PROVIDERS.items():
        if provider.default_model and _first(env, *provider.keys):
            return f"{name}/{provider.default_model}"
    return None


def _from_config(config: ModelConfig, env: Mapping[str, str]) -> ModelChoice:
    provider, _, model = (part.strip() for part in str(config.name).partition("/"))
    if not provider or not model:
        raise UsageError(
            f"The model {config.name!r} is not written as provider/name, "
            "such as 'anthropic/claude-sonnet-5-6' or 'ollama/qwen3'."
        )
    choice = ModelChoice(
        provider.lower(),
        model,
        (config.api_key or "").strip() or None,
        (config.base_url or "").strip() or None,
        _timeout(env, config.timeout_s),
    )
    if known := _PROVIDERS.get(choice.provider):
        choice = _complete(choice, known, env)
    else:
        keys = clients.key_variables(choice.provider)
        choice = replace(choice, api_key=choice.api_key or _first(env, *keys))
        clients.check(choice)  # it knows best what it needs
    if choice.api_key and not (choice.api_key.isascii() and choice.api_key.isprintable()):
        raise UsageError(
            f"The key for {choice.name} holds a line break or a character that no key has. "
            "Copy it again."
        )
    return choice


def _complete(choice: ModelChoice, known: _Provider, env: Mapping[str, str]) -> ModelChoice:
    key = choice.api_key or _first(env, *known.keys)
    if known.default_model and not key:
        raise UsageError(
            f"{choice.name} needs a key. Set {known.keys[0]}, or pass ModelConfig(api_key=...)."
        )
    url = choice.base_url or _first(env, known.address)
    if choice.provider == "ollama":
        url = (url or "http://localhost:11434").rstrip("/").removesuffix("/v1") + "/v1"
    if (url or choice.self_hosted) and not _is_web_address(url or ""):
        raise UsageError(
            f"{choice.name} needs its server's full address, such as http://localhost:8080/v1. "
            f"Set {known.address}, or pass ModelConfig(base_url=...)."
        )
    return replace(choice, api_key=key, base_url=url)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _timeout(env: Mapping[str, str], given: float | None = None) -> float:
    value = _first(env, "SUREFOOT_MODEL_TIMEOUT_S") if given is None else given
    try:
        seconds = DEFAULT_TIMEOUT_S if value is None else float(value)
    except ValueError:
        seconds = 0
    if not 0 < seconds < float("inf"):
        raise UsageError(
            "The model's timeout_s (SUREFOOT_MODEL_TIMEOUT_S) must be a number of seconds "
            f"above 0, not {value!r}."
        )
    return seconds


def _first(env: Mapping[str, str], *names: str) -> str | None:
    return next((value for name in names if (value := env.get(name, "").strip())), None)
