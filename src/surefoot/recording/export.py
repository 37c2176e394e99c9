"""A recording as a plain Playwright script. Recorded text enters it only through `repr`."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator

from surefoot.actions.keyboard import chords
from surefoot.errors import ActionError, UsageError
from surefoot.placeholders import PLACEHOLDER
from surefoot.recording import script_parts
from surefoot.recording.format import Recording, Step, Target, Variant
from surefoot.recording.targets import FIELDS

_PARTS = ("put", "like", "field", "within", "until", "frame", "shows", "choose", "upload", "answer")
_NO_ARIA_ROLE = ("clickable", "text", "canvas")
_SIMPLE = {"back": "page.go_back()", "forward": "page.go_forward()", "reload": "page.reload()"}
_WHEEL = {"down": "0, 600", "up": "0, -600", "right": "600, 0", "left": "-600, 0"}
_WHEEL |= {"bottom": "0, 10**6", "top": "0, -(10**6)"}
_KNOWN_FIELDS = {"text", "submit", "options", "checked", "keys", "direction", "files", "url", "tab"}
_KNOWN_FIELDS |= {"accept", "time_ms", "button", "count", "modifiers"}

_HEAD = """\
# Exported from a Surefoot recording. It needs only Playwright.
{imports}

TASK = {task!r}
START_URL = {start_url!r}
VARIABLES = {variables!r}
SECRETS = {secrets!r}  # read from the environment


def open_start(page, url, values):
    page.goto(put(url, {{k: quote(v, safe="") for k, v in values.items()}}), wait_until="commit")
"""
_MAIN = """\
def main():
    about = TASK.replace("%", "%%")
    parser = argparse.ArgumentParser(description=about, conflict_handler="resolve")
    parser.add_argument("--url", default=START_URL, help="the first page")
    parser.add_argument("--headed", action="store_true")
    for name in VARIABLES:
        parser.add_argument("--" + name.replace(" ", "-"), dest=name, required=True)
    given = vars(parser.parse_args())
    values = {name: given[name] for name in VARIABLES}
    if lacking := [name for name in SECRETS if name not in os.environ]:
        parser.error(f"set the environment variable {lacking[0]}")
    with sync_playwright() as playwright:
        path = os.environ.get("BROWSER_PATH")
        if not path and not os.path.exists(playwright.chromium.executable_path):
            path = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=path, headless=not given["headed"])
        page = browser.new_context().new_page()
        open_start(page, given.get("url", START_URL), values)
        run(page, values | {name: os.environ[name] for name in SECRETS})
        browser.close()


if __name__ == "__main__":
    main()
"""
_TEST = '''\
def test_recording(page):
    """Uses the `page` of pytest-playwright. Variables come from the environment too."""
    values = {name: os.environ[name] for name in VARIABLES}
    open_start(page, os.environ.get("START_URL", START_URL), values)
    run(page, values | {name: os.environ[name] for name in SECRETS})
'''


def export(recording: Recording, *, as_test: bool = False) -> str:
    variants = sorted(recording.variants, key=lambda variant: -len(variant.when))
    body = [line for variant in variants for line in _branch(variant, alone=len(variants) == 1)]
    if len(variants) > 1 or variants[0].when:
        body.append("raise ValueError('The recording has no steps for these values.')")
    run = "def run(page, values):\n    home = page.url\n" + "".join(f"    {x}\n" for x in body)
    modules = ["os", "re", "time"] if as_test else ["argparse", "os", "re", "shutil", "time"]
    imports = [f"import {name}" for name in modules]
    imports += ["from typing import Any", "from urllib.parse import quote, urljoin"]
    imports += [] if as_test else ["", "from playwright.sync_api import sync_playwright"]
    head = _HEAD.format(
        imports="\n".join(imports),
        task=recording.instruction,
        start_url=recording.start_url,
        variables=sorted({n for v in variants for n in (*v.when, *v.variables, *v.in_start_url)}),
        secrets=sorted({name for variant in variants for name in variant.secrets}),
    )
    needed = {"put", "until", *re.findall(r"(\w+)\(", run)}
    parts = [inspect.getsource(getattr(script_parts, name)) for name in _PARTS if name in needed]
    return "\n\n".join([head, run, *parts, _TEST if as_test else _MAIN])


def _branch(variant: Variant, *, alone: bool) -> list[str]:
    lines = []
    for number, step in enumerate(variant.steps, 1):
        following = variant.steps[number : number + 1]
        try:
            lines += _step(step, following[0] if following else None)
        except (ActionError, KeyError, TypeError) as error:
            why = error if isinstance(error, ActionError) else "a plain script has no such action"
            raise UsageError(f"Step {number} ({step}) cannot be exported: {why}.") from None
    if not variant.ending or variant.ending.answers:
        raise UsageError(
            f"Step {len(variant.steps) + 1} (finish) cannot be exported: it gives an answer, which "
            "only a replay reads afresh. Use `surefoot run --recording`."
        )
    if alone and not variant.when:
        return lines
    tests = [f"values[{name!r}].strip() == {value!r}" for name, value in variant.when.items()]
    tests += [f"values[{name!r}].strip()" for name in variant.variables]
    return [f"if {' and '.join(tests) or True}:", *(f"    {x}" for x in [*lines, "return"])]


def _step(step: Step, following: Step | None) -> list[str]:
    if step.judgement:
        raise ActionError("it is a judgement, which a model makes on every run")
    if step.arguments.keys() - _KNOWN_FIELDS:
        raise ActionError("a plain script has no such action")
    lines = list(_action(step))
    if following and following.action == "dialog" and following.target:
        if following.arguments.get("accept"):  # Playwright dismisses the others by itself
            text = following.arguments.get("text")
            reply = "None" if text is None else _text(text)
            lines.insert(0, f"answer(page, {_like(following.target.label)}, {reply})")
        return lines
    if step.expect.new_tab and lines:
        lines = ["with page.context.expect_page() as opened:", *(f"    {x}" for x in lines)]
        lines.append("page = opened.value")
    if step.expect.moves:
        address = _address(step.expect.address)
        lines.append(f"page.wait_for_url(re.compile({address!r}), wait_until='domcontentloaded')")
    lines += [f"shows(page, {_like(text)})" for text in step.expect.texts]
    if step.optional and step.target:
        return [f"if {_locator(step.target)}.is_visible():", *(f"    {x}" for x in lines)]
    return lines


def _action(step: Step) -> Iterator[str]:
    given = step.arguments
    at = _locator(step.target) if step.target and step.action != "dialog" else ""
    match step.action:
        case "click":
            names = {"button": "button", "count": "click_count", "modifiers": "modifiers"}
            yield f"{at}.click({', '.join(f'{names[k]}={v!r}' for k, v in given.items())})"
        case "type":
            yield f"{at}.fill({_text(given['text'])})"
            yield from [f"{at}.press('Enter')"] if given.get("submit") else []
        case "select" | "upload":
            call, key = ("choose", "options") if step.action == "select" else ("upload", "files")
            yield f"{call}(page, {at}, [{', '.join(map(_text, given[key]))}])"
        case "check":
            yield f"{at}.set_checked({bool(given.get('checked', True))})"
        case "hover":
            yield f"{at}.hover()"
        case "press":
            keys = [given["keys"]] if PLACEHOLDER.search(given["keys"]) else chords(given["keys"])
            yield from (f"{at or 'page.keyboard'}.press({_text(chord)})" for chord in keys)
        case "drag" if step.to:
            yield f"{at}.drag_to({_locator(step.to)})"
        case "scroll" if at and "direction" not in given:
            yield f"{at}.scroll_into_view_if_needed()"
        case "scroll":
            yield from [f"{at}.hover()"] if at else []
            yield f"page.mouse.wheel({_WHEEL[given.get('direction', 'down')]})"
        case "navigate" if PLACEHOLDER.fullmatch(given["url"]):
            yield f"page.goto({_text(given['url'])})"
        case "navigate":
            url = given["url"] if re.match(r"\w+://|/", given["url"]) else f"https://{given['url']}"
            yield f"open_start(page, urljoin(home, {url!r}), values)"
        case "switch_tab":
            yield f"page = page.context.pages[{int(given['tab']) - 1}]"
        case "close_tab" if not given:
            yield "page, closed = page.opener(), page.close()"
        case "wait" if "text" in given:
            yield f"shows(page, {_like('{*}' + given['text'] + '{*}')})"
        case "wait":
            yield f"page.wait_for_timeout({int(given.get('time_ms', 1000))})"
        case "dialog":
            return
        case _:
            yield _SIMPLE[step.action]


def _locator(target: Target) -> str:
    if not target.label:
        raise ActionError("its target has no label")
    scope = f"frame(page, {_address(target.frame)!r})" if target.frame else "page"
    label = _like(target.label)
    if target.role in FIELDS:
        found = f"field({scope}, {target.role!r}, {label})"
    elif target.role == "scrollable":
        found = f"{scope}.get_by_label({label})"
    elif target.role in _NO_ARIA_ROLE:
        found = f"{scope}.get_by_text({label}).filter(visible=True)"
    elif "{" in target.label:
        found = f"{scope}.get_by_role({target.role!r}, name={label})"
    else:
        found = f"{scope}.get_by_role({target.role!r}, name={target.label!r}, exact=True)"
    if target.row:
        rows = ", 'tr, [role=row]'" if target.among == "rows" else ""
        found = f"within({scope}, {found}, [{', '.join(map(_like, target.row))}]{rows})"
    if target.section:
        found = f"within({scope}, {found}, [{_like(target.section)}])"
    return found


def _address(pattern: str) -> str:
    path = re.sub(r"^//[^/]*", "", pattern).rstrip("/")
    segments = ("[^/]+" if part == "*" else re.escape(part) for part in path.split("/"))
    return f"{'/'.join(segments)}/?([?#].*)?$"


def _like(pattern: str) -> str:
    return f"like({pattern!r}, values)"


def _text(text: str) -> str:
    return f"put({text!r}, values)" if PLACEHOLDER.search(text) else repr(text)
