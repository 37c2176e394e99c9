"""The tabs of one run: its page, what that opens, and their dialogs and downloads."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Dialog, Download, FileChooser, Page
from playwright.async_api import Error as PlaywrightError

from surefoot.browser import downloads
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, Tab, TabClosed
from surefoot.errors import BrowserError

MAX_TABS = 30
MAX_DIALOGS_IN_A_ROW = 20
SETTLE_S = 12.0
_LEAVING_S = 2.0


class Tabs:
    def __init__(
        self,
        page: Page,
        *,
        downloads_dir: Path,
        adopt_others: bool = False,
        redact: Callable[[str], str] = str,
    ) -> None:
        self._first = page
        self._adopt_others = adopt_others
        self._tabs: list[Tab] = []
        self._recent: list[Tab] = []  # the current tab is last
        self._openers: dict[Tab, Tab] = {}
        self._listeners: list[tuple[Any, str, Callable[..., None]]] = []
        self._work: set[asyncio.Task[None]] = set()
        self._notices: list[str] = []
        self._blocked = ""
        self._opened = 0
        self._fault: BrowserError | None = None
        self.kept = downloads.Downloads(downloads_dir, self.notify, redact)
        self.on_new: list[Callable[[Tab], None]] = []
        self.dialogs_in_a_row = 0
        self.chooser: FileChooser | None = None

    async def __aenter__(self) -> Self:
        first = await Tab.of(self._first)
        context = first.page.context
        for page in context.pages if self._adopt_others else [first.page]:
            with suppress(BrowserError):
                tab = await Tab.of(page)
                if tab is first or not tab.holders:
                    self._tabs.append(tab)  # held only once the run switches to it
        self.switch_to(first)
        self._listen(context, "page", self._on_page)
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *error: object) -> None:
        try:
            # A dialog left open would hang the caller's next use of the page.
            for tab in self._recent:
                if tab.dialog and len(tab.holders) == 1:
                    with suppress(PlaywrightError, TimeoutError):
                        await asyncio.wait_for(tab.dialog.dismiss(), _LEAVING_S)
            cancelled = kind is asyncio.CancelledError
            await self.kept.finish(0 if cancelled else downloads.FINISH_S)
        finally:
            for emitter, event, handler in self._listeners:
                emitter.remove_listener(event, handler)
            for task in self._work:
                task.cancel()
            for tab in self._recent:
                tab.holders.remove(self._interruption)
                if not tab.holders:
                    tab.dialog = None

    @property
    def all(self) -> list[Tab]:
        mine = (tab for tab in self._tabs if tab in self._recent or not tab.holders)
        return [tab for tab in mine if not tab.page.is_closed()]

    @property
    def current(self) -> Tab:
        """A tab with a dialog comes first. When the current tab closes, its opener follows."""
        alive = [tab for tab in self._recent if not tab.page.is_closed()]
        if not alive:
            raise BrowserError("The tab or its browser has closed, and no other tab is left.")
        tab = next((tab for tab in alive if tab.dialog), self._recent[-1])
        while tab not in alive:
            tab = self._openers.get(tab, alive[-1])
        return tab

    @property
    def downloads(self) -> list[Path]:
        return self.kept.saved

    def switch_to(self, tab: Tab) -> None:
        if tab not in self._recent:
            self._hold(tab)
            for listener in self.on_new:
                listener(tab)
        self._recent.remove(tab)
        self._recent.append(tab)

    def notify(self, text: str) -> None:
        """Something that the model should hear of with the running action's outcome."""
        if text not in self._notices and len(self._notices) < 10:
            self._notices.append(text)

    def report_blocked(self, text: str) -> None:
        """A tab was kept from an address, so the action that led there has failed."""
        self._blocked = text
        for tab in self._recent:  # a new tab that was stopped before it began never comes
            tab.activity.tab_came()

    def take_blocked(self) -> str:
        blocked, self._blocked = self._blocked, ""
        return blocked

    def take_chooser(self) -> FileChooser | None:
        chooser, self.chooser = self.chooser, None
        return chooser

    def opened(self, tab: Tab) -> bool:
        """Whether the tab came into being during this run."""
        return tab in self._openers

    async def open_tab(self) -> Tab:
        """A new blank tab, which becomes current."""
        opener = self.current
        tab = await Tab.of(await opener.race(opener.page.context.new_page()))
        self._openers[tab] = opener
        self.switch_to(tab)
        return tab

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    async def settle(self, *acted_in: Document) -> None:
        """Wait for what the last action set off, across navigations and into a new tab."""
        deadline = time.monotonic() + SETTLE_S
        while not (tab := self.current).dialog:
            with suppress(DocumentGone, DialogOpened, TabClosed):
                await self.await_loading(tab)
                before = tab.activity.count
                left = max(deadline - time.monotonic(), 0.1)
                documents = {await tab.document(), *(d for d in acted_in if d.alive)}
                await asyncio.gather(
                    *(document.call("settle", left * 1000, patience=left) for document in documents)
                )
                if tab is self.current and self.is_quiet(tab, before):
                    return
            if time.monotonic() > deadline:
                return
        self.raise_fault()

    @staticmethod
    def is_quiet(tab: Tab, count_before: int) -> bool:
        return tab.activity.count == count_before and not tab.activity.seconds_left()

    async def await_loading(self, tab: Tab) -> None:
        """Wait for the tab's pending navigations, scripts and new tabs."""
        self.raise_fault()
        activity = tab.activity
        deadline = time.monotonic() + SETTLE_S
        while (left := activity.seconds_left()) and time.monotonic() < deadline:
            await tab.until(lambda was=activity.count: activity.count != was, left)  # type: ignore[misc]
        await tab.await_navigation()

    def raise_fault(self) -> None:
        if self._fault:
            raise self._fault

    def _interruption(self) -> Exception | None:
        return self._fault or (DialogOpened() if any(t.dialog for t in self._recent) else None)

    def _hold(self, tab: Tab) -> None:
        tab.holders.append(self._interruption)
        if tab not in self._tabs:
            self._tabs.append(tab)
        self._recent.append(tab)
        self._listen(tab.page, "dialog", lambda dialog: self._on_dialog(tab, dialog))
        if len(tab.holders) == 1:  # a callback may look at the page in the middle of a run
            self._listen(tab.page, "download", lambda download: self._on_download(tab, download))
        self._listen(tab.page, "filechooser", self._on_chooser)

    def _listen(self, emitter: Any, event: str, handler: Callable[..., None]) -> None:
        emitter.on(event, handler)
        self._listeners.append((emitter, event, handler))

    def _wake_all(self) -> None:
        for tab in self._recent:
            tab.wake()

    def _on_dialog(self, tab: Tab, dialog: Dialog) -> None:
        tab.dialog = dialog
        self.dialogs_in_a_row += 1
        if self.dialogs_in_a_row > MAX_DIALOGS_IN_A_ROW:
            self._fault = BrowserError("The page opens dialogs without end.")
        self._wake_all()

    def _on_download(self, tab: Tab, download: Download) -> None:
        self.kept.keep(download)
        for document in tab.documents.values():
            document.post("onDownloadBegun")
        tab.activity.tab_came()  # a link to a file may have asked for a new tab

    def _on_chooser(self, chooser: FileChooser) -> None:
        self.chooser = chooser
        self.current.activity.end("chooser")
        self._wake_all()

    def _on_page(self, page: Page) -> None:
        self._spawn(self._consider(page))

    async def _consider(self, page: Page) -> None:
        source = await page.opener()
        opener = next((tab for tab in self._recent if tab.page is source), None)
        if source is None:  # a middle click opens a tab that has no opener
            opener = next((tab for tab in self._recent if tab.activity.expects_tab), None)
        if opener is None or not page.url:  # a tab that only began a download never gets one
            return
        if source is None and not await _followed_a_link(page, opener.activity.tab_url):
            return  # a person or another program opened it at the same moment
        self._opened += 1
        if self._opened > 10 * MAX_TABS or len(self.all) >= MAX_TABS:
            self._fault = BrowserError(f"The page opens popups without end (over {MAX_TABS} tabs).")
            self._wake_all()
            await page.close()
            return
        # Playwright dismisses a dialog that nobody listens for, and a popup may open one at once.
        early: list[Dialog] = []
        self._listen(page, "dialog", lambda dialog: early.append(dialog))
        try:
            tab = await Tab.of(page)
            tab.opened_by_task = True
            self._openers[tab] = opener
            self.switch_to(tab)
            if early:
                self._on_dialog(tab, early[0])
            self.notify(f"A new tab opened, and is now current (tab {len(self.all)}).")
        finally:
            opener.activity.tab_came()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            with suppress(PlaywrightError, BrowserError):  # the popup has closed already
                await work

        task = asyncio.create_task(run())
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        task.add_done_callback(lambda _: work.close())


async def _followed_a_link(page: Page, url: str) -> bool:
    """The headless shell calls every first address typed, and begins a link's tab with none."""
    session = await page.context.new_cdp_session(page)
    try:
        entries = (await session.send("Page.getNavigationHistory"))["entries"]
    finally:
        await session.detach()
    return all(
        entry["transitionType"] in ("link", "form_submit") or entry["userTypedURL"] in ("", url)
        for entry in entries[:1]
    )
