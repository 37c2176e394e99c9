"""A browser that we are connected to, wherever it runs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    Page,
    Playwright,
    StorageState,
    async_playwright,
)
from playwright.async_api import Error as PlaywrightError

from surefoot.errors import BrowserError

# The sync API lends its Playwright to the work that it runs, so that its pages have a sync form.
LENT_PLAYWRIGHT: ContextVar[Playwright | None] = ContextVar("playwright", default=None)


@dataclass
class Session:
    browser: Browser
    context: BrowserContext  # where the user's tabs are
    context_options: dict[str, Any] = field(default_factory=dict)  # for further contexts
    live_url: str | None = field(default=None, repr=False)  # where a person can watch it
    borrowed: list[Page] = field(default_factory=list)  # its owner's tabs, to be left as they are
    opened: list[Page] = field(default_factory=list)  # ours, to be closed if the browser lives on

    def claim(self, page: Page) -> Page:
        self.opened = [*(each for each in self.opened if not each.is_closed()), page]
        return page

    async def new_context(self, storage_state: StorageState | None = None) -> BrowserContext:
        """A context that shares nothing with the others but the state it is given."""
        try:
            return await self.browser.new_context(
                **self.context_options, storage_state=storage_state
            )
        except PlaywrightError as error:
            raise BrowserError(f"The browser made no new context: {cause_of(error)}") from error


class BrowserProvider(ABC):
    """One way to get a browser: start it here, rent it, or attach to it."""

    @abstractmethod
    def connect(self, playwright: Playwright) -> AbstractAsyncContextManager[Session]:
        """Open a session, or raise `BrowserError`. Leaving it releases all that it took."""


@asynccontextmanager
async def open_session(provider: BrowserProvider) -> AsyncIterator[Session]:
    borrowed = LENT_PLAYWRIGHT.get()
    # Playwright's driver closes its browsers when its pipe to us does, so also after kill -9.
    try:
        playwright = borrowed or await async_playwright().start()
    except NotImplementedError:
        raise BrowserError(
            "This event loop cannot start processes, as is usual in notebooks on Windows. "
            "Run the code in a thread: `await asyncio.to_thread(asyncio.run, main())`, after "
            "`asyncio.set_event_loop_policy(asyncio.WindowsProactorEventLoopPolicy())`."
        ) from None
    try:
        async with provider.connect(playwright) as session:
            yield session
    finally:
        if not borrowed:
            await playwright.stop()


def cause_of(error: PlaywrightError) -> str:
    """Playwright's message without the name of the call and the log that follows it."""
    return error.message.partition("\n")[0].split(": ", 1)[-1]
