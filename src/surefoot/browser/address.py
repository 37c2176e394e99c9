"""Addresses as people write them."""

from __future__ import annotations

import re
from pathlib import Path

from surefoot.errors import UsageError

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:(?!\d+(/|$))", re.I)
_LOCAL_HOST = re.compile(
    r"(localhost|[\w.-]+\.localhost|[\d.]+|\[[\da-f:]+\]|[\w.-]+:\d+)(:\d+)?(?=[/?#]|$)", re.I
)
_LOOKS_LIKE_A_FILE = re.compile(
    r"[./~\\].*|[a-z]:[\\/].*|(?!localhost/)[^./:]*([\\/][^?#]*)?\.(html?|xhtml|pdf|svg)", re.I
)


def with_scheme(address: str) -> str:
    """A bare host gets https, or http where a certificate is unlikely."""
    address = address.strip()
    if _SCHEME.match(address):
        return address
    return f"{'http' if _LOCAL_HOST.match(address) else 'https'}://{address}"


def to_url(given: str) -> str:
    """The URL for what the user gave: a URL, a bare host or a local file."""
    given = given.strip()
    if not given:
        raise UsageError("The address is empty. Give a URL or the path of a file.")
    if _SCHEME.match(given):
        return given
    path = Path(given).expanduser()
    if len(given) < 256 and path.is_file():
        return path.resolve().as_uri()
    if _LOOKS_LIKE_A_FILE.fullmatch(given):
        raise UsageError(f"There is no file {given}. Correct the path, or give a full URL.")
    return with_scheme(given)
