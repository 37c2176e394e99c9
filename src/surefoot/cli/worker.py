"""`surefoot worker`."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Annotated

from typer import Option

from surefoot.agent.options import AgentOptions, TaskParams, check_options
from surefoot.batch.plan import check_workers
from surefoot.batch.pool import Pool
from surefoot.batch.temporal import QUEUE, require_sdk
from surefoot.cli import flags, terminal
from surefoot.cli.command import COMPLETED, on_terminate


async def worker(
    *,
    temporal: Annotated[
        str, Option("--temporal", metavar="ADDRESS", help="The server, such as localhost:7233.")
    ],
    queue: Annotated[str, Option("--queue", metavar="NAME", help="The task queue.")] = QUEUE,
    workers: Annotated[
        int | None, Option("--workers", metavar="N", help="Rows at once here. Default: 4.")
    ] = None,
    model: flags.ModelFlags,
    browsing: flags.BrowserFlags,
    policy: flags.PolicyFlags,
    debugging: flags.DebugFlags,
) -> int:
    """Run the rows of `batch --temporal` on this machine, until it is stopped."""
    require_sdk()
    from surefoot.batch.temporal.worker import working

    options: AgentOptions = {**model.options(), **policy.options(), **debugging.options()}
    params: TaskParams = {**policy.params(), **debugging.params()}
    pool = Pool(browsing.provider(), check_options(options))
    stop = asyncio.Event()
    on_terminate(stop.set)
    async with working(temporal, queue, check_workers(workers), pool, params):
        terminal.say(f"Waiting for rows on the queue {queue!r} at {temporal}. Ctrl+C stops.")
        with suppress(asyncio.CancelledError):
            await stop.wait()
        terminal.say("Stopping, once the rows under way have ended.")
    return COMPLETED
