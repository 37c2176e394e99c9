"""The values of one run: finding them in texts, and matching texts against patterns."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote, urlsplit

from surefoot.placeholders import PLACEHOLDER, fill
from surefoot.recording import patterns
from surefoot.recording.patterns import (
    FIGURES,
    GAP,
    SPELT_DATE,
    UNSPACED,
    holds,
    literal_part,
    outside_gaps,
    tidy,
    whole,
)
from surefoot.recording.vocabulary import COMMITTING, DATES, FLAGS, SUCCESS
from surefoot.safety.secrets import Vault

_TELLING = 3  # characters, below which a value occurs in texts by chance
_APART = rf"\s{{}}“”\"'(){UNSPACED}"
_NUMBERED = rf"[^{_APART},:#$€£]*\d(?:[^{_APART}]*[^\W_{UNSPACED}])?|[^{_APART}]+@[^{_APART}]+\w"
_CODE = rf"(?<=[^.!?][ #])(?!(?i:{SUCCESS.pattern}))[A-Z][A-Z-]{{3,}}\b"
_QUOTED = r'(?<=“)[^”]+(?=”)|(?<=")[^"]+(?=")'
_NAME = rf"(?<=[^.!?] )(?!(?i:{SUCCESS.pattern}))[A-ZÀ-Þ][^\W\d]+"


class Values:
    def __init__(
        self, instruction: str, variables: Mapping[str, str], vault: Vault, start_url: str
    ) -> None:
        self.instruction = instruction
        self.variables = variables
        self.vault = vault
        self.start_url = start_url
        self.chosen: set[str] = set()  # texts that this run's judgements chose or copied
        self.data: set[str] = set()  # the headings, rows and cards of the run's pages
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._filled = {name: tidy(value) for name, value in variables.items() if value.strip()}
        self._wording = " ".join(patterns.words_of(literal_part(instruction)))

    def match(self, pattern: str, text: str) -> re.Match[str] | None:
        if len(text) > patterns.LONGEST and GAP.search(pattern):
            return None
        if self.vault.mentions(pattern):
            text = self.vault.redact(text)
        if pattern not in self._compiled:
            self._compiled[pattern] = re.compile(patterns.to_regex(pattern, self.variables), re.I)
        return self._compiled[pattern].fullmatch(patterns.composed(text))

    def fill(self, pattern: str) -> str:
        return fill(pattern, self.variables)

    def names_in(self, pattern: str) -> set[str]:
        return set(PLACEHOLDER.findall(pattern)) & self.variables.keys()

    def is_mentioned(self, text: str) -> bool:
        """Whether the instruction's own words hold this text."""
        phrase = " ".join(patterns.words_of(text))
        return len(phrase) > 1 and holds(self._wording, phrase)

    def is_chosen(self, text: str) -> bool:
        return any(holds(text, chosen) for chosen in self.chosen)

    def template(self, text: str, *, entered: bool = False, skip: Collection[str] = ()) -> str:
        """The text with `{name}` wherever it surely stands for that variable.

        `entered` is for what is typed or picked, where spelling counts and "yes" is a value.
        """
        text = self.vault.redact(text)
        filled = {name: value for name, value in self._filled.items() if name not in skip}
        if entered:  # what is typed keeps its line breaks
            filled = {name: self.variables[name].strip() for name in filled}

        def replace(found: re.Match[str]) -> str:
            value, entire = found[0], found[0] == text.strip()
            names = [name for name in filled if filled[name] == value]
            if not names and not entered:
                names = [name for name in filled if filled[name].lower() == value.lower()]
            if len(names) != 1 or self.is_mentioned(value):
                return value
            if value.lower() in FLAGS and not (entire and entered):
                sure = value.isdigit() and self._follows(names[0], text[: found.start()])
            else:
                long = len(value) >= _TELLING
                sure = entire or long or self._follows(names[0], text[: found.start()])
            return f"{{{names[0]}}}" if sure else value

        expression = rf"(?<!\d[.,]){whole(filled.values())}(?![.,]\d)|\{{[^{{}}\n]+\}}"
        return re.sub(expression, replace, text, flags=re.I)

    def _follows(self, name: str, before: str) -> bool:
        """Whether the word before a value is the one before its name in the instruction."""
        word = patterns.words_of(before)[-1:]
        expression = rf"\b{word[0]}\W*\{{{re.escape(name)}\}}" if word else "(?!)"
        return re.search(expression, self.instruction, re.I) is not None

    def template_url(self, url: str) -> str:
        parts = urlsplit(url)
        head = f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""
        rest = self.vault.redact(url[len(head) :])
        for name, value in self._filled.items():
            if list(self._filled.values()).count(value) == 1 and value.lower() not in FLAGS:
                expression = rf"(?<=[/=]){patterns.in_address(value)}(?=$|[/?&#.])"
                rest = outside_gaps(rest, expression, f"{{{name}}}".replace("\\", r"\\"))
        return head.replace(parts.netloc, parts.netloc.rpartition("@")[2]) + rest

    def left_in(self, pattern: str) -> set[str]:
        """The variables whose values may stand in a pattern without their names."""
        runs = f" {' '.join(_runs(f'{literal_part(pattern)} {unquote(literal_part(pattern))}'))} "
        found = set()
        for name, value in self._filled.items():
            own = " ".join(_runs(value))
            if f" {own} " in runs or f" {own}s " in runs if own else value in literal_part(pattern):
                found.add(name)
        return found

    def left_in_url(self, url: str) -> set[str]:
        parts = urlsplit(url)
        subdomains = [each for each in (parts.hostname or "").split(".")[:-2] if not each.isdigit()]
        path = parts.path.rpartition("/")[2] if parts.scheme == "file" else parts.path
        return self.left_in(" ".join([*subdomains, path, parts.query, parts.fragment]))

    def pieces_in(self, pattern: str) -> set[str]:
        """The variables of which a piece was entered, such as the first name of a whole one."""
        words = [w for w in _runs(literal_part(pattern)) if len(w) > 1 and not self.is_mentioned(w)]
        return {
            name
            for name, value in self._filled.items()
            if any(own.startswith(word) for own in _runs(value) for word in words)
        }

    def mask(self, text: str, *, names: bool = False) -> str:
        """A pattern for the text that leaves out what varies from run to run."""
        pattern = self.template(tidy(text))
        pattern = outside_gaps(pattern, f"(?i){whole([*self.chosen, *self._filled.values()])}")
        figures = [SPELT_DATE, _NUMBERED, f"(?i){DATES.pattern}"]
        figures += [_CODE] if SUCCESS.search(text) and not text.isupper() else []
        for expression in figures:
            pattern = outside_gaps(pattern, expression, FIGURES)
        for expression in (_QUOTED, _NAME) if names else ():
            pattern = outside_gaps(pattern, expression)
        return pattern

    def mask_question(self, text: str) -> str:
        """For a dialog. Capitals mark names in English, but in German every noun has one."""
        if not (self.variables or self.chosen):
            return self.mask(text)
        if COMMITTING.search(text):
            return self.mask(text, names=True)
        names = whole(each for each in self.data if len(each) >= _TELLING and each in text)
        return outside_gaps(outside_gaps(self.mask(text), _QUOTED), names)

    def address(self, url: str) -> str:
        return patterns.address_of(self.vault.redact(url), self.start_url)

    def address_pattern(self, url: str, names: Collection[str] = ()) -> str:
        varying = [*self.chosen, *self._filled.values(), *names]
        return patterns.address_pattern(self.address(url), varying)


def proper_names(text: str) -> list[str]:
    """Runs of two or more capitalised words, such as a person's name."""
    return re.findall(r"\b[A-ZÀ-Þ][^\W\d]+(?: [A-ZÀ-Þ][^\W\d]+)+", text)


def _runs(text: str) -> list[str]:
    """Words, cut where letters meet digits."""
    return re.findall(r"\d+|[^\W\d_]+", text.casefold())
