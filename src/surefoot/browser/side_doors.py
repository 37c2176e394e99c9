"""The ways around the guard's browser-level pause, and the commands that close them."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from surefoot.browser.relay import Message
from surefoot.safety.sites import SitePolicy

_NO_BUFFERS = {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0}
_UNTHROTTLED = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}


def side_doors(policy: SitePolicy) -> list[tuple[str, Message]]:
    """What to send to each of the run's pages, frames and workers."""
    if policy.allowed is None:
        return []
    disarm = {"source": _disarming(), "worldName": "surefoot-guard", "runImmediately": True}
    commands: list[tuple[str, Message]] = [
        ("Network.enable", _NO_BUFFERS),
        # A service worker left by an earlier visit would answer for its site, unpaused.
        ("Network.setBypassServiceWorker", {"bypass": True}),
        ("Page.enable", {}),
        ("Page.addScriptToEvaluateOnNewDocument", disarm),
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


def paused_requests(policy: SitePolicy) -> list[Message]:
    """The patterns of what the guard has to see."""
    patterns: list[Message] = [{} if policy.strict else {"resourceType": "Document"}]
    if policy.allowed is not None:  # the file that a Speculation-Rules header names
        patterns.append({"resourceType": "Other", "requestStage": "Response"})
    return patterns


def is_speculation(response: Message) -> bool:
    """Whether a paused response holds rules for prefetching, which need this content type."""
    return any(
        header["name"].lower() == "content-type" and "speculationrules" in header["value"].lower()
        for header in response.get("responseHeaders", ())
    )


@cache
def _disarming() -> str:
    return (Path(__file__).parents[1] / "view/js/guard/speculation.js").read_text(encoding="utf-8")
