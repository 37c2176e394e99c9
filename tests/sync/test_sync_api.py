import asyncio
import inspect
import os
import signal
import subprocess
import sys
import textwrap
import threading
import time

import pytest
from playwright import sync_api as playwright_api
from playwright.sync_api import expect, sync_playwright

import surefoot
from surefoot import sync_api
from surefoot.browser.launch import find_browser
from surefoot.sync_api import ActionContext, Agent, Browser, Page, UsageError
from surefoot.testing import ScriptedModel, finish
from tests.support.web import Response

COUNTER = "<title>Counter</title><button onclick='n.textContent++'>Add</button><p id=n>0</p>"
ADD = {"type": "click", "label": "Add"}


@pytest.fixture(scope="module")
def sync_chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def page(sync_chromium, web):
    page = sync_chromium.new_page()
    page.goto(web.add("/", COUNTER))
    yield page
    page.close()


def public(kind):
    return {name for name in vars(kind) if not name.startswith("_")}


def test_every_public_name_has_a_sync_form():
    assert sync_api.__all__ == surefoot.__all__
    for name in surefoot.__all__:
        ours, theirs = getattr(sync_api, name), getattr(surefoot, name)
        members = (
            [getattr(ours, each) for each in public(ours)] if inspect.isclass(ours) else [ours]
        )
        assert not any(map(inspect.iscoroutinefunction, members)), name
        assert not any(map(inspect.isasyncgenfunction, members)), name
        if inspect.isclass(ours):
            assert public(theirs) - {"is_caller"} <= public(ours), name


def test_a_task_leaves_the_callers_page_sync(page):
    Agent(page).execute("Click Add").raise_for_status()
    expect(page.locator("#n")).to_have_text("1")
    assert isinstance(page.main_frame, playwright_api.Frame)
    assert page.context.pages == [page]
    page.mouse.move(1, 1)


def test_our_page_is_a_playwright_page(page, web):
    ours = Page(page, model=ScriptedModel({"answer": "one"}))
    assert ours.goto(web.add("/b", COUNTER)).text().endswith(COUNTER)
    ours.perform("Click Add")
    expect(ours).to_have_title("Counter")
    assert "Add" in ours.observe().text
    assert ours.extract("the count") == "one"
    assert ours == page and page == ours and ours in {page}
    assert Agent(ours).execute("Click Add").completed


def test_callbacks_and_actions_get_sync_pages_and_may_call_them(page):
    seen = []

    def add_twice(ctx: ActionContext, label: str) -> str:
        """Add two."""
        ctx.page.get_by_text(label).click()
        ctx.page.perform(f"Click {label}")
        return ctx.page.inner_text("#n")

    async def title(ctx):
        return await ctx.page.title()

    def verify(page, output):
        return page.inner_text("#n") == "3" or "one more"

    steps = [{"type": "add_twice", "label": "Add"}, {"type": "title"}, finish()], [ADD, finish()]
    agent = Agent(page, model=ScriptedModel(*steps), actions=[add_twice, title])
    result = agent.execute(
        "Count to three", verify=verify, on_step=lambda step: seen.append(page.inner_text("#n"))
    )
    assert result.completed
    assert [output.extract for output in result.steps[0].action_outputs[:2]] == ["2", "Counter"]
    assert seen == ["2", "3"]


def test_what_a_callback_raises_is_not_lost(page):
    result = Agent(page).execute("Click Add", on_step=lambda step: 1 / 0)
    assert "on_step raised ZeroDivisionError" in result.message
    with pytest.raises(pytest.fail.Exception, match="no good"):
        Agent(page).execute("Click Add", on_step=lambda step: pytest.fail("no good"))
    assert Agent(page).execute("Click Add").completed


def test_dialogs_and_guards_work_while_the_model_thinks(page, web):
    """The page acts only once the model has been asked, and the model waits for it."""
    thinking = []
    web.route("/asked", lambda request: Response("", 200 if thinking else 404))
    page.goto(
        web.add(
            "/busy",
            f"""<iframe id=frame></iframe><script>const poll = setInterval(async () => {{
            if (!(await fetch("/asked")).ok) return;
            clearInterval(poll);
            frame.src = "{web.other_origin}/forbidden";
            await new Promise(done => document.body.append(Object.assign(
                document.createElement("iframe"), {{src: "/allowed", onload: done}})));
            document.title = confirm("Sure?");
            }}, 100)</script>""",
        )
    )
    web.add("/allowed", "Fine")
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog))

    async def think(prompt):
        thinking.append(True)
        async with asyncio.timeout(20):
            while not dialogs:
                await asyncio.sleep(0.02)
        return {"type": "wait", "time_ms": 0}

    model = ScriptedModel(think, [{"type": "dialog", "accept": True}, finish()])
    Agent(page, model=model, allowed_domains=["127.0.0.1"]).execute("Agree").raise_for_status()
    assert "Dialog: confirm" in model.prompts[1].page
    assert page.title() == "true"
    assert "/forbidden" not in [request.path for request in web.requests]


def test_a_task_can_be_paused_polled_and_cancelled(page):
    task = Agent(page).start("Click Add")
    task.pause()
    assert not task.wait(0.2)
    assert (task.status, page.inner_text("#n")) == ("paused", "0")
    task.resume()
    deadline = time.monotonic() + 30
    while task.active and time.monotonic() < deadline:
        time.sleep(0.001)
    assert task.status == "completed" and task.result().completed

    task = Agent(page, model=ScriptedModel(lambda prompt: asyncio.sleep(60))).start("Think hard")
    task.wait(0.2)
    task.cancel()
    assert task.result().stop_reason == "cancelled"


def test_a_browser_shares_the_playwright_that_is_running(page, web):
    with Browser() as browser:
        ours = browser.goto(web.origin)
        assert ours is browser.page and browser.pages == [ours]
        assert browser.execute_task("Click Add").completed
        assert page.inner_text("#n") == "0"
        assert browser.agent().start("Click Add").result().completed
        expect(ours.locator("#n")).to_have_text("2")
        with browser.isolated_page(browser.storage_state()) as apart:
            assert apart.url == "about:blank"
        assert apart.is_closed()
    assert ours.is_closed() and page.title() == "Counter"


def test_a_batch_is_an_iterator_whose_callbacks_get_sync_pages(page, web):
    url, typed = web.add("/form", "<input aria-label=Name>"), []

    def verify(page, output):
        typed.append(page.input_value("input"))
        return True

    rows = [{"name": name} for name in ("Ann", "Bo", "Cy")]
    results = sync_api.run_batch(rows, "Type {name} into Name", url=url, verify=verify, workers=1)
    assert [next(results).status for _ in range(2)] == ["completed"] * 2
    results.close()
    assert typed == ["Ann", "Bo"] and page.title() == "Counter"


@pytest.mark.skipif(sys.platform == "win32", reason="sends itself a POSIX signal")
def test_ctrl_c_ends_the_task_before_it_reaches_the_caller(page):
    def interrupt(prompt):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        return asyncio.sleep(60)

    agent = Agent(page, model=ScriptedModel(interrupt))
    with pytest.raises(KeyboardInterrupt):
        agent.execute("Think hard")
    assert agent.execute("Click Add").completed


def test_mistakes_are_explained(page):
    with pytest.raises(UsageError, match="with Browser"):
        Browser().goto("example.com")
    with pytest.raises(UsageError, match=r"playwright\.sync_api"):
        Agent("page")
    with pytest.raises(UsageError, match="Unknown parameter"):
        Agent(page).execute("Click Add", max_step=1)

    async def nested(step):
        Page(page).observe()

    assert "async function" in Agent(page).execute("Click Add", on_step=nested).message


def test_on_its_own_and_on_the_fixture_of_pytest_playwright(tmp_path, web):
    (tmp_path / "test_user.py").write_text(
        textwrap.dedent(f"""
        import asyncio, pytest
        from surefoot.sync_api import Agent, Browser, UsageError

        def test_not_in_an_event_loop():
            async def main():
                Browser().launch()
            with pytest.raises(UsageError, match="notebook"):
                asyncio.run(main())

        def test_two_browsers_closed_out_of_order():
            first, second = Browser().launch(), Browser().launch()
            first.close()
            result = second.goto({web.add("/", COUNTER)!r}).perform("Click Add")
            second.close()
            assert result.completed

        @pytest.fixture(scope="session")
        def browser_type_launch_args():
            return {{"executable_path": {find_browser()!r}}}

        def test_the_fixture(page):
            page.goto({web.origin!r})
            Agent(page).execute("Click Add").raise_for_status()
            with Browser() as browser:
                assert browser.goto({web.origin!r}).inner_text("#n") == "0"
            assert page.inner_text("#n") == "1"
        """)
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:asyncio", "test_user.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert "3 passed" in done.stdout, done.stdout + done.stderr
