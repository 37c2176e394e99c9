"""Models that know only what a prompt shows them."""

import re

from pydantic import BaseModel

from surefoot.testing import ScriptedModel


class Row(BaseModel):
    name: str
    price: int


def table(rows, head="<tr><th>Name<th>Price"):
    cells = "".join(f"<tr><td>{name}<td>{price}" for name, price in rows)
    return f"<table><thead>{head}</thead><tbody>{cells}</tbody></table>"


def stock(start, stop):
    return [(f"Item {number}", number) for number in range(start, stop)]


def rows_in(prompt):
    found = re.findall(r"^\| (.+) \| (\d+) \|$", prompt.page, re.M)
    return [{"name": name, "price": int(price)} for name, price in found]


def row_reader():
    return ScriptedModel(lambda prompt: {"items": rows_in(prompt)}, repeat=True)


def pairs(rows):
    return [(row.name, row.price) for row in rows]


def listing(web, pages, last=""):
    """Three rows a page, joined by links. Gives the first page's address."""
    for number in range(pages):
        onward = f'<a href="/list{number + 1}">Next ›</a>' if number + 1 < pages else last
        web.add(f"/list{number}", onward + table(stock(3 * number, 3 * number + 3)) + onward)
    return f"{web.origin}/list0"
