"""`surefoot batch`."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from typer import Argument, Option

from surefoot.batch.plan import Plan, Retry
from surefoot.batch.results import RowResult
from surefoot.batch.run import Batch
from surefoot.cli import flags, terminal
from surefoot.cli.command import COMPLETED, NOT_COMPLETED, Command, in_flags, on_terminate
from surefoot.errors import UsageError
from surefoot.placeholders import fill
from surefoot.report.figures import spending

ROWS_PREVIEWED = 5
PROBLEMS_SHOWN = 20
LOG_EVERY_S = 10  # where there is no terminal to draw a bar on


def _flag(name: str, metavar: str | None, text: str) -> Any:
    return Option(name, metavar=metavar, help=text, rich_help_panel="Batch", show_default=False)


@dataclass
class BatchFlags:
    url: Annotated[
        str | None, _flag("--url", "URL", "The page that each row begins on. It may hold {column}.")
    ] = None
    out: Annotated[Path | None, _flag("--out", "FILE", "The results: .csv or .jsonl.")] = None
    setup: Annotated[
        str | None, _flag("--setup", "INSTRUCTION", "Sign in: once, and again when signed out.")
    ] = None
    workers: Annotated[
        int | None, _flag("--workers", "N", "Rows at once. Default: 4, or 16 with --temporal.")
    ] = None
    key: Annotated[
        list[str] | None,
        _flag("--key", "COLUMN", "What rows are known by. Default: the task's columns."),
    ] = None
    retry: Annotated[
        Retry | None,
        _flag("--retry", "[WHICH]", "Run interrupted or failed rows again. Alone: both."),
    ] = None
    fresh: Annotated[bool, _flag("--fresh", None, "Forget what has run, and start anew.")] = False
    encoding: Annotated[
        str | None, _flag("--encoding", "NAME", "Of ROWS, such as cp1250. Default: detected.")
    ] = None
    temporal: Annotated[
        str | None, _flag("--temporal", "ADDRESS", "Run the rows on this server's workers.")
    ] = None
    queue: Annotated[
        str | None, _flag("--queue", "NAME", "Temporal's task queue. Default: surefoot.")
    ] = None


class BatchCommand(Command):
    """Typer has no options whose value may be left out, as that of --retry may."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = [
            "--retry=all" if this == "--retry" and then.startswith("-") else this
            for this, then in zip(args, [*args[1:], "-"])
        ]
        return super().parse_args(ctx, given)


async def batch(
    rows: Annotated[Path, Argument(help="A CSV, TSV, xlsx or JSON Lines file.")],
    instruction: Annotated[str, Argument(help="What to do for a row, with {column} for values.")],
    *,
    dry_run: Annotated[
        bool, _flag("--dry-run", None, "Check the rows, and show the first instructions.")
    ] = False,
    own: BatchFlags,
    task: flags.TaskFlags,
    model: flags.ModelFlags,
    limits: flags.LimitFlags,
    browsing: flags.BrowserFlags,
    policy: flags.PolicyFlags,
    person: flags.PersonFlags,
    debugging: flags.DebugFlags,
) -> int:
    """Do a task for every row of a file. The same command goes on where it stopped."""
    began = time.monotonic()
    if own.out is None and not dry_run:
        raise UsageError("Name a file for the results with --out, such as results.csv.")
    options: Any = dict(vars(own))
    if own.temporal:  # the values are the workers' business
        options["worker_secrets"] = flags.secret_names(policy.secret or [])
        policy = replace(policy, secret=None)
    if browsing != flags.BrowserFlags():
        options["browser_provider"] = browsing.provider()
    if asks := person.confirm or person.ask:  # one question at a time
        options |= {**person.options(), "workers": 1}
    options |= {**model.options(), **policy.options(), **debugging.options()}
    options |= {**task.params(), **limits.params(), **policy.params(), **debugging.params()}
    plan = Plan(rows, instruction, options)
    if dry_run:
        return _preview(plan)

    running = Batch(plan)
    if this := asyncio.current_task():
        on_terminate(this.cancel)
    with suppress(asyncio.CancelledError):  # asyncio's form of Ctrl+C
        await _follow(running, with_bar=not asks)
    _sum_up(running, time.monotonic() - began)
    return COMPLETED if running.counts["completed"] == len(plan.rows) else NOT_COMPLETED


def _preview(plan: Plan) -> int:
    problems = 0
    for row in plan.rows:
        try:
            address = plan.job.address(row.variables)
        except UsageError as error:
            problems += 1
            if problems <= PROBLEMS_SHOWN:
                terminal.say(f"✗ Row {row.number} would fail: {error}", "yellow")
            continue
        if row.number <= ROWS_PREVIEWED:
            text = fill(plan.job.instruction, plan.job.constants | row.variables)
            terminal.answer(f"Row {row.number}: {text}" + (f"\n  on {address}" if address else ""))
    failing = f", and {problems:,} would fail" if problems else ""
    terminal.say(f"{_rows(len(plan.rows))} read{failing}. Nothing was run.", "dim")
    return NOT_COMPLETED if problems else COMPLETED


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


async def _follow(running: Batch, *, with_bar: bool) -> None:
    console = terminal.console()
    columns = (BarColumn(20), TextColumn("{task.description}"), TimeRemainingColumn())
    counts: Counter[bool] = Counter()
    began = logged = time.monotonic()
    hidden = not (with_bar and console.is_terminal)
    with Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        line = bar.add_task("Starting", total=None)
        async with aclosing(running.run()) as results:
            async for result in results:
                if result.earlier or result.status == "pending":
                    continue
                counts[result.completed] += 1
                if not result.completed and counts[False] <= PROBLEMS_SHOWN:
                    _show_problem(result)
                rate = counts.total() / (time.monotonic() - began)
                cost = running.usage.cost_usd if running.usage else 0
                text = (
                    f"{counts[True]:,} of {running.due:,} done · {counts[False]:,} failed · "
                    f"{rate * 60:,.0f} a minute · "
                    + ("cost unknown" if cost is None else f"${cost:.4f}")
                )
                bar.update(line, advance=1, total=running.due, description=text)
                if bar.disable and time.monotonic() - logged >= LOG_EVERY_S:
                    logged = time.monotonic()
                    terminal.say(f"{text} · {(running.due - counts.total()) / rate:,.0f} s left")


def _show_problem(result: RowResult) -> None:
    message = terminal.one_line(in_flags(result.message), 300)
    terminal.say(f"✗ Row {result.row} {result.status}: {message}", "yellow")


def _sum_up(running: Batch, seconds: float) -> None:
    counts, output = running.counts, running.plan.output
    if running.halt:
        terminal.say(f"Stopped: {in_flags(running.halt.message)}", "red")
    elif counts["pending"]:
        terminal.say("Stopped. Run the same command to go on.", "yellow")
    elif not running.due:
        terminal.say("This batch is finished, so nothing was run. --fresh starts it anew.")
    order = ("completed", "failed", "interrupted", "pending")
    parts = [f"{counts[name]:,} {name}" for name in order if counts[name] or name == "completed"]
    terminal.answer(f"{_rows(counts.total())}: {', '.join(parts)}. See {output and output.path}.")
    if counts["failed"] and not (counts["completed"] or running.plan.job.url):
        terminal.say(terminal.NO_PAGE)
    if counts["failed"]:
        terminal.say("--retry failed runs the failed rows again. Read their messages first.")
    if counts["interrupted"]:
        terminal.say(
            "Interrupted rows may have been submitted: check the site before --retry interrupted."
        )
    terminal.say(spending(seconds, running.usage), "dim")
