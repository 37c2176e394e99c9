"""Requests to a vendor, with the deadline, retries, metering and errors that chat models get."""

from __future__ import annotations

import asyncio
import re
import time
from dataclasses import dataclass
from typing import Any

import httpx2
from pydantic_ai import exceptions as api

from surefoot.errors import ModelError
from surefoot.models import faults
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.planners.cua.calls import Reply, Vendor
from surefoot.planners.cua.screen import Screen

_TOO_LONG = re.compile(r"context.(window|length)|too (long|large)|exceeds the maximum", re.I)
_GONE = re.compile(
    r"model_not_found|deprecated|retired|shut down|no longer|does not exist"
    r"|computer.{0,60}not (supported|enabled)|not support.{0,60}computer",
    re.I,
)


class ConversationTooLong(ModelError):
    """A shorter one may work."""


@dataclass
class Line:
    vendor: Vendor
    choice: ModelChoice
    meter: Meter

    async def ask(self, screen: Screen) -> Reply:
        """The reply to the conversation so far, or a `ModelError`."""
        choice, attempts = self.choice, 0
        while True:
            started = time.perf_counter()
            try:
                async with asyncio.timeout(choice.timeout_s):
                    reply = await self.vendor.request(screen)
                seconds = time.perf_counter() - started
                self.meter.add(choice.provider, choice.model, **reply.tokens, seconds=seconds)
                return reply
            except Exception as raised:  # an SDK can raise anything at a reply it does not expect
                error = _classified(raised, choice)
            if self.vendor.do_without(error):
                continue
            attempts += 1
            if (pause := faults.pause_after(error, attempts)) is None:
                raise self._explain(error)
            await asyncio.sleep(pause)

    def _explain(self, error: Exception) -> ModelError:
        explained = faults.explain(error, self.choice)
        if isinstance(error, api.ModelNotFoundError):
            return ModelError(
                f"{explained} It may have been retired, or may lack computer use; "
                f"a current model is {self.choice.provider}/{self.vendor.current_model}."
            )
        too_long = isinstance(error, api.ModelContextWindowExceededError)
        return ConversationTooLong(str(explained)) if too_long else explained


def _classified(error: Exception, choice: ModelChoice) -> Exception:
    """Any SDK's error as one of Pydantic AI's, which `faults` knows."""
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, int) and status >= 400:
        body = getattr(error, "body", None) or getattr(error, "details", None)
        return api.ModelHTTPError.for_category(
            _category(status, str(body)),
            status_code=status,
            model_name=choice.model,
            body=body,
            headers=getattr(getattr(error, "response", None), "headers", None),
        )
    if isinstance(error, TimeoutError):
        return api.ModelRequestTimeout(choice.model, choice.timeout_s)
    if isinstance(error, httpx2.TransportError) or isinstance(
        error.__cause__, httpx2.TransportError
    ):
        return api.ModelConnectionError(choice.model, str(error) or type(error).__name__)
    return api.ModelInvalidResponseError(choice.model, f"{type(error).__name__}: {error}")


def _category(status: int, body: str) -> Any:
    if status == 429:
        return (
            api.ModelQuotaExceededError if "insufficient_quota" in body else api.ModelRateLimitError
        )
    if status >= 500:
        return api.ModelServerError
    if status in (401, 403) or "API_KEY_INVALID" in body:
        return api.ModelAuthenticationError
    if status == 413 or _TOO_LONG.search(body):
        return api.ModelContextWindowExceededError
    if status in (404, 410) or _GONE.search(body):
        return api.ModelNotFoundError
    return api.ModelRequestRejectedError
