"""Give the model the tools of an MCP server. Needs surefoot[mcp], and a key."""

import asyncio
import sys
from pathlib import Path

from surefoot import Browser

HERE = Path(__file__).parent
RATES = {"command": sys.executable, "args": [HERE / "servers" / "rates.py"]}


async def main() -> None:
    async with Browser(mcp_servers=[RATES]) as browser:
        page = await browser.goto(HERE / "shop.html")
        result = await page.ai("What does the steel kettle cost in Norwegian kroner?")
        print(result.raise_for_status().output)


asyncio.run(main())
