"""What a failed request means: whether to try again, and what to tell the user."""

from __future__ import annotations

import random
import re
from urllib.parse import urlsplit

from pydantic_ai import exceptions as api

from surefoot.errors import ModelError
from surefoot.models.config import ModelChoice

ATTEMPTS = 4
FIRST_PAUSE_S = 0.5
LONGEST_PAUSE_S = 60

_TIMEOUTS = (api.ModelRequestTimeout, api.ModelTimeoutError)
_PASSING = (
    api.ModelRateLimitError,
    api.ModelUnavailableError,
    api.ModelServerError,
    api.ModelConnectionError,
    api.ModelEmptyResponseError,
    api.ModelInvalidResponseError,
)


def pause_after(error: Exception, attempts: int) -> float | None:
    """Seconds to wait before the next attempt, or None if there should be none."""
    if isinstance(error, api.ModelRequestTimeout):  # each of these has cost minutes already
        return 0 if attempts < 2 else None
    if attempts >= ATTEMPTS or isinstance(error, api.ModelQuotaExceededError):
        return None
    status = getattr(error, "status_code", 0)
    if not (isinstance(error, _PASSING) or status in (408, 409, 429) or status >= 500):
        return None
    asked: float | None = getattr(error, "retry_after", None)
    if asked is not None:
        return asked if asked <= LONGEST_PAUSE_S else None
    return FIRST_PAUSE_S * 2.0 ** (attempts - 1) * random.uniform(0.75, 1)


def is_about(error: Exception, *words: str) -> bool:
    """Whether the server turned the request down with one of these words in its reason."""
    if isinstance(error, api.ModelAuthenticationError | api.ModelContextWindowExceededError):
        return False
    # llama.cpp answers 500, and OpenRouter 404, to a feature that they lack.
    turned_down = getattr(error, "status_code", 0) in (400, 404, 422, 500, 501)
    if not (turned_down or isinstance(error, api.ModelRequestRejectedError)):
        return False
    reason = _reason(error).lower().replace(getattr(error, "model_name", "").lower(), "")
    return any(re.search(rf"(?<![a-z]){word}", reason) for word in words)


def explain(error: Exception, choice: ModelChoice) -> ModelError:
    cause, advice = _diagnose(error, choice)
    reason = " ".join(_reason(error).split())
    address = urlsplit(choice.base_url or "")
    for secret in filter(None, [choice.api_key, address.password, address.query]):
        reason = reason.replace(secret, "***")
    if status := getattr(error, "status_code", None):
        reason = f"HTTP {status}: {reason}" if reason else f"HTTP {status}"
    return ModelError(f"{choice.name} {cause} ({reason[:400]}). {advice}")


def _diagnose(error: Exception, choice: ModelChoice) -> tuple[str, str]:
    host = urlsplit(choice.base_url or "").netloc.rpartition("@")[2]
    match error:
        case api.ModelAuthenticationError():
            return "did not accept the key", f"Check {choice.key_variable or 'the key'}."
        case api.ModelQuotaExceededError():
            return "has no credit left", "Check the account's billing, or use another model."
        case api.ModelRateLimitError():
            return "is limiting requests", "Try again later, or run fewer tasks at once."
        case api.ModelNotFoundError() if choice.provider == "ollama":
            return "was not found", f"Run: ollama pull {choice.model}"
        case api.ModelNotFoundError():
            return "was not found", "Check the model's name and the base URL."
        case api.ModelContextWindowExceededError():
            return "cannot read a prompt this long", "Give it a context of 16,000 tokens or more."
        case _ if isinstance(error, _TIMEOUTS):
            return "did not answer in time", "If it is just slow, raise SUREFOOT_MODEL_TIMEOUT_S."
        case api.ModelConnectionError() if host:
            return f"could not be reached at {host}", "Check that the server is running."
        case api.ModelConnectionError():
            return "could not be reached", "Check the network and any proxy."
        case api.ModelInvalidResponseError() | api.ModelEmptyResponseError():
            return "sent something that is no model's reply", "Check the base URL."
        case api.ModelRequestRejectedError():
            return "rejected the request", "Check the model's settings, or use another model."
    return "failed", "Try again later, or use another model."


def _reason(error: Exception) -> str:
    """The server's own words, without the layers of JSON around them."""
    if not isinstance(error, api.ModelHTTPError):
        return str(error) or type(error).__name__
    body = error.body
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body or "")
