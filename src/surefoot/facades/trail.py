"""What is remembered about a user's tabs from one task to the next."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from playwright.async_api import Page

from surefoot.safety.addresses import parse


@dataclass(frozen=True)
class _Arrival:
    origin: tuple[object, ...]  # where the tab was left
    home: tuple[str, ...]  # what the user opened or named to get there


class Trail:
    """Which tab is current, and which sites the user chose rather than was led to.

    A site that a redirect or an earlier task led to must not pass for one that the user opened,
    or it would be given the user's secrets.
    """

    def __init__(self) -> None:
        self.current: Page | None = None
        self._arrivals: WeakKeyDictionary[Page, _Arrival] = WeakKeyDictionary()

    def opened(self, page: Page, url: str, *, chosen: bool = True) -> None:
        address = url if parse(url) else page.url  # it may be relative to the context's base_url
        self._arrivals[page] = _Arrival(_origin(page), (address,) if chosen else ())

    def task_ended(self, first: Page, last: Page, home: tuple[str, ...]) -> None:
        for page in (first, last):
            self._arrivals[page] = _Arrival(_origin(page), home)
        if self.current is first:  # a task on another tab leaves the current one alone
            self.current = last

    def home(self, page: Page) -> tuple[str, ...]:
        arrival = self._arrivals.get(page)
        if arrival and arrival.origin == _origin(page):
            return arrival.home
        return (page.url,)  # the user's own code has brought it there


def _origin(page: Page) -> tuple[object, ...]:
    url = parse(page.url)
    return (url.scheme, url.host, url.port) if url else ()
