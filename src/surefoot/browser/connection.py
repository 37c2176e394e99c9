"""A protocol session with one renderer: a tab's, or that of a frame from another site."""

from __future__ import annotations

import asyncio
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from surefoot.browser.document import Document
from surefoot.browser.events import listen
from surefoot.browser.scripts import observer_source

if TYPE_CHECKING:
    from surefoot.browser.tab import Tab

Event = dict[str, Any]
_NO_BUFFERS = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0}


class Connection:
    """Keeps the tab's documents and its pending navigations in step with the renderer's."""

    def __init__(self, tab: Tab, session: CDPSession) -> None:
        self.tab = tab
        self.session = session
        self._world = f"surefoot-{uuid.uuid4().hex}"
        self._documents: dict[str, Document] = {}
        self._early: set[str] = set()  # frames whose documents were there before we were
        self._started = False
        self._posted: set[asyncio.Task[None]] = set()
        activity = tab.activity
        handlers = {
            "Runtime.executionContextCreated": self._on_context,
            "Runtime.executionContextDestroyed": self._on_context_gone,
            "Runtime.executionContextsCleared": lambda _: self._forget(list(self._documents)),
            "Page.frameRequestedNavigation": activity.on_navigation_requested,
            "Page.frameStartedNavigating": activity.on_navigation_started,
            "Page.frameNavigated": lambda event: activity.on_arrived(event["frame"]["id"]),
            "Page.navigatedWithinDocument": activity.on_same_document,
            "Page.frameStoppedLoading": activity.on_stopped,
            "Page.frameDetached": lambda event: activity.on_arrived(event["frameId"]),
            "Page.windowOpen": activity.expect_tab,
            "Page.javascriptDialogClosed": lambda _: tab.on_dialog_closed(),
            "Page.fileChooserOpened": lambda _: activity.expect("chooser"),
            "Network.requestWillBeSent": activity.on_request,
            "Network.responseReceived": activity.on_response,
            "Network.loadingFinished": activity.on_request_ended,
            "Network.loadingFailed": activity.on_request_ended,
        }
        for name, handler in handlers.items():
            listen(session, name, handler)
        self.ready = asyncio.create_task(self._start())
        self.ready.add_done_callback(lambda _: tab.wake())

    async def _start(self) -> None:
        observer = {"source": observer_source(), "worldName": self._world, "runImmediately": True}
        with suppress(PlaywrightError):  # the tab has closed, which its own event reports
            await asyncio.gather(
                self.session.send("Page.enable", {"enableFileChooserOpenedEvent": True}),
                self.session.send("Runtime.enable"),
                self.session.send("Page.addScriptToEvaluateOnNewDocument", observer),
                self.session.send("Network.enable", _NO_BUFFERS),
            )
        self._started = True

    def predates_hook(self, document: Document) -> bool:
        return document.page_world["uniqueId"] in self._early

    def post(self, method: str, params: Event) -> None:
        """Send without waiting for the answer. Messages keep their order."""

        async def send() -> None:
            with suppress(PlaywrightError):
                await self.session.send(method, params)

        task = asyncio.create_task(send())
        self._posted.add(task)
        task.add_done_callback(self._posted.discard)

    def close(self) -> None:
        self._forget(list(self._documents))

    def _on_context(self, event: Event) -> None:
        context = event["context"]
        frame_id = context.get("auxData", {}).get("frameId", "")
        if context.get("auxData", {}).get("isDefault"):
            self._forget([frame_id])
            self._documents[frame_id] = Document(self, frame_id, context)
            if frame_id == self.tab.target_id:
                self.tab.activity.unhooked = not self._started
            if not self._started:
                self._early.add(context["uniqueId"])
        elif context["name"] == self._world and (document := self._documents.get(frame_id)):
            document.our_world = context
            self.tab.documents[frame_id] = document
            self.tab.activity.touch()
            if self._started and frame_id == self.tab.target_id:
                document.lend_listeners()  # now, while the page waits for its files

    def _on_context_gone(self, event: Event) -> None:
        gone = event["executionContextUniqueId"]
        self._forget([id for id, d in self._documents.items() if d.page_world["uniqueId"] == gone])

    def _forget(self, frame_ids: list[str]) -> None:
        for frame_id in frame_ids:
            if document := self._documents.pop(frame_id, None):
                document.alive = False
                if self.tab.documents.get(frame_id) is document:
                    del self.tab.documents[frame_id]
        self.tab.wake()
