"""Hearing a protocol session's events as they came."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from playwright.async_api import CDPSession


def listen(session: CDPSession, event: str, handler: Callable[[dict[str, Any]], object]) -> None:
    """`session.on` inspects the handler and copies the event, hundreds of times a page."""
    session._impl_obj.on(event, handler)
