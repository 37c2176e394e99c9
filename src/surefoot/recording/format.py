"""What a recording holds. Texts in it are patterns: see `patterns`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from surefoot.recording.patterns import READ, values_in

FORMAT = "surefoot-recording"
VERSION = 2  # version 1 lacks only `page_of`


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Target(_Part):
    """An element's identity."""

    role: str
    label: str = ""
    hint: str = ""  # of a control with no label
    frame: str = ""  # its address; empty for the page itself
    popup: bool = False
    among: Literal["", "rows", "cards"] = ""
    row: list[str] = []  # texts that its row, card or dialog must hold
    leads: bool = False  # the first of them must open the row, and not merely occur in it
    columns: dict[str, str] = {}  # for some of them, the heading or caption that they stand under
    positions: dict[str, int] = {}  # or else how many texts stand before them
    section: str = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.leads and not self.row:
            raise ValueError("`leads` needs a `row`")
        return self

    def __str__(self) -> str:
        words = [f'{self.role} "{self.label or self.hint}"'.removesuffix(' ""')]
        words += [f'with "{", ".join(self.row)}"'] if self.row else []
        words += [f'under "{self.section}"'] if self.section else []
        words += ["in a pop-up"] if self.popup else []
        words += [f"in the frame {self.frame}"] if self.frame else []
        return " ".join(words)


class Subject(_Part):
    """A text that says whose page it is."""

    text: str
    heading: bool = False


class Expect(_Part):
    """What showed that a step had worked."""

    address: str = ""
    moves: bool = False  # to another address than the one it was taken on
    texts: list[str] = []
    row: list[str] = []  # texts that came up in the target's row
    gone: bool = False  # the target was no longer there
    quiet: bool = False  # the page said nothing at all
    status: int = 0  # an HTTP error that was no failure
    new_tab: bool = False
    warnings: bool = False  # texts that read like errors appeared, although it had worked


class Read(_Part):
    """A labelled place of a page, and where in its text the value stands."""

    place: str
    label: str = ""
    text: str = Field(pattern=r"\{=\}")
    digits: bool = False  # the value has some
    next_digest: str = ""  # of the line that moves up into the place when the value is blank


class Answer(_Part):
    """How to make a value afresh: a text or number, an object (`fields`) or a list (`each`)."""

    text: str = ""
    # For each {=} in the text, the places that must agree on it.
    reads: list[Annotated[list[Read], Field(min_length=1)]] = []
    shown: bool = False  # it is a variable's value, which the page must show
    decimal_mark: Literal["", ".", ",", "?"] = ""  # set for a number; "?" if the page showed none
    fields: dict[str, Answer] | None = None
    each: Answer | None = None
    listing: str = ""  # the table or the cards that `each` is read from
    under: list[str] = []  # words that the headings above it must have
    footer: str = ""  # how its row of totals begins
    controls: list[str] = []  # those that stood after it, and led to nothing that was wanted
    strays: int = 0  # how many lines in or around it looked like items, and were none
    paged: bool = False  # it went on over several pages

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.text.count(READ) != len(self.reads):
            raise ValueError(f"`reads` needs one entry for each {READ} in `text`")
        return self


class Step(_Part):
    action: str
    page_of: list[Subject] = []
    target: Target | None = None
    to: Target | None = None
    arguments: dict[str, Any] = {}
    judgement: bool = False  # the model decides it on every run
    submits: bool = False  # it is never done twice
    optional: bool = False  # it cleared the way once, and is skipped when its target is absent
    carry: bool = False  # a later judgement needs the page that this step leaves
    expect: Expect = Expect()
    reads: Answer | None = None  # the data of an `extract`, where no model is needed for it

    def __str__(self) -> str:
        given = [f'"{value}"' for value in self.arguments.values() if isinstance(value, str)]
        parts = [self.action, *given, self.target, self.to and f"to {self.to}"]
        return " ".join(str(part) for part in parts if part)


class Ending(_Part):
    page_of: list[Subject] = []
    message: Answer
    output: Answer | None = None
    arguments: dict[str, Any] = {}  # the other fields of `finish`
    answers: bool = False  # the caller wants what it reads, and not only to hear that it is done


class Variant(_Part):
    """One way through the task, for the values that take it."""

    when: dict[str, str] = {}  # variables that must have these values
    variables: list[str] = []  # those that may have any value but a blank
    in_start_url: list[str] = []  # those that choose the page on which the task starts
    secrets: list[str] = []
    plain: bool = False  # plain commands settle its judgements, with no model
    wait_s: float = Field(0, ge=0, le=600)  # how much longer than usual its pages may take
    downloads: int = 0
    schema_digest: str = ""  # of the output schema that its answers were made for
    steps: list[Step]
    ending: Ending | None = None  # without one, the model gives the answer

    def takes(self, variables: Mapping[str, str], start_url: str) -> bool:
        return (
            variables.keys() == {*self.when, *self.variables, *self.in_start_url}
            and all(variables[name].strip() == value for name, value in self.when.items())
            and all(variables[name].strip() for name in self.variables)
            and all(variables[name] in values_in(start_url) for name in self.in_start_url)
        )

    def is_same_kind(self, other: Variant) -> bool:
        names = [{*each.variables, *each.in_start_url} for each in (self, other)]
        return self.when == other.when and names[0] == names[1]


class Recording(_Part):
    format: str
    version: int = Field(ge=1, le=VERSION)
    instruction: str
    start_url: str
    start_for: list[str] = []  # variables whose first values it holds in another spelling
    variants: list[Variant] = Field(min_length=1)

    def variant_for(self, variables: Mapping[str, str], start_url: str) -> Variant | None:
        """The most specific variant that these values take."""
        taken = [variant for variant in self.variants if variant.takes(variables, start_url)]
        return max(taken, key=lambda variant: len(variant.when), default=None)
