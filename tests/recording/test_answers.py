import pytest
from pydantic import BaseModel

from surefoot.testing import finish
from tests.support.recording import FILE, click, judged


class Account(BaseModel):
    owner: str
    balance: float


class Product(BaseModel):
    name: str
    price: float


LAYOUTS = {
    "inline": "<p>Owner: {0}</p><p>Balance: ${1} (as of 10:{2})</p>",
    "one line": "<p>Owner: {0} · Balance: {1} USD</p>",
    "terms": "<dl><dt>Owner</dt><dd>{0}</dd><dt>Balance</dt><dd>${1}</dd></dl>",
    "cells": "<table><tr><th>Owner<td>{0}<tr><th>Balance<td>{1}</table>",
    "columns": "<table><tr><th>Owner<th>Balance<tr><td>{0}<td>{1}</table>",
    "fields": "<label>Owner <input value='{0}'></label><label>Balance <input value='{1}'></label>",
    "headings": "<h2>Owner</h2><p>{0}</p><h2>Balance</h2><p>{1}</p>",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
async def test_fields_are_read_afresh(stage, layout):
    task, schema = "Get the account", {"output_schema": Account}
    answer = finish("Ada has 42.5", output={"owner": "Ada Pell", "balance": 42.5})
    await stage.record(layout.format("Ada Pell", "42.50", 15), task, answer, **schema)
    assert "Ada" not in FILE.read_text() and "42" not in FILE.read_text().replace(
        stage.web.origin, ""
    )

    result = await stage.run(layout.format("Bo Li Jr.", "1,234.00", 59), task, **schema)

    assert result.output == Account(owner="Bo Li Jr.", balance=1234), result.message
    assert "Ada" not in result.message
    assert not (await stage.run(layout.format("Bo", "unknown", ""), task, **schema)).completed


def rows(products):
    body = "".join(f"<tr><td>{name}<td>{price} €" for name, price in products)
    return f"<h1>Stock</h1><table><thead><tr><th>Name<th>Price<tbody>{body}</table>"


def cards(products):
    body = "".join(f"<div><h3>{name}</h3><p>Only {price} €</p></div>" for name, price in products)
    return f"<ul><li>Home<li>Help</ul><h1>Stock</h1><div>{body}</div>"


@pytest.mark.parametrize("page", [rows, cards])
async def test_lists_are_read_afresh(stage, page):
    task, schema = "List the products", {"output_schema": list[Product]}
    output = [{"name": "Kettle", "price": 10.5}, {"name": "Lamp", "price": 7}]
    await stage.record(
        page([("Kettle", "10,50"), ("Lamp", "7")]), task, finish(output=output), **schema
    )

    result = await stage.run(
        page([("Desk", "1.200,00"), ("Lamp", "8"), ("Rug 2", "3,25")]), task, **schema
    )

    found = [(each.name, each.price) for each in result.output or ()]
    assert found == [("Desk", 1200), ("Lamp", 8), ("Rug 2", 3.25)], result.message


STOCK = [("Kettle", "10"), ("Lamp", "7")]


@pytest.mark.parametrize(
    ("task", "reply", "schema"),
    [
        ("What is the lowest price?", finish(output=7), float),
        ("What is the lowest price?", finish("7 €"), None),
        ("Name the lamps", finish(output=["Lamp"]), list[str]),
        ("Sum up the page", finish("A kettle and a lamp are sold."), None),
        ("Is the kettle in stock?", finish("The kettle is in stock."), None),
        ("Is there a lamp", finish(output=True), bool),
        ("Get the price of the Lamp", judged(finish(output=7)), float),
    ],
)
async def test_any_other_answer_costs_one_call(stage, task, reply, schema):
    await stage.record(rows(STOCK), task, reply, output_schema=schema)

    result = await stage.run(rows(STOCK), task, reply, output_schema=schema)

    assert (result.recording, stage.calls) == ("replayed", 1)


async def test_a_cell_is_found_by_its_row_and_column(stage):
    task = "What does the {item} cost?"
    await stage.record(rows(STOCK), task, finish("The Lamp costs 7 €."), variables={"item": "Lamp"})

    page = rows([("Desk", "90"), ("Kettle", "11"), ("Lamp", "7")])
    result = await stage.run(page, task, variables={"item": "Kettle"})

    assert result.output == "The Kettle costs 11 €.", result.message


async def test_equal_values_must_still_agree(stage):
    page = "<p>Net: {}</p><p>Gross: {}</p>"
    await stage.record(page.format(10, 10), "Get the amount", finish(output=10), output_schema=int)

    assert not (await stage.run(page.format(10, 12), "Get the amount", output_schema=int)).completed


async def test_a_number_in_the_message_is_todays(stage):
    page = "<button onclick=\"say('Order {} placed')\">Buy</button>"
    await stage.record(page.format("A-17"), "Buy it", click("Buy"), finish("Placed order A-17."))

    result = await stage.run(page.format("B-204"), "Buy it")

    assert result.output == "Placed order B-204."


async def test_another_schema_is_answered_anew(stage):
    page = LAYOUTS["inline"].format("Ada", "5", "00")
    await stage.record(
        page, "Get it", finish(output={"owner": "Ada"}), output_schema=dict[str, str]
    )

    answer = finish(output={"owner": "Ada", "balance": 5})
    assert (await stage.run(page, "Get it", answer, output_schema=Account)).output.balance == 5


async def test_a_listing_is_followed_to_todays_end_with_no_model(stage, web):
    def products(number):
        return [(f"Item {number}{letter}", str(number)) for letter in "ab"]

    def first_of(pages):
        def page(number):
            link = f"<a href='/list?n={number + 1}'>Next</a>" if number < pages else ""
            return rows(products(number)) + link

        web.route("/list", lambda request: page(int(request.query["n"])))
        return page(1)

    def read(prompt):
        number = next(n for n in range(1, 9) if f"Item {n}a" in prompt.text)
        return {"items": [{"name": name, "price": price} for name, price in products(number)]}

    task, schema = "List the products", {"output_schema": list[Product]}
    extract = {"type": "extract", "instruction": "products", "next_page": "Next"}
    ending = finish("10 products") | {"extracted": [1]}
    await stage.record(first_of(5), task, extract, *[read] * 5, ending, **schema)

    for pages in (7, 3):
        result = await stage.run(first_of(pages), task, **schema)
        names = [name for n in range(1, pages + 1) for name, _ in products(n)]
        assert [each.name for each in result.output or ()] == names, result.message
        assert "10" not in result.message


@pytest.mark.parametrize(
    ("task", "message", "replayed"),
    [
        ("Send the report to the list", "Report sent.", "Report sent."),
        ("Find the report and send it", "Sent it off.", "Done."),
        ("Send 'What now?'", "I sent the monthly report to Ingrid.", "Done."),
    ],
)
async def test_a_closing_message_costs_no_call(stage, task, message, replayed):
    page = "<p>Monthly report for Ingrid</p><button onclick=\"say('Sent. Ref {}')\">Send</button>"
    await stage.record(page.format("QWERT"), task, click("Send"), finish(message))

    assert (await stage.run(page.format("ZXCVB"), task)).output == replayed


async def test_a_status_is_never_yesterdays(stage):
    page = "<table><tr><td>Parcel 7<td>Oslo<td>{}</table>"
    await stage.record(page.format("Completed"), "Look at the parcel", finish("Completed"))

    assert (await stage.run(page.format("Lost"), "Look at the parcel")).output is None
