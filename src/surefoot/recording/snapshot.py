"""The whole page at one moment."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from surefoot.browser.posts import Post, posts_of
from surefoot.view.elements import Element, Line
from surefoot.view.viewer import Viewer

_LIST = 3  # items, from which like siblings are data and not layout


@dataclass(frozen=True)
class Prose:
    """A heading, a message or a paragraph."""

    text: str
    heading: int = 0  # its level
    listed: bool = False


@dataclass
class Snapshot:
    url: str
    lines: list[Line] = field(default_factory=list)
    popup: bool = False
    dialog: str | None = None
    tabs: int = 1
    status: int = 0  # HTTP
    posts: list[Post] = field(default_factory=list)  # all so far

    @classmethod
    async def take(cls, viewer: Viewer, label: str = "", *, rows: bool = True) -> Snapshot:
        """With a label, only the lines that carry it, in which plain text is an element too."""
        found = await viewer.survey("label" if label else "all" if rows else "prose", label)
        tab, tabs = viewer.tabs.current, len(viewer.tabs.all)
        posts = posts_of(viewer.tabs.all)
        if found is None:
            message = tab.dialog.message if tab.dialog else ""
            return cls(tab.url, [Line([[message]])], dialog=message, tabs=tabs, posts=posts)
        return cls(found.url, found.lines, found.modal, tabs=tabs, status=found.status, posts=posts)

    @cached_property
    def elements(self) -> list[Element]:
        return [element for line in self.lines for element in line.elements]

    @cached_property
    def texts(self) -> set[str]:
        return {text for line in self.lines for text in (line.text, *line.cell_texts) if text}

    @cached_property
    def columns(self) -> dict[Element, list[tuple[str, str]]]:
        """For the elements in a table, each cell of their row with the heading of its column."""
        found: dict[Element, list[tuple[str, str]]] = {}
        header: list[str] = []
        for line in self.lines:
            if line.kind != "row":
                header = line.cell_texts if line.kind == "header" else []
            elif len(line.cells) == len(header):
                found |= dict.fromkeys(line.elements, [*zip(header, line.cell_texts)])
        return found

    @cached_property
    def rows(self) -> list[list[str]]:
        """The texts of each row or card."""
        found: dict[object, list[str]] = {}
        for line in self.lines:
            if line.group or line.kind in ("row", "item"):
                texts = (part if isinstance(part, str) else part.name for part in line.parts)
                found.setdefault(line.group or id(line), []).extend(texts)
        return list(found.values())

    @cached_property
    def content(self) -> str:
        """All that can be read or copied."""
        values = [str(element.states.get("value", "")) for element in self.elements]
        return "\n".join([*(line.text for line in self.lines), *values])

    @cached_property
    def prose(self) -> list[Prose]:
        sizes = Counter(family for family, _ in {(x.family, x.group) for x in self.lines})
        return [
            Prose(
                text,
                line.level if line.kind == "heading" else 0,
                line.kind in ("row", "header") or bool(line.family and sizes[line.family] >= _LIST),
            )
            for line in self.lines
            for cell, text in zip(line.cells, line.cell_texts)
            if any(isinstance(part, str) for part in cell)
        ]

    def sent_since(self, before: Snapshot) -> list[Post]:
        """What went to the site. Other sites' analytics are left out."""
        known = {*before.posts}
        return [post for post in self.posts if post not in known and post.is_to(before.url)]

    def since(self, before: Snapshot) -> list[Prose]:
        return [prose for prose in self.prose if prose.text not in before.texts]
