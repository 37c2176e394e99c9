"""Widgets from npm, judged by their own state."""

import json

import pytest

from benchmarks import apps
from tests.real.reader import at, choose, ref, solve, step

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site():
    with apps.widgets() as app:
        yield app


@pytest.fixture
def widget(site, raw_page):
    async def show(name, query=""):
        await raw_page.goto(f"{site.url}{name}.html{query}")
        return raw_page

    return show


async def test_mui_form(widget):
    page = await widget("mui")
    await solve(
        page,
        step("type", "Full name", "Åse Ødegård"),
        step("select", "Room", "Suite"),
        step("type", "City", "Ber"),
        step("click", "Bern"),
        step("check", "Breakfast"),
        step("check", "Newsletter"),
        step("check", "Invoice"),
        step("click", "Special requests"),
        step("type", "Notes", "Top floor\nNo feathers"),
    )
    wanted = {
        "name": "Åse Ødegård",
        "room": "Suite",
        "city": "Bern",
        "breakfast": True,
        "news": True,
        "pay": "invoice",
        "notes": "Top floor\nNo feathers",
    }
    assert wanted.items() <= (await page.evaluate("state")).items()


async def test_mui_autocomplete_by_select(widget):
    page = await widget("mui")
    await solve(page, step("select", "City", "Porto"))
    assert await page.evaluate("state.city") == "Porto"


async def test_mui_slider(widget):
    page = await widget("mui")
    await solve(page, step("type", "Nights", "9"))
    assert await page.evaluate("state.nights") == 9


async def test_mui_rating(widget):
    page = await widget("mui")
    await solve(page, step("check", "4 Stars"))
    assert await page.evaluate("state.rating") == 4


async def test_mui_tells_what_is_invalid_and_keeps_closed_panels_out(widget):
    run = await solve(await widget("mui"), step("type", "Full name", "x"))
    assert "invalid" not in run.views[0] and "Notes" not in run.views[0]
    assert "invalid" in run.views[1] and "Too short" in run.views[1]


async def test_mui_dialog_then_menu_behind_its_closing_animation(widget):
    page = await widget("mui")
    run = await solve(
        page,
        step("click", "Guests"),
        at("click", "button", after="Grace"),
        step("click", "Remove"),
        step("click", "Export"),
        step("click", "CSV"),
    )
    assert await page.evaluate("[state.guests, state.exported]") == [["Ada", "Linus"], "CSV"]
    assert "export" not in run.views[2].lower(), "offered from behind the dialog"


async def test_select2_by_select(widget):
    page = await widget("select2")
    run = await solve(
        page,
        step("select", "Country", "Norway"),
        step("select", "Toppings", "Olives"),
        step("select", "Toppings", "Basil"),
    )
    assert 'combobox "Country" value="Norway"' in run.views[1]
    assert await page.evaluate("[chosen('country'), chosen('toppings')]") == [
        "NO",
        ["Basil", "Olives"],
    ]


async def test_select2_with_options_from_a_server(widget):
    page = await widget("select2")
    await solve(
        page,
        step("click", "Owner"),
        at("type", "searchbox", after="Owner", text="mari"),
        step("click", "Mario Rossi"),
    )
    assert await page.evaluate("chosen('owner')") == "Mario Rossi"


async def test_select2_option_far_down_its_list(widget):
    page = await widget("select2")
    await solve(page, step("click", "Country"), step("click", "Zambia", far=True))
    assert await page.evaluate("chosen('country')") == "ZM"


async def test_flatpickr_calendar(widget):
    page = await widget("flatpickr")
    await solve(
        page,
        step("click", "Arrival"),
        at("click", "", "next"),
        step("select", "Month", "June"),
        at("click", "", "June 17, 2030"),
    )
    assert await page.evaluate("picked('arrival')") == ["2030-06-17"]


async def test_flatpickr_typed_date_and_range(widget):
    page = await widget("flatpickr")
    await solve(
        page,
        at("type", "textbox", "Birthday", text="1984-11-05", submit=True),
        step("click", "Holiday"),
        at("click", "", "July 8, 2030"),
        at("click", "", "July 19, 2030"),
    )
    assert await page.evaluate("picked('birthday')") == ["1984-11-05"]
    assert await page.evaluate("picked('holiday')") == ["2030-07-08", "2030-07-19"]


async def test_quill(widget):
    page = await widget("quill")
    run = await solve(
        page,
        at("type", "textbox", text="Hello, 世界\nSecond line"),
        at("press", "textbox", keys="ControlOrMeta+a"),
        step("click", "bold"),
    )
    assert "An old draft." in run.views[0]
    assert await page.evaluate("quill.getText()") == "Hello, 世界\nSecond line\n"
    assert await page.evaluate("quill.getFormat(0, 5)") == {"bold": True}


async def test_quill_heading_picker(widget):
    page = await widget("quill")
    await solve(page, at("click", "textbox"), step("click", "Normal"), step("click", "Heading 2"))
    assert await page.evaluate("quill.getFormat(0, 5)") == {"header": 2}


async def test_codemirror_gets_code_exactly_despite_its_brackets_and_indentation(widget):
    page = await widget("codemirror")
    code = 'def greet(names):\n    for name in names:\n        print("Hi", [name])\ngreet("ab")'
    run = await solve(page, step("type", "Source", code))
    assert "print('older')" in run.views[0]
    assert json.dumps(code) in run.views[1]
    assert await page.evaluate("editor.state.doc.toString()") == code


@pytest.mark.parametrize("query", ["", "?pointer"], ids=["native", "pointer"])
async def test_sortable(widget, query):
    page = await widget("sortable", query)
    await solve(page, step("drag", "Ship", "Plan"), step("drag", "Build", "Hire"))
    todo, done = await page.evaluate("order()")
    assert (todo, sorted(done)) == (["Ship", "Plan", "Test"], ["Build", "Hire"])


async def test_shoelace_form(widget):
    page = await widget("shoelace")
    run = await solve(
        page,
        step("type", "Project", "Atlas"),
        step("select", "Plan", "Business"),
        step("check", "Private"),
        step("check", "Alerts"),
        step("check", "Asia"),
        step("click", "Advanced"),
        step("type", "Notes", "Pilot"),
        step("click", "Create"),
    )
    assert await page.evaluate("window.created") == {
        "project": "Atlas",
        "token": "tk-93f1c2",
        "plan": "business",
        "private": "on",
        "alerts": "on",
        "region": "asia",
        "notes": "Pilot",
    }
    assert "clickable" not in run.views[0], "a control's caption is no second target"
    assert not any("tk-93f1c2" in request.prompt for request in run.requests)


async def test_shoelace_menu_and_dialog(widget):
    page = await widget("shoelace")
    steps = (step("click", name) for name in ("More", "Archive", "Yes, archive"))
    run = await solve(page, *steps)
    assert await page.evaluate("window.archived")
    assert "Nobody can change it" not in run.views[0]
    assert "Nobody can change it" in run.views[2] and "Create" not in run.views[2]


async def test_grid_shows_rows_as_rows_and_sorts(widget):
    page = await widget("grid")
    run = await solve(page, step("click", "Total"), step("click", "Total"))
    top = await page.evaluate("grid.getDisplayedRowAtIndex(0).data")
    assert top["total"] == 10006 and 'sorted="descending"' in run.views[-1]
    first = next(line for line in run.views[-1].splitlines() if "A-1" in line)
    assert top["order"] in first and top["customer"] in first


async def test_grid_filter_select_and_edit(widget):
    page = await widget("grid")
    await solve(
        page,
        step("type", "Order Filter Input", "A-1777"),
        at("check", "checkbox", after="A-17772", checked=True),
        step("double_click", "Customer 411", far=True),
        at("type", "textbox", "Editor", text="Acme", submit=True),
    )
    assert await page.evaluate("grid.getSelectedRows()") == [
        {"order": "A-17773", "customer": "Acme", "total": 7773 * 37 % 10007}
    ]


async def test_grid_scrolls_to_its_last_row(widget):
    page = await widget("grid")
    run = await solve(
        page,
        at("scroll", "scrollable", direction="bottom"),
        choose(lambda view: [{"type": "click", "ref": ref(view, "checkbox", after="A-19998")}]),
    )
    assert "A-10000" not in run.views[1]
    assert await page.evaluate("grid.getSelectedRows().map(row => row.order)") == ["A-19999"]
