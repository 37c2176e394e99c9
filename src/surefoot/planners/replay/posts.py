"""Whether an action had the page send something to its site, whatever its control is called."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from surefoot.browser.tab import Tab
from surefoot.safety.addresses import same_site

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@contextmanager
def watch_posts(tab: Tab) -> Iterator[list[str]]:
    """Gives a list that fills with the methods. Beacons and other sites' analytics are left out."""
    page, host = tab.page, urlsplit(tab.url).hostname or ""
    posts: list[str] = []

    def note(request: Any) -> None:
        own = same_site(host, urlsplit(request.url).hostname or "")
        counts = request.resource_type in (("document", "fetch", "xhr") if own else ("document",))
        if counts and request.method not in _SAFE_METHODS:
            posts.append(request.method)

    page.on("request", note)
    try:
        yield posts
    finally:
        page.remove_listener("request", note)
