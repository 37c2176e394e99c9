import asyncio
import itertools
from pathlib import Path

import chat_server
import pytest
from pydantic import BaseModel

from surefoot import Agent, AgentResult, ModelConfig, ModelError, TaskFailedError, action
from surefoot.planners.base import Abstention
from surefoot.planners.direct import DirectPlanner
from surefoot.testing import ScriptedModel, finish
from tests.support.counter import COUNTER, click, count, ending

ERROR = (False, False, "failed", "error")


@pytest.fixture
async def page(visit):
    return await visit(COUNTER)


async def run(page, *replies, repeat=False, **params):
    model = ScriptedModel(*replies, repeat=repeat)
    return await Agent(page, model=model).execute("Count up a little", **params), model


async def test_done(page):
    first = {"thoughts": "One more.", "actions": [click("Add")]}
    result, _ = await run(page, first, finish("It is 1."))
    assert ending(result) == (True, True, "completed", "done")
    assert (result.message, result.output, await count(page)) == ("It is 1.", "It is 1.", 1)
    assert [step.idx for step in result.steps] == [0, 1]
    assert [each.type for each in result.actions] == ["click", "finish"]
    assert result.actions[0].reasoning == "One more."
    assert (result.provider, result.model) == ("scripted", "scripted/model")
    assert (result.usage.input_tokens, result.usage.output_tokens) == (200, 20)
    assert result.raise_for_status() is result
    assert AgentResult.model_validate_json(result.model_dump_json()) == result


async def test_gave_up(page):
    result, _ = await run(page, finish("No such thing.", success=False))
    assert ending(result) == (True, False, "failed", "gave_up")
    assert result.output is None
    with pytest.raises(TaskFailedError, match="No such thing"):
        result.raise_for_status()


async def test_step_limit_counts_model_turns(page):
    result, model = await run(page, [click("Add"), click("Add")], repeat=True, max_steps=2)
    assert ending(result) == (True, False, "failed", "step_limit")
    assert (len(model.prompts), await count(page)) == (2, 4)


async def test_direct_steps_are_free_and_need_no_model(page):
    result = await Agent(page).execute(
        ", then ".join(["click Add"] * 7), max_steps=1, max_actions=1
    )
    assert result.completed and await count(page) == 7
    assert (result.provider, result.model, result.usage) == ("builtin", "builtin/direct", None)


async def test_action_limit_holds_within_a_step(page):
    result, _ = await run(page, [*[click("Add")] * 4, finish()], max_actions=2)
    assert result.stop_reason == "step_limit" and await count(page) == 2
    assert [out.success for out in result.steps[0].action_outputs] == [True, True, *[False] * 3]


async def test_budget(page):
    reply = {"actions": [click("Add")]}
    with chat_server.serve(lambda body, at: reply) as url:
        model = ModelConfig("openai-chat/gpt-4o", api_key="test", base_url=url)
        result = await Agent(page, model=model).execute("Count on", max_cost_usd=0.0005)
    assert ending(result) == (True, False, "failed", "budget")
    # 100 tokens in at $2.50 a million and 10 out at $10 make $0.00035 a turn.
    assert (result.usage.requests, result.usage.cost_usd) == (2, pytest.approx(0.0007))


async def test_timeout_breaks_off_a_model_that_never_answers(page):
    result, _ = await run(page, lambda prompt: asyncio.Event().wait(), timeout_s=0.3)
    assert ending(result) == (True, False, "failed", "timeout")


async def test_stuck_after_five_of_the_same_and_a_warning(page):
    result, model = await run(page, click("Nothing"), repeat=True)
    assert ending(result) == (True, False, "failed", "stuck")
    assert len(result.actions) == 5
    assert ["repeating" in prompt.history for prompt in model.prompts[2:4]] == [False, True]


async def test_stuck_in_a_cycle_of_pages_whose_refs_are_new_each_time(raw_page, web):
    web.add("/b", '<a href="/a">On</a>')
    await raw_page.goto(web.add("/a", '<a href="/b">On</a>'))
    result, _ = await run(raw_page, lambda p: {"type": "click", "ref": p.ref("On")}, repeat=True)
    assert result.stop_reason == "stuck" and 10 <= len(result.actions) <= 12


async def test_repeating_what_changes_the_page_is_not_stuck(page):
    result, _ = await run(page, *[click("Add")] * 7, finish())
    assert result.completed


async def test_a_step_that_recurs_between_new_ones_is_not_stuck(page):
    finds = ({"type": "find", "text": "Count"[: 1 + n % 5] + " " * (n // 5)} for n in range(7))
    replies = itertools.chain.from_iterable((click("Nothing"), find) for find in finds)
    result, _ = await run(page, *replies, finish())
    assert result.completed


async def test_denied(page):
    model = ScriptedModel([click("Add"), click("Nothing"), finish()])
    agent = Agent(page, model=model, approve=lambda request: request.label == "Add")
    result = await agent.execute("Count up a little")
    assert ending(result) == (True, False, "failed", "denied")
    assert [out.success for out in result.steps[0].action_outputs] == [True, False, False]


async def test_an_api_error_keeps_the_steps_and_usage(page):
    result, _ = await run(page, click("Add"), ModelError("The key was revoked."))
    assert ending(result) == ERROR and "revoked" in result.message
    assert (len(result.steps), len(result.actions), result.usage.input_tokens) == (1, 1, 100)


async def test_invalid_replies_are_asked_again_a_bounded_number_of_times(page):
    result, _ = await run(page, "what?", "what?", click("Add"), "what?", "what?", finish())
    assert result.completed and len(result.steps) == 2
    result, model = await run(page, "what?", repeat=True)
    assert ending(result) == ERROR and len(model.prompts) == 4


async def test_failed_actions_are_bounded(page):
    result, model = await run(page, {"type": "click", "ref": 9999}, repeat=True)
    assert ending(result) == ERROR and "9999" in result.message
    assert len(model.prompts) == 5


async def test_a_finish_behind_a_failure_does_not_count(page):
    result, model = await run(page, [click("Absent"), click("Add"), finish()], finish("Second"))
    assert (result.message, await count(page)) == ("Second", 0)
    assert "Not run" in result.steps[0].action_outputs[2].message
    assert "Absent" in model.prompts[1].history


async def test_nothing_runs_after_a_finish(page):
    result, _ = await run(page, [finish(), click("Add")])
    assert result.completed and await count(page) == 0


async def test_an_open_task_with_no_model_says_how_to_set_one(page):
    result = await Agent(page).execute("Click the Addd button")
    assert ending(result) == ERROR and result.steps == []
    assert "Addd" in result.message and "OPENAI_API_KEY" in result.message


async def test_the_model_takes_over_from_plain_commands(page):
    model = ScriptedModel([click("Add"), finish()])
    result = await Agent(page, model=model).execute("click Add, then click Plus")
    assert [step.decided_by for step in result.steps] == ["direct", "model"]
    assert "Left to do: click Plus" in model.prompts[0].history


@pytest.mark.parametrize(
    ("options", "params", "decider"),
    [
        ({}, {}, "direct"),
        ({"direct": False}, {}, "model"),
        ({"system_prompt": "Be brief."}, {}, "model"),
        ({"system_prompt": "Be brief.", "direct": True}, {}, "direct"),
        ({}, {"output_schema": int}, "model"),
    ],
)
async def test_when_plain_commands_are_read(page, options, params, decider):
    agent = Agent(page, model=ScriptedModel(finish(output=1)), **options)
    assert (await agent.execute("click Add", **params)).steps[0].decided_by == decider


async def test_a_model_that_may_only_look_changes_nothing(page, monkeypatch):
    async def abstain(self):
        return Abstention("The order may have been sent.", "Judge the outcome.", look_only=True)

    monkeypatch.setattr(DirectPlanner, "plan", abstain)
    replies = click("Add"), {"type": "reload"}, [{"type": "find", "text": "Count"}, finish()]
    result, model = await run(page, *replies)
    assert [action.type for action in result.actions] == ["find", "finish"]
    assert await count(page) == 0 and model.prompts[2].history.count("Judge the outcome.") == 1


class Total(BaseModel):
    count: int


async def test_an_output_that_does_not_fit_goes_back_to_the_model(page):
    wrong, right = finish(output={"count": "many"}), finish(output={"count": 0})
    result, model = await run(page, wrong, right, output_schema=Total)
    assert result.output == Total(count=0)
    assert "output.count" in model.prompts[1].history


async def test_an_empty_output_is_not_replaced_by_the_message(page):
    result, _ = await run(page, finish("None found.", output=[]), output_schema=list[str])
    assert result.output == []


async def test_verify_sends_the_agent_back_to_work(page):
    async def verify(page, output):
        return await count(page) == 1 or f"You said {output}, but the count is not 1."

    result, model = await run(page, finish("ready"), [click("Add"), finish()], verify=verify)
    assert result.completed and await count(page) == 1
    assert "You said ready, but the count is not 1." in model.prompts[1].history


@pytest.mark.parametrize("verdict", [False, None, "No."])
async def test_plain_commands_that_fail_verify_are_not_completed(page, verdict):
    result = await Agent(page).execute("click Add", verify=lambda page, output: verdict)
    assert not result.completed and result.output is None and await count(page) == 1


async def test_a_closed_page_is_an_error(page):
    result, _ = await run(page, click("Add"), repeat=True, on_step=lambda step: page.close())
    assert ending(result) == ERROR and len(result.actions) == 1


async def test_downloads_are_listed_and_a_lost_one_is_not_completed(visit, web):
    web.add("/a.csv", "a,b", headers={"Content-Disposition": "attachment"}, content_type="text/csv")
    page = await visit('<a href="/a.csv">Export</a>')
    result = await Agent(page).execute("click Export")
    assert result.completed and [path.read_text() for path in result.downloads] == ["a,b"]
    Path("taken").write_text("a file is in the way")
    result = await Agent(page, downloads_dir="taken").execute("click Export")
    assert ending(result) == ERROR and "a.csv could not be saved" in result.message


async def test_history_stays_bounded_over_200_steps(page):
    @action(effect="read")
    def note(text: str) -> str:
        """Remember something."""
        return f"Noted {text}: " + "and so on " * 20

    numbers = itertools.count()
    model = ScriptedModel(lambda p: {"type": "note", "text": str(next(numbers))}, repeat=True)
    result = await Agent(page, model=model, actions=[note]).execute("Take notes", max_steps=200)
    assert (result.stop_reason, len(result.steps)) == ("step_limit", 200)
    sizes = [len(prompt.text) for prompt in model.prompts]
    assert max(sizes[150:]) < 1.3 * max(sizes[:100])
