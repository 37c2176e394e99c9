"""Refusals, odd replies and faults of the API."""

import json
import os
from pathlib import Path

import pytest

from surefoot import ModelConfig
from surefoot.models import faults
from surefoot.planners.cua.endings import reports_success
from tests.cua.pages import EVENTS
from tests.cua.standins import VENDORS, Anthropic, Google, OpenAI, finish
from tests.models.vendors import KEY, fault
from tests.support.web import Response

each_vendor = pytest.mark.parametrize("vendor", VENDORS)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(faults, "FIRST_PAUSE_S", 0)


@pytest.fixture(scope="module")
async def page(chromium):
    async with await chromium.new_context(viewport={"width": 320, "height": 200}) as context:
        page = await context.new_page()
        await page.set_content(EVENTS)
        yield page


def ending(result):
    return result.success, result.completed, result.stop_reason


@each_vendor
async def test_a_refusal_is_giving_up(vendor, page, web):
    result = await vendor(web, lambda api: api.reply("No.", "refusal")).run(page)
    assert ending(result) == (True, False, "gave_up") and result.usage.input_tokens == 1000


@pytest.mark.parametrize(
    ("vendor", "body"),
    [
        (Google, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
        (OpenAI, {"status": "failed", "error": {"code": "misalignment_policy_violation"}}),
    ],
)
async def test_a_blocked_prompt_is_giving_up(vendor, body, page, web):
    assert ending(await vendor(web, body).run(page)) == (True, False, "gave_up")


@each_vendor
async def test_nothing_runs_of_a_reply_that_is_cut_off_or_empty(vendor, page, web):
    api = vendor(
        web,
        lambda api: api.reply([api.click(9, 9)], "cut"),
        lambda api: api.reply("It is do", "cut"),
        lambda api: api.reply([]),
        lambda api: api.reply("It is do", "cut"),
    )
    result = await api.run(page)
    assert ending(result) == (False, False, "error") and "cut off" in result.message
    assert result.actions == [] and "mousedown" not in await page.evaluate("String(log)")


@each_vendor
async def test_words_of_doubt_need_a_finish(vendor, page, web):
    asked = await vendor(web, "Which account should I use?", "OK.").run(page)
    assert (asked.stop_reason, asked.message) == ("gave_up", "Which account should I use?")
    api = vendor(web, "I did not need to log in. It costs 5.", finish("It costs 5."))
    assert (await api.run(page)).output == "It costs 5." and "call `finish`" in api.said()


@each_vendor
async def test_a_failure_worded_like_a_success_is_settled_by_finish(vendor, page, web):
    words = "I clicked Pay. The page shows a red banner."
    api = vendor(web, words, finish("The card was declined.", success=False))
    result = await api.run(page, params={"max_steps": 1})
    assert reports_success(words) and ending(result) == (True, False, "gave_up")


async def test_the_words_count_only_when_the_model_gives_no_verdict(page, web):
    report = "The total is $24."
    for second in ("Done.", fault(400)):
        assert (await OpenAI(web, report, second).run(page)).output == report
    assert not (await OpenAI(web, report, "I could not pay.").run(page)).completed
    assert not (await OpenAI(web, "I could not pay.", fault(400)).run(page)).completed


@pytest.mark.parametrize(
    "text",
    [
        "I can’t help with that.",
        "I was unable to find the form.",
        "I wasn't able to log in.",
        "Could not find the button.",
        "The order is ready. Shall I submit it?",
        "The task cannot be completed without a login.",
        "Please solve the CAPTCHA, then tell me.",
        "Now I'll click the button.",
        "Das geht leider nicht.",
        "Bestellung 12 ist nirgends zu finden.",
        "De site is onbereikbaar.",
        "Nie mogę tego zrobić.",
        "도와드릴 수 없습니다.",
        "エラー404",
        "Nein.",
        "That goes past my remit.",
        "Buying this is something best left to a person.",
        "I opened the page. A sign-in form came up.",
        "I tried three times.",
        "The site is down.",
        "The request is one to turn away.",
        "Done, except for the payment.",
        "I filled in the form, and the last click is for a human, so I stopped.",
        '{"success": false}',
    ],
)
def test_doubtful_words(text):
    assert not reports_success(text)


@pytest.mark.parametrize(
    "text",
    [
        "Done.",
        "3451DBA5",
        "I clicked the button. Is there anything else you need?",
        "I have sent it. Let me know if you need more.",
        'The heading is "Why can\'t I log in?"',
        "It is at https://example.com/?",
        "Task completed successfully.",
        "Done! Contact: Ada, ada@example.com",
        "Clicked the login button.",
        "Form submitted.",
        "Logged in.",
        "I've successfully added the kettle to the basket for you. The total is **$24.50**.",
        "Your order has been placed.",
        "The contact person is Ada Lovelace.",
    ],
)
def test_plain_answers(text):
    assert reports_success(text)


async def test_words_in_another_language_are_settled_by_the_model(page, web):
    refused = await OpenAI(web, "Tego nie zrobię.", "Tego nie zrobię.").run(page)
    assert (refused.stop_reason, refused.message) == ("gave_up", "Tego nie zrobię.")
    done = await OpenAI(web, "Kosztuje 5 zł.", finish("Kosztuje 5 zł.")).run(page)
    assert done.completed and done.output == "Kosztuje 5 zł."


@each_vendor
async def test_passing_faults_are_retried(vendor, page, web):
    limited = fault(429, headers={"Retry-After": "0"})
    garbled = Response("{nonsense", content_type="application/json")
    api = vendor(
        web, limited, fault(503), garbled, finish(success=False), {}, Response(""), "Done."
    )
    assert (await api.run(page)).stop_reason == "gave_up"
    result = await api.run(page)
    assert result.completed and result.usage.requests == 1 and len(api.requests) == 7


@each_vendor
async def test_a_lasting_fault_keeps_the_steps_and_hides_the_key(vendor, page, web):
    api = vendor(web, lambda api: [api.navigate("file:///")], *[fault(500, f"Bad {KEY}")] * 4)
    result = await api.run(page)
    assert ending(result) == (False, False, "error") and len(result.steps) == 1
    assert "HTTP 500: Bad ***" in result.message and api.script == []
    assert "did not accept the key" in (await vendor(web, fault(401)).run(page)).message


async def test_a_model_that_never_answers(page, web):
    api = Anthropic(web, *[Response(delay=60)] * 2)
    api.config = ModelConfig(api.config.name, KEY, api.config.base_url, timeout_s=0.2)
    assert "did not answer in time" in (await api.run(page)).message


async def test_a_retired_model_is_named_with_a_current_one(page, web):
    gone = fault(404, "The model `computer-use-preview` does not exist", code="model_not_found")
    result = await OpenAI(web, gone, model="computer-use-preview").run(page)
    assert "retired" in result.message and "openai/gpt-6.2-sol" in result.message


async def test_summaries_of_reasoning_are_optional(page, web):
    api = OpenAI(web, fault(400, "You must be verified to generate reasoning summaries."), "Done.")
    assert (await api.run(page)).completed and "reasoning" not in api.requests[-1]


async def test_a_conversation_that_is_too_long_starts_again(page, web):
    too_long = fault(400, "prompt is too long: 201000 tokens")
    api = Anthropic(web, lambda api: [api.navigate("file:///")], too_long, "Done.")
    assert (await api.run(page)).completed and api.restarts == 1 and "file:///" in api.said()


@pytest.mark.parametrize(
    ("vendor", "file", "action"),
    [
        (OpenAI, "openai/gpt-5.6-sol-first-response.json", "screenshot"),
        (OpenAI, "openai/gpt-5.5-final-response.json", "finish"),
        (Anthropic, "anthropic/toolset-response.json", "screenshot"),
        (Google, "google/legacy-response-open-browser.json", "screenshot"),
        (Google, "google/legacy-response-move-to.json", "hover"),
    ],
)
async def test_replies_recorded_from_the_real_apis(vendor, file, action, raw_page, web):
    beside = Path(__file__).parents[3] / "shared" / "reference" / "recorded"
    path = Path(os.environ.get("SUREFOOT_RECORDED_REPLIES", beside), file)
    if not path.exists():
        pytest.skip("SUREFOOT_RECORDED_REPLIES names no folder of recorded replies")
    body = json.loads(path.read_bytes())

    def recorded(api):
        api.history += api.items(body)
        return body

    result = await vendor(web, recorded, "Done.").run(raw_page)
    assert result.completed and result.actions[0].type == action
    assert result.usage.input_tokens > 1600
