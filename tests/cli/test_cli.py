import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import chat_server
import pytest

from surefoot import AgentResult
from surefoot.browser.launch import find_browser
from surefoot.cli import main
from surefoot.testing import finish
from tests.support.counter import COUNTER, click

SUREFOOT = [sys.executable, "-m", "surefoot"]
EXAMPLES = Path(__file__).parents[2] / "examples"
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals or a shell script")


def surefoot(*arguments, stdin=""):
    return subprocess.run(
        [*SUREFOOT, *arguments], input=stdin, capture_output=True, encoding="utf-8", timeout=120
    )


def test_a_plain_command_on_a_local_file():
    Path("page.html").write_text("<button>Login</button>")
    done = surefoot("run", "Click the login button", "--url", "page.html", "--debug")
    assert done.returncode == 0 and "Login" in done.stdout
    assert "✓" in done.stderr and done.stderr.endswith("no model calls\n")
    assert Path(done.stderr.split("Report: ")[1].splitlines()[0]).is_file()


def test_a_model_schema_variable_and_secret_with_dotenv(web):
    form = '<form action="/in"><input name=user title=User><input name=key title=Key></form>'
    typing = [
        {"type": "type", "label": "User", "text": "{user}"},
        {"type": "type", "label": "Key", "text": "{KEY}"},
        click("Go"),
    ]
    replies = iter([typing, [finish(output={"name": "Åse\x9b"})]])
    Path("schema.json").write_text('{"type": "object", "required": ["name"]}', "utf-8-sig")
    with chat_server.serve(lambda body, at: {"actions": next(replies)}) as url:
        Path(".env").write_text(f"KEY=pa${{ss}}-w0rd\r\nSUREFOOT_BASE_URL={url}\r\n", "utf-8-sig")
        done = surefoot(
            *("run", "Sign in as {user}", "--model", "compatible/x", "--schema", "schema.json"),
            *("--url", web.add("/", form.replace("</form>", "<button>Go</button></form>"))),
            *("--var", "user=a=b", "--secret", "KEY@127.0.0.1", "--secret", "KEY@example.com"),
        )
    assert json.loads(done.stdout) == {"name": "Åse\x9b"} and "\x9b" not in done.stdout
    assert web.requests[-1].query == {"user": "a=b", "key": "pa${ss}-w0rd"}
    assert "2 model calls · 200 tokens in, 20 out · cost unknown" in done.stderr


def test_confirm_asks_and_a_pages_text_stays_text(web):
    page = "<button>Go</button><button>[bold]Stop&#27;[2J</button>"
    url = web.add("/", page)
    task = "click Go, then click the second button"
    done = surefoot("run", task, "--url", url, "--confirm", "--json", stdin="y\nn\n")
    result = AgentResult.model_validate_json(done.stdout)
    assert (done.returncode, result.stop_reason, len(result.actions)) == (1, "denied", 1)
    assert done.stderr.count("[y/N]") == 2 and "[bold]Stop" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


@posix_only
def test_ctrl_c_cancels_and_still_prints_the_result(web, monkeypatch):
    replies, waiting, over = [{"actions": [click("Add")]}], threading.Event(), threading.Event()

    def answer(body, at):
        if replies:
            return replies.pop()
        waiting.set()
        over.wait(60)
        return 500

    with chat_server.serve(answer) as url:
        monkeypatch.setenv("SUREFOOT_BASE_URL", url)
        process = subprocess.Popen(
            [*SUREFOOT, "run", "Count", "--json", "--model", "compatible/x"]
            + ["--url", web.add("/", COUNTER)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            assert waiting.wait(60)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            stdout, stderr = process.communicate(timeout=50)
        finally:
            over.set()
            process.kill()
    result = AgentResult.model_validate_json(stdout)
    assert (process.returncode, result.stop_reason, len(result.steps)) == (1, "cancelled", 1)
    assert b"Traceback" not in stderr


def test_look():
    done = surefoot("look", str(EXAMPLES / "shop.html"))
    assert done.stdout.startswith("Title: Fjell Outfitters\n") and "€24" in done.stdout


@posix_only
@pytest.mark.skipif(not find_browser(), reason="wraps an installed browser")
def test_login_saves_a_private_state_that_run_loads(web, monkeypatch, tmp_path):
    windowless = tmp_path / "browser"
    windowless.write_text(f'#!/bin/sh\nexec "{find_browser()}" --headless "$@"\n')
    windowless.chmod(0o755)
    monkeypatch.setenv("SUREFOOT_BROWSER", str(windowless))
    url = web.add("/in", "Welcome", headers={"Set-Cookie": "user=ada"})
    assert surefoot("login", url, "--storage-state", "auth/me.json", stdin="\n").returncode == 0
    assert Path("auth/me.json").stat().st_mode & 0o777 == 0o600
    surefoot("run", "click Add", "--url", web.add("/", COUNTER), "--storage-state", "auth/me.json")
    assert (web.requests[-1].path, web.requests[-1].headers["Cookie"]) == ("/", "user=ada")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", " "], "instruction is empty"),
        (["run", "Go", "--max-steps", "0"], "1 or more"),
        (["run", "Go", "--model", "openai/gpt-4o"], "OPENAI_API_KEY"),
        (["run", "Go", "--var", "name"], "NAME=VALUE"),
        (["run", "Go", "--secret", "UNSET_NAME"], "set that variable"),
        (["run", "Go", "--secret", "KEY=hunter2"], "never its value"),
        (["run", "Go", "--secret", "hunter2"], "with no $"),
        (["run", "Go", "home"], "'home' is too much"),
        (["run", "Go", "--timeout", "0"], "--timeout must be"),
        (["run", "Go", "--recording-mode", "strict"], "Name it with --recording"),
        (["run", "Go", "--url", ""], "address is empty"),
        (["batch", "rows.csv", "Add {{name}}", "--dry-run"], "in single braces"),
        (["batch", "rows.csv", "Add {name}", "--dry-run", "--temporal", ""], "address is empty"),
        (["run", "Go", "--schema", "absent.json"], "Cannot read the schema"),
        (["run", "Go", "--url", "absent.html"], "absent.html"),
        (["run", "Go", "--colour"], "--colour"),
        (["look", "x.html", "--storage-state", "absent.json"], "surefoot login"),
    ],
)
def test_bad_usage_is_one_sentence_and_status_2(arguments, message, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["surefoot", *arguments])
    monkeypatch.setattr("surefoot.cli.terminal.set_up", lambda: None)
    with pytest.raises(SystemExit) as exit:
        main()
    stdout, stderr = capsys.readouterr()
    assert (exit.value.code, stdout) == (2, "")
    assert message in stderr and "hunter2" not in stderr


def test_the_demo_places_its_order():
    done = subprocess.run([sys.executable, EXAMPLES / "demo.py"], capture_output=True, timeout=120)
    assert b"Steel kettle, gift wrapped, for Ada Lovelace in Norway." in done.stdout
