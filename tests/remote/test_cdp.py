import asyncio
import json
import traceback
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from benchmarks.slow_link import SlowLink
from surefoot import Browser, BrowserError, CdpOptions, UsageError
from surefoot.testing import ScriptedModel, finish
from tests.cua.pages import at
from tests.cua.standins import OpenAI

BUTTON = f"<button onclick='window.hit=1' {at(300, 200, 20, 20)}>.</button>"


def open_tabs(endpoint):
    with urlopen(f"http://{urlsplit(endpoint).netloc}/json/list") as reply:
        return {tab["id"]: tab["url"] for tab in json.load(reply) if tab["type"] == "page"}


async def test_closing_leaves_the_browser_and_its_tabs_as_they_were(endpoint, web):
    mine, popup = web.add("/mine", "<title>My mail</title>"), web.add("/popup", "Popup")
    async with Browser(CdpOptions(endpoint)) as browser:
        await browser.page.goto(mine)  # Playwright's own method, on the owner's tab
    before = open_tabs(endpoint)

    model = ScriptedModel([{"type": "click", "label": "Open"}], finish())
    async with Browser(CdpOptions(urlsplit(endpoint).netloc)) as browser:
        assert browser.page.url == mine and browser.live_url is None
        await browser.goto(web.add("/start", f"<a href={popup} target=_blank>Open</a>"))
        assert (await browser.agent(model=model).execute("Follow the link on the page.")).completed
        assert len(open_tabs(endpoint)) == len(before) + 2
    assert open_tabs(endpoint) == before and mine in before.values()
    assert "My mail" not in model.prompts[-1].text


async def test_a_middle_clicks_tab_is_closed_and_the_owners_new_one_is_not(endpoint, web):
    model = ScriptedModel([{"type": "click", "label": "Open", "button": "middle"}], finish())
    slow = web.add("/popup", "Popup", delay=1)  # the owner's tab comes first
    async with Browser(CdpOptions(endpoint)) as browser:
        before = open_tabs(endpoint)
        page = await browser.goto(web.add("/", f"<a href={slow}>Open</a>"))
        owner = await page.context.browser.new_browser_cdp_session()
        task = browser.agent(model=model).start("Follow the link on the page.")
        while not any(request.path == "/popup" for request in web.requests):
            await asyncio.sleep(0.01)
        own = await owner.send("Target.createTarget", {"url": web.add("/own", "Mine")})
        assert (await task).completed and "Mine" not in model.prompts[-1].text
        assert len(open_tabs(endpoint)) == len(before) + 3
    assert open_tabs(endpoint).keys() == {*before, own["targetId"]}


async def test_computer_use_on_a_dense_screen_with_no_emulation(endpoint, web):
    async with Browser(CdpOptions(endpoint)) as browser:
        page = await browser.goto(web.add("/", f"<style>button{{background:#f00}}</style>{BUTTON}"))
        api = OpenAI(web, lambda api: [api.click(*api.find((255, 0, 0)))], "Done.")
        await api.run(page)
        assert await page.evaluate("[window.hit, devicePixelRatio]") == [1, 2]


async def test_a_dropped_link_ends_the_task(endpoint, web):
    loop = asyncio.get_running_loop()
    async with SlowLink(endpoint, 0) as link, Browser(CdpOptions(link.url)) as browser:

        def cut(api):
            loop.call_soon_threadsafe(link.cut)
            return [api.click(5, 5)]

        result = await OpenAI(web, lambda api: [api.click(9, 9)], cut, cut).run(browser.page)
    assert result.stop_reason == "error" and "browser" in result.message
    assert result.actions[0].x == 9


async def test_a_failed_connect_does_not_show_the_token(web):
    url = f"ws://127.0.0.1:{web.server_port}/t0ken?key=s3cret"
    with pytest.raises(BrowserError, match="Could not connect") as caught:
        await Browser(CdpOptions(url)).launch()
    shown = "".join(traceback.format_exception(caught.value))
    assert "s3cret" not in shown and "t0ken" not in shown


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("", {}, "must be an address"),
        (9222, {}, "localhost:9222"),
        ("ws://x", {"slowMo": 1}, "slow_mo"),
    ],
)
def test_bad_options(url, options, message):
    with pytest.raises(UsageError, match=message):
        CdpOptions(url, **options)
