"""`surefoot mcp`."""

from __future__ import annotations

from typing import Annotated

from typer import Option

from surefoot.actions.mcp_config import require_sdk
from surefoot.agent.options import AgentOptions, TaskParams, check_params
from surefoot.cli import flags
from surefoot.cli.command import COMPLETED
from surefoot.mcp_server.session import Session


async def mcp(
    *,
    url: Annotated[
        str | None, Option("--url", metavar="URL_OR_FILE", help="The page to begin on.")
    ] = None,
    model: flags.ModelFlags,
    limits: flags.LimitFlags,
    browsing: flags.BrowserFlags,
    policy: flags.PolicyFlags,
    debugging: flags.DebugFlags,
) -> int:
    """Offer the browser to an assistant, as an MCP server on stdin and stdout."""
    require_sdk()
    from surefoot.mcp_server.server import serve  # the SDK is an extra, and slow to import

    options: AgentOptions = {**model.options(), **policy.options(), **debugging.options()}
    params: TaskParams = {**limits.params(), **policy.params(), **debugging.params()}
    await serve(Session(browsing.provider(), options, check_params(params), url))
    return COMPLETED
