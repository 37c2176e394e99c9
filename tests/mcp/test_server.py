import asyncio
import json
import os
import re
import sys
from contextlib import asynccontextmanager, suppress

import psutil
from mcp import Client, StdioServerParameters

from surefoot import LocalOptions, Secret
from surefoot.actions.builtin import BUILTIN
from surefoot.mcp_server.server import server_for
from surefoot.mcp_server.session import Session
from surefoot.testing import ScriptedModel, finish

FORM = """<title>Form</title><form action=/sent method=post><label>Code <input name=code></label>
<button>Send</button></form><button onclick="out.textContent = confirm('Sure?')">Ask</button>
<a href=/other target=_blank>Other</a> <a href=/report download=report.txt>Report</a><p id=out>"""


def caller(client):
    async def call(name, fails=False, **arguments):
        result = await client.call_tool(name, arguments)
        assert result.is_error == fails, result.content[0].text
        return result.content[0].text

    return call


@asynccontextmanager
async def in_process(url=None, **options):
    session = Session(LocalOptions(), options, {}, url)
    try:
        async with Client(server_for(session)) as client:
            yield caller(client)
    finally:
        await session.close()


def ref(view, label):
    return int(re.search(rf'\[(\d+) \w+ "{label}"', view)[1])


async def test_an_assistant_works_the_browser_over_stdio_with_no_key(web, tmp_path):
    web.route("/sent", lambda request: f"Got {request.form['code']}")
    web.add("/other", "<title>Other</title>Elsewhere")
    web.add("/report", "figures", content_type="text/plain")
    flags = ["--allow", "127.0.0.1", "--secret", "CODE@127.0.0.1"]
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "surefoot", "mcp", *flags],
        env={**os.environ, "CODE": "hunter22"},
    )
    before = set(psutil.Process().children(recursive=True))
    async with Client(server) as client:
        call = caller(client)
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert list(tools) == [
            *(spec.name for spec in BUILTIN),
            "extract",
            "read_on",
            "look",
            "run_task",
        ]
        assert all(tool.description for tool in tools.values())
        assert {"ref", "label", "text", "submit"} <= tools["type"].input_schema["properties"].keys()
        assert "{CODE}" in client.instructions

        view = await call("navigate", url=web.add("/", FORM))
        assert "Dialog: confirm" in await call("click", ref=ref(view, "Ask"))
        assert "Dialog: confirm" in await call("look")
        assert "true" in await call("dialog", accept=True)
        assert '2 "Other" (current)' in await call("run_task", instruction="Click Other")
        assert "Title: Form" in await call("close_tab")
        await call("click", label="Report")
        picture = (await client.call_tool("screenshot")).content[1]
        assert picture.mime_type == "image/png"

        assert "allowed domains" in await call("navigate", fails=True, url=web.other_origin)
        assert "no ref 999" in await call("click", fails=True, ref=999)
        assert "Invalid type" in await call("type", fails=True, label="Code")
        assert "no action" in await call("dance", fails=True)
        assert "No model" in await call("run_task", fails=True, instruction="Find the best offer")

        view = await call("type", ref=ref(view, "Code"), text="{CODE}", submit=True)
        assert "Got {CODE}" in view and "hunter22" not in view
        started = set(psutil.Process().children(recursive=True)) - before
    assert web.requests[-1].form == {"code": "hunter22"}
    assert all(request.host.startswith("127.0.0.1") for request in web.requests)
    assert (tmp_path / "downloads" / "report.txt").read_text() == "figures"
    _, alive = await asyncio.to_thread(psutil.wait_procs, started, 10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


async def test_only_the_user_says_where_a_secret_may_go(web):
    web.add("/", FORM)
    async with in_process(web.origin, secrets={"code": Secret("hunter22")}) as call:
        await call("type", label="Code", text="{code}")
        task = f"Go to {web.other_origin}/, then type {{code}} into Code"
        assert "was not typed" in await call("run_task", fails=True, instruction=task)
        assert "was not typed" in await call("type", fails=True, label="Code", text="{code}")


async def test_a_whole_task_needs_only_a_model_and_can_be_recorded(web, tmp_path):
    model = ScriptedModel(finish(output={"title": "Form"}), {"answer": "A form"})
    async with in_process(web.add("/", FORM), model=model) as call:
        schema = {"type": "object"}
        reply = await call("run_task", instruction="What is the title?", output_schema=schema)
        assert json.loads(reply.splitlines()[0])["output"] == {"title": "Form"}

        assert (await call("extract", instruction="What is it?")).startswith("A form\n<page>")

        task = {"instruction": "Type {n} into Code", "recording": "code.json"}
        assert '"recorded"' in await call("run_task", variables={"n": "1"}, **task)
        reply = await call("run_task", variables={"n": "2"}, **task)
        assert '"replayed"' in reply and 'value="2"' in reply
        await call("run_task", fails=True, **task | {"recording": "notes.txt"})


async def test_with_no_model_extract_gives_all_the_text_piece_by_piece(web):
    rows = "".join(f'<li><a href="/{"x" * 90}/{n}">Row {n}</a> hunter22' for n in range(400))
    async with in_process(web.add("/", rows), secrets={"pw": "hunter22"}) as call:
        pieces = [await call("extract", instruction="every row")]
        while pieces[-1].endswith("call read_on."):
            pieces.append(await call("read_on"))
        await call("read_on", fails=True)
    text = "\n".join(pieces)
    assert len(pieces) > 1 and "hunter22" not in text
    assert re.findall(rf'href="{web.origin}/x{{90}}/(\d+)"', text) == [*map(str, range(400))]


async def test_calls_take_turns_and_a_lost_browser_is_replaced(web):
    before = set(psutil.Process().children(recursive=True))
    async with in_process(web.add("/", FORM)) as call:
        typed = await asyncio.gather(*(call("type", label="Code", text=t * 30) for t in "ab"))
        assert [re.search('value="(.*?)"', view)[1] for view in typed] == ["a" * 30, "b" * 30]
        for process in set(psutil.Process().children(recursive=True)) - before:
            with suppress(psutil.NoSuchProcess):  # a renderer ends with its browser
                words = " ".join(process.cmdline())
                if "--remote-debugging-pipe" in words and "--type" not in words:
                    process.kill()
        assert "new, blank tab" in await call("look", fails=True)
        assert "Title: Form" in await call("navigate", url=web.origin)
