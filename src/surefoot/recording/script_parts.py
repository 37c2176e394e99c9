"""Functions that an exported script carries with it. It has the same imports."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from surefoot.recording.patterns import ANY_FIGURES as FIGURES

SURROUNDINGS = Path(__file__).with_name("surroundings.js").read_text(encoding="utf-8")
SCROLLING = Path(__file__).with_name("scrolling.js").read_text(encoding="utf-8")


def put(text: str, values: dict[str, str]) -> str:
    """The text with the value of each {name}."""
    return re.sub(r"\{([^{}\n]+)\}", lambda gap: values.get(gap[1], gap[0]), text)


def like(text: str, values: dict[str, str]) -> re.Pattern[str]:
    """Matches the whole text, in which {name} is a value, {#} figures and {*} anything."""
    gaps = {"{*}": r"[\s\S]*", "{#}": FIGURES}
    source = ""
    for part in re.split(r"(\{[*#]\})", text.rstrip(" .:!*") or text):
        words = (
            re.escape(word).replace("/", r"\/") for word in re.split(r"\s+", put(part, values))
        )
        source += gaps.get(part) or r"\s*".join(words)
    return re.compile(rf"^\s*{source}[\s.:!*]*$", re.I)


def field(scope: Any, role: str, label: re.Pattern[str]) -> Any:
    named = scope.get_by_label(label).or_(scope.get_by_placeholder(label))
    fields = named.and_(scope.locator("input, textarea, select, [contenteditable]"))
    return fields if role == "file" else fields.or_(scope.get_by_role(role, name=label))


def among(alike: Any, values: dict[str, str], **place: Any) -> list[Any]:
    """Those of the elements that stand in the recorded row, card or section."""

    def fits(found: dict[str, Any]) -> bool:
        if "section" in place and not like(place["section"], values).search(found["section"]):
            return False
        row = found["row"] or [found["section"]]
        lead = next((at for at, text in enumerate(row) if re.search(r"[^\W\d]", text)), len(row))
        captioned = found["cells"] or list(zip(row, row[1:]))
        for index, key in enumerate(place.get("row", [])):
            texts = row[: lead + 1] if place.get("leads") and not index else row
            if column := place.get("columns", {}).get(key):
                texts = [text for name, text in captioned if like(column, {}).search(name)]
            elif key in place.get("positions", {}):
                texts = row[place["positions"][key] :][:1]
            if not any(map(like(key, values).search, texts)):
                return False
        return True

    return [alike.nth(at) for at, each in enumerate(alike.evaluate_all(SURROUNDINGS)) if fits(each)]


def one(page: Any, alike: Any, values: dict[str, str], **place: Any) -> Any:
    found = until(page, lambda: among(alike, values, **place), f"{alike} with {place}")
    if len(found) > 1:
        raise AssertionError(f"Expected one {alike} with {place}, but there are {len(found)}")
    return found[0]


def until(page: Any, look: Any, what: str, seconds: float = 30) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Expected {what}")
        page.wait_for_timeout(50)
    return found


def frame(page: Any, address: str) -> Any:
    def look() -> Any:
        found = [each for each in page.frames[1:] if re.search(address, unquote(each.url))]
        return found[0] if len(found) == 1 else None

    return until(page, look, f"one frame at {address}")


def arrives(page: Any, address: str) -> None:
    page.wait_for_url(lambda url: re.search(address, unquote(url)), wait_until="domcontentloaded")


def shows(page: Any, text: re.Pattern[str]) -> None:
    def look() -> bool:
        # Playwright's expressions cannot tell figures from words, so it only narrows the search.
        rough = re.compile(text.pattern.replace(FIGURES, r"[\s\S]*"), re.I)
        found = (each.get_by_text(rough).filter(visible=True) for each in page.frames)
        if FIGURES not in text.pattern:
            return any(each.count() for each in found)
        with suppress(Exception):  # a frame may be on its way out
            return any(text.search(said) for each in found for said in each.all_inner_texts())
        return False

    until(page, look, f"the text {text.pattern.replace(FIGURES, '…')}")


def enter(field: Any, text: str) -> None:
    """Key by key where keys make text, because input masks and code boxes listen for them."""
    kind = field.get_attribute("type") or "text"
    by_keys = kind in ("text", "tel", "number", "search") and text.isprintable() and len(text) < 100
    field.fill("" if by_keys else text)
    if by_keys:
        field.press_sequentially(text)


def tick(box: Any, checked: bool) -> None:
    """A styled box covers its input, which Playwright then refuses to click."""
    if box.get_attribute("type") in ("checkbox", "radio") and box.is_checked() != checked:
        box.dispatch_event("click")
    box.set_checked(checked)


def scroll(page: Any, right: int, down: int) -> None:
    """Turn the wheel, and wait for the timers and requests that this sets off."""
    asked: list[Any] = []

    def note(request: Any) -> None:
        asked.append(request)

    def is_loading(request: Any) -> bool:
        carries_data = request.resource_type in ("fetch", "xhr", "script")
        return carries_data and not request.failure and request.timing["responseEnd"] < 0

    page.on("request", note)
    still = page.evaluate_handle(SCROLLING)
    page.mouse.wheel(right, down)
    still.evaluate("wait => wait()")
    page.remove_listener("request", note)
    if asked:
        with suppress(AssertionError):  # a stream never ends
            until(page, lambda: not any(map(is_loading, asked)), "more to load", seconds=10)
        page.evaluate_handle(SCROLLING).evaluate("wait => wait()")  # until it is drawn


def choose(page: Any, dropdown: Any, labels: list[str]) -> None:
    if dropdown.evaluate("element => element.localName") == "select":
        several = dropdown.get_attribute("multiple") is not None
        kept = dropdown.locator("option:checked").all_inner_texts() if several else []
        dropdown.select_option([*kept, *labels])  # by label, or by value
        return
    for label in labels:
        dropdown.click()
        page.get_by_role("option", name=label, exact=True).click()


def upload(page: Any, target: Any, files: list[str]) -> None:
    if target.get_attribute("type") == "file":
        target.set_input_files(files)
        return
    with page.expect_file_chooser() as chooser:
        target.click()
    chooser.value.set_files(files)


@contextmanager
def dialogs(page: Any, *expected: tuple[re.Pattern[str], bool, str | None]) -> Iterator[None]:
    """Answer these dialogs in turn: the message, whether to accept it, and the reply."""
    due, wrong = list(expected), []

    def answer(dialog: Any) -> None:
        if due and due[0][0].search(dialog.message):
            _, accepts, reply = due.pop(0)
            dialog.accept(reply) if accepts else dialog.dismiss()
        else:
            wrong.append(dialog.message)
            dialog.dismiss()

    page.on("dialog", answer)
    yield
    until(page, lambda: wrong or not due, "a dialog")
    page.remove_listener("dialog", answer)
    if wrong:
        raise AssertionError(f"An unexpected dialog says {wrong[0]!r}")


@contextmanager
def submission(page: Any, usual_status: int = 0) -> Iterator[None]:
    """Wait until what the action has sent is answered, and fail if the site refuses it."""
    sent: list[Any] = []

    def note(request: Any) -> None:
        own = urlsplit(request.url).hostname == urlsplit(page.url).hostname
        if request.is_navigation_request() or (own and request.method != "GET"):
            sent.append(request)

    page.on("request", note)
    yield
    page.wait_for_timeout(0)  # lets Playwright report the requests
    page.remove_listener("request", note)
    for request in sent:
        response = request.response()
        decisive = request.method != "GET" or request.frame == page.main_frame
        if decisive and response and response.status >= 400 and response.status != usual_status:
            raise AssertionError(f"The site answered HTTP {response.status}")
