"""A detail page has the same controls whoever it is about."""

import shutil
from pathlib import Path

import pytest

from surefoot.recording.export import export
from surefoot.recording.file import RecordingFile
from surefoot.testing import finish
from tests.support.recording import FILE, click, type_

CLOSE = """<h2>Account</h2><p>Opened in May</p><div><p>This is for good.</p>
    <button onclick="did('closed ' + who, 'Account deleted.')">Close account</button></div>"""


def detail(name, title="<h1>{}</h1>", more=""):
    return f"<script>who = '{name}'</script>{title.format(name)}{more}{CLOSE}"


def of(customer):
    return {"variables": {"customer": customer}}


@pytest.mark.parametrize(
    "title",
    [
        "<h1>Customer {} (Oslo)</h1>",
        "<h1>Customer</h1><dl><dt>Name<dd>{}</dl>",
        "<h1>Customer</h1><table><tr><th>Name<td>{}<tr><th>Town<td>Oslo</table>",
    ],
)
async def test_the_first_page_must_be_that_of_the_value(stage, title):
    task, ada = "Close the account of {customer}", of("Ada Pell")
    await stage.record(detail("Ada Pell", title), task, click("Close account"), finish(), **ada)

    result = await stage.run(detail("Bram Oake", title), task, **ada)
    assert (result.completed, stage.log) == (False, []) and "Ada Pell" in result.message
    result = await stage.run(detail("Ada Pell", title.replace("Oslo", "Bergen")), task, **ada)
    assert (result.recording, stage.log) == ("replayed", ["closed Ada Pell"])
    assert "{customer}" in export(RecordingFile(FILE).load()).partition("def run")[2]


async def test_version_2_stays_readable(stage):
    task, ada = "Close the account of {customer}", of("Ada Pell")
    shutil.copy(Path(__file__).with_name("version-2.json"), FILE)
    assert not (await stage.run(detail("Bram Oake"), task, **ada)).completed
    result = await stage.run(detail("Ada Pell"), task, **ada)
    assert (result.recording, stage.log) == ("replayed", ["closed Ada Pell"])


async def test_a_search_that_opens_another_record_is_not_followed(stage):
    def site(finds, more=""):
        opens = "event.key == 'Enter' && (record.hidden = false)"
        return f"""<input type=search aria-label=Find onkeydown="{opens}">
            <div id=record hidden>{detail(finds, "<p>Name: {}</p>", more)}</div>"""

    task = "Find {customer} and close the account"
    steps = type_("Find", "{customer}", submit=True), click("Close account"), finish()
    await stage.record(site("Ada Pell"), task, *steps, **of("Ada Pell"))

    wrong = site("Bram Oakes", "<p>Referred by Bram Oake</p>")
    assert not (await stage.run(wrong, task, **of("Bram Oake"))).completed and stage.log == []
    assert (await stage.run(site("Bram Oake"), task, **of("Bram Oake"))).recording == "replayed"


async def test_an_answer_is_not_read_from_anothers_page(stage):
    def page(name, phone):
        return f"<h1>{name}</h1><h2>Contact</h2><p>Phone: {phone}</p>"

    task, ada = "What is the phone of {customer}?", of("Ada Pell")
    await stage.record(page("Ada Pell", "555 0101"), task, finish("555 0101"), **ada)
    assert not (await stage.run(page("Bram Oake", "555 0202"), task, **ada)).completed
    assert (await stage.run(page("Ada Pell", "555 0303"), task, **ada)).output == "555 0303"


async def test_a_value_that_the_page_showed_by_chance_is_not_asked_for(stage):
    page = """<h1>Oslo</h1><h2>New office</h2><input title=Town><input title=Street>
        <div><p>Check it.</p><button onclick="did('add', 'Office added.')">Add</button></div>"""
    task, steps = "Add an office in {town}", [type_("Town", "{town}"), type_("Street", "Main")]
    await stage.record(page, task, steps, click("Add"), finish(), variables={"town": "Oslo"})
    assert (await stage.run(page, task, variables={"town": "Bergen"})).recording == "replayed"


async def test_what_a_site_rewrites_is_not_asked_for(stage):
    page = """<label>Sum <input id=sum></label><label>Payee <input id=payee></label>
        <button onclick="say(`Sum: ${(+sum.value).toLocaleString('en')}`);
            say(`To: ${payee.value} ${payee.value == 'Ada' ? 'Pell' : 'Oake'}`)">Next</button>
        <h2>Last</h2><div><p>Check it.</p><button onclick="did(1, 'Paid')">Pay</button></div>"""
    steps = type_("Sum", "{sum}"), type_("Payee", "{to}"), click("Next"), click("Pay"), finish()
    await stage.record(page, "Pay {sum} to {to}", *steps, variables={"sum": "500", "to": "Ada"})
    [variant] = RecordingFile(FILE).load().variants
    assert [step.page_of for step in variant.steps] == [[]] * 4


async def test_a_greeting_does_not_say_whose_page_it_is(stage):
    page = """<input id=user title=User><button onclick="document.body.innerHTML =
        `<p>Welcome, ${user.value.replace('bo', 'Robert')}</p><button>Stock</button>`">Log in"""
    task = "Type {user} into User, then click Log in, then click Stock"
    for user, recording in (("ada", "recorded"), ("bo", "replayed")):
        result = await stage.run(page, task, variables={"user": user}, options={"direct": True})
        assert (result.completed, result.recording) == (True, recording)
