"""The Django admin flow, replayed with other values, against a hand-written Playwright script.

python -m benchmarks.replay [RUNS]
"""

from __future__ import annotations

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from pathlib import Path

from chat_server import serve
from dialects import Surefoot
from playwright.async_api import Locator, Page, async_playwright
from scripted_model import ScriptedModel

from benchmarks import apps
from surefoot import Agent, AgentResult, Browser, ModelConfig
from surefoot.browser.launch import find_browser

TASK = (
    "Log in as admin with {admin_password}, add the user {user} with {password}, "
    "search for her and set her first name to {first_name}."
)
SECRETS = {"admin_password": "admin-pass", "password": "correct-horse-9"}
STEPS = [
    {"do": "type", "name": "Username", "value": "admin"},
    {"do": "type", "name": "Password", "value": "{admin_password}"},
    {"do": "click", "name": "Log in"},
    {"do": "type", "name": "Username", "value": "zoe"},
    {"do": "type", "name": "Password", "value": "{password}"},
    {"do": "type", "name": "Password confirmation", "value": "{password}"},
    {"do": "click", "name": "Save"},
    {"do": "click", "name": "Users"},
    {"do": "type", "name": "Search", "value": "zoe"},
    {"do": "click", "name": "Search"},
    {"do": "click", "name": "zoe"},
    {"do": "type", "name": "First name", "value": "Zoe"},
    {"do": "click", "name": "Save"},
]

Flow = Callable[[Page, str, str], Awaitable[None]]
Tab = Callable[[], AbstractAsyncContextManager[Page]]


async def by_hand(page: Page, user: str, first_name: str) -> None:
    """The steps of lab/run_playwright.py."""

    async def follow(element: Locator) -> None:
        async with page.expect_navigation():
            await element.first.click()

    await page.fill("#id_username", "admin")
    await page.fill("#id_password", SECRETS["admin_password"])
    await follow(page.get_by_role("button", name="Log in"))
    await page.fill("#id_username", user)
    await page.fill("#id_password1", SECRETS["password"])
    await page.fill("#id_password2", SECRETS["password"])
    await follow(page.get_by_role("button", name="Save", exact=True))
    await follow(page.get_by_role("link", name="Users", exact=True))
    await page.fill("#searchbar", user)
    await follow(page.get_by_role("button", name="Search"))
    await follow(page.get_by_role("link", name=user, exact=True))
    await page.fill("#id_first_name", first_name)
    await follow(page.get_by_role("button", name="Save", exact=True))


async def measure(app: apps.App, recording: Path, runs: int) -> dict[str, list[float]]:
    async def task(page: Page, user: str, name: str, model: ModelConfig | None) -> AgentResult:
        agent = Agent(page, model=model, secrets=SECRETS)
        variables = {"user": user, "first_name": name}
        mode = "auto" if model else "strict"
        result = await agent.execute(
            TASK, variables=variables, recording=recording, recording_mode=mode
        )
        return result.raise_for_status()

    async def solve(page: Page, user: str, name: str) -> None:
        with serve(ScriptedModel(Surefoot(Path.cwd()), STEPS).complete) as url:
            await task(page, user, name, ModelConfig("compatible/scripted", base_url=url))

    async def replay(page: Page, user: str, name: str) -> None:
        result = await task(page, user, name, None)
        assert (result.recording, result.usage) == ("replayed", None)

    async with async_playwright() as playwright, Browser() as ours:
        plain = await playwright.chromium.launch(executable_path=find_browser())

        @asynccontextmanager
        async def plain_page() -> AsyncIterator[Page]:
            async with await plain.new_context() as context:
                yield await context.new_page()

        async def timed(flow: Flow, tab: Tab, user: str) -> float:
            async with tab() as page:
                await page.goto(f"{app.url}/admin/auth/user/add/")
                start = time.perf_counter()
                await flow(page, user, user.title())
                seconds = time.perf_counter() - start
            stored = app.query(f"select first_name from auth_user where username = '{user}'")
            assert stored == [user.title()], (user, stored)
            return seconds

        await timed(solve, ours.isolated_page, "zoe")
        sides: dict[str, tuple[Flow, Tab]] = {
            "Playwright script": (by_hand, plain_page),
            "Replay": (replay, ours.isolated_page),
            "Playwright script, in Surefoot's browser": (by_hand, ours.isolated_page),
            "Replay, on the script's page": (replay, plain_page),
        }
        times: dict[str, list[float]] = {name: [] for name in sides}
        for run in range(runs):  # in turn, so that all meet the same load
            for number, (name, side) in enumerate(sides.items()):
                times[name].append(await timed(*side, f"side{number}run{run}x"))
        await plain.close()
    return times


@contextmanager
def django() -> Iterator[apps.App]:
    """Stock Django admin, not signed in."""
    with apps._place() as (app, port):
        command = [sys.executable, apps.ROOT / "lab/django_site.py", port, "db"]
        with apps._running(app, port, command):
            yield app


def main(runs: int = 7) -> None:
    with django() as app, tempfile.TemporaryDirectory() as folder:
        times = asyncio.run(measure(app, Path(folder, "flow.json"), runs))
    floor = statistics.median(times["Playwright script"])
    print(f"| 13 steps, median of {runs} | Seconds | Against the script | Model calls |")
    print("|---|---|---|---|")
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"| {name} | {median:.2f} | {median / floor:.2f}x | 0 |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
