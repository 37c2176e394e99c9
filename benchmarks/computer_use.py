"""Our own time for each computer-use action, and the round trips of a step over a slow link."""

from __future__ import annotations

import argparse
import asyncio
import statistics
import time
from itertools import pairwise

from benchmarks.slow_link import SlowLink, running_chromium
from surefoot import Browser, CdpOptions
from surefoot.testing import ScriptedModel, finish
from tests.cua.pages import at
from tests.cua.standins import VENDORS, OpenAI, StandIn
from tests.support.web import Web

LATENCY_S = 0.05
PAGE = f"""<input aria-label=Name {at(200, 100)}>
<button onclick="out.textContent++" {at(200, 200)}>Add</button><p id=out>0</p>"""


def unchecked(vendor: type[StandIn]) -> type[StandIn]:
    """Notes when each request came and when its answer was ready, and spends no time on rules."""

    class Timed(vendor):
        times: list[tuple[float, float]] = []

        def check(self, body, new):
            pass

        def _answer(self, request):
            came = time.perf_counter()
            answer = super()._answer(request)
            self.times.append((came, time.perf_counter()))
            return answer

    return Timed


async def overhead(web: Web, url: str, actions: int) -> None:
    print(
        "| Vendor | Median ms per click | Slowest | As a multiple of a bare click and screenshot |"
    )
    print("|---|---|---|---|")
    async with Browser() as browser:
        page = await browser.goto(url)
        for vendor in VENDORS:
            bare = []
            for _ in range(actions):
                start = time.perf_counter()
                await page.mouse.click(200, 200)
                await page.screenshot()
                bare.append(time.perf_counter() - start)
            api = unchecked(vendor)(web, *[lambda api: [api.click(200, 200)]] * actions, "Done.")
            (await api.run(page, params={"max_steps": actions + 1})).raise_for_status()
            gaps = [came - answered for (_, answered), (came, _) in pairwise(api.times)]
            median = statistics.median(gaps)
            figures = f"{median * 1000:.0f} | {max(gaps) * 1000:.0f}"
            print(f"| {api.provider} | {figures} | {median / statistics.median(bare):.1f} |")


async def over_a_slow_link(web: Web, url: str) -> None:
    print(
        f"\n| Step, from reply to next request, at {LATENCY_S * 1000:.0f} ms | Round trips | ms |"
    )
    print("|---|---|---|")
    async with running_chromium() as endpoint, SlowLink(endpoint, LATENCY_S) as link:
        marks: list[tuple[int, float]] = []

        def marked(reply):
            def answer(seen):
                marks.append((link.round_trips, time.perf_counter()))
                return reply(seen)

            return answer

        def show(mode: str, steps: dict) -> None:
            for name, (before, after) in zip(steps, pairwise(marks)):
                trips, seconds = (b - a for a, b in zip(before, after))
                print(f"| {mode}: {name} | {trips} | {seconds * 1000:.0f} |")
            marks.clear()

        async with Browser(CdpOptions(link.url)) as browser:
            page = await browser.goto(url)
            steps = {
                "click": lambda seen: [{"type": "click", "ref": seen.ref("Add")}],
                "type": lambda seen: [{"type": "type", "ref": seen.ref("Name"), "text": "Ann Lie"}],
                "navigate": lambda seen: [{"type": "navigate", "url": f"{url}?again"}],
            }
            model = ScriptedModel(*map(marked, [*steps.values(), lambda seen: finish()]))
            (await browser.agent(model=model).execute("Do the task.")).raise_for_status()
            show("dom", steps)
            steps = {
                "click": lambda api: [api.click(200, 100)],
                "type": lambda api: [api.type("Ann Lie")],
                "navigate": lambda api: [api.navigate(url)],
            }
            api = unchecked(OpenAI)(web, *map(marked, [*steps.values(), lambda api: "Done."]))
            (await api.run(page)).raise_for_status()
            show("cua", steps)


async def main(actions: int) -> None:
    with Web() as web:
        url = web.add("/", PAGE)
        if actions:
            await overhead(web, url, actions)
        await over_a_slow_link(web, url)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=40, help="clicks for each vendor")
    asyncio.run(main(parser.parse_args().actions))
