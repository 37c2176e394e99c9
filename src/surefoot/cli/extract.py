"""`surefoot extract`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from surefoot.agent.extracting import Extraction
from surefoot.agent.options import AgentOptions
from surefoot.cli import flags, terminal
from surefoot.cli.command import COMPLETED
from surefoot.facades.browser import Browser
from surefoot.facades.page import workspace_on
from surefoot.report.figures import spending


async def extract(
    url: Annotated[str, Argument(help="A URL or a local file.")],
    instruction: Annotated[str, Argument(help="What to get, in words.")],
    *,
    schema: Annotated[
        Path | None, Option("--schema", metavar="FILE", help="A JSON Schema for the answer.")
    ] = None,
    next_page: Annotated[
        str | None, Option("--next-page", metavar="LABEL", help="Follow this link or button.")
    ] = None,
    max_pages: Annotated[
        int | None, Option("--max-pages", metavar="N", help="With --next-page: read no more.")
    ] = None,
    model: Annotated[
        str | None, Option("--model", metavar="PROVIDER/NAME", help="Default: as for run.")
    ] = None,
    browsing: flags.BrowserFlags,
    policy: flags.PolicyFlags,
) -> int:
    """Print data from a whole page, or from every page of a listing."""
    began = time.monotonic()
    options: AgentOptions = {"model": model, **policy.options()}
    form = flags.read_schema(schema) if schema else None
    extraction = Extraction(options, instruction, form, next_page, max_pages)
    async with Browser(browsing.provider(), **options) as browser:
        terminal.answer(await extraction.run(workspace_on(await browser.goto(url))))
    for gap in extraction.gaps:
        terminal.say(f"Warning: {gap}", "yellow")
    terminal.say(spending(time.monotonic() - began, extraction.meter.usage), "dim")
    return COMPLETED
