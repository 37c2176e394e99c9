"""Read a table into typed rows. Set a key first, such as ANTHROPIC_API_KEY."""

import asyncio
from pathlib import Path

from pydantic import BaseModel

from surefoot import Browser


class Product(BaseModel):
    name: str
    grams: int
    euros: float


async def main() -> None:
    async with Browser() as browser:
        page = await browser.goto(Path(__file__).with_name("shop.html"))
        for product in await page.extract("every product", list[Product]):
            print(product)


asyncio.run(main())
