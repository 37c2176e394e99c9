import json
import os
import sys
from pathlib import Path

import pytest

from surefoot import Browser, BrowserError, LocalOptions, Page, UsageError
from surefoot.browser.launch import find_browser
from surefoot.testing import ScriptedModel, finish
from tests.support.counter import COUNTER, count

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses a shell script as the browser")


@pytest.fixture(scope="module")
async def running():
    async with Browser() as browser:
        yield browser


@pytest.fixture
async def browser(running):
    for page in running.pages:
        await page.close()
    await running.new_page()
    return running


async def test_a_task_on_a_local_file(browser):
    Path("my page.html").write_text(COUNTER)
    page = await browser.goto("my page.html")
    assert isinstance(page, Page) and page is browser.page and browser.pages == [page]
    assert page.viewport_size == {"width": 1280, "height": 720}
    assert (await browser.execute_task("click Add")).completed
    assert (await browser.execute_task_async("click Add")).completed
    assert await count(page) == 2


async def test_the_current_page_follows_the_task(browser, web):
    web.add("/terms", COUNTER)
    first = await browser.goto(web.add("/", '<a href="/terms" target="_blank">Terms</a>'))
    agent = browser.agent()
    await agent.execute("click Terms")
    assert browser.page.url.endswith("/terms")
    await agent.execute("click Add")
    assert await count(browser.page) == 1
    await browser.page.close()
    assert browser.page is first


async def test_a_task_on_another_tab_leaves_the_current_one_alone(browser, web):
    other = await browser.goto(web.add("/", COUNTER))
    current = await browser.new_page()
    await other.perform("click Add")
    assert browser.page is current


async def test_the_browsers_agent_is_offered_its_other_tabs(browser, web):
    first = await browser.goto(web.add("/", COUNTER))
    await browser.new_page()
    model = ScriptedModel(finish())
    await browser.agent(model=model).execute("Look around")
    assert "Counter" in model.prompts[0].page and not first.is_closed()


async def test_goto_opens_a_tab_when_none_is_left(browser, web):
    await browser.page.close()
    with pytest.raises(BrowserError, match="No tab is open"):
        _ = browser.page
    assert await (await browser.goto(web.add("/", COUNTER))).title() == "Counter"


async def test_an_isolated_page_has_only_the_state_it_is_given(browser, web):
    await browser.goto(web.add("/in", "Hello", headers={"Set-Cookie": "user=ada"}))
    url = web.add("/who", "Who")
    for state, cookie in [(None, ""), (await browser.storage_state(), "user=ada")]:
        async with browser.isolated_page(state) as page:
            await page.goto(url)
            assert await page.evaluate("document.cookie") == cookie
            assert page not in browser.pages
        assert page.is_closed()


@pytest.mark.usefixtures("full_browser")
async def test_a_profile_keeps_its_logins_and_cannot_be_used_twice(web):
    options = LocalOptions(user_data_dir="profile", viewport={"width": 800, "height": 600})
    async with Browser(options) as browser:
        await browser.goto(web.add("/", "Hi", headers={"Set-Cookie": "user=ada; Max-Age=999"}))
        assert await browser.page.evaluate("innerWidth") == 800
        async with browser.isolated_page() as page:
            assert await page.evaluate("innerWidth") == 800
        with pytest.raises(BrowserError, match="profile is in use"):
            await Browser(options).launch()
    await browser.launch()
    try:
        await browser.goto(web.add("/again", "Hi"))
        assert web.requests[-1].headers["Cookie"] == "user=ada"
    finally:
        await browser.close()
    await browser.close()
    with pytest.raises(UsageError, match="not running"):
        await browser.goto(web.origin)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"head_less": True}, "no option 'head_less'"),
        ({"args": "--mute-audio"}, "must be a list"),
        ({"viewport": (800, 600)}, "viewport must look like"),
        ({"storage_state": "absent.json"}, "Cannot read the storage state absent.json"),
        ({"storage_state": {"cookies": [{"name": "a"}]}}, "cookies must be a list with name"),
        ({"user_data_dir": __file__}, "is a file. Name a folder"),
        ({"storage_state": {"user": "ada"}}, "neither 'cookies' nor 'origins'"),
    ],
)
def test_bad_local_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        LocalOptions(**options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_storage_state_is_read_as_editors_save_it(encoding):
    state = {"cookies": [{"name": "user", "value": "Åse"}]}
    Path("state.json").write_text(json.dumps(state, ensure_ascii=False), encoding)
    assert LocalOptions(storage_state="state.json").storage_state == state


def test_an_unknown_provider_is_refused():
    with pytest.raises(UsageError, match="cannot be 'firefox'"):
        Browser("firefox")


async def test_a_missing_browser_is_named():
    with pytest.raises(BrowserError, match="no browser at absent-chrome"):
        await Browser(LocalOptions(executable_path="absent-chrome")).launch()


async def test_with_no_browser_at_all_it_says_to_install_one(monkeypatch, tmp_path):
    monkeypatch.setattr("surefoot.browser.launch.find_browser", lambda: None)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(BrowserError, match="surefoot install"):
        await Browser().launch()


def program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@posix_only
def test_browsers_are_found_in_order(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SUREFOOT_BROWSER", raising=False)
    assert find_browser() is None
    for name in ("microsoft-edge", "chromium", "google-chrome"):
        assert program(tmp_path / name) == find_browser()
    monkeypatch.setenv("SUREFOOT_BROWSER", "chromium")
    assert find_browser() == str(tmp_path / "chromium")


@posix_only
@pytest.mark.skipif(not find_browser(), reason="wraps an installed browser")
async def test_the_sandbox_is_tried_first_and_dropped_only_if_unasked(
    monkeypatch, tmp_path, caplog
):
    script = f"""case "$*" in *--no-sandbox*) exec "{find_browser()}" "$@";; esac
echo "No usable sandbox!" >&2; exit 1"""
    path = program(tmp_path / "chromium", script)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    async with Browser(LocalOptions(executable_path=path)):
        assert "runs without its sandbox" in caplog.text
    with pytest.raises(BrowserError, match="cannot sandbox"):
        await Browser(LocalOptions(executable_path=path, chromium_sandbox=True)).launch()
