"""`surefoot look`."""

from __future__ import annotations

from typing import Annotated

from typer import Argument

from surefoot.cli import flags, terminal
from surefoot.cli.command import COMPLETED
from surefoot.facades.browser import Browser


async def look(
    url: Annotated[str, Argument(help="A URL or a local file.")],
    *,
    browsing: flags.BrowserFlags,
    policy: flags.PolicyFlags,
) -> int:
    """Print a page as a model would read it."""
    async with Browser(browsing.provider(), **policy.options()) as browser:
        page = await browser.goto(url)
        terminal.answer((await page.observe()).text)
    return COMPLETED
