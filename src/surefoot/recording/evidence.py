"""What shows that a step has worked, and whether it shows again."""

from __future__ import annotations

import re
from dataclasses import dataclass
from http import HTTPStatus

from surefoot.recording.format import Expect
from surefoot.recording.patterns import ANY, is_at, literal_part, whole, words_of
from surefoot.recording.snapshot import Prose, Snapshot
from surefoot.recording.values import Values, proper_names
from surefoot.recording.vocabulary import CONDITION, REFUSAL, SUCCESS

_LONGEST = 200  # characters of a message
_FEW = 4  # new texts, which can all be the answer to one action
_KEPT = 3


@dataclass
class Mismatch:
    text: str
    refused: bool = False  # the site says in so many words that it has not worked


def learn(before: Snapshot, after: Snapshot, values: Values, *, decisive: bool) -> Expect:
    """`decisive` is for a step that no later step or answer confirms."""
    moved = values.address(after.url) != values.address(before.url)
    expect = Expect(moves=moved and decisive, new_tab=after.tabs > before.tabs)
    varies = bool(values.variables or values.chosen)
    # The record that the values led to may lend its name to the address.
    names = [n for p in (*before.prose, *after.prose) if varies for n in proper_names(p.text)]
    slugs = [name for name in names if "-".join(words_of(name)) in after.url.lower()]
    expect.address = values.address_pattern(after.url, slugs) if moved or decisive else ""
    expect.warnings = bool(_refusals(before, after, values))

    known = {values.mask(prose.text) for prose in before.prose if not prose.listed}
    new = [
        prose
        for prose in after.since(before)
        if len(prose.text) <= _LONGEST and not prose.text.endswith(("…", "..."))
    ]
    fresh = [prose for prose in new if not prose.listed and values.mask(prose.text) not in known]
    messages = [prose for prose in fresh if _is_confirmation(prose.text)]
    headings = sorted((prose for prose in fresh if prose.heading), key=lambda p: p.heading)[:1]
    texts = [values.mask(prose.text, names=varies) for prose in messages]
    if decisive and not messages:
        telling = fresh if len(fresh) <= _FEW else headings
        texts = [values.mask(prose.text) for prose in telling] or _echoes(new, values, moved)
    elif not messages:
        # A heading may belong to the record that the values led to.
        masked = [values.mask(prose.text) for prose in headings]
        texts = [pattern for pattern in masked if not varies or values.names_in(pattern)]
    expect.texts = [text for text in dict.fromkeys(texts) if words_of(text)][:_KEPT]
    return expect


def awaited(text: str, values: Values) -> list[str]:
    """The pattern for a text that was waited for."""
    pattern = values.mask(text).removeprefix(ANY).removesuffix(ANY)
    return [f"{ANY}{pattern}{ANY}"] if words_of(pattern) else []


def check(
    expect: Expect, before: Snapshot | None, now: Snapshot, values: Values, recorded_start: str
) -> Mismatch | None:
    """With the page `before` a submission, a new error message is a mismatch too."""
    refusals = _refusals(before, now, values) if before else []
    missing = [pattern for pattern in expect.texts if not shows(pattern, now, values)]
    if missing:
        lack = f'"{values.fill(missing[0]).replace(ANY, "…")}" did not appear'
    elif not _has_arrived(expect.address, now.url, values, recorded_start):
        lack = f"it led to {values.address(now.url)}, not to {expect.address}"
    elif expect.moves and before and values.address(before.url) == values.address(now.url):
        lack = f"it did not lead on to {expect.address}"
    elif refusals and not expect.warnings:
        return Mismatch(
            f"the page says {_quoted(refusals)}", refused=not (expect.texts or expect.moves)
        )
    else:
        return None
    others = [prose.text for prose in now.since(before) if not prose.listed] if before else []
    said = f". The page says {_quoted(refusals or others)}" if refusals or others else ""
    return Mismatch(lack + said, refused=bool(refusals) and not expect.warnings)


def refusal(before: Snapshot, after: Snapshot, values: Values, *, stays: bool) -> str:
    """The site's words, if it plainly turned a submission down. `stays`: the form is there."""
    refusals = _refusals(before, after, values)
    others = [prose.text for prose in after.since(before) if prose.text not in refusals]
    if after.status >= HTTPStatus.BAD_REQUEST and after.status != before.status:
        return f"{_quoted(refusals or others)} (HTTP {after.status})".lstrip()
    # A new page of many texts may speak of errors that are not ours.
    if any(map(_is_confirmation, others)) or not (stays or len(others) < _FEW):
        return ""
    return _quoted(refusals)


def shows(pattern: str, page: Snapshot, values: Values) -> bool:
    return any(values.match(pattern, text) for text in page.texts)


def confirmations(page: Snapshot, values: Values) -> list[str]:
    return [values.mask(p.text, names=True) for p in page.prose if _is_confirmation(p.text)]


def _has_arrived(address: str, url: str, values: Values, recorded_start: str) -> bool:
    here = values.address(url)
    # The caller chooses the first page, so the recorded one stands for whichever that is.
    stayed = here == values.address(values.start_url) and is_at(address, recorded_start)
    return not address or stayed or is_at(address, here)


def _is_confirmation(text: str) -> bool:
    """Neither "Status: Paid" nor "Once it is paid, we ship" is one."""
    word = SUCCESS.search(text.partition(": ")[0])
    return bool(word and not CONDITION.search(text[: word.start()]) and not text.endswith(":"))


def _echoes(new: list[Prose], values: Values, moved: bool) -> list[str]:
    """A value that has turned up in a list of the same page."""
    masked = [values.mask(prose.text) for prose in new if not moved]
    return [p for p in masked if values.names_in(p) and not literal_part(p).strip()][:1]


def _refusals(before: Snapshot, after: Snapshot, values: Values) -> list[str]:
    own = re.compile(whole(filter(None, values.variables.values())), re.I)
    in_tables = {text for line in after.lines if line.kind == "row" for text in line.cell_texts}
    texts = [prose.text for prose in after.since(before) if prose.text not in in_tables]
    found = [t for t in texts if len(t) <= _LONGEST and REFUSAL.search(own.sub("", t))]
    return found + _invalid_fields(after, before)


def _invalid_fields(after: Snapshot, before: Snapshot) -> list[str]:
    """A form that the browser itself holds back shows no text of its own."""
    if after.dialog is not None or after.url != before.url:
        return []
    return [
        f"{element.name}: {'invalid' if why is True else why}"
        for element in after.elements
        if (why := element.states.get("invalid"))
    ]


def _quoted(texts: list[str]) -> str:
    return ", ".join(f'"{text[:_LONGEST]}"' for text in list(dict.fromkeys(texts))[:_KEPT])
