"""Let the model call a function of yours. Set a key first, such as ANTHROPIC_API_KEY."""

import asyncio
from pathlib import Path

from surefoot import Browser, action

WISHES = {"Ada": "Titanium kettle", "Grace": "Wool blanket"}


@action(effect="read")
def wish_of(person: str) -> str:
    """The product that a person has wished for."""
    return WISHES[person]


async def main() -> None:
    async with Browser(actions=[wish_of]) as browser:
        page = await browser.goto(Path(__file__).with_name("shop.html"))
        result = await page.ai("Put what Ada wishes for in the basket")
        print(result.raise_for_status().message)


asyncio.run(main())
