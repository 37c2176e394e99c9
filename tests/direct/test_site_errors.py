"""Plain commands that the site answers with an error."""

import pytest

from surefoot import Agent
from surefoot.testing import ScriptedModel, finish
from tests.support.web import Response

NAV = "<a href=/>Home</a>"
FORM = "<form method=post action={}><input title=Name><button>Save</button></form>"
HOME = f"""{NAV} <a href=/gone>Old</a> <a href=/gone target=_blank>Aside</a>
    {FORM.format("/broken")}
    <form method=post action=/login><button>Log in</button></form>
    <form method=post action=/stale><button>Renew</button></form>
    <button onclick="post('/broken')">Send</button> <button onclick="post('/drop')">Push</button>
    <button onclick="post('/broken'); post('/')">Log</button>
    <script>post = url => fetch(url, {{method: "POST"}}).catch(() => 0)</script>"""


def drop(request):
    raise ConnectionResetError


@pytest.fixture
async def run(raw_page, web):
    web.add("/gone", f"{NAV}<h1>Nothing here</h1>", status=404)
    web.add("/broken", f"{NAV}<h1>Oops</h1>", status=500)
    web.add("/stale", "<h1>Page expired</h1>", status=403)
    web.add("/login", "<p>Wrong password</p><button>Log in</button>", status=401)
    web.route("/drop", drop)
    app = "<script>onload = () => document.body.innerHTML = '<button>Start</button>'</script>"
    web.route("/app/route", lambda request: Response(app, 404))
    home = web.add("/", HOME)

    async def execute(instruction, model=None):
        await raw_page.goto(home)
        return await Agent(raw_page, model=model).execute(instruction.replace("~", web.origin))

    return execute


async def test_an_error_is_not_completed(run):
    for instruction, cause in {
        "go to ~/gone": '"Nothing here" (HTTP 404)',
        "go to ~/gone, then scroll down": "HTTP 404",
        "go to ~/gone, then go to ~/": "HTTP 404",
        "go to ~/gone, then click Start": "HTTP 404",
        "go to ~/broken, then click Home": "HTTP 500",
        "click Old": "HTTP 404",
        "click Aside": "HTTP 404",
        "click Save, then click Home": '"Oops" (HTTP 500)',
        "type 'x' into Name and press Enter": "HTTP 500",
        "click Renew": "HTTP 403",
        "click Send": "/broken failed (HTTP 500)",
        "click Push": "/drop failed (net::ERR_",
    }.items():
        result = await run(instruction)
        assert not result.completed and cause in result.message, instruction


async def test_an_error_status_that_does_no_harm(run):
    for instruction in (
        "go to ~/app/route, then click Start",
        "go to ~/app/route, then wait for 'Start'",
        "click Save, then wait for 'Oops'",
        "click Log in",
        "click Log",
    ):
        result = await run(instruction)
        assert result.completed, result.message


async def test_a_model_reads_an_error_page_and_submits_nothing_again(run, web):
    model = ScriptedModel(finish("It says: nothing here."))
    assert (await run("go to ~/gone", model)).completed and "Nothing here" in model.prompts[0].page

    model = ScriptedModel({"type": "click", "label": "Send"}, finish(success=False))
    assert (await run("click Send", model)).stop_reason == "gave_up"
    assert [each.path for each in web.requests if each.method == "POST"] == ["/broken"]


async def test_what_a_page_posts_by_itself_is_not_a_command_s_failure(run, web):
    web.add("/beacon", status=500)
    web.add(
        "/busy",
        """<a href=/busy?again>Next</a><button onclick="post('/beacon')">Count</button>
        <button onclick="post('/broken', Date.now())">Poll</button>
        <button onclick="post('/', 'news'); post('/drop')">Save</button><script>
        post = (url, body) => fetch(url, {method: "POST", body}).catch(() => 0);
        post("/broken"); post("/", "news")</script>""",
    )
    result = await run("go to ~/busy, then click Next, then click Count, then click Poll")
    assert result.completed, result.message
    assert "/drop failed" in (await run("go to ~/busy, then click Save")).message
