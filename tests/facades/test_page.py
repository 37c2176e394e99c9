import asyncio
import subprocess
import sys

import pytest
from playwright.async_api import expect

import surefoot
from surefoot import Agent, AgentBusyError, Page, TaskFailedError, UsageError
from surefoot.testing import ScriptedModel, finish
from tests.support.counter import COUNTER, click, count

SIGN_IN = "<label>Password <input type=password></label>"


async def test_it_is_a_playwright_page(visit):
    raw = await visit(COUNTER)
    page = Page(raw)
    await expect(page).to_have_title("Counter")
    assert page == raw and page in raw.context.pages and len({page, raw}) == 1


async def test_observe_perform_and_ai(visit):
    page = Page(await visit(COUNTER), model=ScriptedModel([click("Add"), finish("Two.")]))
    assert 'button "Add"' in (await page.observe()).text
    await page.perform("click Add")
    assert (await page.ai("Add one more")).output == "Two."
    assert await count(page) == 2 and not page.is_closed()


async def test_perform_raises_when_it_fails(visit):
    with pytest.raises(TaskFailedError, match="Subtract"):
        await Page(await visit(COUNTER)).perform("click Subtract")


async def test_an_agent_inherits_the_options_of_our_page(visit):
    page = Page(await visit(COUNTER), approve=lambda request: False)
    assert (await Agent(page).execute("click Add")).stop_reason == "denied"
    assert (await Agent(page, approve=None).execute("click Add")).completed


async def test_a_page_takes_one_task_at_a_time_but_a_task_may_delegate(visit):
    async def add_twice(context):
        """Add two."""
        await context.page.perform("click Add, then click Add")

    model = ScriptedModel([{"type": "add_twice"}, finish()])
    page = Page(await visit(COUNTER), model=model, actions=[add_twice])
    task = Agent(page).start("Count to two")
    with pytest.raises(AgentBusyError, match="page is busy"):
        await page.ai("click Add")
    with pytest.raises(AgentBusyError, match="page is busy"):
        Agent(page.main_frame.page).start("click Add")  # on Playwright's own object
    assert (await task).completed and await count(page) == 2


def test_anything_but_a_page_is_refused():
    with pytest.raises(UsageError, match="playwright.async_api"):
        Agent("https://example.com")


async def test_agents_on_separate_pages_do_not_disturb_each_other(raw_page, web):
    url = web.add("/", COUNTER)
    pages = [await raw_page.context.new_page() for _ in range(4)]
    await asyncio.gather(*(page.goto(url) for page in pages))
    tasks = [
        Agent(page).execute(", then ".join(["click Add"] * n)) for n, page in enumerate(pages, 1)
    ]
    assert all(result.completed for result in await asyncio.gather(*tasks))
    assert [await count(page) for page in pages] == [1, 2, 3, 4]


async def test_a_site_that_the_user_was_only_led_to_gets_no_secret(raw_page, web):
    web.add("/sign-in", SIGN_IN)
    elsewhere = f"{web.other_origin}/sign-in"
    page = Page(raw_page, secrets={"password": "tr0ub4dor-horse"})

    async def may_type():
        await page.ai("type {password} into Password")
        return await page.input_value("input") != ""

    await page.goto(web.add("/redirect", status=302, headers={"Location": elsewhere}))
    assert not await may_type()
    await page.goto(web.add("/link", f'<a href="{elsewhere}">Away</a>'))
    await page.perform("click Away")
    assert not await may_type()
    await page.goto(elsewhere)
    assert await may_type()


def test_the_public_names_are_listed():
    public = {name for name in dir(surefoot) if name[0].isupper()}
    assert public <= set(surefoot.__all__) <= set(dir(surefoot))


def test_importing_loads_no_heavy_library_and_logs_nothing():
    code = """
import logging, sys, surefoot
logging.getLogger("surefoot.agent").warning("unheard")
heavy = {"pydantic_ai", "openai", "anthropic", "google.genai", "jinja2", "typer", "jsonschema"}
print(heavy & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("set()", "")
