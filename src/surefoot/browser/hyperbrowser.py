"""A browser rented from Hyperbrowser, and given back however the work ends."""

from __future__ import annotations

import asyncio
import inspect
import logging
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from playwright.async_api import Playwright
from pydantic import BaseModel, ValidationError

from surefoot import callbacks
from surefoot.browser.cdp import attach, check_connect_options, without_addresses
from surefoot.browser.session import BrowserProvider, Session
from surefoot.errors import BrowserError, UsageError

logger = logging.getLogger(__name__)

KEY_VARIABLE = "HYPERBROWSER_API_KEY"
STOP_PAUSES_S = (0, 0.5, 2)  # before each attempt; the SDK itself makes only one


class HyperbrowserConfig(BrowserProvider):
    """A paid session in Hyperbrowser's cloud.

    Args:
        browser_config: Options of Playwright's `BrowserType.connect_over_cdp`.
        session_config: The SDK's `CreateSessionParams`, as that or as a dict.
        hyperbrowser_config: Arguments of the SDK's client, such as `api_key` and `base_url`.
        on_live_url: Told the address at which a person can watch, as soon as it is known.
    """

    def __init__(
        self,
        *,
        browser_config: Mapping[str, Any] | None = None,
        session_config: Mapping[str, Any] | BaseModel | None = None,
        hyperbrowser_config: Mapping[str, Any] | None = None,
        on_live_url: Callable[[str], Any] | None = None,
    ) -> None:
        try:
            from hyperbrowser import AsyncHyperbrowser
        except ImportError:
            raise UsageError(
                "Hyperbrowser's SDK is missing. Run: pip install 'surefoot[hyperbrowser]'"
            ) from None
        self.browser_config = check_connect_options("browser_config", browser_config or {})
        self.session_config = _session_params(session_config or {})
        self.hyperbrowser_config = dict(hyperbrowser_config or {})
        self._on_live_url = on_live_url
        known = inspect.signature(AsyncHyperbrowser).parameters
        if unknown := sorted(self.hyperbrowser_config.keys() - known):
            raise UsageError(
                f"hyperbrowser_config has no option {unknown[0]!r}. Use one of: {', '.join(known)}."
            )

    @asynccontextmanager
    async def connect(self, playwright: Playwright) -> AsyncIterator[Session]:
        rental = _Rental(self._client())
        try:
            detail = await rental.start(self.session_config)
            if not detail.ws_endpoint:
                raise BrowserError("Hyperbrowser gave a session with no endpoint. Try again.")
            if self._on_live_url and detail.live_url:
                await callbacks.call(self._on_live_url, detail.live_url)
            async with attach(playwright, detail.ws_endpoint, self.browser_config) as session:
                session.live_url = detail.live_url
                yield session
        finally:
            ending = asyncio.create_task(rental.end())
            try:
                await asyncio.shield(ending)
            except asyncio.CancelledError:  # Ctrl+C while closing must not leave it running
                await ending
                raise

    def _client(self) -> Any:
        from hyperbrowser import AsyncHyperbrowser

        settings = dict(self.hyperbrowser_config)
        if not settings.get("config"):
            key = settings["api_key"] = (
                settings.get("api_key") or os.getenv(KEY_VARIABLE, "")
            ).strip()
            if not (key and key.isascii() and key.isprintable()):
                raise UsageError(
                    f"Hyperbrowser needs a valid key. Set {KEY_VARIABLE}, or pass "
                    "HyperbrowserConfig(hyperbrowser_config={'api_key': ...})."
                )
        return AsyncHyperbrowser(**settings)


class _Rental:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._creating: asyncio.Task[Any] | None = None
        self._id: str | None = None

    async def start(self, params: BaseModel) -> Any:
        # Shielded: a request that is broken off may still start a session, whose id we need.
        self._creating = asyncio.create_task(self._create(params))
        return await asyncio.shield(self._creating)

    async def _create(self, params: BaseModel) -> Any:
        from hyperbrowser.exceptions import HyperbrowserError

        try:
            detail = await self._client.sessions.create(params)
            self._id = detail.id
            return detail
        except HyperbrowserError as error:
            refused = error.status_code in (401, 403)
            advice = f"Check {KEY_VARIABLE}." if refused else "Check the account, and try again."
            cause = f"{self._safe(error)}. {advice}"
        except (TypeError, ValueError) as error:
            # The session may be running all the same; the error for a missing field holds the rest.
            for problem in error.errors() if isinstance(error, ValidationError) else ():
                if problem["type"] == "missing" and len(problem["loc"]) == 1:
                    self._id = problem["input"].get("id")
            cause = "its reply was not understood. Check the base URL, and update its SDK."
        raise BrowserError(f"Hyperbrowser started no session: {cause}")

    async def end(self) -> None:
        async with self._client:
            if self._creating:
                await asyncio.gather(self._creating, return_exceptions=True)
            if self._id and (cause := await self._stop()):
                logger.warning(
                    "The Hyperbrowser session %s could not be stopped (%s), and is billed until "
                    "it times out. Stop it in Hyperbrowser's dashboard.",
                    self._id,
                    cause,
                )

    async def _stop(self) -> str | None:
        """Why it could not be stopped."""
        from hyperbrowser.exceptions import HyperbrowserError

        for pause in STOP_PAUSES_S:
            await asyncio.sleep(pause)
            try:
                if (await self._client.sessions.stop(self._id)).success:
                    return None
                cause = "the API declined"
            except (HyperbrowserError, TypeError, ValueError) as error:
                cause = self._safe(error)
        return cause

    def _safe(self, error: Exception) -> str:
        text = str(error).partition(" - Caused by HTTPStatusError")[0]  # which adds only noise
        return without_addresses(text.replace(self._client.config.api_key, "***"))[:300]


def _session_params(config: Mapping[str, Any] | BaseModel) -> BaseModel:
    """The SDK would drop a key that it does not know, and start a session without that setting."""
    from hyperbrowser.models import CreateSessionParams
    from pydantic.alias_generators import to_snake

    try:
        params: BaseModel = CreateSessionParams.model_validate(config, extra="forbid")
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        if problem["type"] != "extra_forbidden":
            raise UsageError(f"session_config {place} is wrong: {problem['msg'][:300]}.") from None
        advice = (
            f"Write it as {to_snake(place)!r}."
            if to_snake(place) != place
            else f"Its keys are: {', '.join(CreateSessionParams.model_fields)}."
        )
        raise UsageError(f"session_config has no key {place!r}. {advice}") from None
    return params
