import pytest

from surefoot.testing import finish
from tests.support.recording import FILE, click, table, type_

ADA, BRAM, CATO = ("Ada Pell", "Oslo"), ("Bram Oake", "Bergen"), ("Cato Finch", "Oslo")
DELETE = "Delete {customer}"


async def record_deletion(stage, *rows):
    steps = [click("Delete", "Ada Pell"), finish()]
    await stage.record(table(*rows), DELETE, steps, variables={"customer": "Ada Pell"})


@pytest.mark.parametrize("rows", [(ADA, BRAM, CATO), (ADA,)], ids=["among others", "alone"])
async def test_a_row_is_found_by_its_variable(stage, rows):
    await record_deletion(stage, *rows)
    assert "{customer}" in FILE.read_text() and "Ada" not in FILE.read_text()

    page = table(CATO, ("Bram Oake Jr", "Oslo"), ADA, BRAM)
    result = await stage.run(page, DELETE, variables={"customer": "Bram Oake"})

    assert (result.recording, stage.log) == ("replayed", ["Bram Oake Bergen"])
    assert {step.decided_by for step in result.steps} == {"replay"}


async def test_no_neighbour_is_taken(stage):
    await record_deletion(stage, ADA, BRAM)
    saved = FILE.read_bytes()
    for rows, why in [
        ((BRAM,), "is not on the page"),
        ((ADA, ("Ada Pell", "Bergen")), "2 elements fit"),
        ((("Bram Oake", "Ada Pell"),), "is not on the page"),  # she is only his manager
    ]:
        result = await stage.run(table(*rows), DELETE, variables={"customer": "Ada Pell"})
        assert (result.completed, stage.log) == (False, [])
        assert 'step 1 (click button "Delete" with "Ada Pell")' in result.message
        assert why in result.message
    assert FILE.read_bytes() == saved


async def test_the_only_card_is_not_taken_for_another(stage):
    card = "<div><h2>{0}</h2><p>In the shop</p><button onclick=\"did('{0}')\">Buy</button></div>"
    await stage.record(card.format("Kettle"), "Buy the kettle", [click("Buy"), finish()])

    result = await stage.run(card.format("Toaster"), "Buy the kettle")
    assert (result.completed, stage.log) == (False, [])
    result = await stage.run(card.format("Toaster") + card.format("Kettle"), "Buy the kettle")
    assert (result.completed, stage.log) == (True, ["Kettle"])


async def test_a_field_is_told_by_its_section(stage):
    def form(*names):
        return "".join(
            f"<fieldset><legend>{name}</legend>"
            f"<label>Street <input oninput=\"log[0] = '{name}'\"></label></fieldset>"
            for name in names
        )

    task = "Put Quay 1 as the address to ship to"
    steps = [type_("Street", "Quay 1", within="Delivery"), finish()]
    await stage.record(form("Billing", "Delivery"), task, steps)

    assert (await stage.run(form("Delivery", "Billing"), task)).completed
    assert stage.log == ["Delivery"]
    assert not (await stage.run(form("Billing"), task)).completed
    assert stage.log == []


async def test_a_button_in_a_pop_up_is_not_the_one_behind_it(stage):
    page = "<button onclick=\"did('order')\">Confirm</button>"
    popup = """<dialog id=d><p>{}</p><button onclick="did('popup'); d.close()">Confirm</button>
        </dialog><script>d.showModal()</script>"""
    steps = [click("Confirm"), finish()]
    await stage.record(page + popup.format("Use this address?"), "Agree", steps)

    for changed in (page, page + popup.format("Close your account?")):
        assert not (await stage.run(changed, "Agree")).completed
        assert stage.log == []


async def test_a_value_that_is_also_a_label_does_not_become_the_target(stage):
    page = """<label>Note <input id=n></label>
        <button onclick="did('save ' + n.value)">Save</button>
        <button onclick="did('delete')">Delete</button>"""
    steps = [type_("Note", "{note}"), click("Save"), finish()]
    await stage.record(page, "Store the note {note}", steps, variables={"note": "Save"})

    await stage.run(page, "Store the note {note}", steps, variables={"note": "Delete"})

    assert stage.log == ["save Delete"]


async def test_a_dialog_that_asks_something_else_is_not_accepted(stage):
    page = "<button onclick=\"confirm('{}') && did('emptied', 'Emptied.')\">Empty</button>"
    steps = [click("Empty"), {"type": "dialog", "accept": True}, finish()]
    await stage.record(page.format("Remove 3 drafts?"), "Empty it", steps)

    assert (await stage.run(page.format("Remove 1 draft?"), "Empty it")).completed
    result = await stage.run(page.format("Remove your account?"), "Empty it")
    assert (result.completed, stage.log) == (False, [])
    assert "Remove your account?" in result.message


async def test_a_late_target_is_waited_for(stage):
    button = "<button id=b onclick=\"did('go')\" {}>Go</button>"
    await stage.record(button.format(""), "Start", [click("Go"), finish()])

    poll = "<script>let n = 0; setInterval(() => b.hidden = ++n < 6, 100)</script>"
    assert (await stage.run(button.format("hidden") + poll, "Start")).completed
    assert stage.log == ["go"]


async def test_a_link_that_opens_the_only_row_is_still_tied_to_it(stage):
    row = "<table><tr><td><a href=# onclick=\"did('{0}')\">Delete</a><td><a href=#>{0}</a></table>"
    steps = [click("Delete"), finish()]
    await stage.record(row.format("Ada Pell"), DELETE, steps, variables={"customer": "Ada Pell"})

    await stage.run(row.format("Bram Oake"), DELETE, variables={"customer": "Ada Pell"})
    assert stage.log == []
    await stage.run(row.format("Bram Oake"), DELETE, variables={"customer": "Bram Oake"})
    assert stage.log == ["Bram Oake"]


async def test_a_flow_over_several_pages_follows_the_values(stage, web):
    """The id leads to a name, an address and a heading that are other ones for the next id."""
    for number, name in (("1042", "Ada Pell"), ("2077", "Bram Oake")):
        form = (
            f"<form action=/closed/{name.replace(' ', '-').lower()}><button>Close ticket</button>"
        )
        web.add(f"/tickets/{number}", f"<h1>{name}</h1>{form}")
        web.add(f"/closed/{name.replace(' ', '-').lower()}", f"<p>The ticket of {name} was saved")
    page = "<ul><li><a href=/tickets/1042>Ticket 1042</a><li><a href=/tickets/2077>Ticket 2077</a>"
    steps = [click("Ticket 1042"), click("Close ticket"), finish()]
    await stage.record(page, "Close ticket {id}", steps, variables={"id": 1042})

    result = await stage.run(page, "Close ticket {id}", variables={"id": 2077})

    assert (result.recording, web.requests[-1].path) == ("replayed", "/closed/bram-oake"), result


async def test_a_form_that_is_rebuilt_by_typing_is_looked_at_again(stage):
    city = "<label>City <input id=c name={} oninput='log[0] = name + value'></label>"
    page = f"""<label>Zip <input oninput="{{}}"></label><p id=box>{city.format("old")}</p>
        <template id=t>{city.format("new")}</template><button>Save</button>"""
    steps = [type_("Zip", "0150"), type_("City", "Oslo"), click("Save"), finish()]
    await stage.record(page.format(""), "Store 0150 Oslo", steps)

    result = await stage.run(page.format("box.innerHTML = t.innerHTML"), "Store 0150 Oslo")

    assert (result.recording, stage.log) == ("replayed", ["newOslo"])
