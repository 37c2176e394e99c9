"""Enforces a task's site policy in the browser, before a request leaves.

Requests are paused on a browser-level session, the only place that sees every redirect and a
popup's first request. That session sees everybody's tabs, so a request that the policy refuses is
stopped only once it is known to come from this run.
"""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any, Self

from playwright.async_api import CDPSession, Frame
from playwright.async_api import Error as PlaywrightError

from surefoot.browser.relay import Message, Relay
from surefoot.browser.side_doors import is_speculation, paused_requests, side_doors
from surefoot.errors import BrowserError
from surefoot.safety.addresses import WEB_SCHEMES, parse
from surefoot.safety.sites import SitePolicy, brief

if TYPE_CHECKING:
    from surefoot.browser.tab import Tab
    from surefoot.browser.tabs import Tabs

DEADLINE_S = 15.0  # for the browser process to answer
READY_S = 4.0  # for a running page or frame to confirm the strict rules
LIFT_DEADLINE_S = 2.0
MAX_QUIET_NOTICES = 5  # hosts of blocked frames and resources that the model hears of


class Guard:
    """While it is entered, the run's tabs and all that they open obey the policy."""

    def __init__(self, tabs: Tabs, policy: SitePolicy) -> None:
        self._tabs = tabs
        self._policy = policy
        self._session: CDPSession | None = None
        self._context_id: str | None = None
        self._pages: dict[str, asyncio.Task[Relay | None]] = {}  # this run's, by target id
        self._joined: set[str] = set()  # those of them that the run has taken up as tabs
        self._relays: dict[str, Relay] = {}  # by session id
        self._orphans: set[str] = set()  # new tabs with no opener, before their first request
        self._reported: set[str] = set()
        self._work: set[asyncio.Task[Any]] = set()
        self._starting: list[asyncio.Task[Any]] | None = None  # what installing waits for
        self._undo = ExitStack()

    async def __aenter__(self) -> Self:
        if not self._policy.restricts:
            return self
        try:
            async with asyncio.timeout(DEADLINE_S):
                await self._install()
        except BaseException as error:
            await self.__aexit__()
            if not isinstance(error, PlaywrightError | TimeoutError):
                raise
            raise BrowserError(
                "The browser has closed or stopped answering, so the site policy could not be "
                "put in place and the task did not start."
            ) from error
        return self

    async def __aexit__(self, *error: object) -> None:
        if self._session is None:
            return
        self._undo.close()
        try:
            if self._work:  # detaching would let the requests that are still paused go
                await asyncio.wait(self._work, timeout=LIFT_DEADLINE_S)
        finally:
            session, self._session = self._session, None
            for task in self._work:
                task.cancel()
            with suppress(PlaywrightError, TimeoutError):
                await asyncio.wait_for(session.detach(), LIFT_DEADLINE_S)

    async def _install(self) -> None:
        first = self._tabs.current
        browser = first.page.context.browser
        if browser is None:
            raise BrowserError("This page has no browser that could enforce a site policy.")
        session = self._session = await browser.new_browser_cdp_session()
        self._context_id = (await self._target(first.target_id)).get("browserContextId")
        await self._send("Target.setDiscoverTargets", {"discover": True})
        # Only now, since discovery begins by announcing the targets that were there before.
        session.on("Target.targetCreated", self._on_target)
        session.on("Target.targetDestroyed", self._on_target_gone)
        session.on("Target.receivedMessageFromTarget", self._on_message)
        session.on("Fetch.requestPaused", self._on_paused)
        await self._send("Fetch.enable", {"patterns": paused_requests(self._policy)})
        self._starting = []
        self._tabs.on_new.append(self._on_tab)
        self._undo.callback(self._tabs.on_new.remove, self._on_tab)
        for tab in self._tabs.all:
            if tab.holders:  # the others are only on offer, until the run switches to them
                self._on_tab(tab)
        self._starting += self._pages.values()
        while self._starting:  # each may add the frames and workers inside it
            await self._starting.pop(0)
        self._starting = None

    # Which tabs are this run's

    def _on_tab(self, tab: Tab) -> None:
        self._claim(tab.target_id)
        self._joined.add(tab.target_id)
        shown = tab.page.url

        # Chromium never pauses a document that it prefetched for a page, so that one is left.
        def on_navigated(frame: Frame) -> None:
            nonlocal shown
            if frame.parent_frame:
                return
            self._policy.arrive(frame.url)
            reason = _origin(frame.url) != _origin(shown) and self._policy.refusal(frame.url)
            if reason:
                self._report(frame.url, reason, is_tab=True)
                self._spawn(self._leave(tab.target_id, shown))
            else:
                shown = frame.url

        tab.page.on("framenavigated", on_navigated)
        self._undo.callback(tab.page.remove_listener, "framenavigated", on_navigated)

    async def _leave(self, target_id: str, previous_url: str) -> None:
        url = "about:blank" if self._policy.refusal(previous_url) else previous_url
        if relay := await self._relay(target_id):
            await relay.post("Page.navigate", {"url": url})

    def _on_target(self, event: Message) -> None:
        target = event["targetInfo"]
        if target["type"] != "page" or target.get("browserContextId") != self._context_id:
            return
        if target.get("openerId") in self._pages:
            self._claim(target["targetId"])
        elif not target.get("openerId"):
            self._orphans.add(target["targetId"])

    def _on_target_gone(self, event: Message) -> None:
        self._pages.pop(event["targetId"], None)
        self._orphans.discard(event["targetId"])

    def _on_message(self, event: Message) -> None:
        if relay := self._relays.get(event["sessionId"]):
            relay.receive(event["message"])

    def _claim(self, target_id: str) -> None:
        if target_id not in self._pages:
            self._pages[target_id] = self._spawn(self._attach(target_id))

    async def _relay(self, page_id: str) -> Relay | None:
        """The session on one of our tabs, once that tab is prepared."""
        return await asyncio.shield(self._pages[page_id]) if page_id in self._pages else None

    async def _attach(self, target_id: str) -> Relay | None:
        with suppress(PlaywrightError):  # it has closed already
            attached = await self._send("Target.attachToTarget", {"targetId": target_id})
            relay = Relay(self._send, attached["sessionId"], self._on_child)
            self._relays[attached["sessionId"]] = relay
            await self._prepare(relay)
            return relay
        return None

    def _on_child(self, relay: Relay) -> None:
        async def prepare_and_release() -> None:
            await self._prepare(relay)
            await relay.post("Runtime.runIfWaitingForDebugger", {})

        task = self._spawn(prepare_and_release())
        if self._starting is not None:
            self._starting.append(task)

    async def _prepare(self, relay: Relay) -> None:
        commands = side_doors(self._policy)
        if self._starting is None or not self._policy.strict:
            for method, params in commands:
                await relay.post(method, params)
            return
        # What is already running must have taken the rules in before the task acts.
        with suppress(TimeoutError):  # a frozen frame makes no requests
            async with asyncio.timeout(READY_S):
                await asyncio.gather(*(relay.ask(*command) for command in commands))

    # What becomes of a request

    def _on_paused(self, event: Message) -> None:
        self._spawn(self._decide(event))

    async def _decide(self, event: Message) -> None:
        url, frame_id = event["request"]["url"], event.get("frameId", "")
        request = {"requestId": event["requestId"]}
        if "responseStatusCode" in event or "responseErrorReason" in event:
            if is_speculation(event) and await self._owns(frame_id):
                await self._send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
            else:
                await self._send("Fetch.continueRequest", request)
            return
        if frame_id in self._orphans:
            self._orphans.remove(frame_id)
            if self._is_our_middle_click(event["request"]["headers"].get("Referer")):
                self._claim(frame_id)
        is_tab = frame_id in self._pages and event["resourceType"] == "Document"
        if is_tab:
            await self._relay(frame_id)
            self._policy.arrive(url)
        reason = self._policy.refusal(url)
        if reason is None or not await self._owns(frame_id):
            await self._send("Fetch.continueRequest", request)
            return
        self._report(url, reason, is_tab)
        # Any other reason would replace the page with an error page.
        await self._send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
        if is_tab and self._is_empty_popup(frame_id):
            await self._send("Target.closeTarget", {"targetId": frame_id})

    def _is_empty_popup(self, target_id: str) -> bool:
        return target_id not in self._joined or any(
            tab.target_id == target_id and self._tabs.opened(tab) and tab.url in ("", "about:blank")
            for tab in self._tabs.all
        )

    def _is_our_middle_click(self, referrer: str | None) -> bool:
        """Whether the first request of a tab with no opener comes from a link of ours."""
        if referrer:
            return self._shows_origin_of(referrer)
        ours = [tab for tab in self._tabs.all if tab.target_id in self._joined]
        if any(tab.activity.expects_tab for tab in ours):
            return True
        # A tab that a program or a person opens is blank before it requests anything.
        others = {page for tab in ours for page in tab.page.context.pages}
        others -= {tab.page for tab in ours}
        return all(page.url.startswith(("http", "file")) for page in others)

    async def _owns(self, frame_id: str) -> bool:
        if frame_id in self._pages:
            return True
        target = await self._target(frame_id)
        if target.get("type") in ("service_worker", "shared_worker"):
            in_context = target.get("browserContextId") == self._context_id
            return in_context and self._shows_origin_of(target["url"])
        if target.get("type") == "page":
            return False
        return any(await asyncio.gather(*(self._has(page, frame_id) for page in self._pages)))

    async def _has(self, page_id: str, frame_id: str) -> bool:
        # The browser process answers this from the tab's whole frame tree, across sites and even
        # when the page is frozen. Page.getFrameTree does neither.
        relay = await self._relay(page_id)
        if relay is None:
            return False
        try:
            async with asyncio.timeout(DEADLINE_S):
                reply = await relay.ask("Storage.getStorageKey", {"frameId": frame_id})
        except PlaywrightError:
            return False  # the tab has closed
        except TimeoutError:
            return page_id in self._pages
        return "not found" not in reply.get("error", {}).get("message", "")

    def _shows_origin_of(self, url: str) -> bool:
        frames = [frame for tab in self._tabs.all if tab.holders for frame in tab.page.frames]
        return _origin(url) in {_origin(frame.url) for frame in frames}

    def _report(self, url: str, reason: str, is_tab: bool) -> None:
        if is_tab:
            self._tabs.report_blocked(f"Blocked {brief(url)}: {reason}.")
        elif reason not in self._reported and len(self._reported) < MAX_QUIET_NOTICES:
            self._reported.add(reason)
            self._tabs.notify(f"Blocked a part of the page: {reason}.")

    async def _target(self, target_id: str) -> Message:
        """Empty for a frame that is no target of its own."""
        with suppress(PlaywrightError):
            reply = await self._send("Target.getTargetInfo", {"targetId": target_id})
            return dict(reply["targetInfo"])
        return {}

    async def _send(self, method: str, params: Message) -> Message:
        if self._session is None:
            raise PlaywrightError("The guard has been lifted.")
        return await self._session.send(method, params)

    def _spawn(self, work: Coroutine[Any, Any, Relay | None]) -> asyncio.Task[Relay | None]:
        async def run() -> Relay | None:
            with suppress(PlaywrightError):  # the request, its tab or the browser is gone
                return await work
            return None

        task = asyncio.create_task(run())
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        task.add_done_callback(lambda _: work.close())  # it may be cancelled before it starts
        return task


def _origin(url: str) -> tuple[str | None, int | None] | str:
    address = parse(url)
    return (address.host, address.port) if address and address.scheme in WEB_SCHEMES else url
