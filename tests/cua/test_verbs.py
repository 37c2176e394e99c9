"""Every verb that a vendor defines, judged by the events that the page receives."""

import pytest

from surefoot.planners.cua import verbs
from surefoot.planners.cua.google import Google as GoogleAdapter
from surefoot.planners.cua.screen import Screen
from tests.cua.pages import EVENTS, at
from tests.cua.standins import VENDORS, Anthropic, Google, OpenAI, verb

XY = {"x": 128, "y": 72}
GRID = {"x": 100, "y": 100}  # the same point for Gemini
AT = {"coordinate": [128, 72]}
DRAGGED = ["mousedown 128,72 b0 d1", "mouseup 640,360 b0 d1"]
PATH = [XY, {"x": 300, "y": 20}, {"x": 640, "y": 360}]

CASES = {
    OpenAI: [
        (verb("click", **XY, button="left", keys=["LEFTSHIFT"]), ["click 128,72 b0 d1 shift"]),
        (verb("click", **XY, button="right", keys=None), ["mousedown 128,72 b2 d1"]),
        (verb("click", **XY, button="wheel"), ["mousedown 128,72 b1 d1"]),
        (verb("double_click", **XY), ["dblclick 128,72 b0 d2"]),
        (verb("move", x=9, y=8, keys=["ALT"]), ["mousemove 9,8 b0 d0 alt"]),
        (verb("drag", path=PATH), [DRAGGED[0], "mousemove 300,20 b0 d0", DRAGGED[1]]),
        (verb("keypress", keys=["CTRL", "K"]), ["keydown k ctrl"]),
        (verb("keypress", keys=["B"]), ["keydown b"]),
        (verb("keypress", keys=["KP_ADD"]), ["keydown +"]),
        (verb("type", text="a\n"), ["keydown a", "keydown Enter"]),
        (verb("scroll", **XY, scroll_x=30, scroll_y=250), [30, 250]),
        (verb("screenshot"), []),
    ],
    Anthropic: [
        (verb("left_click", **AT, text="ctrl+shift"), ["click 128,72 b0 d1 ctrl shift"]),
        (verb("right_click"), ["mousedown 128,72 b2 d1"]),
        (verb("middle_click", **AT), ["mousedown 128,72 b1 d1"]),
        (verb("double_click", **AT), ["dblclick 128,72 b0 d2"]),
        (verb("triple_click", **AT), ["click 128,72 b0 d3"]),
        (verb("left_mouse_down"), DRAGGED[:1]),
        (verb("mouse_move", coordinate=[640, 360]), ["mousemove 384,216 b0 d0"]),
        (verb("left_mouse_up"), DRAGGED[1:]),
        (verb("left_click_drag", start_coordinate=[128, 72], coordinate=[640, 360]), DRAGGED),
        (verb("key", text="Left", repeat=2), ["keydown ArrowLeft", "keydown ArrowLeft"]),
        (verb("key", text="super+j BackSpace"), ["keydown j meta", "keydown Backspace"]),
        (verb("hold_key", text="Shift_L", duration=0), ["keydown Shift shift", "keyup Shift"]),
        (verb("scroll", scroll_direction="down", scroll_amount=3), [0, 300]),
        (verb("scroll", **AT, scroll_direction="right", scroll_amount=1), [100, 300]),
        (verb("wait", duration=0), []),
    ],
    Google: [
        (verb("key_down", key="Shift_L"), ["keydown Shift shift"]),
        (verb("click", **GRID, intent="Pick it"), ["click 128,72 b0 d1 shift"]),
        (verb("key_up", key="Shift"), ["keyup Shift"]),
        (verb("double_click", **GRID), ["dblclick 128,72 b0 d2"]),
        (verb("triple_click", **GRID), ["click 128,72 b0 d3"]),
        (verb("right_click", **GRID), ["mousedown 128,72 b2 d1"]),
        (verb("middle_click", **GRID), ["mousedown 128,72 b1 d1"]),
        (verb("move", x=0, y=1000), ["mousemove 0,719 b0 d0"]),
        (verb("mouse_down", **GRID), DRAGGED[:1]),
        (verb("mouse_up", x=500, y=500), DRAGGED[1:]),
        (verb("drag_and_drop", start_x=100, start_y=100, end_x=500, end_y=500), DRAGGED),
        (verb("drag_and_drop", **GRID, destination_x=500, destination_y=500), DRAGGED),
        (verb("type", text="q", press_enter=True), ["keydown q", "keydown Enter"]),
        (verb("press_key", key="Escape"), ["keydown Escape"]),
        (verb("hotkey", keys=["Control", "k"]), ["keydown k ctrl"]),
        (verb("key_combination", keys="Control+K"), ["keydown k ctrl"]),
        (verb("click_at", **GRID), ["click 128,72 b0 d1"]),
        (verb("hover_at", x=500, y=500), ["mousemove 640,360 b0 d0"]),
        (verb("scroll", **GRID, direction="down"), [0, 300]),
        (verb("scroll_at", **GRID, direction="down"), [0, 300 + 576]),
        (verb("scroll_document", direction="up"), [0, 876 - 612]),
        (verb("wait", seconds=0), []),
        (verb("take_screenshot"), []),
        (verb("open_web_browser"), []),
    ],
}


@pytest.mark.parametrize("vendor", VENDORS)
async def test_each_verb_reaches_the_page(vendor, visit, web):
    page = await visit(EVENTS + "<style>*{user-select:none}</style>")
    seen = []

    async def look(step):
        seen.append(await page.evaluate("[log.splice(0), [scrollX, scrollY]]"))

    api = vendor(web, *([call] for call, _ in CASES[vendor]), "Done.")
    result = await api.run(page, params={"on_step": look, "max_steps": 50})
    assert result.completed
    for (call, expected), (events, scrolled), step in zip(CASES[vendor], seen, result.steps):
        assert step.action_outputs[0].success, step
        got = scrolled if "scroll" in call.name else [e for e in events if e in expected]
        assert got == expected, (call, events)


@pytest.mark.parametrize(
    ("vendor", "back", "forward"),
    [
        (OpenAI, verb("click", **XY, button="back"), verb("click", **XY, button="forward")),
        (Google, verb("go_back"), verb("go_forward")),
    ],
)
async def test_history(vendor, back, forward, visit, web):
    await visit("One")
    page = await visit("Two")
    api = vendor(web, [back], [forward], "Done.")
    await api.run(page)
    assert "/page1" in api.said(1) and "/page2" in api.said(2)


async def test_zoom_enlarges_a_region_and_the_pointer_is_told_in_the_models_pixels(visit, web):
    page = await visit(f"<style>p{{background:#f00}}</style><p {at(2000, 1000, 40, 40)}>")
    await page.set_viewport_size({"width": 2400, "height": 1200})

    def zoom(api):
        x, y = api.find((255, 0, 0))
        return [verb("zoom", region=[x - 10, y - 10, x + 90, y + 40])]

    where = [verb("mouse_move", coordinate=[500, 250]), verb("cursor_position")]
    api = Anthropic(web, zoom, where, "Done.")
    result = await api.run(page)
    zoomed = api.images(1)[-1]
    assert zoomed.width > 400 and zoomed.width == pytest.approx(2 * zoomed.height, abs=2)
    assert [zoomed.getpixel((x, 30)) for x in (30, 300)] == [(255, 0, 0), (255, 255, 255)]
    assert "X=500,Y=250" in api.said() and result.actions[1].x == 600


async def test_typing_appends_replaces_and_moves_on(visit, web):
    page = await visit(f"""<input value=old {at(128, 72)}><input type=date {at(400, 72)}>
        <textarea {at(640, 360)}></textarea>""")
    api = Google(
        web,
        [verb("type_text_at", **GRID, text="new"), verb("type", text=" {v}\t2031-03-09")],
        [verb("type_text_at", x=500, y=500, text="one\n\ttwo")],
        "Done.",
        model="gemini-2.5-computer-use-preview-10-2025",
    )
    await api.run(page, params={"variables": {"v": "a\nb"}})
    values = await page.locator("input, textarea").evaluate_all("all => all.map(e => e.value)")
    assert values == ["new a b", "2031-03-09", "one\n\ttwo"]


async def test_a_native_drag_and_drop(visit, web):
    page = await visit(f"""<div draggable=true {at(128, 72)}
          ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
        <div {at(640, 360)} ondragover="event.preventDefault()"
          ondrop="window.got = event.dataTransfer.getData('text')">Done</div>""")
    await OpenAI(web, [verb("drag", path=[PATH[0], PATH[2]])], "Done.").run(page)
    assert await page.evaluate("window.got") == "card"


async def test_a_modifier_is_lifted_although_its_click_opened_a_dialog(visit, web):
    page = await visit(f"{EVENTS}<button onclick=\"this.remove(); alert('Hi')\" {at(128, 72)}>Go")
    await OpenAI(web, [verb("click", **XY, button="left", keys=["SHIFT"])], "Done.").run(page)
    await page.mouse.click(5, 5)
    assert (await page.evaluate("log"))[-1] == "click 5,5 b0 d1"


@pytest.mark.parametrize("vendor", VENDORS)
async def test_a_bad_call_is_answered_and_stops_its_batch(vendor, visit, web):
    page = await visit(EVENTS)
    api = vendor(
        web,
        lambda api: [verb("teleport"), api.click(9, 9)],
        lambda api: [api.click(5000, 9)],
        lambda api: [verb("type"), verb("scroll", x="left", coordinate=7, direction=[])],
        lambda api: [api.press("ctrl+l"), api.type("example.com\n")],
        "Done.",
    )
    result = await api.run(page)
    assert [action.type for action in result.actions] == ["press", "finish"]
    reasons = "no action 'teleport'", "outside the screen", "'text' is missing", "no address bar"
    assert all(reason in api.said(turn) for turn, reason in enumerate(reasons, 1))
    assert vendor is not Anthropic or "Not executed: an earlier computer action" in api.said(1)


@pytest.mark.parametrize(
    ("given", "chord"),
    [
        ("ctrl++", "Control++"),
        ("Page_Down", "PageDown"),
        ("KP_Enter", "Enter"),
        ("shift+a", "Shift+A"),
        ("Control_R+comma", "Control+,"),
        (["NUMPAD5"], "5"),
        (["ESC"], "Escape"),
        (["CMD", "ARROWLEFT"], "Meta+ArrowLeft"),
        ([" "], "Space"),
        ("f5", "F5"),
    ],
)
def test_key_names(given, chord):
    assert verbs.chord(given) == chord


def test_geminis_verbs_that_would_wait_or_leave_the_machine():
    adapter, screen = GoogleAdapter(None, "", "", []), Screen((1280, 720), (2000, 3100))
    assert adapter.translate("wait_5_seconds", {}, screen).time_ms == 5000
    assert adapter.translate("search", {}, screen).url == "https://www.google.com/"
