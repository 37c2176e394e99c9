"""A browser of our own, its tabs, and agents that work in them."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, Literal, Self, Unpack

from playwright.async_api import BrowserContext, StorageState
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page as PlaywrightPage

from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.agent.run import prepare
from surefoot.agent.task import Task
from surefoot.browser.address import to_url
from surefoot.browser.hyperbrowser import HyperbrowserConfig
from surefoot.browser.launch import LocalOptions
from surefoot.browser.session import BrowserProvider, Session, cause_of, open_session
from surefoot.errors import BrowserError, UsageError
from surefoot.facades.agent import Agent
from surefoot.facades.page import Page, keeping_to_the_list, open_address, start_task, wrap
from surefoot.facades.trail import Trail
from surefoot.results import AgentResult

_PROVIDERS: dict[str, Callable[[], BrowserProvider]] = {
    "local": LocalOptions,
    "hyperbrowser": HyperbrowserConfig,
}


class Browser:
    """Use `async with`, or `launch` and `close`. The options are defaults for agents."""

    def __init__(
        self,
        browser_provider: Literal["local", "hyperbrowser"] | BrowserProvider = "local",
        **options: Unpack[AgentOptions],
    ) -> None:
        self._provider = _as_provider(browser_provider)
        self._options = prepare(options)
        self._session: Session | None = None
        self._resources = AsyncExitStack()
        self._launching = asyncio.Lock()
        self._trail = Trail()
        self._pages: dict[PlaywrightPage, Page] = {}

    async def __aenter__(self) -> Self:
        return await self.launch()

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def launch(self) -> Self:
        """Start the browser, with one tab. Does nothing if it has been started."""
        async with self._launching, AsyncExitStack() as resources:
            if self._session is None:
                session = await resources.enter_async_context(open_session(self._provider))
                tabs = session.context.pages
                self._trail.current = (
                    tabs[0] if tabs else session.claim(await _new_tab(session.context))
                )
                self._session, self._resources = session, resources.pop_all()
        return self

    async def close(self) -> None:
        """Close the browser. A task that is still running ends as `error`."""
        async with self._launching:
            self._session, self._trail.current, self._pages = None, None, {}
            await self._resources.aclose()

    @property
    def pages(self) -> list[Page]:
        """The open tabs, oldest first."""
        tabs = self._launched.context.pages
        self._pages = {t: self._pages.get(t) or wrap(t, self._options, self._trail) for t in tabs}
        return list(self._pages.values())

    @property
    def page(self) -> Page:
        """The current tab: the last made by `new_page`, or the one that a task on it ended on."""
        if not (pages := self.pages):
            raise BrowserError(
                "No tab is open. Call goto() or new_page(), or launch a new browser."
            )
        if self._trail.current not in self._pages:
            self._trail.current = self._launched.context.pages[-1]
        return next(page for page in pages if page == self._trail.current)

    @property
    def live_url(self) -> str | None:
        """Where a person can watch a cloud browser, and take it over. Keep it like a key."""
        return self._launched.live_url

    async def new_page(self) -> Page:
        """Open a blank tab and make it the current one."""
        self._trail.current = self._launched.claim(await _new_tab(self._launched.context))
        return self.page

    async def goto(self, url: str | os.PathLike[str]) -> Page:
        """Open a URL, a bare domain or a local file in the current tab.

        A tab that was open before we attached to the browser is left alone, and a new one made.
        """
        ours = self.pages and self.page._raw not in self._launched.borrowed
        page = self.page if ours else await self.new_page()
        address = to_url(os.fspath(url))
        async with keeping_to_the_list(page, address):
            await open_address(page, address)
        return page

    async def storage_state(self) -> StorageState:
        """The tabs' cookies and storage, for `LocalOptions` or `isolated_page`."""
        try:
            return await self._launched.context.storage_state(indexed_db=True)
        except PlaywrightError as error:
            raise BrowserError(f"The browser's state was not read: {cause_of(error)}") from error

    @asynccontextmanager
    async def isolated_page(self, storage_state: StorageState | None = None) -> AsyncIterator[Page]:
        """A tab that shares no cookies or storage with any other, closed with its popups after."""
        context = await self._launched.new_context(storage_state)
        try:
            yield wrap(await _new_tab(context), self._options, Trail())
        finally:
            with suppress(PlaywrightError):  # the browser may have gone
                await context.close()

    def agent(self, **options: Unpack[AgentOptions]) -> Agent:
        """An agent whose tasks begin on whichever tab is current then."""
        return _BrowserAgent(self, prepare({**self._options, **options}))

    async def execute_task(self, instruction: str, **params: Unpack[TaskParams]) -> AgentResult:
        """`execute` on a new agent."""
        return await self.agent().execute(instruction, **params)

    def execute_task_async(self, instruction: str, **params: Unpack[TaskParams]) -> Task:
        """`start` on a new agent."""
        return self.agent().start(instruction, **params)

    @property
    def _launched(self) -> Session:
        if self._session is None:
            raise UsageError(
                "The browser is not running. Use `async with Browser() as browser:`, "
                "or `await browser.launch()` first."
            )
        return self._session


class _BrowserAgent(Agent):
    def __init__(self, browser: Browser, options: AgentOptions) -> None:
        self._browser = browser
        self._options = options

    def _begin(self, instruction: str, params: Mapping[str, Any]) -> Task:
        page = wrap(self._browser.page._raw, self._options, self._browser._trail)
        # The other tabs of a person's own browser are none of the model's business.
        alone = not self._browser._launched.borrowed
        return start_task(page, instruction, params, adopt_others=alone)


def _as_provider(choice: str | BrowserProvider) -> BrowserProvider:
    if isinstance(choice, BrowserProvider):
        return choice
    if isinstance(choice, str) and choice.lower() in _PROVIDERS:
        return _PROVIDERS[choice.lower()]()
    shown = repr(choice) if isinstance(choice, str) else f"a {type(choice).__name__}"
    raise UsageError(
        f"browser_provider cannot be {shown}. "
        f"Use {' or '.join(map(repr, _PROVIDERS))}, or an object such as LocalOptions(...)."
    )


async def _new_tab(context: BrowserContext) -> PlaywrightPage:
    try:
        return await context.new_page()
    except PlaywrightError as error:
        raise BrowserError(f"The browser opened no new tab: {cause_of(error)}") from error
