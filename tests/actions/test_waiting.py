"""After an action the view holds what it set off, and ignores what was running anyway."""

import pytest

from surefoot import Agent
from surefoot.browser import activity

SHOW = "out.textContent = 'Arrived'"
CAUSES = {
    "request": f"fetch('/slow').then(() => {SHOW})",
    "xhr": f"x = new XMLHttpRequest(); x.open('GET', '/slow'); x.onload = () => {SHOW}; x.send()",
    "timers and requests": "(async () => { for (let i = 0; i < 2; i++) { await new Promise((r) => "
    f"setTimeout(r, 200)); await fetch('/slow') }} {SHOW} }})()",
    "module": "import('/slow.js')",
    "interval": f"n = 0; i = setInterval(() => ++n > 3 && ({SHOW}, clearInterval(i)), 100)",
    "transition": "out.textContent = 'Wait';"
    f"out.animate({{opacity: 0}}, 300).onfinish = () => {SHOW}",
    "late navigation": "setTimeout(() => location = '/next', 200)",
    "frame": "out.innerHTML = '<iframe src=/next></iframe>'",
    "popup": "window.open('/next')",
}


@pytest.mark.parametrize("cause", CAUSES)
async def test_waits_for(hands_on, web, cause):
    web.add("/slow", "x", delay=0.3)
    web.add("/slow.js", SHOW, delay=0.3, content_type="text/javascript")
    web.add("/next", f"<p id=out></p><script>{CAUSES['request']}</script>", delay=0.2)
    hands = await hands_on(f'<button onclick="{CAUSES[cause]}">Go</button><p id=out></p>')
    await hands.do("click", "Go")
    assert "Arrived" in await hands.look()


async def test_a_start_up_that_reuses_a_scheduler_and_an_endpoint_is_no_poll(hands_on, web):
    web.add("/files", "x", delay=0.2)
    hands = await hands_on(f"""<p id=out>Starting</p><script>(async () => {{
        const soon = () => new Promise((resolve) => setTimeout(resolve));
        await soon(); await fetch("/files");
        await new Promise((resolve) => setTimeout(resolve, 1000));
        await soon(); await fetch("/files");
        {SHOW} }})()</script>""")
    assert "Arrived" in hands.text


async def test_a_fetch_that_the_page_took_before_we_came(raw_page, web):
    web.add("/slow", "x", delay=0.3)
    page = f"""<script>own = fetch.bind(window)</script><p id=out></p>
        <button onclick="own('/slow').then(() => {SHOW})">Go</button>"""
    await raw_page.goto(web.add("/", page))
    await Agent(raw_page).execute("Click Go")
    assert await raw_page.inner_text("#out") == "Arrived"


async def test_polls_clocks_and_spinners_are_not_waited_for(hands_on, web):
    web.add("/poll", "x", delay=0.1)
    hands = await hands_on("""<button>Go</button><p id=out></p><script>
        (function poll() { fetch("/poll").then(() => setTimeout(poll, 50)) })();
        (function tick() { out.textContent = Date.now(); setTimeout(tick, 100) })();
        (function hold() { fetch("/poll?long").then(hold) })();
        (function draw() { requestAnimationFrame(draw) })();
        setInterval(() => fetch("/poll"), 60);
        out.animate({opacity: 0.5}, {duration: 500, iterations: Infinity});
        </script>""")
    await hands.do("click", "Go")
    await hands.look()
    assert not hands.view.loading  # which it would be, had the wait run to its deadline


async def test_a_navigation_that_never_arrives_is_given_up(hands_on, web, monkeypatch):
    web.add("/never", "x", delay=60)
    hands = await hands_on("<a href=/never>Go</a>")
    monkeypatch.setattr(activity, "NAVIGATION_S", 0.5)
    outcome = await hands.attempt("click", "Go")
    assert not outcome.success
    assert "did not load" in outcome.message


async def test_a_popup_that_closes_hands_back_to_its_opener(hands_on, web):
    web.add("/pop", "<button onclick=\"opener.did('yes'); window.close()\">Allow</button>")
    hands = await hands_on("<button onclick=\"window.open('/pop')\">Sign in</button>")
    await hands.do("click", "Sign in")
    assert (await hands.look()).startswith("Tabs: 1 ")
    allow = hands.viewer.element(hands.ref("Allow"))
    await hands.do("click", "Allow")
    assert not allow.document.alive  # or it would be waited for until the deadline
    assert '"Sign in"' in await hands.look()
    assert await hands.log() == ["yes"]


async def test_history_and_failed_navigation(hands_on, web):
    hands = await hands_on("<p>First</p>")
    web.add("/two", "<p>Second</p>")
    await hands.do("navigate", url="/two")
    for move, text in (("back", "First"), ("forward", "Second"), ("reload", "Second")):
        await hands.do(move)
        assert text in await hands.look()
    assert not (await hands.attempt("forward")).success
    web.add("/loop", status=302, headers={"Location": "/loop"})
    assert "did not load" in (await hands.attempt("navigate", url="/loop")).message


async def test_wait_for_a_text(hands_on):
    hands = await hands_on(
        f'<p id=out></p><button onclick="setTimeout(() => {SHOW}, 1700)">Go</button>'
    )
    assert not (await hands.attempt("wait", text="Arrived", time_ms=50)).success
    await hands.do("click", "Go")
    await hands.do("wait", text="arrived")


async def test_a_denial_of_the_text_is_not_the_text(hands_on):
    hands = await hands_on("<p>Unsaved changes</p><p>The form could not be saved.</p>")
    assert not (await hands.attempt("wait", text="saved", time_ms=50)).success
    await hands.do("wait", text="not be saved")
