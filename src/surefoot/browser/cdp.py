"""A browser that runs already, here or in a cloud, reached through its DevTools endpoint."""

from __future__ import annotations

import asyncio
import inspect
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserType, Page, Playwright
from playwright.async_api import Error as PlaywrightError

from surefoot.browser.session import BrowserProvider, Session, cause_of
from surefoot.browser.tab import Tab
from surefoot.errors import BrowserError, UsageError

LEAVING_S = 5.0
_HOST_AND_PORT = re.compile(r"[\w.-]+:\d+/?")


class CdpOptions(BrowserProvider):
    """Attach to a running browser. Closing leaves it open, with the tabs that it had.

    Args:
        url: Its endpoint, such as `http://localhost:9222` or a cloud's `wss://` address.
        connect_options: Any option of Playwright's `BrowserType.connect_over_cdp`.
    """

    def __init__(self, url: str, **connect_options: Any) -> None:
        url = url.strip() if isinstance(url, str) else ""
        self.url = f"http://{url}" if _HOST_AND_PORT.fullmatch(url) else url
        if not re.fullmatch(r"[a-z-]+://\S+", self.url, re.I):
            raise UsageError(
                "The CDP endpoint must be an address such as http://localhost:9222 or wss://..."
            )
        self.connect_options = check_connect_options("CdpOptions", connect_options)

    @asynccontextmanager
    async def connect(self, playwright: Playwright) -> AsyncIterator[Session]:
        async with attach(playwright, self.url, self.connect_options) as session:
            session.borrowed = list(session.context.pages)
            for page in session.borrowed:
                page.on("dialog", lambda _: None)  # or Playwright would answer the owner's dialogs

            async def claim_popup(page: Page) -> None:
                with suppress(PlaywrightError, BrowserError):
                    if page not in session.opened and await _is_ours(page, session):
                        session.claim(page)

            session.context.on("page", claim_popup)
            try:
                yield session
            finally:
                # A middle click leaves no opener, so only its task knows the tab.
                taken = (tab.page for tab in Tab.attached(session.context) if tab.opened_by_task)
                closing = (page.close() for page in {*session.opened, *taken})
                with suppress(TimeoutError):
                    await asyncio.wait_for(
                        asyncio.gather(*closing, return_exceptions=True), LEAVING_S
                    )


async def _is_ours(page: Page, session: Session) -> bool:
    """Whether a new tab was opened by a task or by a tab of ours, and not by the owner."""
    if not (opener := await page.opener()):
        return False
    return opener in session.opened or bool((await Tab.of(opener)).holders)


def check_connect_options(owner: str, options: Mapping[str, Any]) -> dict[str, Any]:
    known = list(inspect.signature(BrowserType.connect_over_cdp).parameters)[2:]
    if unknown := sorted(options.keys() - known):
        raise UsageError(f"{owner} has no option {unknown[0]!r}. Use one of: {', '.join(known)}.")
    return dict(options)


@asynccontextmanager
async def attach(
    playwright: Playwright, endpoint: str, options: Mapping[str, Any]
) -> AsyncIterator[Session]:
    """A session in the browser's own context, which has its logins. Leaving only disconnects."""
    try:
        browser = await playwright.chromium.connect_over_cdp(endpoint, **options)
    except PlaywrightError as error:
        # Not chained: the endpoint is as good as a key, and Playwright's log quotes it.
        raise BrowserError(
            f"Could not connect to the browser ({without_addresses(cause_of(error), endpoint)}). "
            "Check the endpoint, and that the browser runs with --remote-debugging-port."
        ) from None
    try:
        context = browser.contexts[0] if browser.contexts else await browser.new_context()
        yield Session(browser, context)
    finally:
        with suppress(PlaywrightError, TimeoutError):  # the link may be down
            await asyncio.wait_for(browser.close(), LEAVING_S)


def without_addresses(text: str, endpoint: str = "") -> str:
    """The text with only the host of each address, since the rest may hold a token."""
    text = re.sub(r"\w+://(?:[^\s/]*@)?([^\s/?#]*)\S*", r"\1", text)
    with suppress(ValueError):
        parts = urlsplit(endpoint)
        for secret in (parts.query, parts.password, parts.path.strip("/")):
            text = text.replace(secret, "***") if secret else text
    return text
