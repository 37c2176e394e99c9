"""Place an order for each row of a spreadsheet. Plain commands need no model and no key."""

import asyncio
from pathlib import Path

from surefoot import run_batch

HERE = Path(__file__).parent
TASK = """
1. Click Add in the {product} row
2. Click the Checkout button
3. Type {name} into Name
4. Type {email} into Email
5. Select {country} from Country
6. Click Place order
7. Wait for "Order placed"
"""


async def main() -> None:
    # With out="results.csv", a second run would go on where this one stopped.
    async for result in run_batch(HERE / "orders.csv", TASK, url=HERE / "shop.html", workers=2):
        print(f"{result.values['Name']}: {result.status} in {result.seconds} s")
        assert result.completed, result.message


asyncio.run(main())
