"""One tab: its documents, its dialog, and a deadline on everything asked of it."""

from __future__ import annotations

import asyncio
import itertools
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from playwright.async_api import BrowserContext, CDPSession, Dialog, Frame, Page, Request, Response
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import TimeoutError as PlaywrightTimeout

from surefoot.browser import activity as patience
from surefoot.browser.activity import Activity
from surefoot.browser.connection import Connection
from surefoot.browser.document import Document
from surefoot.browser.scripts import causes_source
from surefoot.errors import ActionError, BrowserError, UsageError

ANSWER_S = 15.0  # for a renderer to answer
BRIEF_LOAD_S = 1.0
T = TypeVar("T")


class DialogOpened(ActionError):
    def __init__(self) -> None:
        super().__init__("a dialog is open; answer it first")


class TabClosed(ActionError):
    def __init__(self) -> None:
        super().__init__("the tab has closed")


@dataclass
class _Shared:
    """What the tabs of one browser context have in common. It is kept on that context."""

    hooked: asyncio.Task[Any]
    refs: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    tabs: dict[Page, asyncio.Task[Tab]] = field(default_factory=dict)

    def forget(self, page: Page) -> None:
        self.tabs.pop(page, None)


class Tab:
    def __init__(self, page: Page, session: CDPSession, target_id: str, refs: Iterator[int]):
        self.page = page
        self.target_id = target_id  # also the id of its main frame
        self.refs = refs
        self.documents: dict[str, Document] = {}  # by frame id
        self.activity = Activity(target_id, self.wake)
        self.dialog: Dialog | None = None
        self.round_trip_s = 0.0
        self.opened_by_task = False
        # Each run that holds the tab says why to stop waiting: a sibling's dialog can block it too.
        self.holders: list[Callable[[], Exception | None]] = []
        self._crashed = False
        self._following: list[asyncio.Task[None]] = []
        self._waiters: set[asyncio.Future[None]] = set()
        self._connection = Connection(self, session)
        self._frames: dict[Frame, Connection] = {}
        page.on("crash", lambda _: self._on_crash())
        page.on("close", lambda _: self._on_close())
        page.on("framenavigated", lambda _: self.wake())

    @staticmethod
    async def of(page: Page) -> Tab:
        """The page's one `Tab`, made on first use."""
        context = page.context
        if context.browser and (kind := context.browser.browser_type.name) != "chromium":
            raise UsageError(
                f"Surefoot cannot work a page of {kind}: it needs Chromium, Chrome or Edge. "
                "Make the page with playwright.chromium."
            )
        if page.is_closed():
            raise BrowserError("The page has been closed. Open a new one.")
        page = page.main_frame.page  # Playwright's own object, if this is a subclass
        if (shared := vars(context).get("_surefoot")) is None:
            hooked = asyncio.create_task(context.add_init_script(causes_source()))
            shared = vars(context)["_surefoot"] = _Shared(hooked)
        if page not in shared.tabs:
            shared.tabs[page] = asyncio.create_task(Tab._attach(page, shared))
            page.on("close", shared.forget)
        try:
            tab: Tab = await asyncio.wait_for(asyncio.shield(shared.tabs[page]), ANSWER_S)
        except TimeoutError:
            raise _frozen() from None
        except PlaywrightError:
            raise BrowserError("The tab or its browser has closed or crashed.") from None
        return tab

    @staticmethod
    def attached(context: BrowserContext) -> list[Tab]:
        shared = vars(context).get("_surefoot")
        ended = [t for t in (shared.tabs.values() if shared else ()) if t.done()]
        return [t.result() for t in ended if not (t.cancelled() or t.exception())]

    @staticmethod
    async def _attach(page: Page, shared: _Shared) -> Tab:
        session, _ = await asyncio.gather(page.context.new_cdp_session(page), shared.hooked)
        start = time.monotonic()
        target = (await session.send("Target.getTargetInfo"))["targetInfo"]
        tab = Tab(page, session, target["targetId"], shared.refs)
        tab.round_trip_s = time.monotonic() - start
        for request in await page.requests() if page.url != "about:blank" else ():
            if request.resource_type in ("fetch", "xhr", "script") and not request.failure:
                tab._await_earlier(request)
        return tab

    def _await_earlier(self, request: Request) -> None:
        """A request that the page made before we came."""

        async def follow(key: str) -> None:
            with suppress(PlaywrightError):
                await request.response()
            self.activity.end(key)

        key = f"earlier {id(request)}"
        self.activity.expect(key)
        self._following.append(asyncio.create_task(follow(key)))

    @property
    def url(self) -> str:
        return self.page.url

    async def title(self) -> str:
        """From the browser process, which answers even when the page is busy."""
        with suppress(PlaywrightError, ActionError):
            return str((await self.send("Target.getTargetInfo"))["targetInfo"]["title"])
        return ""

    async def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        return await self.race(self._connection.session.send(method, params))

    async def input(self, *events: Awaitable[Any]) -> None:
        """Send input events. They have arrived even if they open a dialog or close the tab."""
        self.activity.on_input()
        sending = asyncio.gather(*events)
        if self.dialog:
            sending.cancel()
            raise DialogOpened
        with suppress(DialogOpened, TabClosed):
            await self.race(sending)

    def key_event(self, params: dict[str, Any], method: str = "dispatchKeyEvent") -> Awaitable[Any]:
        return self._connection.session.send(f"Input.{method}", params)

    async def race(self, work: Awaitable[T], patience_s: float = 0) -> T:
        """The work's result, unless a dialog opens, the tab is lost or the deadline passes."""
        task = asyncio.ensure_future(work)
        task.add_done_callback(self._on_done)
        try:
            if not await self.until(task.done, ANSWER_S + patience_s):
                # A tab answers nothing while its next document is on the way.
                if not self.activity.navigating:
                    raise _frozen()
                await self.await_navigation()
                if not await self.until(task.done, ANSWER_S):
                    raise _frozen()
            if task.exception():
                self._check()
            return task.result()
        finally:
            task.cancel()

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Wait for something that an event brings about. False if the time ran out first."""
        deadline = time.monotonic() + seconds
        while not condition():
            self._check()
            if (left := deadline - time.monotonic()) <= 0:
                return False
            waiter = asyncio.get_running_loop().create_future()
            self._waiters.add(waiter)
            try:
                await asyncio.wait([waiter], timeout=left)
            finally:
                self._waiters.discard(waiter)
        return True

    def _on_done(self, task: asyncio.Future[Any]) -> None:
        if not task.cancelled():
            task.exception()  # so that asyncio does not log one that came after we stopped waiting
        self.wake()

    def wake(self) -> None:
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def await_navigation(self) -> None:
        """Wait for the next document, and give it up at its deadline."""
        activity = self.activity
        if not await self.until(lambda: not activity.navigating, activity.seconds_left()):
            self._connection.post("Page.stopLoading", {})
            activity.on_arrived(self.target_id)
            activity.fail(f"no answer in {patience.NAVIGATION_S:g} s")

    async def document(self) -> Document:
        """The top document."""
        await self.race(asyncio.shield(self._connection.ready))
        if not await self.until(lambda: self.target_id in self.documents, ANSWER_S):
            raise _frozen()
        return self.documents[self.target_id]

    async def child_document(self, parent: Document, node: int) -> Document | None:
        """The document in a frame element, if it has one."""
        frame_id = await parent.frame_id_of(node)
        if frame_id and frame_id not in self.documents:
            # A frame that has run no script has no worlds until one is asked for.
            world = {"frameId": frame_id, "worldName": "surefoot-wake"}
            parent.connection.post("Page.createIsolatedWorld", world)
        deadline = time.monotonic() + patience.FRAME_S
        while frame_id and frame_id not in self.documents and time.monotonic() < deadline:
            await asyncio.gather(*map(self._connect, self.page.frames[1:]))
            await self.until(lambda: frame_id in self.documents, 0.05)
        if document := self.documents.get(frame_id or ""):
            document.parent = (parent, node)
        return document

    async def _connect(self, frame: Frame) -> None:
        """A frame in another process needs a session of its own; for any other, this fails."""
        if frame in self._frames:
            return
        with suppress(PlaywrightError):
            session = await self.race(self.page.context.new_cdp_session(frame))
            if frame in self._frames:  # a sibling's search got there first
                await session.detach()
                return
            connection = self._frames[frame] = Connection(self, session)
            session.on("close", lambda _: self._on_frame_gone(frame, connection))

    def _on_frame_gone(self, frame: Frame, connection: Connection) -> None:
        connection.close()
        if self._frames.get(frame) is connection:
            del self._frames[frame]

    def on_dialog_closed(self) -> None:
        self.dialog = None
        self.activity.touch()

    def _on_close(self) -> None:
        for connection in (self._connection, *self._frames.values()):
            connection.close()

    def _on_crash(self) -> None:
        self._crashed = True
        self.wake()

    def _check(self) -> None:
        browser = self.page.context.browser
        if browser and not browser.is_connected():
            raise BrowserError("The browser has closed, or the connection to it was lost.")
        if self._crashed:
            raise BrowserError("The tab has crashed. Open the page in a new tab.")
        if self.page.is_closed():
            raise TabClosed
        for interruption in self.holders:
            if error := interruption():
                raise error


def _frozen() -> BrowserError:
    return BrowserError(
        f"The tab is frozen: it did not answer for {ANSWER_S:g} s. Open the page in a new tab."
    )


async def watch(page: Page) -> None:
    """Be there for the start of the next document, to learn what its scripts wait for."""
    with suppress(BrowserError, ActionError):  # the navigation will say what is wrong
        await (await Tab.of(page)).document()


async def goto(page: Page, url: str) -> Response | None:
    """Open an address. Returns once the document is parsed, and waits only briefly for `load`."""
    tab = await Tab.of(page)
    try:
        await tab.document()
        timeout = patience.NAVIGATION_S * 1000
        response = await tab.page.goto(url, wait_until="domcontentloaded", timeout=timeout)
    except (PlaywrightError, ActionError) as error:
        raise BrowserError(
            f"Could not open {url}: {load_failure(error)}. Check the address and the connection."
        ) from None
    with suppress(PlaywrightTimeout):
        await tab.page.wait_for_load_state("load", timeout=BRIEF_LOAD_S * 1000)
    return response


def load_failure(error: Exception) -> str:
    """The cause, without Playwright's call log."""
    if isinstance(error, PlaywrightTimeout):
        return f"no answer in {patience.NAVIGATION_S:g} s"
    found = re.search(r"net::\w+", str(error))
    return found[0] if found else str(error).splitlines()[0].removeprefix("Page.goto: ")
