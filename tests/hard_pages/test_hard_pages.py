import json
from pathlib import Path

import pytest
from reading import normalise

from surefoot import Agent
from surefoot.browser.tab import goto
from tests.support.reader import literal_reader

CASES = json.loads((Path(__file__).parents[1] / "pages/open/cases.json").read_bytes())
# Nothing on these pages says where the next target is, so it has to be looked for.
NEEDS_A_SEARCH = {"huge-page": 1, "drag-pointer": 1}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
async def test_a_literal_reader_solves(case, raw_page, hard_pages):
    files = [hard_pages.file(step["value"]) for step in case["steps"] if step["do"] == "upload"]
    await goto(raw_page, hard_pages.url(case))
    with literal_reader(case["steps"], hard_pages.root / "files") as (reader, model):
        agent = Agent(raw_page, model=model, direct=False)
        result = await agent.execute(case["task"], files=files)

    story = "\n".join(out.message for step in result.steps for out in step.action_outputs)
    story += f"\n{result.message}\n{reader.requests[-1].page if reader.requests else ''}"
    assert result.completed, story
    assert hard_pages.reported() == case["expect"], story
    assert all(out.success for step in result.steps for out in step.action_outputs), story
    first = normalise(reader.requests[0].page)
    assert [text for text in case["see"] if normalise(text) not in first] == []
    assert [text for text in case["hidden"] for r in reader.requests if text in r.prompt] == []
    looks = sum(request.move == "look" for request in reader.requests)
    assert looks == NEEDS_A_SEARCH.get(case["id"], 0), story
    if name := case["expect"].get("download"):
        assert [path.read_bytes() for path in result.downloads] == [
            hard_pages.file(name).read_bytes()
        ]
