from datetime import date
from functools import partial
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from surefoot import ActionContext, ActionError, Agent, Browser, Page, UsageError, action
from surefoot.testing import ScriptedModel, finish


class Guest(BaseModel):
    name: str
    born: date


async def run(page, actions, *steps, options=None, **params):
    model = ScriptedModel(*steps, finish())
    agent = Agent(page, model=model, actions=actions, **options or {})
    result = await agent.execute("Do the job", **params)
    return result.raise_for_status(), model.prompts


async def test_a_function_is_offered_by_its_name_fields_and_docstring(raw_page):
    def book(
        guest: Guest,
        room: Literal["single", "double"],
        nights: Annotated[int, Field(ge=1, description="How long")] = 1,
    ) -> dict:
        """Book a room."""
        return {"year": guest.born.year, "room": room, "nights": nights}

    call = {"type": "book", "guest": {"name": "Ann", "born": "1990-01-02"}, "room": "double"}
    result, prompts = await run(raw_page, [book], call | {"nights": 0}, call)
    variants = prompts[0].schema["properties"]["actions"]["items"]["anyOf"]
    [offered] = [each for each in variants if each["properties"]["type"] == {"const": "book"}]
    assert offered["description"] == "Book a room."
    assert offered["required"] == ["type", "guest", "room"]
    assert offered["properties"]["nights"]["description"] == "How long"
    assert "nights: Input should be greater" in prompts[1].history
    assert result.steps[0].action_outputs[0].extract == {
        "year": 1990,
        "room": "double",
        "nights": 1,
    }
    assert '"year": 1990' in prompts[2].history
    assert [each.type for each in result.actions] == ["book", "finish"]


async def test_the_context_gives_the_page_and_the_variables(visit):
    async def sign(ctx: ActionContext, greeting: str) -> None:
        assert isinstance(ctx.page, Page)
        await ctx.page.fill("input", f"{greeting}, {ctx.variables['me']}")

    page = await visit("<input>")
    variables = {"you": "Bo", "me": "Ann"}
    await run(page, [sign], {"type": "sign", "greeting": "Hi {you}"}, variables=variables)
    assert await page.input_value("input") == "Hi Bo, Ann"


@pytest.mark.parametrize("error", [ActionError("Out of stock"), LookupError("Out of stock")])
async def test_what_it_raises_goes_to_the_model_and_stops_the_step(raw_page, error):
    def order():
        raise error

    result, prompts = await run(raw_page, [order], [{"type": "order"}, finish("Too early")])
    assert "Out of stock" in prompts[1].history
    assert result.output == "Done."


async def test_secrets_go_neither_in_nor_out(raw_page):
    def echo(text: str) -> str:
        return f"{text} hunter22"

    steps = {"type": "echo", "text": "{pw}"}, {"type": "echo", "text": "It is"}
    result, prompts = await run(raw_page, [echo], *steps, options={"secrets": {"pw": "hunter22"}})
    assert [step.action_outputs[0].extract for step in result.steps[:2]] == [None, "It is {pw}"]
    assert "hunter22" not in prompts[-1].text + result.model_dump_json()


async def test_approval_is_asked_unless_it_is_declared_to_only_read(raw_page):
    class Stock:
        @action(effect="read", name="count")
        def count_items(self) -> int:
            return 0

        def order(self): ...

    stock, asked = Stock(), []
    options = {"approve": lambda request: not asked.append(request.action.type)}
    steps = [{"type": "count"}, {"type": "order"}]
    result, _ = await run(raw_page, [stock.count_items, stock.order], steps, options=options)
    assert asked == ["order"]
    assert result.steps[0].action_outputs[0].extract == 0


@pytest.mark.parametrize("name", ["click", "finish", "extract"])
def test_a_name_clash_is_an_error_at_once(name):
    with pytest.raises(UsageError, match=f"Two actions are called '{name}'"):
        Browser(actions=[named(name)])


def named(name):
    def function(): ...

    function.__name__ = name
    return function


def takes_any(*args): ...


def takes_type(type: str): ...


def takes_a_browser(browser: Browser): ...


@pytest.mark.parametrize(
    "bad", [lambda: 1, partial(takes_any), takes_any, takes_type, takes_a_browser]
)
def test_a_function_that_cannot_be_an_action_is_an_error_at_once(bad):
    with pytest.raises(UsageError):
        Browser(actions=[bad])
