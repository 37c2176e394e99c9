import json
from pathlib import Path

import pytest

from surefoot import Agent
from surefoot.browser.tab import goto
from tests.support.reader import literal_reader

CASES = json.loads((Path(__file__).parents[1] / "pages/open/cases.json").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
async def test_once_solved_it_replays_with_no_model(case, shared_page, hard_pages):
    files = [hard_pages.file(step["value"]) for step in case["steps"] if step["do"] == "upload"]
    params = {"files": files, "recording": "flow.json"}
    await goto(shared_page, hard_pages.url(case))
    with literal_reader(case["steps"], hard_pages.root / "files") as (_, model):
        solved = await Agent(shared_page, model=model, direct=False).execute(case["task"], **params)
    assert (solved.recording, hard_pages.reported()) == ("recorded", case["expect"]), solved

    await goto(shared_page, hard_pages.url(case))
    hard_pages.reset()
    result = await Agent(shared_page, direct=False).execute(case["task"], **params)

    assert result.recording == "replayed", result.message + Path("flow.json").read_text()
    assert hard_pages.reported() == case["expect"]
    assert result.usage is None
