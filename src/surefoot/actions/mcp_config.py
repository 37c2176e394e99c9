"""Which MCP servers to use, as the `mcp_servers` option or an `mcpServers` file names them."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from surefoot.errors import UsageError

# What other programs keep in the same file, and we have no use for.
_FOREIGN_KEYS = ("alwaysAllow", "autoApprove", "description", "disabled", "timeout", "trust")


def _also(*names: str) -> Any:
    return Field(validation_alias=AliasChoices(*names))


class ServerConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: str = ""
    command: str | Path = ""
    args: list[str | Path] = []
    env: dict[str, str] = {}
    cwd: Path | None = None
    url: str = ""
    headers: dict[str, str] = {}
    type: Literal["stdio", "http", "streamable-http", "streamableHttp", "sse"] | None = None
    include: Annotated[list[str] | None, _also("include", "include_tools", "includeTools")] = None
    exclude: Annotated[list[str], _also("exclude", "exclude_tools", "excludeTools")] = []

    @property
    def label(self) -> str:
        """Never its arguments or its whole address, which may hold a key."""
        return self.name or urlsplit(self.url).hostname or Path(self.command).name


def require_sdk() -> None:
    if importlib.util.find_spec("mcp") is None:
        raise UsageError("MCP needs an extra package. Run: pip install 'surefoot[mcp]'")


def check_servers(servers: Iterable[Mapping[str, Any]]) -> list[ServerConfig]:
    return [_checked(server, number) for number, server in enumerate(servers, 1)]


def _checked(given: Mapping[str, Any], number: int) -> ServerConfig:
    require_sdk()
    which = f"The MCP server {given.get('name') or number}"
    try:
        server = ServerConfig.model_validate({k: v for k, v in given.items() if v is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(
            f"{which} has a bad {first['loc'][0]!r}: {first['msg']}. "
            f"Its keys may be: {', '.join(ServerConfig.model_fields)}."
        ) from None
    if bool(server.command) == bool(server.url):
        raise UsageError(f"{which} needs either a command or a url.")
    if server.url and not server.url.lower().startswith(("http://", "https://")):
        raise UsageError(f"{which} needs a url that starts with http:// or https://.")
    return server


def servers_in(content: Any, path: Path) -> list[dict[str, Any]]:
    """The servers of a file like {"mcpServers": {"notes": {"command": "..."}}}."""
    named = content.get("mcpServers", content.get("servers")) if type(content) is dict else None
    if not isinstance(named, dict) or not all(isinstance(each, dict) for each in named.values()):
        raise UsageError(
            f"{path} names no MCP servers. Write it like "
            '{"mcpServers": {"notes": {"command": "python", "args": ["notes.py"]}}}.'
        )
    return [
        {"name": name} | {key: value for key, value in server.items() if key not in _FOREIGN_KEYS}
        for name, server in named.items()
        if not server.get("disabled")
    ]
