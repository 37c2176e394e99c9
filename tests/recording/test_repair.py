import asyncio

import pytest

from surefoot import Agent, UsageError
from surefoot.recording.file import RecordingFile
from surefoot.testing import ScriptedModel, finish
from tests.support.recording import FILE, SCRIPT, click, type_

TASK = "Order a {item}"
ITEM = {"variables": {"item": "kettle"}}
STEPS = [type_("Item", "{item}"), click("Add"), click("Place order"), finish()]
BANNER = """<dialog id=d><p>Cookies?</p><button onclick="d.close()">Accept</button></dialog>
    <script>d.showModal()</script>"""


def shop(add="Add", place="Place order", ends="Order 1041 placed on 3 May", added="Added"):
    return f"""<h1>Shop</h1><label>Item <input id=i></label>
        <button onclick="did('add ' + i.value, '{added}')">{add}</button>
        <button onclick="did('order', '{ends}')">{place}</button>"""


@pytest.fixture
async def saved(stage):
    await stage.record(shop(), TASK, STEPS, **ITEM)
    return FILE.read_bytes()


async def test_what_varies_is_left_out_of_the_check(stage, saved):
    result = await stage.run(shop(ends="Order 77 placed on 21 June"), TASK, **ITEM)
    assert (result.recording, FILE.read_bytes()) == ("replayed", saved)


async def test_the_model_does_one_step_and_hands_back(stage, saved):
    result = await stage.run(shop(add="Put in basket"), TASK, click("Put in basket"), **ITEM)

    assert (result.recording, stage.log, stage.calls) == ("repaired", ["add kettle", "order"], 1)
    assert [step.decided_by for step in result.steps] == ["replay", "model", "replay", "replay"]
    assert 'type textbox "Item"' in stage.model.prompts[0].history
    result = await stage.run(shop(add="Put in basket"), TASK, variables={"item": "lamp"})
    assert (result.recording, stage.log) == ("replayed", ["add lamp", "order"])


async def test_a_banner_that_comes_and_goes_costs_one_repair(stage, saved):
    result = await stage.run(shop() + BANNER, TASK, click("Accept"), **ITEM)
    assert (result.recording, stage.log) == ("repaired", ["add kettle", "order"])

    for page in (shop(), shop() + BANNER):
        result = await stage.run(page, TASK, **ITEM)
        assert (result.recording, stage.log) == ("replayed", ["add kettle", "order"])


async def test_a_refusal_fails_with_the_sites_words(stage, saved):
    result = await stage.run(shop(ends="Card declined"), TASK, finish(), **ITEM)

    assert (result.completed, stage.log, stage.calls) == (False, ["add kettle", "order"], 0)
    assert "Card declined" in result.message
    assert (result.recording, FILE.read_bytes()) == (None, saved)


async def test_after_a_doubtful_submission_the_model_may_only_look(stage, saved):
    replies = click("Place order"), type_("Item", "x", submit=True), finish("No.", success=False)
    result = await stage.run(shop(ends="Kortet ble avvist"), TASK, *replies, **ITEM)

    assert (result.stop_reason, stage.log) == ("gave_up", ["add kettle", "order"])
    assert FILE.read_bytes() == saved
    assert (
        "Kortet ble avvist"
        in (await stage.run(shop(ends="Kortet ble avvist"), TASK, **ITEM)).message
    )


@pytest.mark.parametrize("change", [{"ends": "Thank you!"}, {"added": "In your basket"}])
async def test_a_reworded_confirmation_is_judged_once(stage, saved, change):
    result = await stage.run(shop(**change), TASK, finish(), **ITEM)
    assert (result.recording, stage.log) == ("repaired", ["add kettle", "order"])

    assert (await stage.run(shop(**change), TASK, **ITEM)).recording == "replayed"


async def test_a_repair_does_not_submit_what_was_submitted(stage, saved):
    replies = click("Add"), click("Buy now")
    result = await stage.run(shop(place="Buy now"), TASK, *replies, **ITEM)

    assert (result.recording, stage.log) == ("repaired", ["add kettle", "order"])
    assert "submitted already" in stage.model.prompts[1].history


async def test_a_renamed_submission_that_is_refused_is_not_tried_again(stage, saved):
    replies = click("Buy now"), click("Buy now"), finish(success=False)
    await stage.run(shop(place="Buy now", ends="Card declined"), TASK, *replies, **ITEM)

    assert (stage.log, FILE.read_bytes()) == (["add kettle", "order"], saved)


async def test_a_run_with_nothing_to_do_does_not_empty_the_recording(stage, saved):
    result = await stage.run("<p>You have ordered today.</p>", TASK, finish(), **ITEM)
    assert (result.completed, result.recording, FILE.read_bytes()) == (True, None, saved)


async def test_verify_applies(stage, saved):
    result = await stage.run(shop(), TASK, verify=lambda page, output: "no mail came", **ITEM)
    assert not result.completed and "no mail came" in result.message


async def test_strict_mode_neither_repairs_nor_writes(stage, saved):
    strict = {"recording_mode": "strict", **ITEM}
    assert (await stage.run(shop(), TASK, **strict)).recording == "replayed"

    result = await stage.run(shop(add="Put in basket"), TASK, click("Put in basket"), **strict)

    assert (result.stop_reason, stage.calls, FILE.read_bytes()) == ("error", 0, saved)
    assert 'step 2 (click button "Add")' in result.message
    with pytest.raises(UsageError, match="There is no recording"):
        await stage.run(shop(), TASK, recording="other.json", **strict)


async def test_overwrite_solves_anew(stage, saved):
    steps = [type_("Item", "{item}"), click("Place order"), finish()]
    await stage.record(shop(), TASK, steps, recording_mode="overwrite", **ITEM)

    await stage.run(shop(), TASK, **ITEM)
    assert stage.log == ["order"]


async def test_runs_that_share_a_turn_share_one_repair(stage, saved, web):
    url = web.add("/app", SCRIPT + shop(add="Put in basket"))
    model, turn, reasons = ScriptedModel(click("Put in basket")), asyncio.Lock(), []

    async def run(item):
        page = await stage.page.context.new_page()
        await page.goto(url)
        file = RecordingFile(FILE, turn, reasons.append)
        result = await Agent(page, model=model).execute(
            TASK, recording=file, variables={"item": item}
        )
        log = await page.evaluate("log")
        await page.close()
        assert log == [f"add {item}", "order"]
        return result.recording

    assert sorted(await asyncio.gather(run("lamp"), run("desk"))) == ["repaired", "replayed"]
    assert len(model.prompts) == 1 and "step 2" in reasons[0]


async def test_a_button_that_no_longer_asks_first_is_not_pressed_again(stage):
    page = "<button onclick=\"{}did('pay', 'Paid')\">Pay</button>"
    steps = [click("Pay"), {"type": "dialog", "accept": True}, finish()]
    await stage.record(page.format("confirm('Sure?') && "), "Pay it", steps)

    await stage.run(page.format(""), "Pay it", click("Pay"), finish())

    assert stage.log == ["pay"]
