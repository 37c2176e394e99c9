import logging

import pytest

from surefoot import Agent, Page
from surefoot.testing import ScriptedModel, finish
from tests.support.counter import COUNTER, click, count, ending


@pytest.fixture
async def page(visit):
    return await visit(COUNTER)


async def test_order_sync_and_async(page):
    events = []

    async def planned(output):
        events.append(("planned", output.actions[0].type, await count(page)))

    async def stepped(step):
        events.append(("step", step.idx, await count(page)))

    await Agent(page).execute(
        "click Add",
        debug_on_agent_output=planned,
        on_step=stepped,
        on_complete=lambda result: events.append(result.status),
    )
    assert events == [
        ("planned", "click", 0),
        ("step", 0, 1),
        ("planned", "finish", 1),
        ("step", 1, 1),
        "completed",
    ]


async def test_on_complete_is_only_for_completion(page):
    results = []
    agent = Agent(page, model=ScriptedModel(finish(success=False)))
    await agent.execute("Try it", on_complete=results.append)
    assert results == []


def broken(*arguments):
    raise KeyError("oops")


@pytest.mark.parametrize(
    ("name", "clicks"),
    [("debug_on_agent_output", 0), ("on_step", 1), ("verify", 1), ("on_complete", 1)],
)
async def test_an_exception_in_a_callback_is_named_and_keeps_the_steps(page, name, clicks):
    task = Agent(page).start("click Add", **{name: broken})
    result = await task
    assert ending(result) == (False, False, "failed", "error") and task.status == "failed"
    assert result.message == f"The callback {name} raised KeyError: 'oops'"
    assert result.steps and await count(page) == clicks


@pytest.mark.parametrize("name", ["approve", "ask_user"])
async def test_an_exception_in_a_persons_hook_ends_the_run(page, name):
    asking = [{"type": "ask_user", "question": "May I?"}] if name == "ask_user" else []
    model = ScriptedModel([*asking, click("Add"), finish()])
    result = await Agent(page, model=model, **{name: broken}).execute("Count up")
    assert result.message == f"The callback {name} raised KeyError: 'oops'"
    assert await count(page) == 0


async def test_ask_user_is_offered_only_when_set(page):
    model = ScriptedModel({"type": "ask_user", "question": "Which code?"}, finish(), finish())
    await Agent(page, model=model, ask_user=lambda question: f"{question} 4711").execute("Sign in")
    await Agent(page, model=model).execute("Sign in")
    assert "Which code? 4711" in model.prompts[1].history
    assert ["ask_user" in str(prompt.schema) for prompt in model.prompts] == [True, True, False]


async def test_verify_gets_our_page_and_may_observe_it(page):
    async def verify(page, output):
        return isinstance(page, Page) and "Count: 1" in (await page.observe()).text

    assert (await Agent(page).execute("click Add", verify=verify)).completed


async def test_a_secret_is_in_no_result_callback_log_or_file(visit, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "surefoot")
    secret = "tr0ub4dor-horse"
    page = await visit("<label>Key <input oninput='echo.textContent = value'></label><p id=echo>")
    typing = {"type": "type", "label": "Key", "text": "{key}"}
    model = ScriptedModel({"thoughts": secret, "actions": [typing]}, finish(secret))
    seen = []

    def leak(result):
        seen.append(result)
        raise ValueError(secret)

    result = await Agent(page, model=model, secrets={"key": secret}, debug=True).execute(
        f"Enter the key, {secret}",
        debug_on_agent_output=seen.append,
        on_step=seen.append,
        on_complete=leak,
    )
    assert await page.input_value("input") == secret
    files = [path.read_bytes().decode("latin-1") for path in tmp_path.rglob("*.*")]
    texts = [*files, caplog.text, *(item.model_dump_json() for item in [result, *seen])]
    assert len(files) > 8 and len(seen) == 5 and "{key}" in caplog.text
    assert not any(secret in text for text in texts)
