import pytest

from surefoot import Agent, AgentOptions, Browser, Page, TaskParams, UsageError
from surefoot.testing import ScriptedModel


def click(where: str):
    """Clashes with ours."""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"secret": {}}, "Did you mean 'secrets'"),
        ({"max_steps": 3}, r"Pass it to execute\(\)"),
        ({"model": "nobody/model"}, "nobody"),
        ({"model": "openai/gpt-4o"}, "OPENAI_API_KEY"),
        ({"mode": "eyes"}, "'dom' or 'cua'"),
        ({"debug": "false"}, "True or False"),
        ({"wait_between_actions_ms": -1}, "0 or more"),
        ({"allowed_domains": "example.com"}, "a list of hosts"),
        ({"allowed_domains": ["two words"]}, "not a host"),
        ({"secrets": {"pin": 1234}}, "secrets must be .* not this dict"),
        ({"actions": [click]}, "Two actions are called 'click'"),
        ({"approve": True}, "a function"),
    ],
)
def test_a_bad_option_is_refused_at_once(raw_page, options, message):
    for make in (Browser, Browser().agent, lambda **given: Agent(raw_page, **given)):
        with pytest.raises(UsageError, match=message):
            make(**options)


@pytest.mark.parametrize(
    ("instruction", "params", "message"),
    [
        ("  ", {}, "empty"),
        (None, {}, "empty"),
        ("Go", {"max_steps": 0}, "1 or more, not 0"),
        ("Go", {"max_steps": 2.5}, "whole number"),
        ("Go", {"max_steps": True}, "whole number"),
        ("Go", {"timeout_s": float("nan")}, "above 0"),
        ("Go", {"maxSteps": 2}, "Did you mean 'max_steps'"),
        ("Go", {"debug": True}, "Pass it to the agent"),
        ("Go", {"output_schema": "name, email"}, "output_schema"),
        ("Go", {"files": ["absent.pdf"]}, "no file absent.pdf"),
        ("Go", {"variables": {"name": None}}, "variables must be"),
        ("Go", {"variables": {"key": "1"}}, "both a variable and a secret"),
        ("Go", {"max_cost_usd": 1}, "price of scripted/model is unknown"),
    ],
)
async def test_a_bad_task_is_refused_before_it_starts(raw_page, instruction, params, message):
    agent = Agent(raw_page, model=ScriptedModel(), secrets={"key": "s3cret-value"})
    with pytest.raises(UsageError, match=message):
        agent.start(instruction, **params)


async def test_every_declared_key_is_known_and_none_means_the_default(visit):
    page = Page(await visit("<button>Go</button>"), **dict.fromkeys(AgentOptions.__annotations__))
    assert (await page.ai("click Go", **dict.fromkeys(TaskParams.__annotations__))).completed


async def test_two_uploads_of_one_name_are_refused(raw_page, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "cv.pdf").write_text(folder)
    with pytest.raises(UsageError, match="Two files .* cv.pdf"):
        await Agent(raw_page).execute("Upload it", files=["a/cv.pdf", "b/cv.pdf"])


async def test_a_broken_default_model_matters_only_when_it_is_used(raw_page, monkeypatch):
    monkeypatch.setenv("SUREFOOT_MODEL", "openai/gpt-4o")
    Browser().agent(model=ScriptedModel())
    with pytest.raises(UsageError, match="OPENAI_API_KEY"):
        await Agent(raw_page).execute("Go")
