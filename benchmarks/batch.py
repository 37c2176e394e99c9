"""Add 1,000 rows through Django admin, against a hand-written script with as many workers."""

from __future__ import annotations

import argparse
import asyncio
import csv
import json
import re
import statistics
import sys
import time
from collections.abc import Iterator

from chat_server import Json, flatten, serve
from playwright.async_api import Page, async_playwright

from benchmarks import apps, soak
from benchmarks.trials import CHROMIUM_ARGS
from surefoot import LocalOptions, ModelConfig, run_batch
from surefoot.browser.launch import find_browser

TASK = "Add the member {name} with the email {email} and the code {code}. Newsletter: {newsletter}."
SETUP = "Sign in as admin with the password {password}."
ADD = "admin/auth/member/add/"
KINDS = 4  # with and without an email, with and without the newsletter
WARM_UP = 0.1  # the share of each side's rows that its rate leaves out
SCRIPT_SHARE = 0.25  # of the rows, for the script
LEAST_RATIO, MOST_GROWTH = 0.8, 1.15
RECORDS = """SELECT json_object('name', name, 'email', email, 'code', code,
'newsletter', iif(newsletter, 'yes', 'no')) FROM auth_member ORDER BY name"""

Row = dict[str, str]


def make_rows(numbers: range) -> list[Row]:
    return [
        {
            "name": f"Åse Berg{number:06}",
            "email": f"ase{number}@example.test" if number % 4 < 2 else "",
            "code": f"{number:06}",
            "newsletter": "yes" if number % 2 else "no",
        }
        for number in numbers
    ]


def answer(body: Json, at: float) -> Json:
    """A model that does the task from what the prompt shows."""
    prompt = flatten(body)[1]
    values = dict(re.findall(r'^\{(\w+)\} = "(.*)"$', prompt, re.M))
    done = {"type": "finish", "success": True, "message": "Done."}
    if "was added successfully" in prompt.rpartition("<page>")[2]:
        return {"routine": True, "actions": [done]}
    if not values:
        fields, then = {"Username": "admin", "Password": "{password}"}, [_click("Log in"), done]
    else:
        fields = {name.title(): f"{{{name}}}" for name in ("name", "email", "code") if values[name]}
        tick = {"type": "check", "label": "Newsletter", "checked": True}
        then = [tick] * (values["newsletter"] == "yes") + [_click("Save")]
    typing = [{"type": "type", "label": label, "text": text} for label, text in fields.items()]
    return {"routine": True, "actions": [*typing, *then]}


def _click(label: str) -> Json:
    return {"type": "click", "label": label}


async def with_surefoot(app: apps.App, rows: list[Row], workers: int) -> Json:
    source = app.folder / "rows.csv"
    with source.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    ends, memory, asked, failed = [], [], 0, 0
    with serve(answer) as url:
        async for result in run_batch(
            source,
            TASK,
            url=app.url + ADD,
            out=app.folder / "out.jsonl",
            setup=SETUP,
            secrets={"password": "admin-pass"},
            workers=workers,
            model=ModelConfig("compatible/scripted", base_url=url),
            browser_provider=LocalOptions(args=CHROMIUM_ARGS),
        ):
            ends.append(time.monotonic())
            asked, failed = asked + bool(result.usage), failed + (not result.completed)
            if not result.completed:
                print(f"Row {result.row} {result.status}: {result.message}", file=sys.stderr)
            if result.row % (len(rows) // soak.SAMPLES) == 0:
                memory.append(sum(v for k, v in soak.sample().items() if k.endswith("_mb")))
    return {"rate": rate(ends), "memory": memory, "asked": asked, "failed": failed}


async def with_script(app: apps.App, rows: list[Row], workers: int) -> float:
    """Each worker has a context, which is never cleaned. It keeps no journal."""
    ends = []

    async def work(page: Page, queue: Iterator[Row]) -> None:
        for row in queue:
            await page.goto(app.url + ADD)
            for name in ("name", "email", "code"):
                if row[name]:
                    await page.fill(f"#id_{name}", row[name])
            if row["newsletter"] == "yes":
                await page.check("#id_newsletter")
            await page.click("[name=_save]")
            await page.wait_for_selector(".messagelist .success")
            ends.append(time.monotonic())

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_browser(), args=CHROMIUM_ARGS
        )
        login = await browser.new_page()
        await login.goto(app.url + ADD)
        await login.fill("#id_username", "admin")
        await login.fill("#id_password", "admin-pass")
        await login.click("[type=submit]")
        await login.wait_for_selector("#id_name")
        state = await login.context.storage_state()
        await login.close()
        pages = [await browser.new_page(storage_state=state) for _ in range(workers)]
        queue = iter(rows)
        await asyncio.gather(*(work(page, queue) for page in pages))
        await browser.close()
    return rate(ends)


def rate(ends: list[float]) -> float:
    warm = ends[int(len(ends) * WARM_UP) :]
    return (len(warm) - 1) / (warm[-1] - warm[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=4)
    given = parser.parse_args()
    if given.rows < 2 * soak.SAMPLES:
        parser.error(f"--rows must be at least {2 * soak.SAMPLES}")
    rows = make_rows(range(given.rows))
    more = make_rows(range(given.rows, given.rows + max(int(given.rows * SCRIPT_SHARE), 40)))
    with apps.django_members() as app:
        began = time.monotonic()
        ours = asyncio.run(with_surefoot(app, rows, given.workers))
        seconds = time.monotonic() - began
        records = [json.loads(record) for record in app.query(RECORDS)]
        (sign_ins,) = app.query("SELECT count(*) FROM django_session")
        script = asyncio.run(with_script(app, more, given.workers))

    quarter = len(ours["memory"]) // 4
    early = statistics.median(ours["memory"][quarter : 2 * quarter])
    late = statistics.median(ours["memory"][-quarter:])
    ratio = ours["rate"] / script
    checks = [
        ("Rows not completed", ours["failed"], not ours["failed"]),
        ("Records, each with every field right", len(records), records == rows),
        ("Sign-ins", sign_ins, sign_ins == 1),
        (f"Rows that called the model ({KINDS} kinds)", ours["asked"], ours["asked"] == KINDS),
        (
            "Rows a second: Surefoot / script",
            f"{ours['rate']:.2f} / {script:.2f} = {ratio:.2f}",
            ratio >= LEAST_RATIO,
        ),
        (
            "Memory of all processes, MB: last quarter / second",
            f"{late:.0f} / {early:.0f} = {late / early:.2f}",
            late <= early * MOST_GROWTH,
        ),
    ]
    print(f"{given.rows:,} rows with {given.workers} workers in {seconds:.0f} s\n")
    print("| Figure | Measured | Met |\n|---|---|---|")
    for name, figure, met in checks:
        print(f"| {name} | {figure} | {'yes' if met else 'no'} |")
    return 0 if all(met for *_, met in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
