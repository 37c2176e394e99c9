"""Giving a used tab the state that it began with, at a fraction of a new context's cost."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, cast

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Frame, Page, StorageState

from surefoot.browser.posts import GATEWAY_ERRORS, Post, posts_of
from surefoot.browser.session import cause_of
from surefoot.browser.tab import ANSWER_S, Tab
from surefoot.errors import ActionError, BrowserError
from surefoot.safety.addresses import WEB_SCHEMES, parse

# Playwright remembers thousands of requests for each context, so none is kept for long.
MAX_USES = 100
LEAVE_S = 5.0
_DATABASES = "indexeddb,cache_storage,service_workers,file_systems,storage_buckets,shared_storage"

Items = list[dict[str, str]]


@dataclass(frozen=True, eq=False)
class SiteState:
    """All that may hold a sign-in."""

    storage: StorageState
    session: dict[str, Items] = field(default_factory=dict)  # session storage, by origin


class Slate:
    """The only tab of a context that was made with `state.storage`."""

    def __init__(self, page: Page, state: SiteState) -> None:
        self.page = page
        self.state = state
        self._uses = 0
        self._crashed = False
        self._had_company = False
        self._origins: set[str] = set()
        page.on("crash", self._on_crash)
        page.on("framenavigated", self._on_navigated)
        page.context.on("page", self._on_page)

    async def is_lost(self) -> bool:
        """Whether the tab or the browser has crashed. We ask, since its events may be late."""
        try:
            async with _answered(ANSWER_S):
                await self.page.context.cookies()
        except BrowserError:
            return True
        return self._crashed

    @property
    def posts(self) -> list[Post]:
        return posts_of(Tab.attached(self.page.context))

    @property
    def lacks_its_page(self) -> bool:
        """Whether the site's own answer to the last navigation was lost on the way."""
        activities = (tab.activity for tab in Tab.attached(self.page.context))
        return any(each.load_error or each.status in GATEWAY_ERRORS for each in activities)

    async def prepare(self) -> None:
        """Add the session storage, which Playwright's state leaves out."""
        async with _answered():
            for origin in self.state.session:
                await _stand_on(self.page, origin)
                await self._fill(origin)
                await self._leave()

    async def wipe(self) -> bool:
        """False if that cannot be done for certain: then only a new context is clean.

        Session storage can be reached only from a document of its origin, so the use must have
        kept to one tab and one origin.
        """
        self._uses += 1
        origin = _origin(self.page.url)
        if self._uses >= MAX_USES or self._had_company or self.page.is_closed() or self._crashed:
            return False
        if not origin or self._origins != {origin} or self._stored(origin).get("indexedDB"):
            return False
        try:
            async with _answered(LEAVE_S):
                await self._restore(origin)
        except BrowserError:
            return False
        return True

    async def _restore(self, origin: str) -> None:
        tab, context = await Tab.of(self.page), self.page.context
        await self._leave()  # first, since a page may write as it goes
        await asyncio.gather(
            self._fill(origin),
            tab.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": _DATABASES}),
            tab.send("Page.resetNavigationHistory"),
            context.clear_cookies(),
        )
        if cookies := self.state.storage.get("cookies"):
            await context.add_cookies(cast(Any, cookies))

    async def _leave(self) -> None:
        """A blank document that the page itself asks for keeps its origin and its process."""
        async with self.page.expect_navigation(url="about:blank", wait_until="commit"):
            await self._evaluate("location.replace('about:blank')")
        self._origins.clear()

    def _stored(self, origin: str) -> dict[str, Any]:
        origins = self.state.storage.get("origins", [])
        return next((dict(each) for each in origins if each["origin"] == origin), {})

    async def _fill(self, origin: str) -> None:
        items = {
            "localStorage": self._stored(origin).get("localStorage", []),
            "sessionStorage": self.state.session.get(origin, []),
        }
        await self._evaluate(f"{_script()}\nreplaceStorage({json.dumps(items)})")

    async def _evaluate(self, expression: str) -> None:
        """Playwright's own `evaluate` would first load its helpers into each document."""
        tab = await Tab.of(self.page)
        if "exceptionDetails" in await tab.send("Runtime.evaluate", {"expression": expression}):
            raise BrowserError("The page does not let its storage be set.")

    def _on_navigated(self, frame: Frame) -> None:
        if not frame.url.startswith("about:"):
            self._origins.add(_origin(frame.url))

    def _on_page(self, _: Page) -> None:
        self._had_company = True

    def _on_crash(self, _: Page) -> None:
        self._crashed = True


async def capture(page: Page, also: str | None = None) -> SiteState:
    """The tab's state by now. A profile shows only the storage of the origin that `also` names."""
    async with _answered():
        if origin := _origin(also or ""):
            await _stand_on(page, origin)
        storage = await page.context.storage_state(indexed_db=True)
        origin = "" if page.is_closed() else _origin(page.url)
        items = await page.session_storage.items() if origin else []
    return SiteState(storage, {origin: cast(Items, items)} if items else {})


@cache
def _script() -> str:
    return (Path(__file__).parents[1] / "view/js/main_world/slate.js").read_text(encoding="utf-8")


def _origin(address: str) -> str:
    url = parse(address)
    if not url or url.scheme not in WEB_SCHEMES:
        return ""
    return str(parse(f"{url.scheme}://{url.host}:{url.port}")).removesuffix("/")


async def _stand_on(page: Page, origin: str) -> None:
    """Open an empty document of the origin, with no request to it."""
    await page.route("**", lambda route: route.fulfill(content_type="text/html", body=""))
    try:
        await page.goto(origin)
    finally:
        await page.unroute("**")


@asynccontextmanager
async def _answered(seconds: float = 2 * ANSWER_S) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except (PlaywrightError, ActionError, TimeoutError) as error:
        cause = cause_of(error) if isinstance(error, PlaywrightError) else "no answer"
        raise BrowserError(f"The browser's state could not be read or set: {cause}.") from error
