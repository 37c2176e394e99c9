"""No row sees another's leftovers, whether its tab is wiped or replaced."""

import pytest

from surefoot.batch.pool import SIGNED_OUT, Pool
from surefoot.browser.slate import capture

LITTER = """async (mark) => {
  document.cookie = `${mark}=1`;
  localStorage[mark] = sessionStorage[mark] = window.name = mark;
  onpagehide = () => { localStorage.late = sessionStorage.late = 1; document.cookie = "late=1" };
  history.pushState(null, "", "#more");
  if (mark == "setup") return onpagehide = null;
  await new Promise((done) => (indexedDB.open(mark).onsuccess = done));
  await caches.open(mark);
  await navigator.serviceWorker.register("/worker.js");
}"""
FOUND = """async () => [
  document.cookie, Object.keys(localStorage), Object.keys(sessionStorage), window.name,
  history.length, await indexedDB.databases(), await caches.keys(),
  (await navigator.serviceWorker.getRegistrations()).length,
]"""


@pytest.fixture(scope="module")
async def pool():
    pool = Pool("local", {})
    yield pool
    await pool.close()


@pytest.fixture
def home(web):
    web.add("/worker.js", "", content_type="text/javascript")
    return web.add("/", "<h1>Home</h1>")


async def test_a_used_tab_is_wiped_back_to_the_shared_state(pool, home):
    async with pool.lend(SIGNED_OUT) as seat:
        await seat.page.goto(home)
        await seat.page.evaluate(LITTER, "setup")
        state = await capture(seat.page)
    pages, found = set(), []
    for _ in range(3):
        async with pool.lend(state) as seat:
            await seat.page.goto(home)
            pages.add(seat.page)
            found.append(await seat.page.evaluate(FOUND))
            await seat.page.evaluate(LITTER, "row")
    for cookies, local, session, name, history, *rest in found:
        assert (cookies, local, session, name) == ("setup=1", ["setup"], ["setup"], "")
        assert history <= found[0][4] and rest == [[], [], 0]
    assert len(pages) == 1


@pytest.mark.parametrize("way", ["visit", "popup"])
async def test_a_row_that_strayed_costs_its_context(pool, web, home, way):
    other = f"{web.other_origin}/"
    async with pool.lend(SIGNED_OUT) as seat:
        page = seat.page
        await page.goto(home)
        if way == "popup":
            async with page.expect_popup() as opened:
                await page.evaluate("url => void open(url)", other)
            page = await opened.value
        await page.goto(other)
        await page.evaluate(LITTER, "row")
        await seat.page.goto(home)
    async with pool.lend(SIGNED_OUT) as seat:
        await seat.page.goto(other)
        assert (await seat.page.evaluate(FOUND))[:4] == ["", [], [], ""]
        assert len(seat.page.context.pages) == 1
