"""Reads a whole instruction as a sequence of commands, or says why it is none."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from surefoot.planners.direct.phrases import Target, match, spoken
from surefoot.planners.direct.rules import RULES, Reading
from surefoot.planners.direct.tokens import NotPlain, Token, Words, tokenize, written
from surefoot.planners.direct.vocabulary import FILLERS

MAX_WORDS = 40  # in one command, where a quotation is one word

_JOINERS = (",", "and", "then")


@dataclass(frozen=True)
class Command:
    text: str  # as it was written
    readings: tuple[Reading, ...]
    # Readings that swallow the next command: "click Save and go back" may name one button.
    rivals: tuple[Reading, ...] = ()

    @property
    def doubtful(self) -> bool:
        return all(reading.doubtful for reading in self.readings)


def parse(instruction: str, names: Collection[str] = ()) -> list[Command]:
    """The commands in order, or `NotPlain`. Placeholders for `names` are left as they are."""
    tokens = tokenize(instruction, names)
    if any(token.word in ("and", "then") for token in tokens[-1:]):
        raise NotPlain(f"The instruction breaks off after {quote(tokens[-1].text)}.")
    commands = [command for words in _sentences(tokens) for command in _commands(words)]
    if not commands:
        raise NotPlain("The instruction holds no command.")
    return commands


def _sentences(tokens: list[Token]) -> Iterator[Words]:
    """The stretches between stops and "then", which no unquoted label reaches across."""
    start = 0
    for index, token in enumerate(tokens):
        if token.kind == "stop" or token.word == "then":
            yield tokens[start:index]
            start = index + (token.kind == "stop")
    yield tokens[start:]


def _pieces(words: Words) -> Iterator[range]:
    """The stretches between commas and "and", less the "please" or "next," that leads up to one."""
    index = 0
    while index < len(words):
        if skipped := _lead_in(words, index):
            index += skipped
            continue
        start = index
        fronted = words[start].word in ("in", "into", "from")  # "In the Alice row, click Edit"
        while index < len(words):
            if words[index].word in _JOINERS:
                if not (fronted and words[index].kind == "comma"):
                    break
                fronted = False
            index += 1
        yield range(start, index)


def _lead_in(words: Words, index: int) -> int:
    word, following = words[index].word, spoken(words[index + 1 : index + 2])
    if word in _JOINERS:
        return 1
    if (word, following) == ("after", "that"):
        return 2
    if word in ("first", "next", "now") and following in _JOINERS:
        return int(index == 0 and following == ",")  # in "then Next, then ..." it is a label
    return int(word in FILLERS and bool(following))


def _commands(words: Words) -> list[Command]:
    """From the right: a piece that is no command can only be the end of a label before it."""
    pieces = list(_pieces(words))
    elliptic = _elliptic(words, pieces)
    commands: list[Command] = []
    end = next_end = 0
    for piece in reversed(pieces):
        end = end or piece.stop
        clause = words[piece.start : end]
        if readings := _read([*elliptic.get(piece.start, ()), *clause]):
            rivals = _rivals(words[piece.start : next_end])
            commands.append(Command(written(clause), readings, rivals))
            end, next_end = 0, end
    if end:
        raise _not_a_command(words[pieces[0].start : end])
    return commands[::-1]


def _elliptic(words: Words, pieces: list[range]) -> dict[int, Words]:
    """The verb that a piece borrows, as in "fill Name with 'Ada' and Town with 'Oslo'"."""
    borrowed: dict[int, Words] = {}
    verb: Words = ()
    for piece in pieces:
        clause = words[piece.start : piece.stop]
        own = _read(clause)
        if not own and verb and _fills_a_field(_read([*verb, *clause])):
            borrowed[piece.start] = verb
        else:
            verb = clause[:1] if _fills_a_field(own) else ()
    return borrowed


def _fills_a_field(readings: tuple[Reading, ...]) -> bool:
    named = (r for r in readings if r.target and r.target != Target())
    return any(r.option or (r.action.type == "type" and r.action.arguments["text"]) for r in named)


def _parses(clause: Words) -> Iterator[list[list[Reading]]]:
    """For each rule, the ways in which it cuts up the clause, each with its readings."""
    for pattern, meaning in RULES:
        yield [found for slots in match(pattern, clause) if (found := list(meaning(**slots)))]


def _rivals(both: Words) -> tuple[Reading, ...]:
    return tuple(r for rule in _parses(both) for parse in rule for r in parse if r.target)


def _read(clause: Words) -> tuple[Reading, ...]:
    if len(clause) > MAX_WORDS:
        raise _not_a_command(clause)
    readings: list[Reading] = []
    for parses in filter(None, _parses(clause)):
        if len(parses) > 1:
            raise NotPlain(
                f"{quote(written(clause))} can be read in more than one way. "
                "Put its labels in quotes.",
                written(clause),
            )
        readings += parses[0]
    if len(clause) > 1 and clause[-1].word == "please":
        readings += _read(clause[: -2 if clause[-2].kind == "comma" else -1])
    return tuple(readings)


def _not_a_command(words: Words) -> NotPlain:
    hint = ""
    if words[0].word in ("type", "enter", "fill"):
        hint = " Put the text to type in quotes, as in: type 'Ada' into Name."
    return NotPlain(f"{quote(written(words))} is not a plain command.{hint}", written(words))


def quote(text: str, limit: int = 120) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 1]}…"'
