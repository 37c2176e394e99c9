import asyncio
import json
from contextlib import aclosing
from pathlib import Path

import psutil
import pytest
from pydantic import BaseModel

from benchmarks.slow_link import running_chromium
from surefoot import Browser, CdpOptions, LocalOptions, UsageError, run_batch
from surefoot.models import meter
from surefoot.models.config import ModelChoice
from surefoot.testing import ScriptedModel, finish
from tests.support.club import PASSWORD, SETUP, TASK, Club, people, read_jsonl
from tests.support.web import Response

SIGNING_IN = {"setup": SETUP, "secrets": {"PASSWORD": PASSWORD}}


async def enrol(club, rows, **options):
    model = ScriptedModel(lambda prompt: club.answer(prompt.text), repeat=True)
    options = {"url": club.url, "out": "out.jsonl", "workers": 2, "model": model} | options
    return [result async for result in run_batch(rows, TASK, **options)]


def statuses(results):
    return [result.status for result in results]


def after(club, count, then):
    club.on_member = lambda: len(club.members) == count and then()


async def test_each_kind_is_solved_once_after_one_sign_in(web):
    club = Club(web, locked=True)
    rows = people(8, lambda number: "yes" if number % 2 else "no")
    rows[4]["email"] = rows[6]["email"] = ""
    results = await enrol(club, rows, workers=3, **SIGNING_IN)

    assert sorted(club.members, key=lambda member: member["name"]) == rows
    assert club.sign_ins == 1
    assert [result.values for result in results] == rows
    assert sum(bool(result.tokens) for result in results) == 3
    assert "PASSWORD" not in Path("out.jsonl.recording.json").read_text()
    records = read_jsonl()
    assert [record["values"] for record in records] == rows
    assert records[0] | {"seconds": 0} == {
        **{"row": 1, "values": rows[0], "status": "completed", "stop_reason": "done"},
        **{"output": "Done.", "message": "Done.", "tokens": 330, "cost_usd": None, "seconds": 0},
    }

    seen = len(web.requests)
    again = await enrol(club, [row | {"town": "Oslo"} for row in reversed(rows)], **SIGNING_IN)
    assert all(result.earlier and result.completed for result in again)
    assert len(web.requests) == seen
    assert read_jsonl()[-1]["tokens"] == 330


async def test_a_rejected_row_fails_with_the_sites_words_until_it_is_retried(web):
    club = Club(web)
    rows = people(2)
    await enrol(club, rows[:1], recording="flow.json")
    recorded, asked = Path("flow.json").read_bytes(), len(club.questions)
    club.taken = {"Person002"}
    for _ in range(2):
        _, rejected = await enrol(club, rows, recording="flow.json")
        assert rejected.status == "failed" and "Person002 already exists" in rejected.message
    assert (Path("flow.json").read_bytes(), len(club.questions)) == (recorded, asked)
    assert club.submissions == ["Person001", "Person002"]

    club.taken = set()
    assert statuses(await enrol(club, [*rows, rows[0]], retry="failed")) == ["completed"] * 3
    assert club.names == ["Person001", "Person001", "Person002"]


@pytest.mark.parametrize("mishap", ["model", "gateway", "connection"])
async def test_a_submission_whose_outcome_is_unknown_is_not_a_failed_row(web, mishap):
    club = Club(web)
    accept, answer = web.routes["/members"], club.answer

    def accept_and_lose_the_answer(request):
        page = accept(request)
        if mishap == "connection":
            raise ConnectionResetError
        return page if mishap == "model" else Response("<h1>Gateway Time-out</h1>", 504)

    def answer_until_saved(prompt):
        if mishap == "model" and club.members:
            raise RuntimeError("overloaded")
        return answer(prompt)

    web.route("/members", accept_and_lose_the_answer)
    club.answer = answer_until_saved
    for _ in range(2):
        assert statuses(await enrol(club, people(1), retry="failed")) == ["interrupted"]
    assert club.submissions == ["Person001"]


async def test_a_site_that_is_down_costs_no_model_call_and_its_rows_run_later(web):
    club = Club(web)
    form = web.routes["/new"]
    web.add("/new", "<h1>Back soon</h1>", status=503)
    [result] = await enrol(club, people(1))
    assert "answered HTTP 503" in result.message and not club.questions
    web.route("/new", form)
    assert statuses(await enrol(club, people(1))) == ["completed"]


async def test_a_change_of_the_site_costs_one_repair(web):
    club = Club(web)
    after(club, 1, lambda: setattr(club, "button", "Enrol now"))
    results = await enrol(club, people(5), workers=3)
    assert len(club.names) == len(set(club.names)) == 5
    assert sorted(result.recording for result in results) == [
        *("recorded", "repaired", "replayed", "replayed", "replayed")
    ]
    assert sum(bool(result.tokens) for result in results) == 2


@pytest.mark.parametrize("inline_login", [False, True])
async def test_a_sign_out_between_rows_costs_one_more_setup_and_no_model_call(web, inline_login):
    club = Club(web, locked=True, inline_login=inline_login)
    after(club, 1, club.sessions.clear)
    results = await enrol(club, people(4), workers=3, **SIGNING_IN)
    assert statuses(results) == ["completed"] * 4 and club.sign_ins == 2
    assert not any(result.tokens for result in results[1:])


async def test_a_row_that_is_signed_out_as_it_submits_is_not_submitted_again(web):
    club = Club(web, locked=True)

    def approve(request):
        if request.label == "Save" and len(club.submissions) == 1:
            club.sessions.clear()
        return True

    results = await enrol(club, people(3), workers=1, approve=approve, **SIGNING_IN)
    assert statuses(results) == ["completed", "interrupted", "completed"]
    assert "signed us out" in results[1].message and not results[1].tokens
    assert club.submissions == ["Person001", "Person002", "Person003"]


async def test_plain_commands_that_end_at_the_sign_in_page_have_not_completed(web):
    club = Club(web, locked=True)
    setup = "Type {PASSWORD} into Password, then click Sign in"

    def approve(request):
        if request.label == "Save":
            club.sessions.clear()
        return True

    options = SIGNING_IN | {"setup": setup, "url": club.url, "approve": approve}
    results = run_batch(people(1), "Type {name} into Name, then click Save", **options)
    assert [result.status async for result in results] == ["interrupted"]


async def test_a_setup_that_fails_is_tried_once_and_runs_no_row(web):
    club = Club(web, locked=True)
    results = await enrol(club, people(3), setup=SETUP, secrets={"PASSWORD": "wrong-one"})
    assert statuses(results) == ["pending"] * 3 and "still sends us to" in results[2].message
    assert sum(request.method == "POST" for request in web.requests) == 1


async def test_a_storage_state_signs_every_row_in(web):
    club = Club(web, locked=True)
    club.sessions.add("session=kept")
    state = {"cookies": [{"name": "session", "value": "kept", "url": web.origin}]}
    results = await enrol(club, people(3), browser_provider=LocalOptions(storage_state=state))
    assert statuses(results) == ["completed"] * 3


async def test_a_remote_browser_serves_as_well(web):
    club = Club(web, locked=True)
    async with running_chromium() as address:
        results = await enrol(club, people(3), browser_provider=CdpOptions(address), **SIGNING_IN)
    assert statuses(results) == ["completed"] * 3 and club.sign_ins == 1


async def test_a_profile_gives_every_row_its_cookies_and_storage(web, full_browser):
    profile = LocalOptions(user_data_dir="profile")
    async with Browser(profile) as browser:
        page = await browser.goto(web.add("/in", "in"))
        await page.evaluate("localStorage.token = 'a'; document.cookie = 'b=c; max-age=999'")
    url = web.add("/", "<body onload='document.body.append(localStorage.token + document.cookie)'>")
    rows = run_batch([{"x": "ab=c"}], 'Wait for "{x}"', url=url, browser_provider=profile)
    assert statuses([result async for result in rows]) == ["completed"]


@pytest.mark.parametrize("moment, second", [("form", "completed"), ("member", "interrupted")])
async def test_a_crashed_browser_is_replaced(web, tmp_path, moment, second):
    club, switch, crashes = Club(web), f"--batch-test={tmp_path}", []

    def crash():
        if len(club.members) == (1 if moment == "form" else 2) and not crashes:
            children = psutil.Process().children(recursive=True)
            crashes.extend(child for child in children if switch in _command(child))
            for child in crashes:
                child.kill()

    setattr(club, f"on_{moment}", crash)
    results = await enrol(club, people(3), workers=1, browser_provider=LocalOptions(args=[switch]))
    assert crashes and statuses(results) == ["completed", second, "completed"]
    assert club.submissions == ["Person001", "Person002", "Person003"]


def _command(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


async def test_first_rows_that_fail_alike_stop_the_batch_and_run_again_later(web):
    club = Club(web)
    results = await enrol(club, people(7), model=None)
    assert statuses(results) == ["failed"] * 5 + ["pending"] * 2
    assert "5 rows in a row failed the same way" in results[6].message
    assert "No model is set" in results[6].message
    assert statuses(await enrol(club, people(7)[:2])) == ["completed"] * 2


async def test_the_cost_limit_holds_for_the_whole_batch(web, monkeypatch):
    monkeypatch.setattr(meter, "price", lambda *model, **tokens: 0.01)
    monkeypatch.setattr(ModelChoice, "priced", lambda self: True)
    club = Club(web)
    rows = people(6, lambda number: f"kind{number}")  # each costs two calls
    for _ in range(2):
        results = await enrol(club, rows, workers=1, max_cost_usd=0.035)
        assert statuses(results) == ["completed"] * 2 + ["pending"] * 4
        assert results[-1].stop_reason == "budget" and len(club.questions) == 4


async def test_outputs_are_typed_and_values_reach_the_address_as_values(web):
    class Price(BaseModel):
        euros: int

    prices = {"a&b=c": 5, "x/y #1": 17}
    page = "<h1>Product</h1><dl><dt>Price</dt><dd>{}</dd></dl>"
    url = web.route("/item", lambda request: page.format(prices[request.query["id"]]))
    model = ScriptedModel(finish(output={"euros": 5}), finish(output={"euros": 17}))
    options = {"url": url + "?id={id}", "output_schema": Price, "model": model, "out": "out.jsonl"}
    for _ in range(2):
        results = run_batch([{"id": id} for id in prices], "Read the price.", **options)
        assert [result.output async for result in results] == [Price(euros=5), Price(euros=17)]
    assert read_jsonl()[1]["output"] == {"euros": 17}


async def test_a_site_that_a_row_names_gets_no_secret(web):
    club = Club(web, locked=True)
    model = ScriptedModel(
        {"type": "type", "label": "Password", "text": "{PASSWORD}"}, finish(success=False)
    )
    options = {"url": "{link}", "secrets": SIGNING_IN["secrets"], "model": model}
    assert [r.status async for r in run_batch([{"link": club.url}], SETUP, **options)] == ["failed"]
    assert "--secret PASSWORD@" in model.prompts[1].history


async def test_leaving_early_keeps_every_row_accounted_for(web):
    club = Club(web)
    model = ScriptedModel(lambda prompt: club.answer(prompt.text), repeat=True)
    batch = run_batch(people(9), TASK, url=club.url, out="out.jsonl", workers=3, model=model)
    tasks = asyncio.all_tasks()
    async with aclosing(batch):
        async for result in batch:
            if result.row == 2:
                break
    submitted = {r["values"]["name"] for r in read_jsonl() if r["status"] != "pending"}
    assert len(read_jsonl()) == 9 and set(club.names) <= submitted and len(submitted) < 9
    assert not [t for t in asyncio.all_tasks() - tasks if t.get_name().startswith("surefoot")]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"wokers": 2}, "Unknown option 'wokers'. Did you mean 'workers'"),
        ({"workers": 0}, "workers must be from 1"),
        ({"retry": "some"}, "retry must be"),
        ({"out": "out.txt"}, "End its name in .csv or .jsonl"),
        ({"out": "rows.jsonl"}, "would replace rows.jsonl"),
        ({"setup": "Sign in as {name}"}, "cannot be a column"),
        ({"url": "shop.test/{KEY}", "secrets": {"KEY": "abcdef"}}, "cannot go into an address"),
        ({"variables": people(1)[0]}, "names no column"),
        ({"temporal": "unused", "verify": print, "model": None}, "Give it to `surefoot worker`"),
    ],
)
async def test_a_mistake_is_named_before_anything_is_touched(web, options, message):
    Path("rows.jsonl").write_text(json.dumps(people(1)[0]))
    with pytest.raises(UsageError, match=message):
        await enrol(Club(web), "rows.jsonl", **options)
    assert not web.requests and [path.name for path in Path().iterdir()] == ["rows.jsonl"]
