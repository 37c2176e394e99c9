"""A `finish` that can be given again without being stale."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any, Literal

from surefoot.recording import evidence
from surefoot.recording.answers import Reader, Unreadable
from surefoot.recording.format import Answer, Ending, Step
from surefoot.recording.patterns import READ, literal_part, tidy, whole, words_of
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import ASKING, DOING, FILLER, LOOKING, YES_OR_NO
from surefoot.results import Action

Wish = Literal["an answer", "a deed", "either"]  # what the instruction is after

NEUTRAL = Answer(text="Done.")
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]*"|'[^']*'|“[^”]*”)""")
_FIGURE = re.compile(r"[^\s,;(]*\d(?:\S*\w)?")
_QUESTION = re.compile(r"[?？؟]\s*$")
_LONGEST = 600  # characters; a longer message is a report


def learn(
    given: dict[str, Any], page: Snapshot, values: Values, steps: list[Step], shown: list[str]
) -> Ending | None:
    """None if the answer takes a model. `shown` has the texts that every replay must see."""
    output, message = given.get("output"), str(given.get("message", ""))
    others = {key: given[key] for key in given.keys() - {"success", "message", "output"}}
    try:
        if output is None and not others:
            wish = _wish(values, steps)
            checked = [*map(str, steps), *shown, *evidence.confirmations(page, values)]
            said = _message(message, page, values, wish, checked)
            return Ending(message=said, answers=bool(said.reads) and wish != "a deed")
        read = None if output is None else Reader([page.lines], values).learn(output)
    except Unreadable:
        return None
    return Ending(message=NEUTRAL, output=read, arguments=others, answers=True)


def finish(ending: Ending, page: Snapshot, values: Values) -> Action:
    """Raises `Unreadable`."""
    reader = Reader([page.lines], values)
    output = {"output": reader.read(ending.output)} if ending.output else {}
    try:
        message = reader.read(ending.message)
    except Unreadable:
        if ending.answers:
            raise
        message = NEUTRAL.text
    return Action(type="finish", success=True, message=message, **output, **ending.arguments)


def needs_page(ending: Ending) -> bool:
    return bool(ending.output or ending.message.reads)


def _wish(values: Values, steps: list[Step]) -> Wish:
    submits = [step for step in steps if step.submits]
    wording = _QUOTED.sub("", literal_part(values.instruction)).strip()
    looks = LOOKING.search(wording)
    if _QUESTION.search(wording) or ASKING.search(wording) or (looks and not submits):
        return "an answer"
    if DOING.search(wording) and not looks:
        return "a deed"
    # A task that only followed links, in whatever language, was most likely after what they show.
    presses = any(not step.target or step.target.role != "link" for step in submits)
    return "either" if presses or any(step.arguments for step in submits) else "an answer"


def _message(
    message: str, page: Snapshot, values: Values, wish: Wish, checked: list[str]
) -> Answer:
    """With no output, the message is the answer."""
    if len(message) > _LONGEST or (wish == "an answer" and YES_OR_NO.search(values.instruction)):
        raise Unreadable
    reader = Reader([page.lines], values)
    answer = _with_reads(values.template(tidy(message)), reader, values, wish)
    words = set(words_of(literal_part(answer.text))) - FILLER
    if not answer.reads and not words:
        # "Completed" may be what a cell says, and "Done" is no answer to a question.
        shown = message.rstrip(".") in page.texts
        if wish == "an answer" and (shown or _QUESTION.search(values.instruction)):
            raise Unreadable
        return answer

    sources = [values.instruction, *(f"{r.label} {r.text}" for rs in answer.reads for r in rs)]
    foreign = _without(words, sources if wish == "an answer" else sources + checked)
    if re.search(r"\d", "".join(foreign)) or (
        wish == "an answer" and (foreign or not answer.reads)
    ):
        raise Unreadable
    if foreign & set(words_of(page.content)) or (foreign and answer.reads):
        if wish != "a deed":
            raise Unreadable
        return NEUTRAL
    # Words that no replay checks may be a verdict.
    return NEUTRAL if wish == "either" and not answer.reads and _without(words, checked) else answer


def _without(words: set[str], texts: list[str]) -> set[str]:
    known = {word.removesuffix("s") for word in words_of(" ".join(texts))}
    return {word for word in words if word.removesuffix("s") not in known}


def _with_reads(message: str, reader: Reader, values: Values, wish: Wish) -> Answer:
    """The message with a gap for each value that it took from a labelled place."""
    candidates = set(_FIGURE.findall(literal_part(message)))
    if wish == "an answer":
        candidates.add(message.rstrip("."))
        candidates |= {place.text.rpartition(": ")[2] for place in reader.places}
    elif wish == "either":  # text under a heading may be a confirmation, which is no answer
        candidates |= {p.text.rpartition(": ")[2] for p in reader.places if ": " in p.text}
    found: dict[str, Answer] = {}
    for value in candidates:
        stated = values.is_mentioned(value) and value != message.rstrip(".")
        if words_of(value) and value in message and not stated:
            with suppress(Unreadable):
                found[value] = reader.learn(value)
    answer = Answer()

    def gap(match: re.Match[str]) -> str:
        if match[0] not in found:
            return match[0]
        answer.reads = [*answer.reads, *found[match[0]].reads]
        return found[match[0]].text if found[match[0]].reads else match[0]

    answer.text = re.sub(rf"\{{[^{{}}]+\}}|{whole(found)}", gap, message.replace(READ, ""))
    return answer
