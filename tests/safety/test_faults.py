"""Each fault ends the task, with a result that names the cause and keeps the steps."""

import asyncio
import errno
import os
import threading
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import chat_server
import psutil
import pytest
from playwright.async_api import Error as PlaywrightError

from surefoot import Agent, ModelConfig
from surefoot.browser import activity, downloads, tab, tabs
from surefoot.browser.launch import find_browser
from surefoot.view import survey
from tests.conftest import RESOLVER
from tests.support.safety import act, attempt, outputs

FIRST = act("click", "First")
BREAK = act("click", "Break")
GUARDED = {"allowed_domains": ["127.0.0.1", "localhost"], "strict_domains": True}


def breaking(script):
    return f'<button>First</button><button onclick="{script}">Break</button>'


def assert_ended(result, cause):
    assert (result.stop_reason, result.success) == ("error", False)
    assert cause in result.message and "Unexpected" not in result.message
    assert result.steps[0].action_outputs[0].success and result.actions[0].type == "click"


def never(prompt):
    return asyncio.Event().wait()


@pytest.mark.parametrize("options", [{}, GUARDED], ids=["plain", "guarded"])
async def test_a_frozen_tab(visit, monkeypatch, options):
    def freeze(prompt):
        monkeypatch.setattr(tab, "ANSWER_S", 1)
        return BREAK

    result, _ = await attempt(await visit(breaking("for (;;);")), FIRST, freeze, **options)
    assert_ended(result, "frozen")


async def test_a_frozen_frame_does_not_end_the_task(visit, web, monkeypatch):
    monkeypatch.setattr(survey, "FRAME_S", 4)
    web.add("/advert", "<script>onmessage = () => { for (;;); }</script>Buy")
    frame = f"<iframe src={web.other_origin}/advert></iframe>"
    page = await visit(breaking("frames[0].postMessage(0, '*')") + frame)
    result, _ = await attempt(page, BREAK, FIRST)
    assert result.completed and all(output.success for output in outputs(result))


async def test_a_crashed_tab(visit):
    page = await visit(breaking(""))

    async def crash(prompt):
        async with page.expect_event("crash"):
            with suppress(PlaywrightError):
                await page.goto("chrome://crash")
        return BREAK

    result, _ = await attempt(page, FIRST, crash, **GUARDED)
    assert_ended(result, "crashed")


@asynccontextmanager
async def own_browser(chromium):
    """Gives a profile's context, its process, and its debugging port."""
    context = await chromium.browser_type.launch_persistent_context(
        Path("profile").absolute(),
        executable_path=find_browser(),
        args=[RESOLVER, "--remote-debugging-port=0"],
    )
    try:
        session = await context.browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        pid = next(process["id"] for process in processes if process["type"] == "browser")
        port = int(Path("profile/DevToolsActivePort").read_text().split()[0])
        yield context, psutil.Process(pid), port
    finally:
        with suppress(PlaywrightError):
            await context.close()


@pytest.mark.parametrize("during", ["a model call", "an action"])
async def test_a_killed_browser(chromium, web, during):
    async with own_browser(chromium) as (context, process, _):
        page = context.pages[0]
        await page.goto(web.add("/", breaking("location = '/kill'")))
        web.route("/kill", lambda request: process.kill() or "")
        second = BREAK if during == "an action" else lambda prompt: process.kill() or never(prompt)
        result, _ = await attempt(page, FIRST, second, **GUARDED)
    assert_ended(result, "browser")


@pytest.mark.parametrize("link", ["cut", "silent"])
async def test_a_dropped_cdp_link(chromium, web, monkeypatch, link):
    writers, dropped = [], asyncio.Event()

    async def pump(reader, writer):
        writers.append(writer)
        with suppress(ConnectionError):
            while (data := await reader.read(1 << 16)) and not dropped.is_set():
                writer.write(data)

    def cut():
        for writer in writers:
            writer.close()

    def drop(prompt):
        dropped.set()
        monkeypatch.setattr(tabs, "SETTLE_S", 1)
        monkeypatch.setattr(tab, "ANSWER_S", 1)
        if link == "cut":
            cut()
        return BREAK

    async with own_browser(chromium) as (_, _, port):

        async def forward(reader, writer):
            upstream, back = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(pump(reader, back), pump(upstream, writer))

        async with await asyncio.start_server(forward, "127.0.0.1") as proxy:
            address = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
            remote = await chromium.browser_type.connect_over_cdp(address)
            page = await remote.contexts[0].new_page()
            await page.goto(web.add("/", breaking("")))
            try:
                result, _ = await attempt(page, FIRST, drop, **GUARDED)
            finally:
                cut()
    assert_ended(result, "browser" if link == "cut" else "did not answer")


async def test_dialogs_without_end(visit):
    page = await visit(breaking("for (;;) alert(Math.random())"))
    answers = [[act("dialog", accept=True)] * 10] * 10
    result, _ = await attempt(page, FIRST, BREAK, *answers)
    assert_ended(result, "dialogs without end")


@pytest.mark.parametrize("options", [{}, GUARDED], ids=["plain", "guarded"])
async def test_popups_without_end(visit, monkeypatch, options):
    monkeypatch.setattr(tabs, "MAX_TABS", 4)
    page = await visit(breaking("setInterval(() => window.open('about:blank'), 100)"))
    result, _ = await attempt(page, FIRST, BREAK, *[act("wait", time_ms=500)] * 15, **options)
    assert_ended(result, "popups without end")


async def test_a_frame_that_embeds_itself(raw_page, web, monkeypatch):
    monkeypatch.setattr(tabs, "SETTLE_S", 2)

    def deeper(request):
        depth = int(request.query.get("depth", 0))
        frame = f"<iframe src='/?depth={depth + 1}' style='width: 99%; height: 95vh'></iframe>"
        return f"<body style='margin: 0'><button>Level {depth}</button>{frame}"

    await raw_page.goto(web.route("/", deeper), wait_until="commit")
    result, prompts = await attempt(raw_page, act("click", "Level 0"))
    assert result.completed and outputs(result)[0].success
    assert "frames were left out" in prompts[-1].page or "still loading" in prompts[-1].page


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("out.innerHTML = ('<div>' + '<i></i>'.repeat(999) + '</div>').repeat(1000)", "elements"),
        ("let at = out; for (let n = 0; n < 1500; n++) at = at.appendChild(out.cloneNode())", ""),
    ],
    ids=["a million nodes", "a deep tree"],
)
async def test_a_page_beyond_the_limits(visit, monkeypatch, script, cause):
    monkeypatch.setattr(tab, "ANSWER_S", 60)  # a busy machine is slow to lay such a page out
    page = await visit(breaking(script) + "<div id=out></div>")
    result, prompts = await attempt(page, FIRST, BREAK)
    if cause:
        assert_ended(result, cause)
    else:
        assert result.completed and "Break" in prompts[-1].page


async def test_a_server_that_never_answers(visit, web, monkeypatch):
    page = await visit(breaking("location = '/silent'"))
    web.add("/silent", delay=600)
    monkeypatch.setattr(activity, "NAVIGATION_S", 1)
    monkeypatch.setattr(tab, "ANSWER_S", 4)
    _, prompts = await attempt(page, BREAK)
    assert "no answer" in prompts[1].text and "Break" in prompts[1].page


async def test_a_page_that_reloads_without_end(visit, web, monkeypatch):
    web.add("/again", "<script>location.reload()</script>")
    page = await visit(breaking("location = '/again'"))

    def go(prompt):
        monkeypatch.setattr(tabs, "SETTLE_S", 0.5)
        return BREAK

    result, prompts = await attempt(page, FIRST, go)
    assert "keeps navigating" in result.message or "/again" in prompts[2].page


async def test_a_model_that_never_answers(visit):
    page, over, replies = await visit(breaking("")), threading.Event(), [{"actions": [FIRST]}]

    def answer(body, at):
        return replies.pop() if replies else over.wait(100) and 500

    with chat_server.serve(answer) as url:
        model = ModelConfig("compatible/silent", base_url=url, timeout_s=1.5)
        try:
            result = await asyncio.wait_for(Agent(page, model=model).execute("Look around."), 90)
        finally:
            over.set()
    assert_ended(result, "did not answer")


async def test_a_download_that_never_ends(visit, monkeypatch):
    async def trickle(reader, writer):
        await reader.readline()
        headers = "Content-Disposition: attachment; filename=big.bin\r\nContent-Length: 99999"
        writer.write(f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n".encode() + bytes(9999))
        await reader.read()
        writer.close()

    monkeypatch.setattr(downloads, "FINISH_S", 0.2)
    server = await asyncio.start_server(trickle, "127.0.0.1")
    page = await visit(breaking(f"location = '//127.0.0.1:{server.sockets[0].getsockname()[1]}'"))
    result, _ = await attempt(page, FIRST, BREAK)
    server.close()
    assert_ended(result, "big.bin did not finish")
    assert not result.downloads and not list(Path("downloads").iterdir())


async def test_a_full_disk_under_the_debug_folder(visit, monkeypatch, caplog):
    def full(path, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", full)
    result, _ = await attempt(await visit(breaking("")), FIRST, debug=True)
    assert result.completed and len(result.steps) == 2
    assert os.strerror(errno.ENOSPC) in caplog.text


async def test_an_exception_in_a_callback(visit):
    result, _ = await attempt(await visit(breaking("")), FIRST, params={"on_step": lambda _: 1 / 0})
    assert_ended(result, "on_step raised ZeroDivisionError")
