import json
import subprocess
import sys

from chat_server import flatten, serve
from pydantic import BaseModel

from surefoot import Agent
from surefoot.testing import Prompt, ScriptedModel, finish
from tests.extract.readers import Row, listing, pairs, rows_in, stock, table

EXTRACT = {"type": "extract", "instruction": "every row"}


class Stock(BaseModel):
    owner: str
    rows: list[Row]


def planning(*steps, key="items"):
    """Takes these steps, and reads the rows of any part that it is shown."""
    left = list(steps)

    def answer(prompt):
        return left.pop(0) if "actions" in prompt.schema["properties"] else {key: rows_in(prompt)}

    return ScriptedModel(answer, repeat=True)


def finish_with(*numbers, **fields):
    return finish(**fields) | {"extracted": list(numbers)}


async def test_rows_stay_out_of_the_prompt_and_finish_refers_to_them(visit):
    model = planning(EXTRACT, finish_with(1))
    agent = Agent(await visit(table(stock(0, 600))), model=model)
    result = await agent.execute("Get the stock", output_schema=list[Row])
    assert pairs(result.raise_for_status().output) == stock(0, 600)
    assert len(result.steps[0].action_outputs[0].extract) == 600
    assert "600 records" in model.prompts[-1].history
    assert "Item 50" not in model.prompts[-1].history
    assert result.usage.requests == len(model.prompts)


async def test_several_extracts_are_joined_and_the_planner_adds_other_fields(raw_page, web):
    await raw_page.goto(listing(web, 2))
    both = [EXTRACT, {"type": "navigate", "url": "/list1"}, EXTRACT]
    own = {"owner": "Ann", "rows": [{"name": "Retyped", "price": 1}]}
    model = planning(
        [*both, finish_with(3)], finish_with(1, 2), finish_with(1, 2, output=own), key="rows"
    )
    result = await Agent(raw_page, model=model).execute("Get the stock", output_schema=Stock)
    assert (result.output.owner, pairs(result.output.rows)) == ("Ann", stock(0, 6))
    assert "so far: 1, 2" in result.steps[0].action_outputs[-1].message
    assert "owner" in result.steps[1].action_outputs[-1].message


async def test_a_task_whose_listing_was_cut_off_says_so(raw_page, web):
    await raw_page.goto(listing(web, 3))
    model = planning([EXTRACT | {"next_page": "Next", "max_pages": 2}, finish_with(1)])
    result = await Agent(raw_page, model=model).execute("Get the stock", output_schema=list[Row])
    assert pairs(result.output) == stock(0, 6)
    assert "cut off" in result.message
    assert [action.type for action in result.actions] == ["extract", "finish"]


async def test_without_a_schema_the_extract_is_the_text_of_the_answer(visit):
    model = ScriptedModel([EXTRACT, finish_with(1)], {"answer": "Mug, kettle"})
    result = await Agent(await visit("<p>Mug, kettle</p>"), model=model).execute("What is sold?")
    assert result.output == "Mug, kettle"


async def test_the_cost_limit_holds_within_an_extract(visit, monkeypatch):
    monkeypatch.setattr("surefoot.models.meter.price", lambda *names, **tokens: 1.0)
    monkeypatch.setattr("surefoot.models.config.ModelChoice.priced", lambda self: True)
    monkeypatch.setattr("surefoot.extraction.reader.AT_ONCE", 1)
    model = planning([EXTRACT, finish_with(1)])
    agent = Agent(await visit(table(stock(0, 600))), model=model)
    result = await agent.execute("Get the stock", output_schema=list[Row], max_cost_usd=3)
    assert (result.stop_reason, len(model.prompts)) == ("budget", 3)


def test_the_command_prints_json_and_warns_on_stderr(web, tmp_path, monkeypatch):
    def answer(body, arrived):
        return {"items": rows_in(Prompt("", flatten(body)[1], {}, []))}

    (tmp_path / "rows.json").write_text(json.dumps({"type": "array", "items": {"type": "object"}}))
    arguments = ["--schema", "rows.json", "--next-page", "Next", "--max-pages", "2"]
    with serve(answer) as base_url:
        monkeypatch.setenv("SUREFOOT_BASE_URL", base_url)
        monkeypatch.setenv("SUREFOOT_MODEL", "compatible/scripted")
        command = [sys.executable, "-m", "surefoot", "extract", listing(web, 3), "rows"]
        done = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert [row["price"] for row in json.loads(done.stdout)] == [*range(6)]
    assert done.stderr.count("cut off") == 1
