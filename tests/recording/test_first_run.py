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


async def test_a_finish_sent_along_with_a_refused_click_does_not_count(stage):
    result = await stage.run(form("Card declined"), "Pay up", [click("Save"), finish()])
    assert (result.stop_reason, FILE.exists(), stage.log) == ("gave_up", False, ["save"])


async def test_a_refusal_that_the_task_waits_for_is_its_outcome(stage):
    result = await stage.run(
        form("Card declined"), "Click Save, then wait for 'Card declined'", **PLAIN
    )
    assert result.recording == "recorded"


@pytest.mark.parametrize("task", ["List the invoices under 30", "List the unpaid invoices"])
async def test_a_filter_that_every_row_passed_is_applied_again(stage, task):
    def table(total, state):
        return f"""<table><tr><th>Name<th>Total<th>State<tr><td>Ann<td>5<td>Unpaid
            <tr><td>Bob<td>{total}<td>{state}<tr><td>Cy<td>7<td>Unpaid</table>"""

    schema = {"output_schema": list[str]}
    await stage.record(table(9, "Unpaid"), task, [finish(output=["Ann", "Bob", "Cy"])], **schema)
    result = await stage.run(table(99, "Paid"), task, finish(output=["Ann", "Cy"]), **schema)
    assert result.output == ["Ann", "Cy"]
