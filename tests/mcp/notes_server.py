"""A server made with the official SDK. With a port as its argument, it serves HTTP."""

import os
import sys
from pathlib import Path
from typing import Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("notes", log_level="ERROR")


@server.tool(name="save-note")
def save(text: str, type: Literal["idea", "task"], stars: int = 1) -> str:
    """Keep a note."""
    return f"Saved the {type} {text!r} with {stars} stars."


@server.tool()
def refuse() -> str:
    raise ToolError("The notebook is full.")


@server.tool()
def environment() -> str:
    return " ".join(os.environ)


@server.tool()
def whoami(ctx: Context) -> str:
    return ctx.headers["authorization"]


@server.tool()
def crash() -> str:
    os._exit(1)


if __name__ == "__main__":
    Path("server.pid").write_text(str(os.getpid()))
    if sys.argv[1:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
