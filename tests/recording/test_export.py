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


CARD = """<div><h3>{0}</h3><div><span>5 €</span>{1}</div></div>"""
BUY = "<button onclick=\"fetch('/kauf', {{method: 'POST', body: '{0}'}})\">Kaufen</button>"


def cards(*names, sold_out=""):
    shown = (CARD.format(name, "" if name == sold_out else BUY.format(name)) for name in names)
    return f"<h1>Laden</h1><div>{''.join(shown)}</div>"


async def run_script(*arguments):
    script = export(RecordingFile(FILE).load())
    Path("flow.py").write_text(script.replace("float = 30", "float = 1"), "utf-8")
    return await python("flow.py", *arguments)


async def test_the_script_takes_no_neighbour_and_waits_for_the_site(stage, web):
    web.add("/kauf", "", delay=0.2)
    steps = [click("Kaufen", "Topf"), finish()]
    await stage.record(cards("Topf", "Krug"), "Kaufe {url}", steps, variables={"url": "Topf"})

    web.add("/app", cards("Topf", "Krug", sold_out="Krug"))
    assert (await run_script("--url", "Krug")).returncode == 1
    web.add("/app", cards("Topf", "Krug"))
    web.add("/kauf", "", delay=0.2, status=402)
    assert "HTTP 402" in (await run_script("--url", "Krug")).stderr
    assert [each.body for each in web.requests if each.method == "POST"] == [b"Topf", b"Krug"]


async def test_the_script_checks_dialogs_and_keeps_downloads(stage, web):
    web.add("/a.csv", "x", content_type="text/csv", headers={"Content-Disposition": "attachment"})
    web.add("/best%C3%A4tigt", "<p>Auftrag 7 angelegt</p><a href=/a.csv>Beleg</a>")
    page = """<form action=/bestätigt onsubmit="return confirm('Sicher?') && !alert('{}')">
        <button>Kaufen</button></form>"""
    accept = {"type": "dialog", "accept": True}
    steps = click("Kaufen"), accept, accept, click("Beleg"), finish()
    options = {"downloads_dir": "first"}
    await stage.record(page.format("Nr 1 gebucht"), "Kaufe", *steps, options=options)

    ended = await run_script()
    assert (ended.stderr, Path("downloads/a.csv").read_text()) == ("", "x")
    web.add("/app", page.format("Nr 2 nicht gebucht"))
    assert "nicht gebucht" in (await run_script()).stderr


FEED = """<div id=feed style="height:1500px"></div><script>
  let timer, pages = 0;
  const clock = () => setTimeout(clock, 20); clock();
  onscroll = () => { clearTimeout(timer); timer = setTimeout(more, 150) };
  async function more() {
    await fetch("/more");
    feed.style.height = `${1500 * (++pages + 1)}px`;
    if (pages == 2) feed.innerHTML = `<button onclick="say('Post saved')">Keep</button>`;
  }</script>"""


async def test_the_script_waits_for_what_each_scroll_loads(stage, web):
    web.add("/more")
    scroll = {"type": "scroll", "direction": "bottom"}
    await stage.record(FEED, "Keep the post", scroll, scroll, click("Keep"), finish())

    web.add("/more", delay=0.6)
    assert (await run_script()).stderr == ""
