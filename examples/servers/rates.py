"""The MCP server that mcp_client.py starts."""

from typing import Literal

from mcp.server import MCPServer

RATES = {"NOK": 11.7, "SEK": 11.2}
server = MCPServer("rates")


@server.tool()
def from_euros(amount: float, currency: Literal["NOK", "SEK"]) -> float:
    """Convert an amount in euros, at the shop's own rate."""
    return round(amount * RATES[currency], 2)


server.run()
