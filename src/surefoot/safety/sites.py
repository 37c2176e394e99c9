"""Where a task may go."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from pydantic_core import Url

from surefoot.errors import ActionError, UsageError
from surefoot.safety.addresses import (
    WEB_SCHEMES,
    HostPattern,
    addresses_in,
    host_patterns,
    is_private,
    parse,
)


class SitePolicy:
    """The rules of one task. `browser.guard` enforces them on what pages do.

    With `allowed_domains`, documents come only from those hosts. Without, a task that began on a
    public site stays off private addresses that `instruction` does not name. `strict` extends
    the list from documents to every request.
    """

    def __init__(
        self,
        allowed_domains: Iterable[str] | None = None,
        start_url: str = "",
        instruction: str = "",
        strict: bool = False,
    ) -> None:
        if strict and allowed_domains is None:
            raise UsageError("strict_domains needs a list to enforce. Give allowed_domains too.")
        self.strict = strict
        self.allowed = (
            None if allowed_domains is None else host_patterns(allowed_domains, "allowed_domains")
        )
        self._named = [
            pattern for text in addresses_in(instruction) if (pattern := HostPattern.read(text))
        ]
        self._start = parse(start_url)
        self._folder: Path | None = None
        self._began_in_public: bool | None = None  # unknown while the tab is blank
        if self._start and self._start.scheme == "file":
            path = _local_path(self._start)
            self._folder = path if path.is_dir() else path.parent
            self._began_in_public = False
        self.arrive(start_url)

    @property
    def restricts(self) -> bool:
        """False when every request that a page can make is allowed."""
        unlisted = self.allowed is None and self._folder is None
        return not (unlisted and self._began_in_public is False)

    def arrive(self, url: str) -> None:
        """Note a document that is being opened: a task in a blank tab begins at its first."""
        address = parse(url)
        if self._began_in_public is None and address and address.scheme in WEB_SCHEMES:
            self._began_in_public = not is_private(address.host or "")

    def check(self, url: str) -> None:
        """Raise `ActionError` unless a planner may open this address."""
        address = parse(url)
        if address is None:
            raise ActionError(f"{url!r} is not a web address. Give one that starts with https://.")
        if address.scheme in ("http", "https"):
            reason = self.refusal(url)
        elif str(address) == "about:blank" or (address.scheme == "file" and address == self._start):
            reason = None
        else:
            reason = f"{address.scheme}: addresses are not allowed, only http and https"
        if reason:
            raise ActionError(f"Blocked {brief(url)}: {reason}.")

    def refusal(self, url: str) -> str | None:
        """Why the browser may not request this address, or None when it may."""
        address = parse(url)
        if address is None:
            return "it is not a valid address"
        if address.scheme == "file":
            if self._folder and _local_path(address).is_relative_to(self._folder):
                return None
            return "file: addresses are not allowed outside the folder of the file the user opened"
        if address.scheme not in WEB_SCHEMES:
            return None  # data:, blob: and the like reach no host
        if self.allowed is not None:
            if any(pattern.matches(address) for pattern in self.allowed):
                return None
            listed = ", ".join(map(str, self.allowed)) or "none"
            return f"{address.host} is not among the allowed domains ({listed})"
        if not self._began_in_public or not is_private(address.host or ""):
            return None
        if any(pattern.matches(address) for pattern in self._named):
            return None
        return (
            f"{address.host} is a local or private address, which is not allowed in a task that "
            "began on a public site unless the user names it"
        )


def brief(url: str) -> str:
    """An address, short enough for a message."""
    return url if len(url) <= 120 else f"{url[:119]}…"


def _local_path(address: Url) -> Path:
    from urllib.request import url2pathname  # slow to import, and only local files need it

    share = f"//{address.host}" if address.host else ""
    return Path(url2pathname(share + (address.path or "")).replace("\0", "")).resolve()
