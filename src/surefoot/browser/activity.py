"""What a tab is waiting for outside its documents: navigations, scripts and new tabs."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from surefoot.browser.posts import Posts

NAVIGATION_S = 30.0  # for a tab's next document to arrive
FRAME_S = 5.0  # for a frame's
SCRIPT_S = 4.0
NEW_TAB_S = 10.0
_REQUESTED_S = 0.5  # a navigation that has not started by then never will: mailto:, for one
_FOLLOWS_S = 0.2  # a request that begins so soon after an input, or its request, is caused by it

Event = dict[str, Any]


class Activity:
    def __init__(self, main_frame: str, wake: Callable[[], None]) -> None:
        self._main_frame = main_frame
        self._wake = wake
        self._until: dict[str, float] = {}  # deadlines, by frame or request id
        self._new_tabs: list[float] = []
        self._requested: set[str] = set()
        self._main_request = ""
        self.count = 0  # goes up whenever something ends, which may set off something else
        self.own_scripts = 0  # how many the top document has asked for
        self.navigating = False
        self.tab_url = ""  # of the last new tab that was asked for
        self.load_error = ""
        self.failures = 0
        self.status = 0  # HTTP, of the top document; 0 if it came before we did
        self.posts = Posts()
        # Scripts that ran before our hook may hold a `fetch` that it cannot see.
        self.unhooked = False
        self._input_at = self._caused_at = 0.0
        self._caused: dict[str, str] = {}  # endpoints since the last input, by request id
        self._polled: set[str] = set()

    @property
    def expects_tab(self) -> bool:
        self._new_tabs = [until for until in self._new_tabs if until > time.monotonic()]
        return bool(self._new_tabs)

    @property
    def leaving(self) -> bool:
        return self.navigating or self._main_frame in self._requested

    def seconds_left(self) -> float:
        """How much longer the things now pending deserve; zero when there are none."""
        now = time.monotonic()
        self._until = {key: until for key, until in self._until.items() if until > now}
        return max([now, *self._until.values(), *self._new_tabs]) - now

    def touch(self) -> None:
        self.count += 1
        self._wake()

    def expect(self, key: str) -> None:
        """Something that `end` will report."""
        self._await(key, SCRIPT_S)

    def on_input(self) -> None:
        self._input_at = self._caused_at = time.monotonic()
        self._caused = {key: url for key, url in self._caused.items() if key in self._until}

    def fail(self, cause: str) -> None:
        self.load_error = cause
        self.failures += 1

    def expect_tab(self, event: Event) -> None:
        self.tab_url = event["url"]
        self._new_tabs.append(time.monotonic() + NEW_TAB_S)

    def tab_came(self) -> None:
        del self._new_tabs[:1]
        self.touch()

    def on_navigation_requested(self, event: Event) -> None:
        if event["disposition"] in ("newTab", "newWindow"):
            self.expect_tab(event)
        elif event["disposition"] == "currentTab" and event["frameId"] not in self._until:
            self._requested.add(event["frameId"])
            self._await(event["frameId"], _REQUESTED_S)

    def on_navigation_started(self, event: Event) -> None:
        frame_id = event["frameId"]
        self._requested.discard(frame_id)
        if frame_id == self._main_frame:
            self._until.clear()
            self.navigating, self.load_error = True, ""
            self._main_request = event["loaderId"]
        self._await(frame_id, NAVIGATION_S if frame_id == self._main_frame else FRAME_S)

    def on_same_document(self, event: Event) -> None:
        # A page may rewrite its own address while a real navigation is on its way.
        if event["frameId"] in self._requested or event.get("navigationType") != "historyApi":
            self.on_arrived(event["frameId"])

    def on_stopped(self, event: Event) -> None:
        # The document before may finish loading just after the next one was asked for.
        if event["frameId"] not in self._requested:
            self.on_arrived(event["frameId"])

    def on_arrived(self, frame_id: str) -> None:
        self._requested.discard(frame_id)
        if frame_id == self._main_frame:
            self.navigating = False
            self.posts.on_page_left()
        self.end(frame_id)

    def on_request(self, event: Event) -> None:
        self.posts.on_request(event, is_page=self._is_page(event))
        if event.get("type") in ("Script", "Stylesheet") and event.get("loaderId"):
            self.own_scripts += event.get("frameId") == self._main_frame
            self._await(event["requestId"], SCRIPT_S)
        elif self.unhooked and event.get("type") == "Fetch":
            self._on_fetch(event["requestId"], event["request"]["url"].partition("?")[0])

    def _on_fetch(self, key: str, endpoint: str) -> None:
        now = time.monotonic()
        if now - self._caused_at > _FOLLOWS_S or now - self._input_at > SCRIPT_S:
            self._polled.add(endpoint)
        elif endpoint not in self._polled and endpoint not in self._caused.values():
            self._caused[key] = endpoint
            self._await(key, SCRIPT_S)

    def on_response(self, event: Event) -> None:
        status = event["response"]["status"]
        self.posts.on_response(event["requestId"], status, is_page=self._is_page(event))
        if self._is_page(event):
            self.status = status

    def _is_page(self, event: Event) -> bool:
        return event.get("type") == "Document" and event.get("frameId") == self._main_frame

    def on_request_ended(self, event: Event) -> None:
        if "errorText" in event:
            self.posts.on_error(event["requestId"], event["errorText"])
        if event["requestId"] in self._caused:
            self._caused_at = time.monotonic()
        if event["requestId"] == self._main_request and "errorText" in event:
            if event.get("canceled"):  # a download, an empty answer, or our own guard
                self.on_arrived(self._main_frame)
            else:
                self.fail(event["errorText"])
        self.end(event["requestId"])

    def _await(self, key: str, seconds: float) -> None:
        self._until[key] = time.monotonic() + seconds
        self._wake()

    def end(self, key: str) -> None:
        if self._until.pop(key, None):
            self.touch()
