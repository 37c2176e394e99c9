"""The parts of a command: what names an element, and what may be typed, opened or pressed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.planners.direct import vocabulary
from surefoot.planners.direct.tokens import Token, Words, written

_EMAIL = r"[^\s@]+@[\w-]+(?:\.[\w-]+)+"
_NUMBER = r"[-+]?[$€£]?\d+(?:[.,:/-]\d+)*%?"
_URL = r"[a-z][a-z\d+.-]*://\S+|about:blank"
_HOST = r"(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|(?:[\w-]+\.)+(?P<ending>[a-z]{2,}))"
_ADDRESS = re.compile(rf"{_URL}|{_HOST}(?P<port>:\d+)?(?:[/?#]\S*)?", re.I)
_CALLED = "labelled|labeled|called|named|titled|for|that_says|with_the_text|with_the_label"
_PLACES = (
    "in|on|of|from the? <row> row|line",
    "in|on|of|from the row|line for|of|with|containing|that_contains|that_has|that_says <row>",
    "next_to|beside <row>",
    "in|on|inside|within|under the? <section> section|card|form|dialog|panel|group",
)


@dataclass(frozen=True)
class Label:
    """Text that the page must carry, with its {placeholders} still in it."""

    text: str
    quoted: bool = False
    # It reads like a condition, a description or a further task, unless the page has it verbatim.
    doubtful: bool = False

    @property
    def asks(self) -> bool:
        """Matching ignores punctuation, but a question mark must not get lost."""
        return self.text.endswith("?") and not self.quoted


@dataclass(frozen=True)
class Target:
    """One way to read the words that name an element."""

    label: Label | None = None
    roles: frozenset[str] | None = None  # what its role word allows
    ordinal: int | None = None  # an index, so -1 is the last
    among: int = 1  # how many elements it takes for the ordinal to be no part of a label
    row: Label | None = None
    section: Label | None = None


def match(pattern: str, words: Words) -> Iterator[dict[str, Words]]:
    """Every way in which the words fit a pattern such as "hover over|on? <target>".

    `a|b_c` is "a" or "b c", a final `?` makes it optional, and `<name>` takes one word or more.
    `name=a|b` also reports which it was.
    """
    if not pattern:
        if not words:
            yield {}
        return
    part, _, rest = pattern.partition(" ")
    if part.startswith("<"):
        name, lengths = part[1:-1], list(range(1 if rest else max(len(words), 1), len(words) + 1))
    else:
        name, _, choices = part.removesuffix("?").rpartition("=")
        phrases = (choice.split("_") for choice in choices.split("|"))
        fitting = [len(p) for p in phrases if [token.word for token in words[: len(p)]] == p]
        lengths = [max(fitting)] if fitting else [0] if part.endswith("?") else []
    for length in lengths:
        for found in match(rest, words[length:]):
            yield {name: words[:length], **found} if name else found


def spoken(words: Words) -> str:
    """The words as keywords. A quotation among them makes it equal to no keyword."""
    return " ".join(token.word or '"' for token in words)


def label(words: Words, *, after_article: bool = False) -> Label | None:
    if len(words) == 1 and words[0].kind == "quoted":
        return Label(words[0].text, quoted=True) if words[0].text.strip() else None
    if not words or words[-1].kind == "comma" or any(token.kind == "quoted" for token in words):
        return None
    first = words[0].text
    if (after_article or len(words) == 1) and first in vocabulary.DESCRIPTIONS:
        return None
    if len(words) == 1 and first in vocabulary.PRONOUNS:
        return None
    return Label(written(words), doubtful=_is_doubtful([token.word for token in words], first))


def _is_doubtful(words: list[str], first: str) -> bool:
    # A capital letter announces a label: "Not now", "Don't save", "Best sellers".
    rest = words[1:] if first[0].isupper() else words
    if any(word in vocabulary.DOUBTS or word.endswith("n't") for word in rest):
        return True
    if words[-1].endswith("?") or ("," in words and words[0] not in ("yes", "no", "ok")):
        return True
    tail = words[words.index("and") + 1 :] if "and" in words else []
    return len(tail) > 2 or any(word in vocabulary.FURTHER_TASK for word in tail)


def targets(words: Words) -> Iterator[Target]:
    """Every reading of "[the] [ordinal] label [role word] [in the ... row]"."""
    yield from _unplaced(words)
    for split in range(1, len(words)):
        yield from placed(words[:split], words[split:])


def placed(name: Words, place: Words) -> Iterator[Target]:
    for pattern in _PLACES:
        for found in match(pattern, place):
            row, section = _place(found.get("row", ())), _place(found.get("section", ()))
            if row or section:
                yield from (replace(target, row=row, section=section) for target in _unplaced(name))


def _place(words: Words) -> Label | None:
    if any(token.word in vocabulary.ORDINALS for token in words[:1]):
        return None  # "the first row" is not the row that says "First class"
    place = label(words, after_article=True)
    if place and not place.quoted:
        return None if place.asks else replace(place, text=re.sub(r"['’]s$", "", place.text))
    return place


def _unplaced(words: Words) -> Iterator[Target]:
    yield from _named(words, definite=False)
    definite = words[0].word == "the"
    if definite:
        words = words[1:]
        yield from _named(words, definite=True)
    if len(words) < 2 or words[0].word not in vocabulary.ORDINALS:
        return
    number = words[0].text
    if not number.islower() and (not definite or words[1].text.islower()):
        return  # "First name"
    for target in _named(words[1:], definite=True):
        # "the last name field" must not become the last, and only, field called Name.
        set_off = not target.label or is_set_off(words[0], words[1])
        ordinal = vocabulary.ORDINALS[words[0].word]
        yield replace(target, ordinal=ordinal, among=1 if set_off else 2)


def _named(words: Words, *, definite: bool) -> Iterator[Target]:
    if len(words) > 1 and words[0].word == "the" and words[1].text in vocabulary.DESCRIPTIONS:
        return
    if name := label(words, after_article=definite):
        yield Target(name)
    for size in range(1, min(len(words), 3) + 1):
        role_word, rest = spoken(words[-size:]), words[:-size]
        if roles := vocabulary.ROLES.get(role_word):
            vague = role_word in vocabulary.VAGUE_ROLES
            name = label(rest, after_article=definite)
            if name and (definite or name.quoted or not vague):  # not "Close menu"
                yield Target(name, roles)
            elif definite and not rest and not vague:
                yield Target(None, roles - {"clickable", "opener"})
        if roles := vocabulary.ROLES.get(spoken(words[:size])):
            beside = "|next_to|beside" if "checkbox" in roles or "radio" in roles else ""
            for found in match(f"called={_CALLED}{beside}? <label>", words[size:]):
                name = label(found["label"])
                # "the link Help", but not "Link account".
                if name and (found["called"] or is_set_off(words[size - 1], found["label"][0])):
                    yield Target(name, roles)


def is_set_off(before: Token, first: Token) -> bool:
    """Whether quotes, braces or a capital letter show that a label begins at `first`."""
    return first.kind != "word" or (before.text.islower() and not first.text[0].islower())


def value(words: Words) -> str | None:
    """What may be typed: a quotation, a placeholder, an e-mail address, a URL or a number."""
    if len(words) == 3 and spoken(words[:2]) in ("the text", "the word", "the value", "the number"):
        words = words[2:]
    if len(words) != 1:
        return None
    text = words[0].text
    if words[0].kind in ("quoted", "placeholder"):
        return text
    if text[0] in "(<[" or text.endswith("?"):
        return None
    return text if re.fullmatch(f"{_EMAIL}|{_NUMBER}", text) or is_address(text) else None


def is_address(text: str) -> bool:
    """Whether it is a URL or a host, as opposed to "Settings", "report.pdf" or "Node.js"."""
    found = _ADDRESS.fullmatch(text)
    if not found:
        return False
    ending = (found["ending"] or "").lower()
    if not ending or found["port"] or text.lower().startswith("www."):
        return True
    is_country = len(ending) == 2 and ending not in vocabulary.FILE_ENDINGS
    return is_country or ending in vocabulary.DOMAIN_ENDINGS


def keys(words: Words) -> str | None:
    """A key or a chord, as Playwright names it: "ctrl + A" is "Control+a"."""
    chord = "".join(token.text for token in words).replace(" ", "")
    *held, last = re.split(r"(?<=[^+-])[+-](?=.)", chord)
    modifiers = [vocabulary.MODIFIERS.get(name.lower(), "") for name in held]
    if len(last) == 1 and last.isascii() and last.isprintable():
        key = last.lower() if set(modifiers) - {"Shift"} else last
    else:
        key = vocabulary.KEYS.get(last.lower(), "")
    return "+".join([*modifiers, key]) if key and all(modifiers) else None
