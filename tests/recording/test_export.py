import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from surefoot import UsageError
from surefoot.browser.launch import find_browser
from surefoot.recording.export import export
from surefoot.recording.file import RecordingFile
from surefoot.testing import finish
from tests.support.recording import FILE, click, judged, table, type_

ODD = """'"); print("x") # \\ {a}/"""
TASK = f"Order {{item}} in {{size}} with the note {ODD}\nand the PIN {{pin}}"
FORM = """<form action=/done method=post onsubmit="return confirm('Order 1 item?')">
    <label>Note: <input name=note></label> <label>PIN <input name=pin type=password></label>
    <label>Size <select name=size><option>Small<option>Large</select></label>
    <table>{}</table></form>"""
ROW = "<tr><td>{0}<td><button name=item value='{0}'>Buy</button>"
STEPS = [
    type_("Note", ODD),
    type_("PIN", "{pin}"),
    {"type": "select", "label": "Size", "options": ["{size}"]},
    click("Buy", "{item}"),
    {"type": "dialog", "accept": True},
    finish(),
]
NO_SUREFOOT = "import runpy, sys; sys.modules['surefoot'] = None; sys.argv.pop(0); "


@pytest.fixture
async def recorded(stage, web):
    web.add("/done", "<p>Order 12 placed</p>")
    page = FORM.format("".join(map(ROW.format, ["Lamp", "Desk", "Desktop"])))
    options, variables = {"secrets": {"pin": "first-pin"}}, {"item": "Lamp", "size": "Small"}
    await stage.record(page, TASK, STEPS, options=options, variables=variables)


async def python(*arguments, **variables):
    environment = os.environ | {"BROWSER_PATH": find_browser() or ""} | variables
    command = [sys.executable, *arguments]
    return await asyncio.to_thread(
        subprocess.run, command, env=environment, capture_output=True, text=True, timeout=120
    )


async def test_the_script_runs_without_surefoot(recorded, web):
    script = (await python("-m", "surefoot", "export", FILE)).stdout
    Path("flow.py").write_text(script)
    assert "get_by_role('button', name='Buy'" in script and "first-pin" not in script

    run = NO_SUREFOOT + "runpy.run_path('flow.py', run_name='__main__')"
    ended = await python("-c", run, "flow.py", "--item", "Desk", "--size", "Large", pin="other")

    assert (ended.returncode, ended.stdout) == (0, ""), ended.stderr
    assert web.requests[-1].form == {"note": ODD, "pin": "other", "size": "Large", "item": "Desk"}


async def test_the_test_runs_under_pytest(recorded, web):
    Path("test_flow.py").write_text(export(RecordingFile(FILE).load(), as_test=True))
    Path("conftest.py").write_text(
        "import os, pytest\n"
        "@pytest.fixture(scope='session')\n"
        "def browser_type_launch_args():\n"
        "    return {'executable_path': os.environ['BROWSER_PATH'] or None}\n"
    )
    ended = await python("-m", "pytest", "-p", "no:asyncio", item="Desk", size="Large", pin="other")

    assert ended.returncode == 0, ended.stdout
    assert web.requests[-1].form["item"] == "Desk"


async def test_a_judgement_is_not_exported(stage):
    await stage.record(table(("Ada",), ("Bo",)), "Tidy up", judged(click("Delete", "Bo")), finish())
    with pytest.raises(UsageError, match=r'Step 1 \(click button "Delete"\).*judgement'):
        export(RecordingFile(FILE).load())


def test_an_answer_is_not_exported():
    with pytest.raises(UsageError, match=r"Step 3 \(finish\)"):
        export(RecordingFile(Path(__file__).with_name("version-1.json")).load())
