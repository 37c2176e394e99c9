import pytest

from surefoot.testing import finish
from tests.support.recording import FILE, click, judged, table, type_

CHECKOUT = "<button onclick=\"did('pay', 'Order placed')\">Pay</button>"


def shop(*rows):
    return table(*rows, button="Add", says="") + CHECKOUT


@pytest.mark.parametrize("mark", [judged, list], ids=["marked", "wrongly called routine"])
async def test_the_cheapest_is_chosen_again(stage, mark):
    task = "Buy the cheapest"
    choice = judged(click("Add", "Kettle")) if mark is judged else [click("Add", "Kettle")]
    page = shop(("Kettle", "$10"), ("Toaster", "$20"))
    await stage.record(page, task, choice, [click("Pay"), finish()])
    saved = FILE.read_text()
    assert "Kettle" not in saved

    page = shop(("Kettle", "$30"), ("Toaster", "$20"))
    result = await stage.run(page, task, judged(click("Add", "Toaster")))

    assert (result.recording, stage.log, stage.calls) == ("replayed", ["Toaster $20", "pay"], 1)
    assert FILE.read_text() == saved
    assert "judgement" in (await stage.run(page, task)).message


async def test_steps_that_the_model_runs_ahead_with_are_not_repeated(stage):
    task, page = "Buy the cheapest", shop(("Kettle", "$10"), ("Toaster", "$20"))
    await stage.record(page, task, judged(click("Add", "Kettle")), [click("Pay"), finish()])

    result = await stage.run(page, task, judged(click("Add", "Kettle"), click("Pay")))

    assert (result.completed, stage.log) == (True, ["Kettle $10", "pay"])


async def test_sorting_is_not_taken_for_the_choice(stage):
    task = "Buy the cheapest"
    page = "<button>Sort</button>" + shop(("Kettle", "$10"), ("Toaster", "$20"))
    await stage.record(page, task, judged(click("Add", "Kettle")), [click("Pay"), finish()])

    await stage.run(page, task, judged(click("Sort")), judged(click("Add", "Kettle")))

    assert stage.log == ["Kettle $10", "pay"]


async def test_a_judgement_over_many_rows_takes_as_many_as_there_are(stage):
    task = "Delete all who are overdue"
    page = table(("Ada", "overdue"), ("Bram", "overdue"), ("Cato", "fine"))
    await stage.record(page, task, judged(click("Delete", "Ada")), finish())

    replies = [judged(click("Delete", name)) for name in ("Ada", "Bram")]
    result = await stage.run(page, task, *replies, finish())

    assert (result.completed, stage.log) == (True, ["Ada overdue", "Bram overdue"])


async def test_a_copied_code_is_copied_again_from_the_page_that_showed_it(stage):
    page = """<div id=a><p>Your code is {}</p>
        <button onclick="a.remove(); b.hidden = false">Next</button></div>
        <div id=b hidden><label>Code <input id=c></label>
        <button onclick="did(c.value, 'Code accepted')">Verify</button></div>"""
    steps = [click("Next"), type_("Code", "K7-4411"), click("Verify"), finish()]
    await stage.record(page.format("K7-4411"), "Enter the code", steps)
    assert "4411" not in FILE.read_text()

    await stage.run(page.format("P2-9000"), "Enter the code", judged(type_("Code", "P2-9000")))

    assert (stage.log, stage.calls) == (["P2-9000"], 1)
    assert "Your code is P2-9000" in stage.model.prompts[0].history


FORM = """<label>Name <input id=n></label> <label>Phone <input id=p></label>
    <label><input type=checkbox id=c> Newsletter</label>
    <button onclick="did([n.value, p.value, c.checked].join(), 'Saved ' + n.value)">Save</button>"""
SIGN_UP = "Sign up {name}, phone {phone}, newsletter: {newsletter}"


async def test_values_that_were_not_used_verbatim_are_branches(stage):
    async def run(name, phone, newsletter, *steps):
        variables = {"name": name, "phone": phone, "newsletter": newsletter}
        replies = [[*steps, click("Save"), finish()]] if steps else []
        result = await stage.run(FORM, SIGN_UP, *replies, variables=variables)
        return result.recording, stage.log

    tick = {"type": "check", "label": "Newsletter"}
    name, phone = type_("Name", "{name}"), type_("Phone", "{phone}")
    literal = type_("Name", "Ada"), type_("Phone", "555")
    assert await run("Ada", "555", "yes", *literal, tick) == ("recorded", ["Ada,555,true"])
    assert await run("Bo", "556", "no") == (None, [])
    assert await run("Bo", "556", "no", name, phone) == ("extended", ["Bo,556,false"])
    assert await run("Cy", "", "no") == (None, [])
    assert await run("Cy", "", "no", name) == ("extended", ["Cy,,false"])
    assert await run("Di", "557", "yes") == ("replayed", ["Di,557,true"])
    assert await run("Ed", "1", "no") == ("replayed", ["Ed,1,false"])
    assert await run("Flo", "", "no") == ("replayed", ["Flo,,false"])


@pytest.mark.parametrize(
    ("first", "typed", "second"),
    [("NO", "Norway", "SE"), ("9 March 2031", "2031-03-09", "1 May 2031"), ("ada", "Ada", "bo")],
)
async def test_a_value_that_was_reworded_is_not_replayed_for_another(stage, first, typed, second):
    steps = [type_("Name", typed), click("Save"), finish()]
    await stage.record(FORM, "Store {x}", steps, variables={"x": first})

    result = await stage.run(FORM, "Store {x}", variables={"x": second})

    assert (result.completed, stage.log) == (False, [])
    assert f"x={second!r}" in result.message
    assert (await stage.run(FORM, "Store {x}", variables={"x": first})).completed


async def test_plain_commands_are_recorded_with_no_model(stage):
    task, options = "type {name} into Name, then click Save", {"direct": True}
    await stage.record(FORM, task, options=options, variables={"name": "Ada"})

    result = await stage.run(FORM, task, options=options, variables={"name": "Bo"})

    assert (result.recording, stage.log) == ("replayed", ["Bo,,false"])


async def test_a_plain_command_that_counts_keeps_counting(stage):
    task, options = "click the second Delete", {"direct": True}
    await stage.record(table(("Ada",), ("Bram",)), task, options=options)

    await stage.run(table(("Bram",), ("Cato",)), task, options=options)

    assert stage.log == ["Cato"]


async def test_a_value_that_was_also_taken_apart_is_a_branch(stage):
    steps = [type_("Name", "{name}"), type_("Phone", "Pell"), click("Save"), finish()]
    await stage.record(FORM, "Store {name}", steps, variables={"name": "Ada Pell"})

    assert not (await stage.run(FORM, "Store {name}", variables={"name": "Bo Li"})).completed
    assert stage.log == []


async def test_a_date_that_was_worked_out_is_worked_out_again(stage):
    steps = [type_("Name", "2031-03-09"), click("Save"), finish()]
    await stage.record(FORM, "Book for tomorrow", steps)

    assert "judgement" in (await stage.run(FORM, "Book for tomorrow")).message
