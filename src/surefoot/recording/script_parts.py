"""Functions that an exported script carries with it. They may use only `re`, `time` and `Any`."""

import re
import time
from typing import Any


def put(text: str, values: dict[str, str]) -> str:
    """The text with the value of each {name}."""
    return re.sub(r"\{([^{}\n]+)\}", lambda gap: values.get(gap[1], gap[0]), text)


def like(text: str, values: dict[str, str]) -> re.Pattern[str]:
    """Matches the whole text, in which {name} is a value and {*} is anything."""
    parts = [put(part, values) for part in (text.rstrip(" .:!*") or text).split("{*}")]
    source = r"[\s\S]*".join(r"\s*".join(map(re.escape, part.split())) for part in parts)
    return re.compile(rf"^\s*{source}[\s.:!*]*$".replace("/", r"\/"), re.I)


def field(scope: Any, role: str, label: re.Pattern[str]) -> Any:
    named = scope.get_by_label(label).or_(scope.get_by_placeholder(label))
    fields = named.and_(scope.locator("input, textarea, select, [contenteditable]"))
    return fields if role == "file" else fields.or_(scope.get_by_role(role, name=label))


def within(scope: Any, target: Any, texts: list[re.Pattern[str]], boxes: str = "*") -> Any:
    """The target in the smallest box that holds it and the texts."""
    found = scope.locator(boxes).filter(has=target)
    for text in texts:
        found = found.filter(has=scope.get_by_text(text))
    return found.filter(has_not=found).locator(target)


def until(page: Any, look: Any, what: str) -> Any:
    deadline = time.monotonic() + 30
    while not (found := look()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Expected {what}")
        page.wait_for_timeout(50)
    return found


def frame(page: Any, address: str) -> Any:
    def look() -> Any:
        found = [each for each in page.frames[1:] if re.search(address, each.url)]
        return found[0] if len(found) == 1 else None

    return until(page, look, f"one frame at {address}")


def shows(page: Any, text: re.Pattern[str]) -> None:
    def look() -> bool:
        return any(f.get_by_text(text).filter(visible=True).count() for f in page.frames)

    until(page, look, f"the text {text.pattern}")


def choose(page: Any, dropdown: Any, labels: list[str]) -> None:
    if dropdown.evaluate("element => element.localName") == "select":
        several = dropdown.get_attribute("multiple") is not None
        kept = dropdown.locator("option:checked").all_inner_texts() if several else []
        dropdown.select_option(label=[*kept, *labels])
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


def answer(page: Any, message: re.Pattern[str], text: str | None) -> None:
    """Accept the next dialog, if it is the recorded one."""
    page.once("dialog", lambda d: d.accept(text) if message.search(d.message) else d.dismiss())
