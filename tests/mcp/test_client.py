import asyncio
import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from chat_server import serve

from surefoot import Agent, Browser, UsageError
from surefoot.actions.mcp_config import check_servers
from surefoot.cli.flags import ModelFlags
from surefoot.testing import ScriptedModel, finish

SCRIPT = str(Path(__file__).with_name("notes_server.py"))
NOTES = {"command": sys.executable, "args": [SCRIPT]}
SAVE = {"type": "save-note", "text": "Call {who}", "type_": "task", "stars": None}


def server_is_running():
    return psutil.pid_exists(int(Path("server.pid").read_text()))


def offered(prompt):
    variants = prompt.schema["properties"]["actions"]["items"]["anyOf"]
    return {variant["properties"]["type"].get("const"): variant for variant in variants}


async def test_tools_are_actions_and_the_server_ends_with_the_task(raw_page, monkeypatch):
    monkeypatch.setenv("OUR_TOKEN", "private")
    calls = [SAVE, {"type": "environment"}, {"type": "refuse"}], SAVE | {"text": "{pw}"}
    model = ScriptedModel(*calls, finish())
    asked = []
    agent = Agent(
        raw_page,
        model=model,
        mcp_servers=[NOTES | {"env": {"GIVEN": 1}, "exclude": ["crash"]}],
        secrets={"pw": "hunter22"},
        approve=lambda request: not asked.append(request.action.type),
    )
    result = await agent.execute("Take a note", variables={"who": "Ann"})
    saved, environment, refused = result.raise_for_status().steps[0].action_outputs

    tool = offered(model.prompts[0])["save-note"]
    assert tool["description"] == "Keep a note."
    assert tool["properties"]["type_"]["enum"] == ["idea", "task"]
    assert tool["required"] == ["type", "text", "type_"]
    assert "crash" not in offered(model.prompts[0])
    assert saved.extract == "Saved the task 'Call Ann' with 1 stars."
    assert "GIVEN" in environment.extract and "OUR_TOKEN" not in environment.extract
    assert not refused.success and "The notebook is full." in model.prompts[1].history
    assert "can only be typed" in result.steps[1].action_outputs[0].message
    assert asked == ["save-note", "environment", "refuse"]
    assert not server_is_running()


async def test_a_cancelled_task_ends_its_server(raw_page):
    def cancel(prompt):
        assert offered(prompt).keys() & {"refuse", "crash"} == {"refuse"}
        task.cancel()
        return asyncio.sleep(60)

    servers = [NOTES | {"include": ["refuse"]}]
    task = Agent(raw_page, model=ScriptedModel(cancel), mcp_servers=servers).start("Think")
    assert (await task).stop_reason == "cancelled"
    assert not server_is_running()


async def test_a_server_that_dies_fails_the_action_and_not_the_task(raw_page):
    model = ScriptedModel({"type": "crash"}, {"type": "environment"}, finish())
    result = await Agent(raw_page, model=model, mcp_servers=[NOTES]).execute("Take a note")
    assert [step.action_outputs[0].success for step in result.steps] == [False, False, True]


async def test_a_server_over_http_gets_its_headers(raw_page):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, SCRIPT, str(port)]) as child:
        try:
            async with asyncio.timeout(60):
                while not psutil.Process(child.pid).net_connections():
                    await asyncio.sleep(0.05)
            server = {"url": f"http://127.0.0.1:{port}/mcp", "headers": {"Authorization": "Ann"}}
            model = ScriptedModel([{"type": "whoami"}, finish()])
            result = await Agent(raw_page, model=model, mcp_servers=[server]).execute("Who?")
        finally:
            child.terminate()
    assert result.steps[0].action_outputs[0].extract == "Ann"


async def test_a_server_that_does_not_start_is_named_with_the_cause(raw_page, web):
    broken = {"name": "notes", "command": sys.executable, "args": ["-c", "exit('No token')"]}
    causes = {"No token": broken, "no-such-program": {"command": "no-such-program"}}
    for cause, server in (causes | {"127.0.0.1": {"url": f"{web.origin}/mcp"}}).items():
        result = await Agent(raw_page, mcp_servers=[server]).execute("Press Tab")
        assert (result.stop_reason, result.steps) == ("error", [])
        assert "did not start" in result.message and cause in result.message


async def test_a_clash_or_a_misspelt_tool_is_an_error_before_any_step(raw_page):
    def refuse(): ...

    with pytest.raises(UsageError, match="tool called 'refuse'"):
        await Agent(raw_page, actions=[refuse], mcp_servers=[NOTES]).execute("Press Tab")
    assert not server_is_running()
    with pytest.raises(UsageError, match="no tool 'crush'"):
        await Agent(raw_page, mcp_servers=[NOTES | {"exclude": ["crush"]}]).execute("Press Tab")


@pytest.mark.parametrize(
    "server",
    [{}, NOTES | {"url": "http://a.test"}, NOTES | {"exlude": []}, {"url": "a.test"}],
)
def test_a_bad_server_is_an_error_at_once(server):
    with pytest.raises(UsageError, match="MCP server 1"):
        Browser(mcp_servers=[server])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_of_another_program_is_read(tmp_path, encoding):
    servers = {
        "blåbær": NOTES | {"type": "stdio", "autoApprove": [], "excludeTools": ["crash"]},
        "off": {"disabled": True},
    }
    file = tmp_path / "mcp.json"
    file.write_text(json.dumps({"mcpServers": servers, "theme": 1}, ensure_ascii=False), encoding)
    [server] = check_servers(ModelFlags(mcp=file).options()["mcp_servers"])
    assert (server.name, server.exclude) == ("blåbær", ["crash"])


@pytest.mark.parametrize("content", ["", "[]", '{"mcpServers": {"a": 1}}', '{"a": {}}'])
def test_a_bad_file_is_named(tmp_path, content):
    (tmp_path / "mcp.json").write_text(content)
    with pytest.raises(UsageError, match=r"mcp\.json"):
        ModelFlags(mcp=tmp_path / "mcp.json").options()


def test_run_takes_the_file(tmp_path, monkeypatch):
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"notes": NOTES}}))
    with serve(lambda body, arrived: {"actions": [SAVE, finish()]}) as base_url:
        monkeypatch.setenv("SUREFOOT_BASE_URL", base_url)
        monkeypatch.setenv("SUREFOOT_MODEL", "compatible/scripted")
        command = [sys.executable, "-m", "surefoot", "run", "Take a note", "--mcp", "mcp.json"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "Saved the task" in done.stderr, done.stderr
