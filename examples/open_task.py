"""Ask a model for a typed answer. Set a key first, such as ANTHROPIC_API_KEY."""

import asyncio
from pathlib import Path

from pydantic import BaseModel

from surefoot import Browser


class Contact(BaseModel):
    name: str
    email: str


async def main() -> None:
    async with Browser(debug=True) as browser:
        await browser.goto(Path(__file__).with_name("shop.html"))
        task = browser.agent().start("Find the contact person", output_schema=Contact)
        result = (await task).raise_for_status()
        print(result.output.name, result.output.email)
        print("The report is", task.report)


asyncio.run(main())
