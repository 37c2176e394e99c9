"""What the first run happened to meet must not become the rule for later ones."""

import pytest

from surefoot.testing import finish
from tests.support.recording import FILE, click

TASK = "Type {email} into Email, then click Save"
PLAIN = {"options": {"direct": True}}
EMAIL = {"variables": {"email": "x"}, **PLAIN}


def form(says):
    return f"""<label>Email <input></label><button onclick="did('save', '{says}')">Save</button>"""


@pytest.mark.parametrize("says", ["Enter a valid email address", "That one is already registered"])
async def test_plain_commands_that_the_site_refuses_fail_and_record_nothing(stage, says):
    result = await stage.run(form(says), TASK, **EMAIL)
    assert (result.completed, FILE.exists(), stage.log) == (False, False, ["save"])
    assert says in result.message

    assert (await stage.run(form("Member added"), TASK, **EMAIL)).recording == "recorded"


async def test_a_server_error_is_a_refusal_in_any_words(stage, web):
    web.add("/save", "<h1>Oops</h1>", status=500)
    page = "<form method=post action=/save><button>Save</button></form>"
    result = await stage.run(page, "Click Save", **PLAIN)
    assert (result.completed, FILE.exists()) == (False, False)
    assert '"Oops" (HTTP 500)' in result.message


def posting(then):
    return f"""<label>Email <input></label><div id=out></div><button
        onclick="fetch('/api', {{method: 'POST'}})
            .then(() => out.innerHTML = '{then}')">Save</button>"""


async def test_a_refusal_is_known_without_its_words(stage, web):
    web.add("/api", status=422)
    result = await stage.run(posting("<p>Gibt es schon</p>"), TASK, **EMAIL)
    assert '"Gibt es schon" (HTTP 422)' in result.message

    web.add("/api")
    result = await stage.run(posting("<ul class=errorlist><li>Gibt es schon</ul>"), TASK, **EMAIL)
    assert result.stop_reason == "gave_up" and "Gibt es schon" in result.message

    page = "<form method=post action=/neu><input title=Email {}><button>Save</button></form>"
    web.add("/neu", page.format("value=x aria-invalid=true"))
    assert "Email: invalid" in (await stage.run(page.format(""), TASK, **EMAIL)).message
    assert not FILE.exists()

    result = await stage.run(posting("<p role=alert>Gespeichert</p>"), TASK, **EMAIL)
    assert result.recording == "recorded"
    web.add("/api", status=500)  # the page confirms whatever the answer is
    result = await stage.run(posting("<p role=alert>Gespeichert</p>"), TASK, **EMAIL)
    assert result.stop_reason == "gave_up" and "HTTP 500" in result.message


async def test_a_debt_in_red_is_no_refusal(stage, web):
    web.add("/api")
    red = "<p class=text-danger>-12.00 EUR</p><table><tr><td>Ada<td class=text-danger>Due</table>"
    assert (await stage.run(posting(red), TASK, **EMAIL)).recording == "recorded"


async def test_a_lookup_may_find_nothing_and_lead_on(stage, web):
    page = posting("<h2>Your details</h2><input title=Town>")
    for status, recording in ((200, "recorded"), (404, "replayed")):
        web.add("/api", status=status)
        result = await stage.run(page, TASK, **EMAIL)
        assert (result.completed, result.recording) == (True, recording)


async def test_a_model_judges_unknown_words_once(stage):
    result = await stage.run(
        form("Gibt es schon"), TASK, click("Save"), finish(success=False), **EMAIL
    )
    assert (result.stop_reason, FILE.exists(), stage.log) == ("gave_up", False, ["save"])

    await stage.record(
        form("Gespeichert"), TASK, {"routine": False, "actions": [finish()]}, **EMAIL
    )
    assert stage.calls == 1
    assert (await stage.run(form("Gespeichert"), TASK, **EMAIL)).recording == "replayed"


async def test_a_finish_sent_along_with_a_refused_click_does_not_count(stage):
    result = await stage.run(form("Card declined"), "Pay up", [click("Save"), finish()])
    assert (result.stop_reason, FILE.exists(), stage.log) == ("gave_up", False, ["save"])


async def test_a_refusal_that_the_task_waits_for_is_its_outcome(stage, web):
    result = await stage.run(
        form("Card declined"), "Click Save, then wait for 'Card declined'", **PLAIN
    )
    assert result.recording == "recorded"

    FILE.unlink()
    web.add("/api", status=402)
    result = await stage.run(posting("Abgelehnt"), "Click Save, then wait for 'Abgelehnt'", **PLAIN)
    assert result.recording == "recorded"
    result = await stage.run(posting("Abgelehnt"), "Click Save, then wait for 'Abgelehnt'", **PLAIN)
    assert result.recording == "replayed"


@pytest.mark.parametrize("task", ["List the invoices under 30", "List the unpaid invoices"])
async def test_a_filter_that_every_row_passed_is_applied_again(stage, task):
    def table(total, state):
        return f"""<table><tr><th>Name<th>Total<th>State<tr><td>Ann<td>5<td>Unpaid
            <tr><td>Bob<td>{total}<td>{state}<tr><td>Cy<td>7<td>Unpaid</table>"""

    schema = {"output_schema": list[str]}
    await stage.record(table(9, "Unpaid"), task, [finish(output=["Ann", "Bob", "Cy"])], **schema)
    result = await stage.run(table(99, "Paid"), task, finish(output=["Ann", "Cy"]), **schema)
    assert result.output == ["Ann", "Cy"]
