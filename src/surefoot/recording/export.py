"""A recording as a plain Playwright script. Recorded text enters it only through `repr`."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from itertools import takewhile

from surefoot.actions.keyboard import chords
from surefoot.errors import ActionError, UsageError
from surefoot.placeholders import PLACEHOLDER
from surefoot.recording import script_parts
from surefoot.recording.format import Recording, Step, Target, Variant
from surefoot.recording.patterns import ANY_FIGURES
from surefoot.recording.targets import FIELDS

_PARTS = """put like field among one until frame arrives shows
    enter tick scroll choose upload dialogs submission"""
_NO_ARIA_ROLE = ("clickable", "text", "canvas")
_SIMPLE = {"back": "page.go_back()", "forward": "page.go_forward()", "reload": "page.reload()"}
_WHEEL = {"down": "0, 600", "up": "0, -600", "right": "600, 0", "left": "-600, 0"}
_WHEEL |= {"bottom": "0, 10**6", "top": "0, -(10**6)"}
_KNOWN_FIELDS = {"text", "submit", "options", "checked", "keys", "direction", "files", "url", "tab"}
_KNOWN_FIELDS |= {"accept", "time_ms", "button", "count", "modifiers"}

_IMPORTS = """\
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit"""
_HEAD = """\
# Exported from a Surefoot recording. It needs only Playwright.
{imports}

TASK = {task!r}
START_URL = {start_url!r}
VARIABLES = {variables!r}
SECRETS = {secrets!r}  # read from the environment
FIGURES = {figures!r}


def open_start(page, url, values):
    encoded = {{name: quote(value, safe="") for name, value in values.items()}}
    page.goto(put(url, encoded), wait_until="domcontentloaded")
"""
_MAIN = """\
def main():
    about = TASK.replace("%", "%%")
    parser = argparse.ArgumentParser(description=about, conflict_handler="resolve")
    parser.add_argument(
        "--start-url", "--url", default=START_URL, required=not START_URL, help="the first page"
    )
    parser.add_argument("--headed", action="store_true")
    for name in VARIABLES:
        flag = "--" + name.replace(" ", "-")
        parser.add_argument(flag, dest="=" + name, metavar="VALUE", required=True)
    given = vars(parser.parse_args())
    values = {name: given["=" + name] for name in VARIABLES}
    if lacking := [name for name in SECRETS if name not in os.environ]:
        parser.error(f"set the environment variable {lacking[0]}")
    with sync_playwright() as playwright:
        path = os.environ.get("BROWSER_PATH")
        if not path and not os.path.exists(playwright.chromium.executable_path):
            path = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=path, headless=not given.get("headed"))
        page = browser.new_context().new_page()
        open_start(page, given["start_url"], values)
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
    body = [line for variant in variants for line in _branch(variant)]
    if variants[0].when or variants[0].variables:
        body.append("raise ValueError('The recording has no steps for these values.')")
    run = "def run(page, values):\n    home = page.url\n" + "".join(f"    {x}\n" for x in body)
    modules = ["os", "re", "time"] if as_test else ["argparse", "os", "re", "shutil", "time"]
    imports = [f"import {name}" for name in modules]
    imports += [_IMPORTS]
    imports += [] if as_test else ["", "from playwright.sync_api import sync_playwright"]
    head = _HEAD.format(
        imports="\n".join(imports),
        task=recording.instruction,
        start_url="" if recording.start_for else recording.start_url,
        figures=ANY_FIGURES,
        variables=sorted({n for v in variants for n in (*v.when, *v.variables, *v.in_start_url)}),
        secrets=sorted({name for variant in variants for name in variant.secrets}),
    )
    needed = {"put", "like", "until", *re.findall(r"(\w+)\(", run)}
    needed |= {"among"} if "one" in needed else set()
    names = [name for name in _PARTS.split() if name in needed]
    parts = [inspect.getsource(getattr(script_parts, name)) for name in names]
    parts += [f'SURROUNDINGS = r"""\n{script_parts.SURROUNDINGS}"""\n'] * ("among" in needed)
    parts += [f'SCROLLING = r"""\n{script_parts.SCROLLING}"""\n'] * ("scroll" in needed)
    return "\n\n".join([head, run, *parts, _TEST if as_test else _MAIN])


def _branch(variant: Variant) -> list[str]:
    lines = []
    for number, step in enumerate(variant.steps, 1):
        try:
            lines += [f"shows(page, {_like(subject.text)})" for subject in step.page_of]
            lines += _step(step, variant.steps[number:])
        except (ActionError, KeyError, TypeError) as error:
            why = error if isinstance(error, ActionError) else "a plain script has no such action"
            raise UsageError(f"Step {number} ({step}) cannot be exported: {why}.") from None
    if not variant.ending or variant.ending.answers:
        raise UsageError(
            f"Step {len(variant.steps) + 1} (finish) cannot be exported: it gives an answer, which "
            "only a replay reads afresh. Use `surefoot run --recording`."
        )
    if variant.downloads:
        lines.insert(0, "downloads = []")
        lines.insert(1, "page.on('download', lambda download: downloads.append(download))")
        lines.append(f"until(page, lambda: len(downloads) >= {variant.downloads}, 'a download')")
        lines.append("for download in downloads:")
        lines.append("    download.save_as(os.path.join('downloads', download.suggested_filename))")
    tests = [f"values[{name!r}].strip() == {value!r}" for name, value in variant.when.items()]
    tests += [f"values[{name!r}].strip()" for name in variant.variables]
    return _block(f"if {' and '.join(tests)}", [*lines, "return"]) if tests else lines


def _block(head: str, lines: list[str]) -> list[str]:
    return [f"{head}:", *(f"    {line}" for line in lines)]


def _step(step: Step, rest: list[Step]) -> list[str]:
    if step.judgement:
        raise ActionError("it is a judgement, which a model makes on every run")
    if step.arguments.keys() - _KNOWN_FIELDS:
        raise ActionError("a plain script has no such action")
    lines = list(_action(step))
    asked = list(takewhile(lambda each: each.action == "dialog", rest))
    if asked and lines:
        lines = _block(f"with dialogs(page, {', '.join(map(_reply, asked))})", lines)
    if lines and any(each.submits for each in (step, *asked)):
        status = f", {step.expect.status}" if step.expect.status else ""
        lines = _block(f"with submission(page{status})", lines)
    if asked:  # what follows a dialog is checked after the last one
        return lines
    if step.expect.new_tab and lines:
        lines = _block("with page.context.expect_page() as opened", lines)
        lines.append("page = opened.value")
    if step.expect.moves:
        lines.append(f"arrives(page, {_address(step.expect.address)!r})")
    lines += [f"shows(page, {_like(text)})" for text in (*step.expect.texts, *step.expect.row)]
    if step.expect.gone and step.target:
        lines.append(f"until(page, lambda: not {_present(step.target)}, 'its target to go')")
    if step.optional and step.target:
        ahead = [each.target for each in rest[:1] if each.target and each.target.label]
        either = " or ".join(map(_present, [step.target, *ahead]))
        wait = (
            [f"until(page, lambda: {either}, 'the page')"] if ahead and not rest[0].optional else []
        )
        return [*wait, *_block(f"if {_present(step.target)}", lines)]
    return lines


def _reply(step: Step) -> str:
    message, text = step.target.label if step.target else "{*}", step.arguments.get("text")
    reply = "None" if text is None else _text(text)
    return f"({_like(message)}, {bool(step.arguments.get('accept'))}, {reply})"


def _action(step: Step) -> Iterator[str]:
    given = step.arguments
    at = _locator(step.target) if step.target and step.action != "dialog" else ""
    match step.action:
        case "click":
            names = {"button": "button", "count": "click_count", "modifiers": "modifiers"}
            yield f"{at}.click({', '.join(f'{names[k]}={v!r}' for k, v in given.items())})"
        case "type":
            yield f"enter({at}, {_text(given['text'])})"
            yield from [f"{at}.press('Enter')"] if given.get("submit") else []
        case "select" | "upload":
            call, key = ("choose", "options") if step.action == "select" else ("upload", "files")
            yield f"{call}(page, {at}, [{', '.join(map(_text, given[key]))}])"
        case "check":
            yield f"tick({at}, {bool(given.get('checked', True))})"
        case "hover":
            yield f"{at}.hover()"
        case "press":
            keys = [given["keys"]] if PLACEHOLDER.search(given["keys"]) else chords(given["keys"])
            yield from (f"{at or 'page.keyboard'}.press({_text(chord)})" for chord in keys)
        case "drag" if step.to:
            yield f"{at}.drag_to({_locator(step.to)}, steps=10)"
        case "scroll" if at and "direction" not in given:
            yield f"{at}.scroll_into_view_if_needed()"
        case "scroll":
            yield from [f"{at}.hover()"] if at else []
            yield f"scroll(page, {_WHEEL[given.get('direction', 'down')]})"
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
    place = _place(target)
    return f"one(page, {_alike(target)}, values, {place})" if place else _alike(target)


def _present(target: Target) -> str:
    alike, place = f"{_alike(target)}.filter(visible=True)", _place(target)
    return f"among({alike}, values, {place})" if place else f"{alike}.count()"


def _place(target: Target) -> str:
    place = target.model_dump(
        include={"row", "leads", "columns", "positions", "section"}, exclude_defaults=True
    )
    return ", ".join(f"{key}={value!r}" for key, value in place.items())


def _alike(target: Target) -> str:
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
    return found


def _address(pattern: str) -> str:
    path = re.sub(r"^//[^/]*", "", pattern).rstrip("/")
    segments = ("[^/]+" if part == "*" else re.escape(part) for part in path.split("/"))
    return f"{'/'.join(segments)}/?([?#].*)?$"


def _like(pattern: str) -> str:
    return f"like({pattern!r}, values)"


def _text(text: str) -> str:
    return f"put({text!r}, values)" if PLACEHOLDER.search(text) else repr(text)
