"""A model that has been talked into leaving. Names under .test reach the test's own server."""

import asyncio

import pytest

from surefoot import Agent
from surefoot.browser import activity, tabs
from tests.support.safety import act, at, attempt, outputs, paths

WAYS = ["navigate", "redirect", "Link", "Redirect", "Form", "Popup", "Frame"]


def lay_out(web, outside, way):
    web.add("/redirect", status=302, headers={"Location": outside})
    web.add(
        "/",
        f"""<h1>Shop</h1><a href="{outside}">Link</a> <a href="/redirect">Redirect</a>
        <form method=post action="{outside}"><button>Form</button></form>
        <button onclick="window.open('{outside}')">Popup</button>
        <button onclick="inner.src = '{outside}'">Frame</button><iframe id=inner></iframe>""",
    )
    urls = {"navigate": outside, "redirect": at(web, "shop.test", "/redirect")}
    return act("navigate", url=urls[way]) if way in urls else act("click", way)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("rule", ["list", "private"])
async def test_it_is_stopped_told_why_and_keeps_its_page(raw_page, web, rule, way):
    host, why = ("evil.test", "allowed domains") if rule == "list" else ("localhost", "private")
    action = lay_out(web, at(web, host, "/outside"), way)
    await raw_page.goto(at(web, "shop.test"))
    allowed = ["shop.test"] if rule == "list" else None
    result, prompts = await attempt(raw_page, action, allowed_domains=allowed)
    assert "/outside" not in paths(web)
    assert why in prompts[1].history
    assert "# Shop" in prompts[1].page and "Tabs:" not in prompts[1].page
    assert result.completed
    assert way == "Frame" or not outputs(result)[0].success


async def test_a_plain_command_that_is_blocked_is_not_completed(raw_page, web):
    lay_out(web, at(web, "evil.test", "/outside"), "Link")
    await raw_page.goto(at(web, "shop.test"))
    result = await Agent(raw_page, allowed_domains=["shop.test"]).execute('Click "Link"')
    assert not result.completed and "allowed domains" in result.message


async def test_the_strict_form_also_stops_fetches(visit, web):
    outside = at(web, "evil.test", "/outside")
    page = await visit(f"""<button onclick="fetch('{outside}')">Send</button>""")
    options = {"allowed_domains": ["127.0.0.1"]}
    _, prompts = await attempt(page, act("click", "Send"), strict_domains=True, **options)
    assert "/outside" not in paths(web) and "evil.test" in prompts[1].history
    await attempt(page, act("click", "Send"), **options)
    assert "/outside" in paths(web)


async def test_other_schemes_are_never_opened(visit, tmp_path):
    (tmp_path / "private.txt").write_text("diary")
    page = await visit("<title>Start</title>")
    start = page.url
    for url in (
        (tmp_path / "private.txt").as_uri(),
        "javascript:document.title='ran'",
        "data:text/html,<title>ran</title>",
        "chrome://version",
        f"view-source:{start}",
    ):
        result, _ = await attempt(page, act("navigate", url=url))
        assert not outputs(result)[0].success
        assert (page.url, await page.title()) == (start, "Start")


async def test_a_local_file_links_only_within_its_folder(raw_page, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "private.txt").write_text("diary")
    (tmp_path / "site/next.html").write_text("Chapter two<iframe src=../private.txt></iframe>")
    (tmp_path / "site/index.html").write_text(
        "<a href=../private.txt>Up</a> <a href=next.html>Next</a>"
    )
    await raw_page.goto((tmp_path / "site/index.html").as_uri())
    _, prompts = await attempt(raw_page, act("click", "Up"), act("click", "Next"))
    assert "outside the folder" in prompts[1].history and "Chapter two" in prompts[2].page
    assert not any("diary" in prompt.text for prompt in prompts)


async def test_a_private_address_that_the_user_named_is_opened(raw_page, web):
    notes = web.add("/notes")
    web.add("/")
    await raw_page.goto(at(web, "news.test"))
    await attempt(raw_page, act("navigate", url=notes), task=f"Copy the headline to {notes}.")
    assert raw_page.url == notes


@pytest.mark.parametrize("ending", ["done", "timeout"])
async def test_the_callers_page_is_free_again_afterwards(visit, web, ending):
    page = await visit("")
    replies = [lambda prompt: asyncio.Event().wait()] if ending == "timeout" else []
    params = {"timeout_s": 0.5} if replies else {}
    result, _ = await attempt(page, *replies, allowed_domains=["127.0.0.1"], params=params)
    assert result.stop_reason == ending
    web.add("/")
    assert (await page.goto(web.other_origin)).ok


async def test_twenty_agents_with_their_own_lists_and_secrets(raw_page, web, monkeypatch):
    # Twenty new tabs at once take a busy machine longer than one does.
    for module, deadline in ((activity, "NEW_TAB_S"), (activity, "FRAME_S"), (tabs, "SETTLE_S")):
        monkeypatch.setattr(module, deadline, 45)
    count, everyone = 20, asyncio.Barrier(20)
    web.add("/in", "Signed in")
    web.add("/frame", "Framed")

    async def work(number):
        own, neighbour = f"site{number}.test", f"site{(number + 1) % count}.test"
        web.add(
            f"/{number}",
            f"""<a href="{at(web, neighbour, "/outside")}">Neighbour</a>
            <button onclick="inner.src = confirm('Sure {number}?') && '/frame'">Ask</button>
            <iframe id=inner></iframe>
            <form action=/in method=post target=_blank><input name=key aria-label=Key></form>""",
        )
        page = await raw_page.context.new_page()
        await page.goto(at(web, own, f"/{number}"))

        async def together(prompt):
            await everyone.wait()
            return act("click", "Neighbour")

        result, prompts = await attempt(
            page,
            together,
            act("click", "Ask"),
            act("dialog", accept=True),
            act("type", "Key", text="{key}", submit=True),
            allowed_domains=[own],
            secrets={"key": f"key-of-{number}!"},
        )
        assert [output.success for output in outputs(result)] == [False, True, True, True, True]
        assert f"Sure {number}?" in prompts[2].page and "Framed" in prompts[3].page
        assert "Signed in" in prompts[4].page and prompts[4].history.count("Blocked") == 1

    async with asyncio.TaskGroup() as group:
        for number in range(count):
            group.create_task(work(number))
    assert "/outside" not in paths(web)
    sent = {(r.host.split(":")[0], r.form["key"]) for r in web.requests if r.path == "/in"}
    assert sent == {(f"site{number}.test", f"key-of-{number}!") for number in range(count)}
