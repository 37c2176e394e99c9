"""CDP sessions carried inside another one.

Playwright gives a session only for a page or frame that it has already reported, which is too late
for a popup's first request, and none for a worker. These reach any target at once, and they all
end, with whatever they set, when the outermost session is detached.
"""

from __future__ import annotations

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable
from typing import Any

Message = dict[str, Any]
Send = Callable[[str, Message], Awaitable[Any]]


class Relay:
    """A session on one target. `on_child` is told of each target that it attaches to in turn."""

    def __init__(self, parent: Send, session_id: str, on_child: Callable[[Relay], None]) -> None:
        self._parent = parent
        self._session_id = session_id
        self._on_child = on_child
        self._numbers = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Message]] = {}
        self._children: dict[str, Relay] = {}

    async def post(self, method: str, params: Message) -> None:
        """Send without waiting for the reply, which a busy or unborn page would hold back."""
        await self._send(next(self._numbers), method, params)

    async def ask(self, method: str, params: Message) -> Message:
        """The whole reply: it has either `result` or `error`."""
        number = next(self._numbers)
        self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            await self._send(number, method, params)
            return await self._replies[number]
        finally:
            del self._replies[number]

    def receive(self, text: str) -> None:
        message = json.loads(text)
        method, params = message.get("method"), message.get("params", {})
        if (reply := self._replies.get(message.get("id"))) and not reply.done():
            reply.set_result(message)
        elif method == "Target.attachedToTarget":
            child = Relay(self.post, params["sessionId"], self._on_child)
            self._children[params["sessionId"]] = child
            self._on_child(child)
        elif method == "Target.detachedFromTarget":
            self._children.pop(params["sessionId"], None)
        elif method == "Target.receivedMessageFromTarget" and params["sessionId"] in self._children:
            self._children[params["sessionId"]].receive(params["message"])

    async def _send(self, number: int, method: str, params: Message) -> None:
        message = json.dumps({"id": number, "method": method, "params": params})
        await self._parent(
            "Target.sendMessageToTarget", {"sessionId": self._session_id, "message": message}
        )
