"""One browser for all workers, which lends each row a clean tab."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from surefoot.agent.options import AgentOptions
from surefoot.browser.launch import LocalOptions
from surefoot.browser.slate import SiteState, Slate, capture
from surefoot.errors import BrowserError
from surefoot.facades.browser import Browser
from surefoot.facades.page import Page

SIGNED_OUT = SiteState({"cookies": [], "origins": []})
OPEN_S = 60.0
CLOSE_S = 10.0


@dataclass
class Seat:
    page: Page
    slate: Slate
    context: AsyncExitStack

    async def close(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.context.aclose(), CLOSE_S)


class Pool:
    """The browser starts with the first row, and again if it has crashed."""

    def __init__(self, provider: Any, options: AgentOptions) -> None:
        self.options = options
        self._provider = LocalOptions() if provider == "local" else provider
        self._browser = Browser(self._provider, **options)
        self._opening = asyncio.Lock()  # so that one crash leads to one new browser
        self._idle: list[Seat] = []

    async def close(self) -> None:
        self._idle.clear()
        await self._browser.close()

    async def given_state(self, address: str | None) -> SiteState:
        """What the browser comes with: a storage state, a profile or a remote session."""
        if isinstance(self._provider, LocalOptions) and not self._provider.user_data_dir:
            stored = self._provider.storage_state
            return SiteState(stored) if stored else SIGNED_OUT
        await self._browser.launch()
        async with await self._browser.new_page() as page:
            return await capture(page, address)

    @asynccontextmanager
    async def lend(self, state: SiteState) -> AsyncIterator[Seat]:
        """A tab that holds this state and nothing else. Raises `BrowserError` if none opens."""
        seat = await self._wiped(state) or await self._new(state)
        try:
            yield seat
        finally:
            self._idle.append(seat)

    async def _wiped(self, state: SiteState) -> Seat | None:
        if not self._idle:
            return None
        seat, clean = self._idle.pop(), False
        try:
            clean = seat.slate.state is state and await seat.slate.wipe()
        finally:
            if not clean:
                await seat.close()
        return seat if clean else None

    async def _new(self, state: SiteState) -> Seat:
        async with self._opening:
            await self._browser.launch()
            try:
                return await self._open(state)
            except (BrowserError, TimeoutError):
                await self.close()
            await self._browser.launch()
            try:
                return await self._open(state)
            except TimeoutError:
                raise BrowserError(f"The browser opened no tab in {OPEN_S:g} s.") from None

    async def _open(self, state: SiteState) -> Seat:
        async with asyncio.timeout(OPEN_S), AsyncExitStack() as context:
            page = await context.enter_async_context(self._browser.isolated_page(state.storage))
            slate = Slate(page, state)
            await slate.prepare()
            return Seat(page, slate, context.pop_all())
