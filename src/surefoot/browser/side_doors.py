"""The ways around the guard's browser-level pause, and the commands that close them."""

from __future__ import annotations

from surefoot.browser.relay import Message
from surefoot.safety.sites import SitePolicy

_NO_BUFFERS = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0}
_UNTHROTTLED = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}


def side_doors(policy: SitePolicy) -> list[tuple[str, Message]]:
    """What to send to each of the run's pages, frames and workers."""
    if policy.allowed is None:
        return []
    # A service worker left by an earlier visit would answer for its site, unpaused.
    commands: list[tuple[str, Message]] = [
        ("Network.enable", _NO_BUFFERS),
        ("Network.setBypassServiceWorker", {"bypass": True}),
    ]
    if not policy.strict:
        return commands
    # WebSockets are never paused, but they can be taken offline. The first match wins.
    rules = [
        {"urlPattern": pattern, "offline": False, **_UNTHROTTLED}
        for allowed in policy.allowed
        for pattern in allowed.url_patterns()
    ]
    rules.append({"urlPattern": "", "offline": True, **_UNTHROTTLED})
    return [
        *commands,
        ("Network.emulateNetworkConditionsByRule", {"matchedNetworkConditions": rules}),
        # A document that is already loaded starts to pause only when its own session asks too.
        ("Fetch.enable", {"patterns": [{"urlPattern": "none:"}]}),
        ("Target.setAutoAttach", {"autoAttach": True, "waitForDebuggerOnStart": True}),
    ]
