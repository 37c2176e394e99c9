"""What a tab has sent to change something, and how the sites answered."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from surefoot.safety.addresses import same_owner

if TYPE_CHECKING:
    from surefoot.browser.tab import Tab

GATEWAY_ERRORS = (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)

_KEPT = 200
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_SUBMITTING = ("Document", "Fetch", "XHR")  # beacons are left out
_ABANDONED = "net::ERR_ABORTED"  # by the page itself, which may not care for the answer
_NEVER_LEFT = re.compile(
    "NOT_RESOLVED|CONNECTION_(REFUSED|FAILED)|BLOCKED_BY_C|DISCONNECTED|_CERT_"
)
_STATISTICS = re.compile(r"/(analytics|telemetry|beacon|rum|heartbeat)/?$", re.I)

Event = dict[str, Any]


@dataclass(eq=False)
class Post:
    """A request that is no GET. With neither a status nor an error, it is still under way."""

    url: str  # without its query
    is_page: bool  # its answer is the tab's next document
    content: int  # a hash of its address and body
    prompted: bool  # it was sent during an action
    background: bool  # it is known to be the page's own doing
    like: Post | None  # the last that went to this address with no action
    redirected: bool = False
    status: int = 0
    error: str = ""

    def is_to(self, page_url: str) -> bool:
        hosts = (urlsplit(url).hostname or "" for url in (self.url, page_url))
        return self.is_page or same_owner(*hosts)

    @property
    def is_incidental(self) -> bool:
        """Whether it says nothing of an action: a page's load, a poll, or what failed before."""
        like = self.like
        fails_anyway = like and self.has_failed and str(like) == str(self)
        return self.background or bool(fails_anyway or (like and like.content == self.content))

    @property
    def has_failed(self) -> bool:
        return self.status >= HTTPStatus.BAD_REQUEST if self.status else self.error != _ABANDONED

    @property
    def is_in_doubt(self) -> bool:
        """Whether the site may have acted on it, although no answer says so."""
        if self.redirected:  # it was taken, and only the page after it may have failed
            return self.has_failed
        if self.status:
            return self.status in GATEWAY_ERRORS
        return not _NEVER_LEFT.search(self.error)

    def __str__(self) -> str:
        return f"HTTP {self.status}" if self.status else self.error or "no answer"


def posts_of(tabs: Iterable[Tab]) -> list[Post]:
    return [post for tab in tabs for post in tab.activity.posts.all]


def failure(posts: Iterable[Post], page_url: str) -> Post | None:
    """The last post to the page's own site, if all failed. One alone may be a retry or a log."""
    own = [post for post in posts if post.is_to(page_url) and not post.is_incidental]
    return own[-1] if own and all(post.has_failed for post in own) else None


class Posts:
    """The latest of one tab, from the events that the browser sends anyway."""

    def __init__(self) -> None:
        self._posts: dict[str, Post] = {}  # by request id
        self._acting = False
        self._untouched = True  # no action has been taken on this document

    def on_action(self, *, running: bool) -> None:
        self._acting = running
        self._untouched &= not running

    @property
    def all(self) -> list[Post]:
        return list(self._posts.values())

    def on_request(self, event: Event, *, is_page: bool) -> None:
        key, request = event["requestId"], event["request"]
        if request["method"] not in _SAFE_METHODS and event.get("type") in _SUBMITTING:
            self._posts[key] = self._post(request, is_page)
            if len(self._posts) > _KEPT:
                del self._posts[next(iter(self._posts))]
        elif post := self._posts.get(key):
            post.redirected = True

    def _post(self, request: Event, is_page: bool) -> Post:
        url = request["url"].partition("?")[0]
        content = hash((request["url"], request.get("postData")))
        prompted = is_page or (self._acting and not self._untouched)
        background = not is_page and (self._untouched or bool(_STATISTICS.search(url)))
        earlier = (each for each in reversed(self.all) if each.url == url and not each.prompted)
        like = None if is_page else next(earlier, None)
        if like:
            like.like, like.background = None, like.is_incidental  # or a poll would keep them all
        return Post(url, is_page, content, prompted, background, like)

    def on_response(self, key: str, status: int, *, is_page: bool) -> None:
        self._untouched |= is_page
        if post := self._posts.get(key):
            post.status = status
            if post.is_page:  # what a form's scripts sent on the side was no submission
                self._posts = {k: each for k, each in self._posts.items() if each.status}

    def on_error(self, key: str, error: str) -> None:
        if post := self._posts.get(key):
            post.error = error

    def on_page_left(self) -> None:
        """The requests of a document may end with it, and report nothing."""
        for post in self._posts.values():
            post.error = post.error or _ABANDONED
