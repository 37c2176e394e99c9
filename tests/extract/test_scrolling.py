"""Lists that load, or draw, their rows as they are scrolled."""

import re

import pytest

from surefoot import Page
from surefoot.extraction import scrolling
from surefoot.testing import ScriptedModel
from tests.extract.readers import Row, pairs, row_reader, stock, table

ENDLESS = """<style>td { height: 100px }</style><table><tbody id=list></table>
<p id=more>Loading</p><footer style="height: 1000px">About us</footer><script>
async function load() {
  await fetch("/rows");
  for (let left = 10, n; left-- && (n = list.rows.length) < %d; )
    list.insertAdjacentHTML("beforeend", `<tr><td>Item ${n}<td>${n}`);
}
new IntersectionObserver(([entry]) => entry.isIntersecting && load()).observe(more);
</script>"""
# Ten rows in all are drawn. `slot` says which element draws row n.
VIRTUAL = """<h1>Stock</h1><div id=pane style="height: 240px; overflow: auto">
<div id=track role=table style="position: relative; height: 1200px"></div></div><p>The end</p>
<script>
track.innerHTML = `<div role=row style="position: absolute; display: flex; gap: 9px">
  <span role=cell></span><span role=cell></span></div>`.repeat(10);
(pane.onscroll = () => {
  const first = Math.min(Math.floor(pane.scrollTop / 30), 30);
  for (let n = first; n < first + 10; n++) {
    const row = track.children[%s];
    row.style.top = n * 30 + "px";
    [row.children[0].innerHTML, row.children[1].innerHTML] = %s;
  }
})();
</script>"""
ITEM = "[`Item ${n}`, n]"


async def rows_of(page):
    return pairs(await Page(page, model=row_reader()).extract("rows", list[Row]))


async def test_a_list_that_loads_as_it_scrolls_is_read_to_its_end(visit):
    page = await visit(ENDLESS % 35)
    assert await rows_of(page) == stock(0, 35)
    assert await page.evaluate("scrollY") == 0


async def test_a_list_without_end_says_that_it_was_cut_off(visit, monkeypatch):
    monkeypatch.setattr(scrolling, "MAX_LOADS", 2)
    with pytest.warns(UserWarning, match="only its beginning was read"):
        rows = await rows_of(await visit(ENDLESS % 10**6))
    assert len(rows) > 10 and rows == stock(0, len(rows))


@pytest.mark.parametrize("slot", ["n - first", "n % 10"])
async def test_a_virtual_list_gives_each_row_once(visit, slot):
    page = await visit(VIRTUAL % (slot, ITEM))
    await page.evaluate("pane.scrollTop = 500")
    assert await rows_of(page) == stock(0, 40)
    assert await page.evaluate("pane.scrollTop") == 500


async def test_equal_rows_of_a_virtual_list_stay_apart(visit):
    page = await visit(VIRTUAL % ("n - first", "n % 3 ? ['Fee', 1] : " + ITEM))
    assert await rows_of(page) == [("Fee", 1) if n % 3 else (f"Item {n}", n) for n in range(40)]


async def test_a_reused_link_keeps_the_address_of_each_row(visit, web):
    page = await visit(VIRTUAL % ("n - first", "[`<a href=/item/${n}>Item ${n}</a>`, n]"))

    def links(prompt):
        return {"items": [f"link:{ref}" for ref in re.findall(r"\[(\d+) link", prompt.page)]}

    found = await Page(page, model=ScriptedModel(links)).extract("links", list[str])
    assert found == [f"{web.origin}/item/{n}" for n in range(40)]


async def test_rows_that_change_with_the_time_are_not_doubled(visit):
    ticker = """<script>setInterval(() => {
      for (const row of document.querySelector("tbody").rows) row.cells[1].textContent++;
    }, 30)</script>"""
    rows = await rows_of(await visit(table(stock(0, 60)) + ticker))
    assert [name for name, _ in rows] == [name for name, _ in stock(0, 60)]
