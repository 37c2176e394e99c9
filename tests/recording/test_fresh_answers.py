"""Pages on which the recorded way of reading would give a wrong answer."""

import pytest

from surefoot.testing import finish
from tests.support.recording import click, type_

NAMES = {"output_schema": list[str]}


def listing(*names, foot=""):
    rows = "".join(f"<tr><td>{name}<td>5" for name in names)
    return f"<table><thead><tr><th>Name<th>Sum<tbody>{rows}{foot}</table>"


@pytest.mark.parametrize(
    ("first", "value", "then", "read"),
    [
        ("950", 950, "1.200", None),
        ("950", 950, "1.200</p><p>Porto: 4,90", 1200),
        ("950", 950, "12,50", 12.5),
        ("950", 950, "1,200", 1200),
        ("1.085", 1.085, "1.200", 1.2),
        ("1.085", 1085, "1.200", 1200),
    ],
)
async def test_a_decimal_mark_is_not_guessed(stage, first, value, then, read):
    task, schema = "Nenne den Stand", {"output_schema": float}
    await stage.record(f"<p>Stand: {first}</p>", task, finish(output=value), **schema)

    assert (await stage.run(f"<p>Stand: {then}</p>", task, **schema)).output == read


async def test_an_empty_value_is_not_the_next_label(stage):
    page = "<dl><dt>Owner<dd>{}<dt>Town<dd>Oslo</dl>"
    await stage.record(page.format("Ada"), "Get the owner", finish(output="Ada"))

    assert (await stage.run(page.format("Bo"), "Get the owner")).output == "Bo"
    assert not (await stage.run(page.format(""), "Get the owner")).completed


@pytest.mark.parametrize("page", ["<p>Town: {}</p>", "<p>Well, here it is.</p><p>{}</p>"])
async def test_an_answer_that_equalled_a_variable_is_still_the_pages(stage, page):
    task, steps = "Which town does the page give for {place}?", [type_("Place", "{place}")]
    page += "<input type=password aria-label=Place>"
    await stage.record(
        page.format("Oslo"), task, steps, finish(output="Oslo"), variables={"place": "Oslo"}
    )

    result = await stage.run(page.format("Bergen"), task, variables={"place": "Fana"})

    assert result.output == ("Bergen" if "Town" in page else None)


@pytest.mark.parametrize(
    ("task", "steps", "message"),
    [
        ("Prüfe, ob der Kessel lieferbar ist", [], "Ja"),
        ("Prüfe, ob der Kessel lieferbar ist", [click("Kessel")], "Der Kessel ist lieferbar"),
        ("やかんはありますか？", [click("Suchen")], "はい"),
        ("I need to know whether kettles are sold", [], "Yes"),
    ],
)
async def test_a_verdict_is_never_repeated(stage, task, steps, message):
    page = "<a href=#k>Kessel</a> <button>Suchen</button>"
    await stage.record(page, task, *steps, finish(message))

    assert not (await stage.run(page, task)).completed


@pytest.mark.parametrize("message", ["Fertig.", "Der Auftrag wurde angelegt."])
async def test_a_deed_in_another_language_costs_no_call(stage, message):
    page = """<label>Ware <input></label>
        <button onclick="say('Der Auftrag wurde angelegt.')">Kaufen</button>"""
    await stage.record(
        page, "Bestelle Tee", [type_("Ware", "Tee"), click("Kaufen")], finish(message)
    )

    assert (await stage.run(page, "Bestelle Tee")).recording == "replayed"


async def test_a_table_is_told_by_its_heading(stage):
    task, paid = "List the open invoices", "<h2>Settled</h2>" + listing("Cy", "Di")
    page = "<h2>Open</h2>" + listing("Ann", "Bob")
    await stage.record(page, task, finish(output=["Ann", "Bob"]), **NAMES)

    assert (await stage.run(paid + page, task, **NAMES)).output == ["Ann", "Bob"]
    assert not (await stage.run(paid, task, **NAMES)).completed


async def test_a_total_is_no_row(stage):
    foot = "<tfoot><tr><td>Total<td>10"
    await stage.record(
        listing("Ann", "Bob", foot=foot), "List them", finish(output=["Ann", "Bob"]), **NAMES
    )

    for page in (listing("Cy", "Di", "Ed", foot=foot), listing("Cy", "Di", "Ed")):
        assert (await stage.run(page, "List them", **NAMES)).output == ["Cy", "Di", "Ed"]


@pytest.mark.parametrize("pager", ["<a href=?seite=2>Weiter</a>", "<button>›</button>"])
async def test_a_list_that_has_grown_a_second_page_is_not_cut_short(stage, pager):
    await stage.record(listing("Ann", "Bob"), "List them", finish(output=["Ann", "Bob"]), **NAMES)

    assert (
        await stage.run(listing("Cy") + "<a href=/help>Help</a>", "List them", **NAMES)
    ).completed
    assert not (await stage.run(listing("Cy", "Di") + pager, "List them", **NAMES)).completed


async def test_a_recorded_loop_notices_that_its_pager_was_renamed(stage, web):
    def cards(number):
        items = "".join(f"<div><h3>Item {number}{x}</h3><p>New</p></div>" for x in "abc")
        return f"<h1>Page {number}</h1><div>{items}</div>"

    def read(prompt):
        return {"items": [f"Item {1 if 'Item 1a' in prompt.text else 2}{x}" for x in "abc"]}

    web.add("/more", cards(2))
    first = cards(1) + "<button onclick=\"location = '/more'\">{}</button>"
    extract = {"type": "extract", "instruction": "items", "next_page": "Next"}
    ending = finish() | {"extracted": [1]}
    await stage.record(first.format("Next"), "List them", extract, read, read, ending, **NAMES)

    assert len((await stage.run(first.format("Next"), "List them", **NAMES)).output or ()) == 6
    assert len((await stage.run(cards(1), "List them", **NAMES)).output) == 3
    result = await stage.run(first.format("Onward"), "List them", **NAMES)
    assert not result.completed and "Onward" in result.message


async def test_no_item_is_lost_or_gained_by_its_form(stage):
    def cards(*kinds):
        return "".join(
            f"<div class={k}><h3>Item {n}</h3><p>New</p></div>" for n, k in enumerate(kinds)
        )

    await stage.record(cards(*"aa"), "List them", finish(output=["Item 0", "Item 1"]), **NAMES)
    assert len((await stage.run(cards(*"aaa"), "List them", **NAMES)).output) == 3
    for kinds in ("baa", "aabaa", "aab"):
        assert not (await stage.run(cards(*kinds), "List them", **NAMES)).completed

    table = {"recording": "table.json", **NAMES}
    await stage.record(listing("Ann", "Bob"), "List them", finish(output=["Ann", "Bob"]), **table)
    grouped = listing("Ann", foot="<tr><th colspan=2>Others<tr><td>Cy<td>5")
    assert (await stage.run(grouped, "List them", **table)).output == ["Ann", "Cy"]
    summed = listing("Ann", "Bob", foot="<tfoot><tr><td>Gesamt<td>10")
    assert not (await stage.run(summed, "List them", **table)).completed
