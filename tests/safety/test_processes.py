"""What a whole Surefoot process connects to, and what it leaves behind."""

import asyncio
import json
import os
import signal
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import chat_server
import psutil
import pytest

from surefoot import Browser, LocalOptions
from tests.conftest import RESOLVER
from tests.support.safety import act, attempt, paths, until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def running(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


@asynccontextmanager
async def child(*arguments):
    """A Python process in its own group. Gives it and its folder for temporary files."""
    with tempfile.TemporaryDirectory() as temporary:  # short, since Chromium puts a socket there
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            *arguments,
            env=os.environ | {"TMPDIR": temporary},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            start_new_session=True,
            # A shell starts background jobs with Ctrl+C ignored, and children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            async with asyncio.timeout(90):
                yield process, Path(temporary)
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()


PROGRAM = """
import asyncio, sys
from surefoot import Browser

async def main():
    async with Browser() as browser:
        await browser.goto(sys.argv[1])
        await browser.execute_task("Click Go, then wait 20 seconds", timeout_s=float(sys.argv[2]))

asyncio.run(main())
"""


@pytest.mark.parametrize("ending", ["close", "Ctrl+C", "Ctrl+C in the CLI", "kill -9"])
async def test_no_browser_or_profile_is_left_behind(web, ending):
    url = web.add("/", "<button onclick='fetch(`/began`)'>Go</button>")
    arguments = ["-c", PROGRAM, url, "3" if ending == "close" else "60"]
    if "CLI" in ending:
        arguments = ["-m", "surefoot", "run", "Click Go, then wait 20 seconds", "--url", url]
    async with child(*arguments) as (process, temporary):
        await until(lambda: "/began" in paths(web), 60)
        family = psutil.Process(process.pid).children(recursive=True)
        assert len(family) > 2 and list(temporary.glob("playwright*profile*"))
        if ending == "kill -9":
            process.kill()
        elif ending != "close":
            os.killpg(process.pid, signal.SIGINT)  # a terminal signals the whole group
        await process.wait()
        await until(lambda: not running(family), 45)
        assert not list(temporary.glob("playwright*"))


AUDITED = """
import json, sys
reached = set()
sys.addaudithook(lambda event, args: event in ("socket.connect", "socket.getaddrinfo")
                 and reached.add(str(args[1][0] if event == "socket.connect" else args[0])))
from surefoot.cli import main
try:
    main()
finally:
    print(json.dumps(sorted(reached)))
"""


async def test_python_connects_only_to_the_model(web, monkeypatch):
    reply = {"actions": [act("finish", success=True, message="Done.")]}
    with chat_server.serve(lambda body, at: reply) as url:
        monkeypatch.setenv("SUREFOOT_BASE_URL", url)
        task = ["run", "Look around", "--model", "compatible/x", "--url", web.add("/"), "--debug"]
        async with child("-c", AUDITED, *task) as (process, _):
            output, _ = await process.communicate()
    assert process.returncode == 0
    assert json.loads(output.splitlines()[-1]) == ["127.0.0.1"]


@pytest.mark.parametrize("profile", [None, "profile"])
async def test_chromium_makes_no_request_of_its_own(full_browser, web, profile):
    """All but loopback goes to a proxy of the test's, which notes it and forwards nothing."""
    asked = []

    async def note(reader, writer):
        asked.append((await reader.readline()).decode())
        writer.close()

    form = """<form method=post action=/in><input name=email aria-label=Email autocomplete=email>
        <input name=name><input name=city><input type=password aria-label=Key>
        <button>Go</button></form>"""
    async with await asyncio.start_server(note, "127.0.0.1") as proxy:
        switch = f"--proxy-server=127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with Browser(LocalOptions(args=[RESOLVER, switch], user_data_dir=profile)) as browser:
            web.add("/in", "Welcome")
            page = await browser.goto(web.add("/", form))
            typing = [act("type", "Email", text="ann"), act("type", "Key", text="long3nough")]
            await attempt(page, typing, act("click", "Go"), act("wait", time_ms=3000))
            await page.evaluate("fetch('http://probe.test/').catch(() => {})")
    assert {line.split()[1] for line in asked if line} == {"http://probe.test/"}
