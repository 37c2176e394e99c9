import json
from pathlib import Path

import pytest
from playwright.async_api import expect

from surefoot import Agent
from surefoot.testing import ScriptedModel, finish
from tests.support.counter import COUNTER, click

MARKUP = "</pre></title><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7 * 7 }}"


async def test_each_task_gets_a_folder_with_every_step(visit):
    model = ScriptedModel([click("Add"), finish()], repeat=True)
    agent = Agent(await visit(COUNTER), model=model, debug=True)
    tasks = [await agent.execute("Count up", debug_dir="runs") for _ in range(2)]
    folders = list(Path("runs").iterdir())
    assert len(folders) == len(tasks)
    step = folders[0] / "step-000"
    assert "Count up" in (step / "prompt.json").read_text("utf-8")
    assert "Add" in (step / "reply.json").read_text("utf-8")
    assert [out["success"] for out in json.loads((step / "outcomes.json").read_bytes())] == [1, 1]
    assert (step / "screenshot.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((folders[0] / "result.json").read_bytes())["completed"]


async def test_nothing_is_written_without_debug(visit, tmp_path):
    await Agent(await visit(COUNTER)).execute("click Add", debug_dir="runs")
    assert list(tmp_path.iterdir()) == []


async def test_a_folder_that_cannot_be_made_loses_no_result(visit, caplog):
    Path("debug").write_text("a file is in the way")
    task = Agent(await visit(COUNTER), debug=True).start("click Add")
    result = await task
    assert result.completed and len(result.steps) == 2 and task.report is None
    assert "could not be written" in caplog.text


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
async def test_a_full_disk_loses_no_result(visit, caplog):
    def fill_disk(step):
        if step.idx == 0:
            (folder,) = Path("debug").iterdir()
            (folder / "step-001").mkdir()
            for name in ("step-001/reply.json", "report.html"):
                (folder / name).symlink_to("/dev/full")

    result = await Agent(await visit(COUNTER), debug=True).execute("click Add", on_step=fill_disk)
    assert result.completed and caplog.text.count("No space left") == 2


@pytest.fixture
async def report(visit, tmp_path):
    page = await visit(f"{COUNTER}<xmp>{MARKUP}</xmp>")
    thinking = {"thoughts": MARKUP, "next_goal": MARKUP, "actions": [click(f"{MARKUP} absent")]}
    agent = Agent(page, model=ScriptedModel(thinking, finish(MARKUP)), debug=True)
    task = agent.start("click Add, then click Plus")
    result = await task
    alone = task.report.rename(tmp_path / "alone.html")
    await page.goto(alone.as_uri())
    return page, result


async def test_the_report_tells_the_task_and_keeps_foreign_text_as_text(report):
    page, result = report
    await expect(page.locator("h1")).to_have_text("click Add, then click Plus")
    await expect(page.locator(".badge")).to_have_text(["completed", "direct", "model", "model"])
    await expect(page.locator("header")).to_contain_text("2 model calls · 200 tokens in, 20 out")
    await expect(page.locator("#step-2")).to_contain_text("1 model call · 100 tokens in, 10 out")
    await expect(page.locator("header .said")).to_have_text(MARKUP)
    await expect(page.locator("#step-1 details pre")).to_contain_text("Count: 1")
    await expect(page.locator("#step-1 .actions .failed")).to_have_count(1)
    assert await page.locator("img, script").count() == 1  # our own script
    assert await page.locator("svg image[href^='data:image/png']").count() == 3

    picture = await page.locator("#step-0 svg").bounding_box()
    mark = await page.locator("#step-0 .pointer circle").bounding_box()
    x = (mark["x"] + mark["width"] / 2 - picture["x"]) / picture["width"] * 1280
    assert x == pytest.approx(result.actions[0].x, abs=4)


async def test_the_report_follows_the_keyboard_and_the_colour_scheme(report):
    page, _ = report
    for key, step in [("j", 0), ("ArrowRight", 1), ("j", 2), ("j", 2), ("k", 1)]:
        await page.keyboard.press(key)
        await expect(page.locator("[aria-current=step]")).to_have_attribute("href", f"#step-{step}")
    await page.keyboard.press("v")
    await expect(page.locator("#step-1 details pre")).to_be_visible()
    await expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")
    await page.emulate_media(color_scheme="dark")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 26)")
