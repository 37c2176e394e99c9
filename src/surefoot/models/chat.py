"""Ask any chat model for one JSON object."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any, Self

from surefoot.models import clients
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.models.prompt import CACHE_POINT, Part, Question
from surefoot.models.replies import UnusableReply

if TYPE_CHECKING:
    from surefoot.models.connection import Connection

__all__ = ["CACHE_POINT", "ChatModel", "Part", "UnusableReply"]


class ChatModel:
    """One run's line to a model. It costs nothing until the first question."""

    def __init__(self, choice: ModelChoice, meter: Meter) -> None:
        self.choice = choice
        self._meter = meter
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()  # several questions may be asked at once
        self._opened = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._connection = None
        await self._opened.aclose()

    async def ask(
        self, *, system: str, parts: Sequence[Part], schema: dict[str, Any], name: str
    ) -> dict[str, Any]:
        """The model's answer. It is asked to follow `schema`, but the caller must check that.

        Raises `Stop("gave_up")` if the model refuses, `UnusableReply` if it gives no JSON
        object, and `ModelError` if the API fails for good.
        """
        connection = await self.connect()
        return await connection.ask(Question(system, parts, schema, name))

    async def connect(self) -> Connection:
        """Set up the client, if that is still to do. Nothing is sent."""
        async with self._connecting:
            if self._connection is None:
                model, connections = await asyncio.to_thread(clients.build, self.choice)
                from surefoot.models.connection import Connection

                await self._opened.enter_async_context(connections)
                self._connection = Connection(model, self.choice, self._meter)
            return self._connection
