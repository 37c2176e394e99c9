"""Run 500 tasks in one process, and show that memory, open files and processes stay flat."""

from __future__ import annotations

import argparse
import asyncio
import gc
import statistics
import sys
import tempfile
import time
from contextlib import suppress

import psutil
from chat_server import Json, flatten, serve

from benchmarks.trials import CHROMIUM_ARGS
from surefoot import Browser, LocalOptions, ModelConfig
from tests.support.web import Web

SAMPLES = 20
# Between the second and the last quarter of the run. The first quarter fills the caches.
ALLOWED_GROWTH = {"python_mb": 1.05, "driver_mb": 1.15, "browser_mb": 1.15}
ALLOWED_RISE = {"open_files": 10, "processes": 1, "threads": 2, "asyncio_tasks": 0}

SHOP = """<title>Shop</title><iframe src="{other}/frame"></iframe>
<a href="{other}/frame" target=_blank>Terms</a> <a href="http://blocked.invalid/">Offer</a>
<form action=/order method=post onsubmit="return confirm('Order?')">
<input name=key aria-label=Key><button>Order</button></form>"""
# Each task opens and closes a tab, is blocked once, types a secret, answers a dialog and submits.
STEPS = [
    [{"type": "click", "label": "Terms"}, {"type": "close_tab"}],
    [{"type": "click", "label": "Offer"}],
    [{"type": "type", "label": "Key", "text": "{key}"}, {"type": "click", "label": "Order"}],
    [{"type": "dialog", "accept": True}],
    [{"type": "finish", "success": True, "message": "Ordered."}],
]
KEY = "k3y-0f-the-s0ak"


def sample() -> dict[str, float]:
    gc.collect()
    python = psutil.Process()
    figures = dict.fromkeys([*ALLOWED_GROWTH, *ALLOWED_RISE], 0.0)
    figures["threads"] = python.num_threads()
    figures["asyncio_tasks"] = len(asyncio.all_tasks())
    for process in [python, *python.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            driver = process.ppid() == python.pid
            part = "python" if process == python else "driver" if driver else "browser"
            figures[f"{part}_mb"] += process.memory_full_info().uss / 2**20
            figures["open_files"] += process.num_fds()
            figures["processes"] += 1
    return figures


async def soak(tasks: int, tasks_per_tab: int) -> list[dict[str, float]]:
    steps = iter(STEPS * tasks)

    def answer(body: Json, at: float) -> Json:
        assert KEY not in flatten(body)[1]
        return {"actions": next(steps)}

    samples = []
    with Web() as web, serve(answer) as url, tempfile.TemporaryDirectory() as downloads:
        shop = web.add("/", SHOP.format(other=web.other_origin))
        web.add("/frame", "<p>Our terms</p>")
        web.add("/order", "<h1>Thank you</h1>")
        async with Browser(
            LocalOptions(args=CHROMIUM_ARGS),
            model=ModelConfig("compatible/scripted", base_url=url),
            secrets={"key": KEY},
            allowed_domains=["127.0.0.1", "localhost"],
            downloads_dir=downloads,
        ) as browser:
            for number in range(1, tasks + 1):
                await browser.goto(shop)
                (await browser.execute_task("Place the order.")).raise_for_status()
                if [r.form for r in web.requests if r.path == "/order"] != [{"key": KEY}]:
                    sys.exit(f"Task {number} did not place exactly one order.")
                web.requests.clear()
                if number % (tasks // SAMPLES) == 0:
                    samples.append(sample())
                    print(number, {k: round(v) for k, v in samples[-1].items()}, file=sys.stderr)
                if number % tasks_per_tab == 0:
                    await browser.page.close()
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=500)
    # Playwright keeps a record of each navigation for as long as its tab lives.
    parser.add_argument("--tasks-per-tab", type=int, default=25)
    arguments = parser.parse_args()
    tasks = arguments.tasks
    if tasks < SAMPLES:
        parser.error(f"--tasks must be at least {SAMPLES}")
    began = time.monotonic()
    samples = asyncio.run(soak(tasks, arguments.tasks_per_tab))
    print(f"{tasks} tasks in {time.monotonic() - began:.0f} s\n")
    print("| Median of | Second quarter | Last quarter | Ratio | Flat |\n|---|---|---|---|---|")
    quarter, verdicts = len(samples) // 4, []
    for name in samples[0]:
        early = statistics.median(each[name] for each in samples[quarter : 2 * quarter])
        late = statistics.median(each[name] for each in samples[-quarter:])
        verdicts.append(late <= early * ALLOWED_GROWTH.get(name, 1) + ALLOWED_RISE.get(name, 0))
        flat = "yes" if verdicts[-1] else "no"
        print(f"| {name} | {early:.0f} | {late:.0f} | {late / early:.2f} | {flat} |")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
