"""The protocol, over stdin and stdout."""

from __future__ import annotations

import asyncio
import base64
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from surefoot.errors import BrowserError, Stop, SurefootError
from surefoot.mcp_server.session import Reply, Session
from surefoot.mcp_server.tools import INSTRUCTIONS, Tools


def server_for(session: Session) -> Server[Any]:
    tools = Tools(session)
    turn = asyncio.Lock()

    async def answer(name: str, arguments: dict[str, Any]) -> Reply:
        async with turn:
            try:
                return await tools.call(name, arguments)
            except BrowserError as error:
                return await session.recover(error)
            except (SurefootError, Stop) as error:
                return session.failure(error)

    async def list_tools(context: object, request: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools.listed())

    async def call_tool(_: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        work = asyncio.create_task(answer(request.name, request.arguments or {}))
        try:
            # The SDK cancels again and again, which would break off the tidying up too.
            reply = await asyncio.shield(work)
        finally:
            work.cancel()
        content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
        if reply.image:
            data = base64.b64encode(reply.image).decode()
            content.append(types.ImageContent(data=data, mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=reply.failed)

    return Server(
        "surefoot",
        version=version("surefoot"),
        instructions=INSTRUCTIONS + session.about,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve(session: Session) -> None:
    """Answer until the client closes stdin, and then close the browser."""
    server = server_for(session)
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        await session.close()
