"""A `finish` that can be given again without being stale."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from surefoot.recording import evidence
from surefoot.recording.answers import Reader, Unreadable
from surefoot.recording.format import Answer, Ending
from surefoot.recording.patterns import READ, literal_part, tidy, whole, words_of
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import ASKING, COMMITTING, FILLER, YES_OR_NO
from surefoot.results import Action

NEUTRAL = Answer(text="Done.")
_FIGURE = re.compile(r"[^\s,;(]*\d(?:\S*\w)?")
_LONGEST = 600  # characters; a longer message is a report


def learn(given: dict[str, Any], page: Snapshot, values: Values, acts: str | None) -> Ending | None:
    """None if the answer takes a model. `acts` has the words of the steps, if any submits."""
    reader = Reader([page.lines], values)
    output, message = given.get("output"), str(given.get("message", ""))
    others = {key: given[key] for key in given.keys() - {"success", "message", "output"}}
    try:
        if output is None and not others:
            said = _message(message, page, reader, values, acts)
            return Ending(message=said, answers=bool(said.reads) and _asks(values, acts))
        read = None if output is None else reader.learn(output)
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


def _asks(values: Values, acts: str | None) -> bool:
    wording = literal_part(values.instruction)
    return acts is None or "?" in wording or bool(ASKING.search(wording))


def _message(
    message: str, page: Snapshot, reader: Reader, values: Values, acts: str | None
) -> Answer:
    """With no output, the message is the answer."""
    asks = _asks(values, acts)
    if len(message) > _LONGEST or (asks and YES_OR_NO.search(values.instruction)):
        raise Unreadable
    answer = _with_reads(values.template(tidy(message)), reader, values, asks)
    words = set(words_of(literal_part(answer.text)))
    if not answer.reads and words <= FILLER:
        # "Completed" may be what a cell says, and "Done" is no answer to a question.
        if asks and (message.rstrip(".") in page.texts or values.instruction.endswith("?")):
            raise Unreadable
        return answer

    labels = " ".join(f"{read.label} {read.text}" for reads in answer.reads for read in reads)
    checked = "" if asks else " ".join([acts or "", *evidence.confirmations(page, values)])
    known = {
        word.removesuffix("s") for word in words_of(f"{values.instruction} {labels} {checked}")
    }
    foreign = {word for word in words - FILLER if word.removesuffix("s") not in known}
    if asks:
        questions = "?" in values.instruction or ASKING.search(literal_part(values.instruction))
        if foreign & set(words_of(page.content)) or (questions and (foreign or not answer.reads)):
            raise Unreadable
    if any(character.isdigit() for word in foreign for character in word):
        raise Unreadable
    if foreign & set(words_of(page.content)) or (foreign and answer.reads):
        if not COMMITTING.search(values.instruction):  # it may ask, in words that we do not know
            raise Unreadable
        return NEUTRAL
    return answer


def _with_reads(message: str, reader: Reader, values: Values, asks: bool) -> Answer:
    """The message with a gap for each value that it took from a labelled place."""
    candidates = set(_FIGURE.findall(literal_part(message)))
    if asks:
        candidates.add(message.rstrip("."))
        candidates |= {place.text.rpartition(": ")[2] for place in reader.places}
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
