"""Use `surefoot mcp` as an assistant would. Needs surefoot[mcp], but no model and no key."""

import asyncio
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

SHOP = Path(__file__).with_name("shop.html")
SERVER = StdioServerParameters(
    command=sys.executable, args=["-m", "surefoot", "mcp", "--url", str(SHOP)], env=dict(os.environ)
)


async def main() -> None:
    async with Client(SERVER) as client:
        result = await client.call_tool("click", {"label": "Add", "within": "Gas stove"})
        print(result.content[0].text)
        assert not result.is_error


asyncio.run(main())
