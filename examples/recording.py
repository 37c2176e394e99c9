"""Record an order once, and repeat it with other values. Plain commands need no model."""

import asyncio
import tempfile
from pathlib import Path

from surefoot import Browser

SHOP = Path(__file__).with_name("shop.html")
TASK = """
1. Click Add in the {product} row
2. Click the Checkout button
3. Type {name} into Name
4. Type ada@example.com into Email
5. Click Place order
"""
ORDERS = [("Steel kettle", "Ada Lovelace"), ("Wool blanket", "Grace Hopper")]


async def main(recording: Path) -> None:
    async with Browser() as browser:
        for product, name in ORDERS:
            page = await browser.goto(SHOP)
            variables = {"product": product, "name": name}
            result = await page.ai(TASK, variables=variables, recording=recording)
            result.raise_for_status()
            print(f"{result.recording}: {await page.locator('#receipt').inner_text()}")


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder, "order.json")))
