"""Hyperbrowser's real SDK, against a stand-in that hands out a real Chromium."""

import asyncio
import logging
import os
import signal
import sys
from contextlib import suppress

import pytest

from surefoot import Browser, BrowserError, HyperbrowserConfig, UsageError
from tests.cua.pages import FORM
from tests.cua.standins import Anthropic, function
from tests.remote.cloud import KEY, LIVE, TOKEN
from tests.support.safety import until


async def test_a_task_in_a_rented_browser(cloud, web, caplog):
    caplog.set_level(logging.DEBUG, "surefoot")
    config = HyperbrowserConfig(
        session_config={"use_stealth": True, "profile": {"persist_changes": True}},
        browser_config={"timeout": 20_000},
        hyperbrowser_config={"api_key": KEY},
    )
    api = Anthropic(
        web,
        lambda api: [api.click(200, 100), api.type("Ann"), api.click(200, 200)],
        lambda api: [function("select", options=["Sweden"]), api.click(200, 300)],
        "Done.",
    )
    cloud.faults = [503]
    with pytest.raises(ZeroDivisionError):
        async with Browser(config) as browser:
            result = await api.run(await browser.goto(web.add("/form", FORM)))
            assert result.completed and cloud.running and browser.live_url == LIVE
            raise ZeroDivisionError
    assert {"who": "Ann", "land": "Sweden"} in [request.query for request in web.requests]
    assert cloud.created[0]["useStealth"] and cloud.created[0]["profile"]["persistChanges"]
    assert (cloud.running, cloud.stops) == (False, ["PUT", "PUT"])
    assert caplog.text and KEY not in caplog.text + repr(config) and TOKEN not in caplog.text


@pytest.mark.parametrize("fault", ["unreachable", "no endpoint", "malformed"])
async def test_a_session_that_cannot_be_used_is_stopped(fault, cloud, web):
    dead = f"ws://127.0.0.1:{web.server_port}/?token={TOKEN}"
    cloud.detail["wsEndpoint"] = None if fault == "no endpoint" else dead
    if fault == "malformed":
        del cloud.detail["teamId"]
    with pytest.raises(BrowserError) as caught:
        await Browser("hyperbrowser").launch()
    assert cloud.created and not cloud.running and TOKEN not in str(caught.value)


async def test_a_session_that_is_still_being_made_is_stopped_too(cloud):
    cloud.delay = 0.5
    launching = asyncio.create_task(Browser("hyperbrowser").launch())
    await until(lambda: cloud.created)
    launching.cancel()
    with suppress(asyncio.CancelledError):
        await (await launching).close()
    assert not cloud.running


async def test_a_session_that_will_not_stop_is_named(cloud, caplog):
    cloud.faults, cloud.detail["wsEndpoint"] = [500] * 3, None
    with pytest.raises(BrowserError):
        await Browser("hyperbrowser").launch()
    assert "s1 could not be stopped" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
async def test_the_command_prints_the_live_view_and_stops_on_ctrl_c(cloud, web):
    url = web.add("/slow", "Slow", delay=60)
    command = ["-m", "surefoot", "run", "Click Go", "--hyperbrowser", "--url", url]
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stderr=asyncio.subprocess.PIPE, start_new_session=True
    )
    try:
        await until(lambda: "/slow" in [request.path for request in web.requests], 60)
    finally:
        os.killpg(process.pid, signal.SIGINT)
    _, printed = await process.communicate()
    assert (process.returncode, cloud.running) == (1, False)
    assert f"Live view: {LIVE}" in printed.decode() and b"Traceback" not in printed


async def test_a_missing_or_wrong_key(cloud, monkeypatch):
    with pytest.raises(BrowserError, match=r"Bad key \*\*\*.*Check HYPERBROWSER_API_KEY"):
        await Browser(HyperbrowserConfig(hyperbrowser_config={"api_key": "wr0ng"})).launch()
    monkeypatch.delenv("HYPERBROWSER_API_KEY")
    with pytest.raises(UsageError, match="Set HYPERBROWSER_API_KEY"):
        await Browser("hyperbrowser").launch()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"session_config": {"useStealth": True}}, "Write it as 'use_stealth'"),
        ({"session_config": {"stealth": True}}, "no key 'stealth'. Its keys are: .*use_stealth"),
        ({"session_config": {"screen": {"wide": 3}}}, "no key 'screen.wide'"),
        ({"session_config": {"timeout_minutes": "soon"}}, "timeout_minutes is wrong"),
        ({"browser_config": {"headless": True}}, "no option 'headless'"),
        ({"hyperbrowser_config": {"apiKey": KEY}}, "no option 'apiKey'.*api_key"),
    ],
)
def test_unknown_settings_are_refused(config, message):
    with pytest.raises(UsageError, match=message):
        HyperbrowserConfig(**config)
