import json

import pytest

from surefoot import ActionError, Page
from surefoot.actions import listing as paging
from tests.extract.readers import Row, listing, pairs, row_reader, stock, table
from tests.support.web import Response

APP = """<p id=count></p><table><tbody id=list></tbody></table><button id=next>Next</button><script>
let page = 0;
async function load() {
  const reply = await fetch("/rows?page=" + page++);
  if (!reply.ok) return count.textContent = "Something went wrong";
  const rows = await reply.json();
  %s list.innerHTML += rows.map(([name, price]) => `<tr><td>${name}<td>${price}`).join("");
  count.textContent = `Showing ${list.rows.length} of 9`;
  if (page == 3) %s;
}
next.onclick = load; load();
</script>"""
REPLACE = "list.innerHTML = '';"


@pytest.fixture
def follow(raw_page):
    async def extract(url, label="Next", max_pages=None, **options):
        await raw_page.goto(url)
        page = Page(raw_page, model=row_reader(), **options)
        return pairs(await page.extract("rows", list[Row], next_page=label, max_pages=max_pages))

    return extract


def serve_rows(web):
    def rows(request):
        start = 3 * int(request.query["page"])
        return json.dumps(stock(start, start + 3))

    web.route("/rows", lambda request: Response(rows(request), content_type="application/json"))


@pytest.mark.parametrize(
    "last",
    [
        "",
        "<span>Next</span>",
        '<li class="page-item disabled"><a href="#" style="pointer-events: none">Next</a></li>',
        "<button disabled>Next</button>",
        '<a href="/list0">Next</a>',
    ],
)
async def test_a_listing_is_followed_to_its_end(follow, web, last):
    assert await follow(listing(web, 3, last)) == stock(0, 9)


async def test_a_last_control_that_does_nothing_doubles_no_row(follow, web, monkeypatch):
    monkeypatch.setattr(paging, "LATE_CHANGE_S", 0.1)
    assert await follow(listing(web, 2, '<a href="#">Next</a>')) == stock(0, 6)


@pytest.mark.parametrize(
    ("turn", "end"), [(REPLACE, "next.disabled = true"), ("", "next.remove()")]
)
async def test_rows_that_a_script_replaces_or_adds_are_read_once(follow, web, turn, end):
    serve_rows(web)
    assert await follow(web.add("/app", APP % (turn, end))) == stock(0, 9)


async def test_a_page_that_turns_late_is_waited_for(follow, web):
    """An interval is no cause that settling waits for."""
    html = f"""<div id=list>{table(stock(0, 3))}</div><button id=next>Next</button><script>
    let due = Infinity;
    next.onclick = () => {{
      [list.textContent, next.disabled, due] = ["Loading…", true, Date.now() + 700];
    }};
    setInterval(() => {{
      if (Date.now() > due) [due, list.innerHTML] = [Infinity, "{table(stock(3, 6))}"];
    }}, 50)</script>"""
    assert await follow(web.add("/late", html)) == stock(0, 6)


async def test_a_listing_cut_off_by_the_limit_says_so(follow, web, recwarn, monkeypatch):
    assert await follow(listing(web, 3), max_pages=3) == stock(0, 9)
    assert not [each for each in recwarn if each.category is UserWarning]
    with pytest.warns(UserWarning, match="cut off at max_pages=2"):
        assert await follow(listing(web, 3), max_pages=2) == stock(0, 6)
    monkeypatch.setattr(paging, "MAX_PAGES", 2)
    with pytest.raises(ActionError, match="goes on past 2 pages"):
        await follow(listing(web, 3))


async def test_a_page_that_fails_is_not_taken_for_the_end(follow, web):
    url = listing(web, 3)
    web.add("/list1", "<h1>Oops</h1><p>Try</p><p>again</p><p>later</p>", status=503)
    with pytest.raises(ActionError, match=r"page 2 did not load.*503"):
        await follow(url)
    web.route("/rows", lambda request: Response("[]", 500 if request.query["page"] == "1" else 200))
    with pytest.raises(ActionError, match=r"page 2 did not load.*500"):
        await follow(web.add("/app", APP % (REPLACE, "0")))


async def test_an_unclear_control_is_never_guessed(follow, web):
    with pytest.raises(ActionError, match="did you mean 'Next ›'"):
        await follow(listing(web, 2), "Next page")
    twins = web.add("/twins", table(stock(0, 2)) + '<a href="/a">Next</a> <a href="/b">Next</a>')
    with pytest.raises(ActionError, match="2 different controls"):
        await follow(twins)


async def test_turning_a_page_passes_the_guards(follow, web):
    with pytest.raises(ActionError, match="Approval was refused"):
        await follow(listing(web, 2), approve=lambda request: False)
    away = web.add("/away", f'<a href="{web.other_origin}/list1">Next</a>')
    with pytest.raises(ActionError, match="Blocked"):
        await follow(away, allowed_domains=["127.0.0.1"])
    assert "/list1" not in [request.path for request in web.requests]
