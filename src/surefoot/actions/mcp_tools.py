"""The tools of MCP servers, as actions."""

from __future__ import annotations

import asyncio
import base64
import importlib
import json
import tempfile
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import IO, TYPE_CHECKING, Any, TextIO, cast

from surefoot.actions.context import ActionContext
from surefoot.actions.executor import Executor
from surefoot.actions.mcp_config import ServerConfig
from surefoot.actions.registry import ActionSpec, Registry
from surefoot.errors import ActionError, SurefootError, UsageError
from surefoot.results import Action

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import ContentBlock, Tool

START_S = 60.0  # a command such as npx may have to fetch the server first
CALL_S = 300.0
_LAST_WORDS = 400  # characters of a failed server's stderr


class McpTool(ActionSpec):
    def __init__(self, client: Client, tool: Tool) -> None:
        # A tool's own word that it only reads is not enough to skip approval.
        super().__init__(tool.name, tool.description or "", "input")
        self._client = client
        self._schema: dict[str, Any] = tool.input_schema
        # `type` names the action, so a field of that name goes by another.
        self._alias = "type_"
        while self._alias in self._schema.get("properties", {}):
            self._alias += "_"

    def schema(self) -> dict[str, Any]:
        rename = {"type": self._alias}
        fields = self._schema.get("properties", {})
        return self._schema | {
            "properties": {rename.get(name, name): field for name, field in fields.items()},
            "required": [rename.get(name, name) for name in self._schema.get("required", ())],
        }

    def validate(self, action: Action) -> dict[str, Any]:
        """The server judges the values. A null counts as left out, unless the field is required."""
        required, given = self.schema()["required"], action.model_extra or {}
        if missing := [name for name in required if name not in given]:
            raise ActionError(f"Invalid {self.name}: it needs {', '.join(missing)}.")
        return {
            "type" if name == self._alias else name: value
            for name, value in given.items()
            if value is not None or name in required
        }

    async def invoke(self, context: ActionContext, arguments: dict[str, Any]) -> Any:
        result = await self._client.call_tool(self.name, arguments, read_timeout_seconds=CALL_S)
        text = "\n".join(_as_text(block, context) for block in result.content)
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        if result.is_error:
            raise ActionError(text or "the tool gave no reason")
        return text or None


def _as_text(block: ContentBlock, context: ActionContext) -> str:
    if block.type == "text":
        return block.text
    if block.type == "image" and block.mime_type == "image/png":
        context.outcome.image = base64.b64decode(block.data)
        return "(an image)"
    if block.type == "resource_link":
        return f"{block.name}: {block.uri}"
    if block.type == "resource" and (text := getattr(block.resource, "text", None)):
        return str(text)
    return f"(content of the kind {block.type}, which cannot be shown)"


@asynccontextmanager
async def mcp_tools(executor: Executor, configs: Sequence[ServerConfig]) -> AsyncIterator[None]:
    """Add the servers' tools to the executor's actions. Leaving ends the servers that it began."""
    if configs:
        await asyncio.to_thread(importlib.import_module, "mcp")  # slow, and the page is live
    servers = [_Server(config) for config in configs]
    try:
        for server in servers:
            tools = await server.tools()
            if taken := [tool.name for tool in tools if tool.name in executor.registry]:
                raise UsageError(
                    f"The MCP server {server.label} has a tool called {taken[0]!r}, as has another "
                    f'action. Leave it out with "exclude": {json.dumps(taken)}.'
                )
            executor.registry = Registry([*executor.registry, *tools])
        yield
    finally:
        if servers:
            await asyncio.wait([server.end() for server in servers])


class _Server:
    """Has a task of its own, since the SDK cancels the task that opened it when a server fails."""

    def __init__(self, config: ServerConfig) -> None:
        self.label = config.label
        self._config = config
        self._listed: asyncio.Future[tuple[Client, list[Tool]]] = asyncio.Future()
        self._failure = "it did not answer in time"
        self._ended = asyncio.Event()
        self._keeper = asyncio.create_task(self._keep())

    async def tools(self) -> list[McpTool]:
        either: list[asyncio.Future[Any]] = [self._listed, self._keeper]
        await asyncio.wait(either, timeout=START_S, return_when=asyncio.FIRST_COMPLETED)
        if not self._listed.done():
            raise SurefootError(
                f"The MCP server {self.label} did not start: {self._failure}. "
                f"Check its {'url' if self._config.url else 'command'}."
            )
        client, tools = self._listed.result()
        return [McpTool(client, tool) for tool in self._chosen(tools)]

    def end(self) -> asyncio.Task[None]:
        self._ended.set()
        if not self._listed.done():
            self._keeper.cancel()
        return self._keeper

    def _chosen(self, tools: list[Tool]) -> Iterable[Tool]:
        include, exclude = self._config.include, self._config.exclude
        names = [tool.name for tool in tools]
        # A misspelt name in `exclude` would leave that tool on offer.
        if unknown := [name for name in [*(include or ()), *exclude] if name not in names]:
            raise UsageError(
                f"The MCP server {self.label} has no tool {unknown[0]!r} to include or exclude. "
                f"It has: {', '.join(names)}."
            )
        wanted = set(names if include is None else include) - set(exclude)
        return (tool for tool in tools if tool.name in wanted)

    async def _keep(self) -> None:
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr:
            try:
                async with AsyncExitStack() as stack:
                    client = await _connect(self._config, stderr, stack)
                    self._listed.set_result((client, await _list_tools(client)))
                    await self._ended.wait()
            except Exception as error:  # each transport has errors of its own, often in a group
                stderr.seek(0)
                said = " ".join(stderr.read()[-_LAST_WORDS:].split())
                self._failure = _innermost(error) + (f" (it wrote: {said})" if said else "")


async def _connect(config: ServerConfig, stderr: IO[str], stack: AsyncExitStack) -> Client:
    import httpx2
    from mcp import Client, StdioServerParameters
    from mcp.client.sse import sse_client
    from mcp.client.stdio import stdio_client
    from mcp.client.streamable_http import streamable_http_client

    if config.command:
        # Besides `env`, the SDK passes on only what a program needs to run, such as PATH and HOME.
        child = StdioServerParameters(
            command=str(config.command),
            args=list(map(str, config.args)),
            env=config.env,
            cwd=config.cwd,
        )
        transport = stdio_client(child, cast(TextIO, stderr))
    elif config.type == "sse":
        transport = sse_client(config.url, config.headers)
    else:
        http = httpx2.AsyncClient(headers=config.headers, timeout=CALL_S)
        transport = streamable_http_client(
            config.url,
            http_client=await stack.enter_async_context(http),
            keep_open_on_network_error=True,
        )
    return await stack.enter_async_context(Client(transport))


async def _list_tools(client: Client) -> list[Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _innermost(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
