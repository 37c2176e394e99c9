"""A sample of MiniWoB++, with the benchmark's own judge. Seed 0 fixes each task's wording."""

import json
import re
import subprocess
import sys

import pytest
from chat_server import flatten, serve

from benchmarks import apps, miniwob
from tests.real.reader import at, choose, ref, solve, step

pytestmark = pytest.mark.slow
SUBMIT = step("click", "Submit")


def clicks(*names):
    return [step("click", name) for name in names]


def book_the_cheapest(view):
    cheapest = min(map(int, re.findall(r"Book flight for \$(\d+)", view)))
    return [{"type": "click", "ref": ref(view, "button", f'${cheapest}"')}]


def copy_the_text(view):
    text = json.loads(re.search(r'value=("[^"]+")', view)[1])
    return [{"type": "type", "ref": ref(view, "textbox", after="value="), "text": text}]


def enter_the_last_name(view):
    name = re.search(r"\| Last name \| (\w+)", view)[1]
    return [{"type": "type", "ref": ref(view, "textbox"), "text": name}]


SOLUTIONS = {
    "book-flight": [
        step("type", "From", "Anvik"),
        step("click", "Anvik, AK"),
        step("type", "To", "MOT"),
        step("click", "(MOT)"),
        at("click", "textbox", after="Departure Date"),
        *clicks("23", "Search"),
        choose(book_the_cheapest),
    ],
    "choose-date": [at("click", "textbox"), *clicks(*["Prev"] * 11, "14"), SUBMIT],
    "choose-list": [at("select", "combobox", options=["Helli"]), SUBMIT],
    "click-collapsible-2": [*clicks("Section #1", "Section #2", "aliquet")],
    "click-dialog-2": clicks("Cancel"),
    "click-menu": clicks("Martelle"),
    "click-scroll-list": [at("select", "listbox", options=["Corrine", "Catherine"]), SUBMIT],
    "copy-paste": [choose(copy_the_text), SUBMIT],
    "email-inbox-forward-nl": [
        at("click", "clickable", "Cora"),
        step("click", "Forward"),
        at("type", "textbox", after="to:", text="Bobine"),
        at("click", "", "send"),
    ],
    "enter-date": [at("type", "", "date", text="2010-05-20"), SUBMIT],
    "enter-time": [at("type", "", "time", text="21:37"), SUBMIT],
    "order-food": [
        at("click", "", '"+"', after="\nGarlic bread"),
        at("click", "", '"+"', after="\nSpaghetti and Meatballs"),
        step("click", "Order!"),
    ],
    "read-table": [choose(enter_the_last_name), SUBMIT],
    "search-engine": [
        at("type", "textbox", text="Renda"),
        *clicks("Search", "3"),
        at("click", "link", after='"Search"'),
    ],
    "social-media-some": [at("click", "", "share", after="@annis\n"), SUBMIT],
    "use-autocomplete": [step("type", "Tags", "An"), step("click", "Antarctica"), SUBMIT],
}


@pytest.mark.parametrize("task", SOLUTIONS)
async def test_task(raw_page, task):
    async with miniwob.episode(task, 0, raw_page) as episode:
        run = await solve(raw_page, *SOLUTIONS[task])
        assert await episode.judge("")
        assert not any("reward" in view for view in run.views)


async def test_an_episode_outlasts_a_slow_model(raw_page):
    await raw_page.clock.install()
    async with miniwob.episode("click-dialog-2", 0, raw_page) as episode:
        await raw_page.clock.fast_forward("02:00:00")
        await raw_page.get_by_role("button", name="Cancel").click()
        assert await episode.judge("")


@pytest.mark.parametrize(("button", "solved"), [("Cancel", True), ("OK", False)])
def test_the_runner_believes_the_judge_and_not_the_model(tmp_path, button, solved):
    def answer(body, _):
        click = {"type": "click", "ref": ref(flatten(body)[1], "button", button, after="Title:")}
        return {"actions": [click, {"type": "finish", "success": True, "message": "Done."}]}

    output = tmp_path / "rows.jsonl"
    with serve(answer) as url:
        command = [sys.executable, "-m", "benchmarks.miniwob", "click-dialog-2", "-o", output]
        model = ["--model", "compatible/any", "--base-url", url]
        subprocess.run([*command, *model], cwd=apps.ROOT, check=True, timeout=120)
    row = json.loads(output.read_text())
    assert (row["solved"], row["stop_reason"], row["input_tokens"]) == (solved, "done", 100)
