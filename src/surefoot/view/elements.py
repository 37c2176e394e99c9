"""What the observer reports, as plain data."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from surefoot.browser.document import Document

# Punctuation that carries meaning stays: 1.5 is not 15, -5 is not 5, C# is not C.
_MEANINGFUL = re.compile(r"(?<=\d)[.,:/-](?=\d)|(?<!\w)-(?=\d)|[#%&@]")


def normalise(label: str) -> str:
    """A label with case, spacing and punctuation set aside."""
    text = unicodedata.normalize("NFKC", label).casefold()
    keep = {match.start() for match in _MEANINGFUL.finditer(text)}
    core = "".join(
        character
        for index, character in enumerate(text)
        if index in keep or unicodedata.category(character)[0] not in "PZC"
    )
    return core or text.strip()


@dataclass(eq=False)
class Element:
    """Something on the page that can be acted on, as it was when it was observed."""

    document: Document = field(repr=False)
    node: int  # the observer's number for it, within its document
    role: str  # an ARIA role, or clickable, file, scrollable, canvas, text
    name: str
    aliases: list[str] = field(default_factory=list)  # other labels: placeholder, aria-label
    states: dict[str, Any] = field(default_factory=dict)  # value, checked, disabled, options...
    row: list[str] = field(default_factory=list)  # the visible texts of its row or card
    section: str = ""  # the name of its dialog or fieldset, or else the heading above it
    unseen: bool = False  # its name is not the text that it shows
    identity: Any = field(default=None, repr=False)  # the observer checks it before acting

    @property
    def ref(self) -> int:
        return self.document.ref_of(self.node)

    @property
    def disabled(self) -> bool:
        return bool(self.states.get("disabled"))

    def is_labelled(self, label: str) -> bool:
        return normalise(label) in map(normalise, filter(None, [self.name, *self.aliases]))

    def is_within(self, text: str) -> bool:
        """Whether `text` stands, as whole words, in this element's row, card or section."""
        wanted = [normalise(word) for word in text.split()]
        for place in (" ".join(self.row), self.section):
            words = [normalise(word) for word in place.split()]
            if any(words[i : i + len(wanted)] == wanted for i in range(len(words))):
                return True
        return False


@dataclass
class Line:
    """One line of the page in reading order: a paragraph, a heading, a list item or a row."""

    cells: list[list[str | Element]]  # one cell, unless the line is a table row
    kind: str = "text"  # text, heading, item, row, or header for a table's header row
    level: int = 0  # of a heading
    distance: float = 0  # pixels from what is on screen: negative above, positive below
    group: str = ""  # the same for all lines of one row or card, and empty outside of any
    family: str = ""  # the same for all rows of one table, or cards of one list
    after_gap: bool = False  # what comes before it was too far from the screen to be looked at

    @property
    def parts(self) -> list[str | Element]:
        return [part for cell in self.cells for part in cell]

    @property
    def elements(self) -> list[Element]:
        return [part for part in self.parts if isinstance(part, Element)]

    @property
    def cell_texts(self) -> list[str]:
        """What a person reads in each cell, the names of controls included."""
        words = ([p if isinstance(p, str) else p.name for p in cell] for cell in self.cells)
        return [" ".join(filter(None, cell)) for cell in words]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cell_texts))


@dataclass
class View:
    """The page as a model reads it. Only `text` has had secrets taken out."""

    text: str
    url: str
    title: str
    lines: list[Line] = field(default_factory=list, repr=False)
    changes: str = ""  # text that has appeared since the view before, in the same document
    dialog: str | None = None
    loading: bool = False
    state: str = field(default="", repr=False)  # equal for two views of an unchanged page

    @property
    def elements(self) -> list[Element]:
        return [element for line in self.lines for element in line.elements]

    def __str__(self) -> str:
        return self.text
