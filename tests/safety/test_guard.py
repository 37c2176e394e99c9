"""The guard alone, against pages that try to leave. Every name here reaches one loopback server."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from surefoot import Browser, LocalOptions
from surefoot.browser.guard import Guard
from surefoot.browser.launch import find_browser
from surefoot.browser.tabs import Tabs
from surefoot.safety.sites import SitePolicy
from tests.conftest import RESOLVER
from tests.support.safety import at, paths, until


@asynccontextmanager
async def guarded(page, allowed=None, **options):
    """Gives the list of what the model is told."""
    async with Tabs(page, downloads_dir=Path("downloads"), adopt_others=True) as tabs:
        told = []
        tabs.notify = tabs.report_blocked = lambda text: "Blocked" in text and told.append(text)
        async with Guard(tabs, SitePolicy(allowed, page.url, **options)):
            yield told


def run(page, script, url):
    return page.evaluate(f"url => {{ {script} }}", url)


ADD = "const add = (tag, props, to = document) => to.body.appendChild(Object.assign(to.createElement(tag), props));"  # noqa: E501
WAYS_OUT = {
    "script": "location = url",
    "link": "add('a', {href: url}).click()",
    "form": "add('form', {action: url, method: 'post'}).submit()",
    "form to a new tab": "add('form', {action: url, method: 'post', target: '_blank'}).submit()",
    "refresh": "add('meta', {httpEquiv: 'refresh', content: '0;url=' + url})",
    "redirect": "location = '/redirect'",
    "popup": "open(url)",
    "popup with no opener": "open(url, '_blank', 'noopener,noreferrer')",
    "popup that redirects": "open('/redirect')",
    "popup that moves on": "open('/moves-on')",
    "popup of a popup": "open().open(url)",
    "frame": "add('iframe', {src: url})",
    "frame that redirects": "add('iframe', {src: '/redirect'})",
    "sandboxed frame": "add('iframe', {sandbox: '', src: url})",
    "frame in a blank popup": "add('iframe', {src: url}, open().document)",
    "frame in another site's frame": "add('iframe', {src: `//cdn.test:${location.port}/frames`})",
    "object": "add('object', {data: url, type: 'text/html'})",
    "download": "add('a', {href: url, download: 'x'}).click()",
}


@pytest.mark.parametrize("way", WAYS_OUT)
async def test_no_document_comes_from_a_host_off_the_list(raw_page, web, way):
    outside = at(web, "evil.test", "/outside")
    web.add("/redirect", status=302, headers={"Location": outside})
    web.add("/moves-on", f"<script>location = {json.dumps(outside)}</script>")
    web.add("/frames", f"<iframe src='{outside}'></iframe>")
    web.add("/", "<input value=kept>")
    await raw_page.goto(at(web, "shop.test"))
    async with guarded(raw_page, ["shop.test", "cdn.test"]) as told:
        await run(raw_page, ADD + WAYS_OUT[way], outside)
        await until(lambda: told or "/outside" in paths(web))
    assert "/outside" not in paths(web)
    assert "evil.test is not among the allowed domains (shop.test, cdn.test)" in told[0]
    assert await raw_page.evaluate("document.querySelector('input').value") == "kept"


@pytest.mark.parametrize("link", ["href=/redirect", "href=/redirect rel=noreferrer"])
async def test_a_middle_click_is_no_way_out(raw_page, web, link):
    web.add("/redirect", status=302, headers={"Location": at(web, "evil.test", "/outside")})
    await raw_page.goto(web.add("/", f"<a {link}>go</a>"))
    async with guarded(raw_page, ["127.0.0.1"]) as told:
        await raw_page.click("a", button="middle")
        await until(lambda: told or "/outside" in paths(web))
        await until(lambda: len(raw_page.context.pages) == 1)
    assert "/outside" not in paths(web)


async def test_a_service_worker_from_an_earlier_visit_is_no_way_out(raw_page, web):
    worker = "onfetch = event => event.respondWith(fetch(event.request))"
    web.add("/worker.js", worker, content_type="text/javascript")
    web.add("/")
    await raw_page.goto(web.other_origin)
    await raw_page.evaluate("navigator.serviceWorker.register('/worker.js')")
    await raw_page.evaluate("navigator.serviceWorker.ready")
    await raw_page.goto(web.origin)
    async with guarded(raw_page, ["127.0.0.1"]) as told:
        await run(raw_page, "location = url", f"{web.other_origin}/outside")
        await until(lambda: told or "/outside" in paths(web))
    assert "/outside" not in paths(web)


def speculating_page(web, way):
    """It asks for another host's /outside ahead of time, and later for its own /afterwards."""
    kind = "prerender" if way == "prerender" else "prefetch"
    rules = json.dumps({kind: [{"urls": [f"{web.other_origin}/outside"]}]})
    script = f"<script type=speculationrules>{rules}</script>"
    fields = json.dumps({"type": "speculationrules", "text": rules})
    append = f"append(Object.assign(document.createElement('script'), {fields}))"
    body = {
        "header": "",
        "added": f"<script>document.body.{append}</script>",
        "hidden": f"<script>document.body.attachShadow({{mode: 'closed'}}).{append}</script>",
    }.get(way, script)
    web.add("/rules", rules, content_type="application/speculationrules+json")
    web.add("/outside", "outside")
    web.add("/slow", delay=0.3)
    headers = {"Speculation-Rules": '"/rules"'} if way == "header" else {}
    later = "<script>fetch('/slow').then(() => fetch('/afterwards'))</script>"
    return web.add("/speculates", f"<body>{body}{later}", headers=headers)


@pytest.mark.parametrize("way", ["inline", "added", "header", "prerender"])
async def test_speculation_rules_are_disarmed_on_a_callers_page(raw_page, web, way):
    await raw_page.goto(web.add("/"))
    async with guarded(raw_page, ["127.0.0.1"]):
        await raw_page.goto(speculating_page(web, way))
        await until(lambda: "/afterwards" in paths(web))
    assert "/outside" not in paths(web)


@pytest.mark.parametrize("full", [False, True])
async def test_our_own_browser_prefetches_nothing(request, web, full):
    if full:
        request.getfixturevalue("full_browser")
    async with Browser(LocalOptions(args=[RESOLVER, "--enable-features=WebMCP"])) as browser:
        for count, way in enumerate(["hidden", "header", "prerender"], 1):
            await browser.goto(speculating_page(web, way))
            await until(lambda count=count: paths(web).count("/afterwards") == count)
    assert "/outside" not in paths(web)


async def test_a_document_that_was_prefetched_all_the_same_is_left_at_once(raw_page, web):
    home = speculating_page(web, "hidden")
    await raw_page.goto(home)
    await until(lambda: "/outside" in paths(web))
    async with guarded(raw_page, ["127.0.0.1"]) as told:
        await run(raw_page, "location = url", f"{web.other_origin}/outside")
        await until(lambda: told and raw_page.url == home)
    assert "localhost is not among" in told[0]


SOCKET = "new Promise(done => new WebSocket(url.replace('http', 'ws')).onclose = () => done())"
FETCH = "fetch(url, {mode: 'no-cors'}).then(() => {}, () => {})"
REQUESTS = {
    "fetch": FETCH,
    "image": "new Promise(done => Object.assign(new Image, {src: url, onerror: () => done()}))",
    "websocket": SOCKET,
}


async def make_request(page, web, place, request, url):
    """Resolves once the request has succeeded or failed."""
    answer = f"async ({{data: url}}) => {{ await {REQUESTS[request]}; port.postMessage(0) }}"
    scripts = {
        "worker": f"const port = self; onmessage = {answer}",
        "shared worker": f"onconnect = ({{ports: [port]}}) => port.onmessage = {answer}",
        "service worker": f"onmessage = e => {{ const port = e.source; ({answer})(e) }}",
    }
    starts = {
        "worker": "const to = new Worker('/worker.js'), from = to",
        "shared worker": "const to = new SharedWorker('/worker.js').port, from = to",
        "service worker": "const from = navigator.serviceWorker; from.register('/worker.js');"
        "const to = (await from.ready).active",
    }
    if place in scripts:
        web.add("/worker.js", scripts[place], content_type="text/javascript")
        ask = "await new Promise(done => { from.onmessage = done; to.postMessage(url) })"
        return await page.evaluate(f"async url => {{ {starts[place]}; {ask} }}", url)
    if place == "new frame":
        load = "await new Promise(onload => add('iframe', {src: url, onload}))"
        await page.evaluate(f"async url => {{ {ADD} {load} }}", at(web, "new.cdn.test", "/frame"))
    elif place == "popup":
        async with page.expect_popup() as popup:
            await run(page, "open(url, '_blank', 'noopener')", "/frame")
        page = await popup.value
    frame = page.frames[-1] if "frame" in place else page
    await frame.evaluate(f"url => {REQUESTS[request]}", url)


@pytest.mark.parametrize(
    ("place", "request_kind"),
    [
        ("page", "image"),
        *((place, "fetch") for place in ("page", "frame", "shared worker", "service worker")),
        *((place, "websocket") for place in ("page", "frame", "new frame", "popup", "worker")),
        ("worker", "fetch"),
    ],
)
async def test_the_strict_form_stops_every_request(raw_page, web, place, request_kind):
    web.add("/frame")
    await raw_page.goto(web.add("/", f"<iframe src='{at(web, 'cdn.test', '/frame')}'></iframe>"))
    async with guarded(raw_page, ["127.0.0.1", "*.cdn.test"], strict=True), asyncio.timeout(20):
        await make_request(raw_page, web, place, request_kind, at(web, "evil.test", "/outside"))
        await make_request(raw_page, web, place, request_kind, f"{web.origin}/inside")
    assert "/inside" in paths(web)
    assert "/outside" not in paths(web)


async def test_without_the_strict_form_a_page_keeps_its_resources(raw_page, web):
    await raw_page.goto(web.add("/"))
    async with guarded(raw_page, ["127.0.0.1"]) as told:
        for kind in REQUESTS:
            await make_request(raw_page, web, "page", kind, at(web, "cdn.test", f"/{kind}"))
    assert {"/fetch", "/image", "/websocket"} <= set(paths(web))
    assert not told


async def test_the_guard_is_lifted_afterwards(raw_page, web):
    await raw_page.goto(web.add("/"))
    async with guarded(raw_page, ["127.0.0.1"], strict=True):
        pass
    for kind in REQUESTS:
        await make_request(raw_page, web, "page", kind, at(web, "evil.test", f"/{kind}"))
    await raw_page.goto(at(web, "evil.test"))
    assert {"/fetch", "/image", "/websocket"} <= set(paths(web))


async def test_the_callers_other_pages_and_routes_are_left_alone(raw_page, web):
    web.add("/other", f"<iframe src='{at(web, 'ads.test', '/ad')}'></iframe><img src=/picture>")
    await raw_page.route("**/mocked", lambda route: route.fulfill(body="from the caller"))
    await raw_page.goto(web.add("/"))
    other = await raw_page.context.new_page()
    async with guarded(raw_page, ["127.0.0.1"], strict=True) as told:
        await (await raw_page.context.new_page()).goto(at(web, "news.test"))
        await other.goto(at(web, "news.test", "/other"))
        await run(other, "open(url)", "/popup")
        await until(lambda: {"/ad", "/picture", "/popup"} <= set(paths(web)))
        assert await raw_page.evaluate("fetch('/mocked').then(r => r.text())") == "from the caller"
    assert not told


async def test_a_task_in_a_blank_tab_begins_at_its_first_site(raw_page, web):
    web.add("/")
    async with guarded(raw_page) as told:
        await raw_page.goto(at(web, "news.test"))
        await run(raw_page, "location = url", f"{web.origin}/admin")
        await until(lambda: told or "/admin" in paths(web))
    assert "/admin" not in paths(web)
    assert "private address" in told[0]


async def test_nothing_is_installed_when_there_is_nothing_to_enforce(raw_page, web, monkeypatch):
    await raw_page.goto(web.add("/"))
    async with Tabs(raw_page, downloads_dir=Path("downloads")) as tabs:
        with monkeypatch.context() as patch:
            patch.delattr(type(raw_page.context.browser), "new_browser_cdp_session")
            async with Guard(tabs, SitePolicy(None, raw_page.url)):
                await raw_page.goto(web.other_origin)
    assert raw_page.url.startswith(web.other_origin)


async def test_a_profile_and_a_cdp_connection_are_guarded(chromium, web, tmp_path):
    context = await chromium.browser_type.launch_persistent_context(
        tmp_path / "profile",
        executable_path=find_browser(),
        args=[RESOLVER, "--remote-debugging-port=0"],
    )
    try:
        port = (tmp_path / "profile" / "DevToolsActivePort").read_text().split()[0]
        remote = await chromium.browser_type.connect_over_cdp(f"http://127.0.0.1:{port}")
        web.add("/redirect", status=302, headers={"Location": at(web, "evil.test", "/outside")})
        for page in (context.pages[0], await remote.contexts[0].new_page()):
            await page.goto(web.add("/"))
            async with guarded(page, ["127.0.0.1"]) as told:
                await run(page, ADD + "add('iframe', {src: url})", "/redirect")
                await until(lambda: told or "/outside" in paths(web))
        assert "/outside" not in paths(web)
        await remote.close()
    finally:
        await context.close()
