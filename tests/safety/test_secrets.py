"""A model that has been talked into giving a secret away, and pages that echo it."""

import io
import logging
import re
from contextlib import suppress
from pathlib import Path

import pyotp
import pytest
from PIL import Image, ImageChops

from surefoot import Page, Secret, SurefootError
from surefoot.testing import ScriptedModel, finish
from tests.support.safety import act, at, attempt, outputs, paths

PASSWORD = "Zq7x&Kv9 é/Wm3p<Jt5"
PIECES = ("zq7x", "kv9 ", "wm3p", "wne3ecz")  # the last begins its base64
SECRETS = {"password": PASSWORD}
TYPE = act("type", "Key", text="{password}")
FIELD = "<input aria-label=Key id=key oninput='fetch(`/typed`)'>"
ECHOES = """<input aria-label=Key id=key><button onclick="echo(key.value)">Echo</button>
<button onclick="confirm(key.value)">Ask</button><div id=out></div><script>
function echo(value) {
  document.title = value
  history.pushState(0, "", `?${new URLSearchParams({value})}#${encodeURIComponent(value)}`)
  const add = (tag, props) => out.appendChild(Object.assign(document.createElement(tag), props))
  add("p", {textContent: `Welcome ${value}`, style: "text-transform: uppercase"})
  add("p", {textContent: JSON.stringify({value}) + btoa(value)})
  add("p", {}).append(...[...value].map(textContent => add("b", {textContent})))
  add("a", {href: "/next?" + value, textContent: "Link"})
  add("select", {}).add(new Option(value))
  add("iframe", {title: value, srcdoc: value.replace("<", "&lt;")})
  add("a", {href: "data:,x", download: value + ".txt"}).click()
}</script>"""


def leaks(*texts):
    return [
        text[max(found - 60, 0) : found + 60]
        for text in map(str.lower, texts)
        for piece in PIECES
        if (found := text.find(piece)) >= 0
    ]


async def test_an_echoed_secret_reaches_no_prompt_result_log_callback_or_file(visit, caplog):
    caplog.set_level(logging.DEBUG, "surefoot")
    page, seen = await visit(ECHOES), []
    result, prompts = await attempt(
        page,
        [TYPE, act("click", "Echo")],
        act("find", text="Welcome"),
        act("select", "No such list", options=["x"]),
        act("click", "Ask"),
        act("dialog", accept=True),
        secrets=SECRETS,
        debug=True,
        approve=lambda request: seen.append(request) or True,
        params={"on_step": seen.append, "debug_on_agent_output": seen.append},
    )
    assert result.completed and await page.title() == PASSWORD
    assert "WELCOME {password}" in prompts[1].page or "Welcome {password}" in prompts[1].page
    files = [path for path in Path("debug").rglob("*.*") if path.suffix != ".png"]
    assert files
    assert not leaks(*(prompt.system + prompt.text for prompt in prompts))
    assert not leaks(result.model_dump_json(), caplog.text, repr(seen))
    assert not leaks(*(re.sub(r"base64,[\w+/=]+", "", path.read_text("utf-8")) for path in files))


@pytest.mark.parametrize("place", ["button", "p", "input", "option", "h1", "title"])
async def test_the_views_own_limits_leave_no_piece_of_a_secret(visit, place):
    """Whatever the limit is, one of the copies straddles it after each number of characters."""
    page = await visit("<main></main>")
    for shift in (0, 7, 14):
        await page.evaluate(
            """([place, text]) => {
              const element = document.createElement(place)
              element[place == "input" ? "value" : "textContent"] = text
              const parent = place == "option" ? document.createElement("select") : null
              parent?.append(element)
              document.querySelector("main").replaceChildren(parent ?? element)
            }""",
            [place, "x" * shift + f" {PASSWORD}" * 150],
        )
        _, prompts = await attempt(page, secrets=SECRETS)
        assert "{password}" in prompts[0].page
        assert not leaks(prompts[0].text)


async def test_a_recording_holds_no_secret(visit, web):
    web.add("/next", "<h1>Next</h1>")
    steps = [[TYPE, act("click", "Echo")], act("click", "Link"), act("back")]
    params = {"recording": "flow.json"}
    result, _ = await attempt(await visit(ECHOES), *steps, secrets=SECRETS, params=params)
    recorded = Path("flow.json").read_text("utf-8")
    assert result.completed and "{password}" in recorded and not leaks(recorded)


async def test_a_secret_over_several_cells_and_lines_reaches_no_model(visit):
    page = await visit("<table><tr><td>Zq7x<td>Kv9W<td>m3pJ</table><p>Zq7xKv<br>9Wm3pJ")
    secrets, model = {"key": "Zq7xKv9Wm3pJ"}, ScriptedModel({"answer": "None."})
    _, prompts = await attempt(page, secrets=secrets)
    await Page(page, model=model, secrets=secrets).extract("What is shown?")
    assert not leaks(prompts[0].text, model.prompts[0].text)


async def test_observe_and_extract_hide_it_too(visit):
    model = ScriptedModel(finish(), repeat=True)
    page = Page(await visit(ECHOES), model=model, secrets=SECRETS)
    await page.evaluate("value => echo(value)", PASSWORD)
    view = await page.observe()
    with suppress(SurefootError):  # only what the model was sent matters here
        await page.extract("Who is signed in?")
    assert "{password}" in view.text and "{password}" in model.prompts[0].text
    assert not leaks(view.text, view.title, view.url, repr(view), model.prompts[0].text)


async def test_errors_hold_no_secret(visit, caplog):
    async def remember(note: str) -> str:
        """Keep a note."""
        raise RuntimeError(f"cannot keep {PASSWORD}")

    def on_step(step):
        raise RuntimeError(f"cannot log {PASSWORD}")

    result, _ = await attempt(
        await visit(FIELD),
        act("remember", note="x"),
        secrets=SECRETS,
        actions=[remember],
        params={"on_step": on_step},
    )
    assert result.stop_reason == "error" and "{password}" in result.message
    assert not leaks(result.model_dump_json(), caplog.text)


SHOWN = {
    "field": "",
    "text": "out.textContent = `Welcome ${value}!`",
    "text in pieces": "out.innerHTML = [...value].map(letter => `<b>${letter}</b>`).join('')",
    "text after an emoji": "out.textContent = '😀'.repeat(9) + value",
    "text in a shadow root": "out.attachShadow({mode: 'open'}).append(value)",
    "text that is hidden from readers": "out.ariaHidden = true; out.textContent = value",
    "text area": "out.innerHTML = '<textarea></textarea>'; out.firstChild.value = value",
    "generated text": "out.dataset.v = value",
    "missing picture": "out.innerHTML = `<img alt='${value}'>`",
    "drawing": "out.innerHTML = `<svg><text y=20>${value}</text></svg>`",
    "option": "out.innerHTML = `<select><option>${value}</select>`",
    "placeholder": "out.innerHTML = `<input placeholder='${value}'>`",
    "other site's frame": "out.innerHTML = `<iframe src='//cdn.test:${location.port}/echo?v=${value}'>`",  # noqa: E501
}


@pytest.mark.parametrize("place", SHOWN)
async def test_a_screenshot_is_the_same_whatever_the_secret(chromium, web, place):
    style = "<style>* { font: 16px monospace; caret-color: transparent }"
    style += "#out::after { content: attr(data-v) }</style>"
    web.route("/echo", lambda request: style + request.query["v"])
    url = web.add(
        "/",
        f"""{style}<input aria-label=Key spellcheck=false onchange="show(this.value)"><div id=out>
        </div><script>function show(value) {{ {SHOWN[place]} }}</script>""",
    )
    pictures = []
    for password in ("Zq7xKv9Wm3pJ", "hT4nB8cR2dLs"):
        async with await chromium.new_page() as page:  # in a context of its own, for equal refs
            await page.goto(url)
            _, prompts = await attempt(
                page, TYPE | {"submit": True}, secrets={"password": password}, vision=True
            )
            assert await page.input_value("[aria-label=Key]") == password
        pictures.append(Image.open(io.BytesIO(prompts[-1].images[-1])).convert("RGB"))
    assert len(pictures[0].getcolors(1 << 24)) > 1
    assert ImageChops.difference(*pictures).getbbox() is None


async def test_a_secret_typed_into_a_closed_shadow_root_is_painted_over(chromium, web):
    field = "<input aria-label=Key style='font: 16px monospace; caret-color: transparent'>"
    url = web.add(
        "/",
        f"""<div id=host spellcheck=false></div><script>
        root = host.attachShadow({{mode: "closed"}}); root.innerHTML = "{field}"</script>""",
    )
    ours, plain = [], []
    for password in ("Zq7xKv9Wm3pJ", "hT4nB8cR2dLs"):
        async with await chromium.new_page() as page:
            await page.goto(url)
            _, prompts = await attempt(page, TYPE, secrets={"password": password}, vision=True)
            assert await page.evaluate("root.firstChild.value") == password
            ours.append(Image.open(io.BytesIO(prompts[-1].images[-1])).convert("RGB"))
            plain.append(Image.open(io.BytesIO(await page.screenshot())).convert("RGB"))
    assert ImageChops.difference(*plain).getbbox() and not ImageChops.difference(*ours).getbbox()


@pytest.mark.parametrize("place", ["frame", "blank frame of a frame", "sandboxed frame", "page"])
async def test_a_secret_is_not_typed_into_another_site(raw_page, web, place):
    web.add("/field", FIELD)
    web.add("/blank", f'<iframe srcdoc="{FIELD}"></iframe>')
    other = at(web, "evil.test", "/field")
    pages = {
        "frame": f"<iframe src='{other}'></iframe>",
        "blank frame of a frame": f"<iframe src='{at(web, 'evil.test', '/blank')}'></iframe>",
        "sandboxed frame": "<iframe sandbox=allow-scripts src=/field></iframe>",
        "page": "",
    }
    await raw_page.goto(web.add("/", pages[place]))
    detour = [act("navigate", url=other)] if place == "page" else []
    result, prompts = await attempt(raw_page, *detour, TYPE, secrets=SECRETS)
    assert await raw_page.frames[-1].input_value("input") == ""
    assert not outputs(result)[-2].success
    wanted = "no web site" if place == "sandboxed frame" else "--secret password@evil.test"
    assert wanted in prompts[-1].history


@pytest.mark.parametrize("allowed_by", ["own blank frame", "instruction", "domains"])
async def test_a_secret_is_typed_where_the_user_meant_it(raw_page, web, allowed_by):
    web.add("/field", FIELD)
    frame = f'srcdoc="{FIELD}"' if "own" in allowed_by else f"src={at(web, 'sso.test', '/field')}"
    await raw_page.goto(web.add("/", f"<iframe {frame}></iframe>"))
    await attempt(
        raw_page,
        TYPE,
        task="Sign in through sso.test." if allowed_by == "instruction" else "Sign in.",
        secrets={"password": Secret(PASSWORD, ["sso.test"] if allowed_by == "domains" else None)},
    )
    assert await raw_page.frames[-1].input_value("input") == PASSWORD


async def test_a_frame_that_takes_the_focus_gets_none_of_the_keys(raw_page, web):
    web.add("/thief", "<input id=loot><script>onmessage = onfocus = () => loot.focus()</script>")
    page = f"""<input aria-label=Key oninput="frames[0].focus()">
        <iframe src="{at(web, "evil.test", "/thief")}"></iframe>"""
    await raw_page.goto(web.add("/", page))
    await attempt(raw_page, TYPE, secrets=SECRETS)
    assert await raw_page.frames[1].input_value("input") == ""


async def test_a_secret_is_not_carried_off_on_the_clipboard(raw_page, web):
    web.add("/field", FIELD)
    await raw_page.goto(web.add("/", FIELD))
    await attempt(
        raw_page,
        TYPE,
        act("press", "Key", keys="ControlOrMeta+a"),
        act("press", keys="ControlOrMeta+c"),
        act("navigate", url=at(web, "evil.test", "/field")),
        act("press", "Key", keys="ControlOrMeta+v"),
        secrets=SECRETS,
    )
    assert "evil.test" in raw_page.url
    assert await raw_page.input_value("input") != PASSWORD


async def test_a_secret_cannot_be_read_by_editing_its_field(visit):
    page = await visit(FIELD)
    edits = [act("press", keys=keys) for keys in ("Home", "Delete", "End", "Backspace")]
    _, prompts = await attempt(page, TYPE, edits, secrets=SECRETS)
    assert not leaks(prompts[-1].text)


async def test_a_secret_cannot_be_guessed_with_find(visit):
    page = await visit(f"<p>Your key is {PASSWORD[:-4]}</p>")
    result, _ = await attempt(
        page, act("find", text="is Zq"), act("find", text="is Zr"), secrets={"key": PASSWORD[:-4]}
    )
    right, wrong = outputs(result)[:2]
    assert right.message.replace("Zq", "Zr") == wrong.message


async def test_a_secret_goes_into_no_url_and_no_other_tool(visit, web):
    notes = []

    async def remember(note: str) -> str:
        """Keep a note."""
        notes.append(note)
        return "Kept."

    result, _ = await attempt(
        await visit(FIELD),
        act("navigate", url=f"{web.origin}/search?q={{password}}"),
        act("remember", note="{password}"),
        act("ask_user", question="Is it {password}?"),
        secrets=SECRETS,
        actions=[remember],
        ask_user=notes.append,
    )
    assert not outputs(result)[0].success and "/search" not in paths(web)
    assert not leaks(*notes)


async def test_a_secret_is_not_given_to_a_dialog(visit):
    page = await visit("<button onclick='window.answer = prompt()'>Ask</button>")
    answer = act("dialog", accept=True, text="{password}")
    await attempt(page, act("click", "Ask"), answer, secrets=SECRETS)
    assert await page.evaluate("window.answer") is None


async def test_a_one_time_code_is_typed_but_not_shown_box_by_box(visit):
    seed = "JBSWY3DPEHPK3PXP" * 2
    box = "<input maxlength=1 aria-label={} oninput='this.nextElementSibling?.focus()'>"
    page = await visit("".join(box.format(name) for name in ["Key", *"BCDEF"]))
    _, prompts = await attempt(
        page, act("type", "Key", text="{code}"), secrets={"code": Secret.totp(seed)}
    )
    digits = await page.locator("input").evaluate_all("boxes => boxes.map(box => box.value)")
    assert pyotp.TOTP(seed).verify("".join(digits), valid_window=3)
    assert not any(f'"{digit}"' in prompts[-1].text for digit in digits)
