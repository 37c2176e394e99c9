"""Give tasks to a model, one after another, and let each task's own judge say what came of it."""

from __future__ import annotations

import argparse
import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.apps import ROOT
from surefoot import Browser, LocalOptions, ModelConfig, Page, SurefootError

# Among other things, these keep the browser from reaching anything but loopback.
CHROMIUM_ARGS = json.loads((ROOT / "lab/chromium_args.json").read_text())
FIGURES = ("steps", "calls", "input_tokens", "output_tokens", "seconds", "model_seconds")


@dataclass(frozen=True)
class Episode:
    instruction: str
    judge: Callable[[str], Awaitable[bool]]  # is given the answer


# Opens its software on the page, and keeps it running until the episode has been judged.
Trial = Callable[[Page], AbstractAsyncContextManager[Episode]]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", nargs="*", metavar="TASK")
    parser.add_argument("--list", action="store_true", help="print the tasks' names and stop")
    parser.add_argument("--model", help="provider/name (default: Surefoot's own choice)")
    parser.add_argument("--base-url", help="of the model's server")
    parser.add_argument("--vision", action="store_true", help="send a screenshot with each view")
    parser.add_argument("--max-steps", type=int, default=20)
    parser.add_argument("-o", "--output", type=Path, help="append a JSON line for each task")
    return parser


def run(parser: argparse.ArgumentParser, trials: Mapping[str, Trial]) -> None:
    args = parser.parse_args()
    if args.base_url and not args.model:
        parser.error("--base-url needs --model, such as compatible/NAME.")
    try:
        asyncio.run(_run_all(trials, args))
    except SurefootError as error:
        parser.error(str(error))


async def _run_all(trials: Mapping[str, Trial], args: argparse.Namespace) -> None:
    model = ModelConfig(args.model, base_url=args.base_url) if args.model else None
    launch = LocalOptions(args=CHROMIUM_ARGS)
    rows = []
    print(f"| task | solved | ended | {' | '.join(FIGURES)} |".replace("_", " "))
    print(f"|---|---|---|{'--:|' * len(FIGURES)}", flush=True)
    for name, trial in trials.items():
        async with Browser(launch, model=model, direct=False, vision=args.vision) as browser:
            row = {"task": name, **await _attempt(browser, trial, args.max_steps)}
        rows.append(row)
        _show(name, "yes" if row["solved"] else "NO", row["stop_reason"], row)
        if args.output:
            with args.output.open("a") as output:
                print(json.dumps(row), file=output)
        if row["stop_reason"] == "error" and not row["calls"]:
            raise SystemExit(f"The model gave no answer: {row['message']}")
    solved = f"{sum(row['solved'] for row in rows)} of {len(rows)}"
    _show("all", solved, "", {key: sum(row[key] for row in rows) for key in FIGURES})


async def _attempt(browser: Browser, trial: Trial, max_steps: int) -> dict[str, Any]:
    async with trial(browser.page) as episode:
        start = time.monotonic()
        result = await browser.agent().execute(episode.instruction, max_steps=max_steps)
        seconds = time.monotonic() - start
        solved = await episode.judge(f"{result.message} {result.output}")
    usage = result.usage
    return {
        "solved": solved,
        "stop_reason": result.stop_reason,
        "message": result.message,
        "model": result.model,
        "steps": len(result.steps),
        "calls": usage.requests if usage else 0,
        "input_tokens": usage.input_tokens if usage else 0,
        "output_tokens": usage.output_tokens if usage else 0,
        "seconds": seconds,
        "model_seconds": usage.inference_time_ms / 1000 if usage else 0,
    }


def _show(task: str, solved: str, ended: str, row: Mapping[str, Any]) -> None:
    figures = (f"{row[key]:,.{1 if 'seconds' in key else 0}f}" for key in FIGURES)
    print(f"| {task} | {solved} | {ended} | {' | '.join(figures)} |", flush=True)
