"""Order from a small shop in plain commands, which need no model and no key."""

import asyncio
from pathlib import Path

from surefoot import AgentStep, Browser

SHOP = Path(__file__).with_name("shop.html")
TASK = """
1. Type "kettle" into Search
2. Click Add in the Steel kettle row
3. Click the Checkout button
4. Type {name} into Name
5. Type ada@example.com into Email
6. Select Norway from Country
7. Tick Gift wrap
8. Click Place order
9. Wait for "Order placed"
"""


def show(step: AgentStep) -> None:
    for action, output in zip(step.agent_output.actions, step.action_outputs):
        if action.type != "finish":
            print("  ", output.message)


async def main() -> None:
    print(f"The task:{TASK}\nWhat happened:")
    async with Browser() as browser:
        page = await browser.goto(SHOP)
        result = await page.ai(TASK, variables={"name": "Ada Lovelace"}, on_step=show)
        result.raise_for_status()
        print("\nThe shop says:", await page.locator("#receipt").inner_text())


asyncio.run(main())
