"""What shows that a step has worked, and whether it shows again."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from http import HTTPStatus

from surefoot.browser.posts import Post, failure
from surefoot.recording import targets
from surefoot.recording.format import Expect, Step, Target
from surefoot.recording.patterns import ANY, GAP, is_at, literal_part, whole, words_of
from surefoot.recording.snapshot import Prose, Snapshot
from surefoot.recording.values import Values, proper_names
from surefoot.recording.vocabulary import CONDITION, REFUSAL, SUCCESS

_LONGEST = 200  # characters of a message
_FEW = 4  # new texts, which can all be the answer to one action
_KEPT = 3
_NO_ANSWER = 599  # the status that proxies make up for it
_STOPS = (".", "!", "。", "！", "।")


@dataclass
class Mismatch:
    text: str
    refused: bool = False  # the site says in so many words that it has not worked


def learn(
    before: Snapshot, after: Snapshot, values: Values, *, decisive: bool, posted: bool = False
) -> Expect:
    """`decisive` is for a step that no later step or answer confirms."""
    moved = values.address(after.url) != values.address(before.url)
    expect = Expect(moves=moved and decisive, new_tab=after.tabs > before.tabs)
    varies = bool(values.variables or values.chosen)
    # The record that the values led to may lend its name to the address.
    names = [n for p in (*before.prose, *after.prose) if varies for n in proper_names(p.text)]
    slugs = [name for name in names if "-".join(words_of(name)) in after.url.lower()]
    expect.address = values.address_pattern(after.url, slugs) if moved or decisive else ""
    expect.warnings = bool(_refusals(before, after, values))

    failed = _failed_post(before, after)
    status = (failed.status or _NO_ANSWER) if failed else after.status
    expect.status = status if status >= HTTPStatus.BAD_REQUEST else 0

    fresh = _fresh(before, after, values)
    messages = [prose for prose in fresh if _is_confirmation(prose.text)]
    headings = sorted((prose for prose in fresh if prose.heading), key=lambda p: p.heading)[:1]
    texts = [values.mask(prose.text, names=varies) for prose in messages]
    if decisive and not messages:
        # A long page may have the same heading whether it thanks or refuses.
        sentences = [p for p in fresh if p.text.endswith(_STOPS) and (posted or not varies)]
        telling = fresh if len(fresh) <= _FEW else headings + sentences[:1]
        texts = [values.mask(prose.text) for prose in telling]
        texts = texts or _echoes(after.since(before), values, moved)
    elif not messages:
        # A heading may belong to the record that the values led to.
        masked = [values.mask(prose.text) for prose in headings]
        texts = [pattern for pattern in masked if not varies or values.names_in(pattern)]
    expect.texts = [text for text in dict.fromkeys(texts) if words_of(text)][:_KEPT]
    return expect


def add_traces(step: Step, before: Snapshot, after: Snapshot, values: Values) -> None:
    """Where a submission shows no message and leads nowhere, keep what it did to its target."""
    expect, target = step.expect, step.target
    if expect.texts or expect.moves or expect.new_tab or after.dialog is not None:
        return
    if target and not step.judgement and targets.find(target, before, values):
        covered = after.popup and not before.popup
        expect.gone = not (covered or targets.find(target, after, values))
        earlier = [values.mask(text) for text in _row(target, before, values)]
        texts = [values.mask(text) for text in _row(target, after, values)] if earlier else []
        expect.row = [text for text in texts if text not in earlier and words_of(text)][:_KEPT]
    expect.quiet = not (expect.gone or expect.row or after.since(before))


def awaited(text: str, values: Values) -> list[str]:
    """The pattern for a text that was waited for."""
    pattern = values.mask(text).removeprefix(ANY).removesuffix(ANY)
    return [f"{ANY}{pattern}{ANY}"] if words_of(pattern) else []


def check(
    step: Step,
    before: Snapshot | None,
    now: Snapshot,
    values: Values,
    recorded_start: str,
    lingering: Collection[str] = (),
) -> Mismatch | None:
    """With the page `before` a submission, a new error message is a mismatch too.

    `lingering` has the messages of earlier steps, which may still stand.
    """
    expect, target = step.expect, step.target
    usual = (expect.status, before.status if before else 0)
    if now.status >= HTTPStatus.BAD_REQUEST and now.status not in usual:
        said = _quoted([prose.text for prose in now.prose if not prose.listed])
        return Mismatch(f"the site answered HTTP {now.status} {said}".rstrip(), refused=True)
    failed = _failed_post(before, now) if before else None
    if (
        before
        and failed
        and (failed.status or _NO_ANSWER) != expect.status
        and not _was_a_lookup(failed, before, now)
    ):
        said = _quoted([prose.text for prose in now.since(before) if not prose.listed])
        # An answer may yet come, and the page may show that a lost one was not needed.
        text = f"what it sent failed ({failed}) {said}".rstrip()
        return Mismatch(text, refused=bool(failed.status))
    refusals = _refusals(before, now, values) if before else []
    missing = [pattern for pattern in expect.texts if not shows(pattern, now, values)]
    if (
        before
        and expect.texts
        and not missing
        and _is_stale(expect, before, now, values, lingering)
    ):
        missing = expect.texts
    if target and expect.row:
        row = _row(target, now, values)
        missing = missing + [p for p in expect.row if not any(values.match(p, t) for t in row)]
    if missing:
        lack = f'"{GAP.sub("…", values.fill(missing[0]))}" did not appear'
    elif expect.gone and target and targets.find(target, now, values):
        lack = "its target is still there"
    elif not _has_arrived(expect.address, now.url, values, recorded_start):
        lack = f"it led to {values.address(now.url)}, not to {expect.address}"
    elif expect.moves and before and values.address(before.url) == values.address(now.url):
        lack = f"it did not lead on to {expect.address}"
    elif refusals and not expect.warnings:
        return Mismatch(
            f"the page says {_quoted(refusals)}", refused=not (expect.texts or expect.moves)
        )
    elif expect.quiet and before and _fresh(before, now, values):
        lack = "a message appeared where the recording saw none"
    else:
        return None
    others = [prose.text for prose in now.since(before) if not prose.listed] if before else []
    said = f". The page says {_quoted(refusals or others)}" if refusals or others else ""
    return Mismatch(lack + said, refused=bool(refusals) and not expect.warnings)


def refusal(
    before: Snapshot, after: Snapshot, values: Values, *, stays: bool, marked: Collection[str]
) -> str:
    """The site's words, if it plainly turned a submission down.

    `stays`: the form is there. `marked` has the texts that are styled as errors.
    """
    new = [prose.text for prose in after.since(before)]
    refusals = [text for text in new if text in marked and not _is_confirmation(text)]
    refusals += _refusals(before, after, values)
    others = [text for text in new if text not in refusals]
    if failed := _failed_post(before, after):
        return f"{_quoted(refusals or others) or 'nothing'} ({failed})"
    if after.status >= HTTPStatus.BAD_REQUEST and after.status != before.status:
        return f"{_quoted(refusals or others) or 'nothing'} (HTTP {after.status})"
    # A new page of many texts may speak of errors that are not ours.
    if any(map(_is_confirmation, others)) or not (stays or len(others) < _FEW):
        return ""
    return _quoted(refusals)


def unclear(before: Snapshot, after: Snapshot, values: Values) -> str:
    """The site's words, unless they are known to confirm."""
    said = [prose.text for prose in _fresh(before, after, values)]
    return "" if any(map(_is_confirmation, said)) else _quoted(said)


def shows(pattern: str, page: Snapshot, values: Values) -> bool:
    return any(values.match(pattern, text) for text in page.texts)


def confirmations(page: Snapshot, values: Values) -> list[str]:
    return [values.mask(p.text, names=True) for p in page.prose if _is_confirmation(p.text)]


def _fresh(before: Snapshot, after: Snapshot, values: Values) -> list[Prose]:
    """The new texts that may be messages: neither rows, nor old texts with other figures."""
    new = [
        prose
        for prose in after.since(before)
        if not (prose.listed or len(prose.text) > _LONGEST or prose.text.endswith(("…", "...")))
    ]
    known = {values.mask(prose.text) for prose in before.prose if new and not prose.listed}
    return [p for p in new if (own := values.mask(p.text)) not in known and words_of(own)]


def _failed_post(before: Snapshot, after: Snapshot) -> Post | None:
    return failure(after.sent_since(before), before.url)


def _was_a_lookup(post: Post, before: Snapshot, after: Snapshot) -> bool:
    """A site may ask whether it knows an address, and go on to its next form on HTTP 404."""
    fields = {each.name for each in before.elements}
    asks_on = any(e.role in targets.FIELDS and e.name not in fields for e in after.elements)
    return post.status == HTTPStatus.NOT_FOUND and asks_on


def _is_stale(
    expect: Expect, before: Snapshot, now: Snapshot, values: Values, lingering: Collection[str]
) -> bool:
    """Whether the expected texts stood there already, and may be of another submission."""
    if now.url != before.url or not all(shows(text, before, values) for text in expect.texts):
        return False
    if any(text.startswith(ANY) and text.endswith(ANY) for text in expect.texts):
        return False  # it was only to be waited for
    added = Counter(p.text for p in now.prose) - Counter(p.text for p in before.prose)
    if any(values.match(pattern, text) for pattern in expect.texts for text in added):
        return False
    numbered = any(GAP.search(text) and text not in lingering for text in expect.texts)
    return numbered or bool(_fresh(before, now, values))


def _row(target: Target, page: Snapshot, values: Values) -> list[str]:
    """The texts of the one row or card that the target is, or was, in."""
    rows = [
        row
        for row in (page.rows if target.row else [])
        if all(any(values.match(key, text) for text in row) for key in target.row)
    ]
    return rows[0] if len(rows) == 1 else []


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
    if after.dialog is not None:
        return []
    # A server may send the form back under another address, with what was entered still in it.
    entered = {(e.name, e.states["value"]) for e in before.elements if e.states.get("value")}
    kept = any((each.name, each.states.get("value")) in entered for each in after.elements)
    if after.url != before.url and not (kept and after.sent_since(before)):
        return []
    return [
        f"{element.name}: {'invalid' if why is True else why}"
        for element in after.elements
        if (why := element.states.get("invalid"))
    ]


def _quoted(texts: list[str]) -> str:
    return ", ".join(f'"{text[:_LONGEST]}"' for text in list(dict.fromkeys(texts))[:_KEPT])
