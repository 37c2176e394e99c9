"""Reading addresses the way a browser does. Nothing here makes a connection."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

# It follows the WHATWG standard, as Chromium does. urllib disagrees with both about the host of
# `http://a\@b`, `http://0x7f.1` and names outside ASCII.
from pydantic_core import Url, ValidationError

from surefoot.errors import UsageError

WEB_SCHEMES = ("http", "https", "ws", "wss")

_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|\[[0-9a-f:]+\]")
_IN_PROSE = re.compile(
    r"""https?://[^\s"'<>`“”‘’]+
      | (?<![\w@./\\-])  # not the tail of an email address or of a path
        (?: localhost | \d{1,3}(?:\.\d{1,3}){3} | (?:[\w-]{1,63}\.){1,10}[^\W\d_]{2,63} )
        (?::\d{1,5})? (?![\w-]|[\w.+-]{0,64}@) (?:/[^\s"'<>`“”‘’]*)?""",
    re.IGNORECASE | re.VERBOSE,
)


def parse(url: str) -> Url | None:
    try:
        return Url(url)
    except (ValidationError, UnicodeError):
        return None


def addresses_in(instruction: str) -> list[str]:
    """The URLs and hosts that a text names."""
    return [found.rstrip(".,;:!?)") for found in _IN_PROSE.findall(instruction)]


def is_private(host: str) -> bool:
    """Whether a parsed host is, by its name or number, this machine or its network."""
    name = host.rstrip(".")
    try:
        address = ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return "." not in name or name.endswith(_LOCAL_SUFFIXES)
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64 or int(address) >> 32 in (0, 0xFFFF):  # an IPv4 address inside
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return True
    return not address.is_global or address.is_multicast


@dataclass(frozen=True)
class HostPattern:
    """`example.com`, `example.com:8443`, or `*.example.com` for it and every host below it."""

    host: str
    port: int | None = None
    wildcard: bool = False

    @classmethod
    def read(cls, text: str) -> HostPattern | None:
        """A pasted URL stands for its host. None when the text is neither."""
        rest = re.sub(r"(?i)^(http|ws)s?://", "", text.strip())
        authority = re.split(r"[/\\?#]", rest, maxsplit=1)[0]
        url = parse(f"http://{authority.removeprefix('*.')}")
        if not url or authority.endswith(":") or not _HOST.fullmatch(url.host or ""):
            return None
        port = url.port if re.search(r":\d+$", authority) else None
        return cls(url.host or "", port, authority.startswith("*."))

    def matches(self, url: Url) -> bool:
        host = url.host or ""
        named = host == self.host or (self.wildcard and host.endswith(f".{self.host}"))
        return named and self.port in (None, url.port)

    def url_patterns(self) -> list[str]:
        """The same in the browser's URLPattern syntax."""
        host = self.host.replace(":", r"\:")
        hosts = [host, f"*.{host}"] if self.wildcard else [host]
        # A URL on its scheme's default port has none to match.
        schemes = {80: ["http", "ws"], 443: ["https", "wss"]}.get(self.port or 0, ["*"])
        return [f"{scheme}://{name}:{self.port or '*'}/*" for name in hosts for scheme in schemes]

    def __str__(self) -> str:
        return f"{'*.' * self.wildcard}{self.host}{f':{self.port}' if self.port else ''}"


def host_patterns(domains: str | Iterable[str], option: str) -> tuple[HostPattern, ...]:
    """Read the user's list of domains. `option` is what an error calls it."""
    patterns = []
    for domain in [domains] if isinstance(domains, str) else domains:
        pattern = HostPattern.read(domain) if isinstance(domain, str) else None
        if pattern is None:
            raise UsageError(
                f"{option} has {domain!r}, which is not a host. "
                "Give one host an entry, such as 'example.com' or '*.example.com'."
            )
        patterns.append(pattern)
    return tuple(patterns)


def same_site(first: str, second: str) -> bool:
    """Whether two hosts have one owner, judged cautiously.

    One must be the other or lie below it, `www.` aside, with no public suffix such as `github.io`
    between them. Siblings do not count: `acme.host.com` and `evil.host.com` may be two customers.
    """
    if first == second:
        return True
    upper, lower = sorted((first.removeprefix("www."), second.removeprefix("www.")), key=len)
    return f".{lower}".endswith(f".{upper}") and same_owner(first, second)


def same_owner(first: str, second: str) -> bool:
    """Whether two hosts lie under one registered domain, as `app.` and `api.example.com` do."""
    if first == second:
        return True
    owner = _suffixes().privatesuffix(first)
    return owner is not None and owner == _suffixes().privatesuffix(second)


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
