"""Whole tasks: each vendor's real SDK, a real browser, and a strict stand-in."""

import asyncio
import io
import json
import sys
from pathlib import Path

import pytest
from PIL import Image
from pydantic import BaseModel

from surefoot import Agent, AgentResult, ModelConfig, UsageError
from surefoot.planners.cua import planner
from tests.cua.pages import FORM, at
from tests.cua.standins import THOUGHT, VENDORS, Anthropic, Google, OpenAI, finish, function, verb

each_vendor = pytest.mark.parametrize("vendor", VENDORS)
STOCK_SERVER = """from mcp.server import MCPServer
server = MCPServer("stock")
@server.tool()
def count(item: str) -> str:
    return f"7 of {item}"
server.run("stdio")"""


@pytest.mark.parametrize(
    ("vendor", "model"),
    [
        (OpenAI, "gpt-6.2-sol"),
        (OpenAI, "computer-use-preview"),
        (Anthropic, "claude-sonnet-5-6"),
        (Anthropic, "claude-sonnet-4-6"),
        (Anthropic, "claude-haiku-4-5"),
        (Anthropic, "claude-quill-9"),
        (Google, "gemini-3.8-flash"),
    ],
)
async def test_a_form_is_filled_and_sent(vendor, model, visit, web):
    page = await visit("<h1>Start</h1>")
    start, form = page.url, web.add("/form", FORM)
    web.add("/done", "Thanks")
    api = vendor(
        web,
        lambda api: [api.navigate(form)],
        lambda api: [api.click(200, 100), api.type("Åse {last}"), api.click(200, 200)],
        lambda api: [function("select", options=["Norway"]), api.click(200, 300)],
        finish("The order is sent."),
        model=model,
    )
    steps = []
    result = await api.run(page, params={"variables": {"last": "Lie"}, "on_step": steps.append})

    assert (result.completed, result.output) == (True, "The order is sent.")
    assert web.requests[-2].query == {"who": "Åse Lie", "land": "Norway"}
    types = ["navigate", "click", "type", "click", "select", "click", "finish"]
    assert [action.type for action in result.actions] == types
    assert {action.reasoning for action in result.actions} == {THOUGHT}
    assert (result.actions[1].x, result.actions[2].text) == (pytest.approx(200, abs=1), "Åse Lie")
    assert (result.provider, result.model) == (api.provider, f"{api.provider}/{model}")
    usage = result.usage
    counts = usage.input_tokens, usage.cached_tokens, usage.output_tokens, usage.reasoning_tokens
    assert counts == (4000, 1600, 200, 80)
    assert start in api.said(0) and [image.size for image in api.images(0)] == [(1280, 720)]
    assert '"Denmark", "Norway", "Sweden"' in api.said(2) and "/done?who=" in api.said(3)
    assert steps == result.steps == AgentResult.model_validate_json(result.model_dump_json()).steps


@each_vendor
@pytest.mark.parametrize(("width", "height", "scale"), [(3000, 1700, 1), (500, 900, 2.5)])
async def test_a_click_lands_at_any_size_and_scale(vendor, width, height, scale, chromium, web):
    size = {"width": width, "height": height}
    button = f"<div onclick='window.hit=1' {at(width - 30, height - 40, 14, 14)}></div>"
    async with await chromium.new_context(viewport=size, device_scale_factor=scale) as context:
        page = await context.new_page()
        await page.goto(web.add("/", f"<style>div{{background:#f00}}</style>{button}"))
        model = "claude-sonnet-4-6" if vendor is Anthropic else None
        api = vendor(web, lambda api: [api.click(*api.find((255, 0, 0)))], "Done.", model=model)
        result = await api.run(page)
        assert await page.evaluate("[window.hit, devicePixelRatio]") == [1, scale]
    assert result.actions[0].x == pytest.approx(width - 30, abs=4)


@each_vendor
async def test_popups_are_followed_and_dialogs_reported(vendor, visit, web):
    ask = "opener.answer = prompt('Your name?'); window.close()"
    popup = web.add("/popup", f'<button onclick="{ask}" {at(100, 100)}>Ask</button>')
    page = await visit(f"<button onclick=\"window.open('{popup}')\" {at(400, 400)}>Open</button>")
    api = vendor(
        web,
        lambda api: [api.click(400, 400)],
        lambda api: [api.click(100, 100)],
        lambda api: [api.click(100, 100)],
        [function("dialog", accept=True, text="Ann")],
        "Done.",
    )
    result = await api.run(page)
    assert result.completed and await page.evaluate("answer") == "Ann"
    assert f'2 "{popup}" (current)' in api.said(1)
    assert 'Dialog: prompt "Your name?"' in api.said(2)
    assert "a dialog is open" in api.said(3)


@pytest.mark.parametrize("keys", [["Nor", "\n"], ["Norway\n"]])
async def test_a_dropdown_takes_keys_too(keys, visit, web):
    page = await visit(FORM)
    api = Anthropic(web, lambda api: [api.click(200, 200), *map(api.type, keys)], "Done.")
    await api.run(page)
    assert await page.input_value("select") == "Norway"


class Contact(BaseModel):
    name: str
    age: int


@each_vendor
async def test_the_output_must_fit_its_schema_and_pass_verify(vendor, raw_page, web):
    api = vendor(
        web,
        "She is called Ann.",
        finish(output={"name": "Ann", "age": 3}),
        '```json\n{"name": "Ann", "age": 33}\n```',
    )
    params = {"output_schema": Contact, "verify": lambda page, out: out.age > 18 or "Too young."}
    result = await api.run(raw_page, params=params)
    assert result.output == Contact(name="Ann", age=33)
    assert "call `finish`" in api.said(1) and "Too young." in api.said(2)


@each_vendor
async def test_custom_actions_are_functions(vendor, raw_page, web):
    def move(item: str, count: int = 1) -> dict:
        """Move stock."""
        if count > 5:
            raise ValueError("not so many")
        return {"moved": item}

    api = vendor(
        web, [function("move", item="{what}"), function("move", item="x", count=9)], finish()
    )
    result = await api.run(raw_page, params={"variables": {"what": "tea"}}, actions=[move])
    assert result.steps[0].action_outputs[0].extract == {"moved": "tea"}
    assert '{"moved": "tea"}' in api.said() and "not so many" in api.said()
    assert "Move stock." in json.dumps(api.requests[0]["tools"])


@each_vendor
async def test_an_action_may_show_a_picture_of_any_size(vendor, raw_page, web):
    def chart(ctx):
        """Draw the chart."""
        Image.new("RGB", (4000, 400), "blue").save(file := io.BytesIO(), "PNG")
        ctx.outcome.image = file.getvalue()

    api = vendor(web, [function("chart")], "Done.")
    await api.run(raw_page, actions=[chart])
    assert (2000, 200) in [image.size for image in api.images()]


async def test_an_mcp_servers_tools_are_functions(raw_page, web):
    Path("stock.py").write_text(STOCK_SERVER)
    api = Google(web, [function("count", item="tea")], "Done.")
    await api.run(raw_page, mcp_servers=[{"command": sys.executable, "args": ["stock.py"]}])
    assert "7 of tea" in api.said()


@pytest.mark.parametrize("kind", ["image/svg+xml", "text/html"])
async def test_a_drawing_can_be_clicked(kind, raw_page, web):
    shape = "<rect width='99' height='99' onclick='window.hit=1'/>"
    drawing = f"<svg xmlns='http://www.w3.org/2000/svg'>{shape}</svg>"
    await raw_page.goto(web.add("/drawing", drawing, content_type=kind))
    await OpenAI(web, lambda api: [api.click(50, 50)], "Done.").run(raw_page)
    assert await raw_page.evaluate("window.hit") == 1


async def test_max_steps_counts_actions(visit, web):
    page = await visit(FORM)
    api = OpenAI(web, lambda api: [api.click(200, 100), *map(api.type, "abcd")])
    result = await api.run(page, params={"max_steps": 3})
    assert (result.success, result.completed, result.stop_reason) == (True, False, "step_limit")
    assert await page.input_value("input") == "ab"


async def test_the_same_click_on_the_same_screen_is_stuck(raw_page, web):
    api = Anthropic(web, *[lambda api: [api.click(5, 5)]] * 9)
    result = await api.run(raw_page)
    assert (result.stop_reason, len(result.actions)) == ("stuck", 5)


async def test_cancel_lifts_what_is_held_and_clicks_nothing(visit, web):
    log = "onclick='window.hit=event.shiftKey'"
    page = await visit(f"<button {log} {at(128, 72)}>Delete</button>")
    holds = [verb("key_down", key="Shift"), verb("mouse_down", x=100, y=100)]
    api = Google(web, holds, [verb("wait", seconds=50)])
    waiting = asyncio.Event()
    task = Agent(page, mode="cua", model=api.config).start(
        "Do it.",
        debug_on_agent_output=lambda plan: plan.actions[0].type == "wait" and waiting.set(),
    )
    await waiting.wait()
    task.cancel()
    assert (await task).stop_reason == "cancelled"
    assert await page.evaluate("window.hit") is None
    await page.mouse.click(128, 72)
    assert await page.evaluate("window.hit") is False


async def test_the_debug_folder_has_each_step_and_the_model_sees_no_cursor(raw_page, web):
    api = OpenAI(web, lambda api: [api.click(50, 50)], "Done.")
    await api.run(raw_page, params={"highlight_cursor": True}, debug=True)
    (folder,) = Path("debug").iterdir()
    names = {file.name for file in (folder / "step-000").iterdir()}
    assert names == {"prompt.json", "reply.json", "outcomes.json", "screenshot.png"}
    assert THOUGHT in (folder / "report.html").read_text()
    assert api.images()[-1].convert("RGB").getpixel((50, 50)) == (255, 255, 255)


async def test_plain_commands_work_by_label(visit, web):
    page = await visit(FORM)
    result = await OpenAI(web).run(page, 'Type "Ann" into "Name"', direct=True)
    assert result.completed and await page.input_value("input") == "Ann"


async def test_a_page_that_loaded_while_the_model_thought_is_not_clicked(visit, web):
    page = await visit("<h1>Wait</h1>")
    other = web.add("/other", f"<button onclick='window.hit=1' {at(100, 100)}>Delete</button>")
    loop = asyncio.get_running_loop()

    def click_late(api):
        asyncio.run_coroutine_threadsafe(page.goto(other), loop).result()
        return [api.click(100, 100)]

    api = OpenAI(web, click_late, finish(success=False))
    await api.run(page)
    assert await page.evaluate("window.hit") is None and "another page has loaded" in api.said()


@each_vendor
async def test_a_long_conversation_restarts_from_a_summary(vendor, visit, web, monkeypatch):
    monkeypatch.setattr(planner, "ROOMY", (2, 10**9))
    page = await visit(f"<input autofocus {at(200, 100)}>")
    api = vendor(web, *[lambda api: [api.type(f"<{api.serial}>")]] * 6, "Done.")
    result = await api.run(page, "Type a lot.")
    assert result.completed and api.restarts == 1
    assert "write down every fact" in api.said(3)
    assert all(words in api.said(4) for words in ("Type a lot.", '"<1>": ok', '"<4>": ok'))


NOISE = """<canvas width=1280 height=720 style="position:fixed;inset:0"></canvas><script>
const pen = document.querySelector("canvas").getContext("2d");
const image = pen.createImageData(1280, 720);
onkeydown = event => {
  if (event.key !== " ") return;
  for (let i = 0; i < image.data.length; i++) image.data[i] = Math.random() * 256;
  pen.putImageData(image, 0, 0);
};
</script>"""


@pytest.mark.slow
@each_vendor
@pytest.mark.parametrize(
    ("html", "turns"), [("<input autofocus>", 105), (NOISE, 22)], ids=["many", "heavy"]
)
async def test_a_long_run_stays_within_the_limits(vendor, html, turns, visit, web):
    page = await visit(html)
    api = vendor(web, *[lambda api: [api.type(f"{api.serial} ")]] * turns, "Done.")
    result = await api.run(page, params={"max_steps": 200})
    assert result.completed and 1 <= api.restarts <= 3


def test_other_providers_are_refused_at_once(raw_page):
    model = ModelConfig("compatible/local", base_url="http://127.0.0.1:1/v1")
    with pytest.raises(UsageError, match='mode="cua" cannot use compatible/local'):
        Agent(raw_page, mode="cua", model=model)
