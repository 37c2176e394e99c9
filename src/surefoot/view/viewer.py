"""Looking at the current tab, and remembering which ref stood for what."""

from __future__ import annotations

import asyncio
import hashlib
import itertools
import re
import time
from contextlib import suppress
from typing import Any

from surefoot.browser import tabs as waiting
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.browser.tabs import Tabs
from surefoot.errors import ActionError, BrowserError
from surefoot.safety.secrets import Vault
from surefoot.view.budget import fit, with_notes, without_crowds
from surefoot.view.elements import Element, Line, View
from surefoot.view.notation import Notation
from surefoot.view.survey import Survey, element_from, survey

MAX_CHANGES = 300  # characters
_REMEMBERED = 100_000  # refs
_FRAME_RETRIES = 2
_BLANK_MS = 250
_VOLATILE = re.compile(r"(?<=\[)\d+(?= )| new(?=\])")


class Viewer:
    def __init__(self, tabs: Tabs, vault: Vault) -> None:
        self.tabs = tabs
        self.vault = vault
        self.notation = Notation(vault.redact)
        self.disturbed = False  # an action has run since the last look
        self.shown_below = 0.0  # how far under the viewport the last cut view reached
        self._seen: dict[int, Element] = {}
        self._last: tuple[Document, set[str], set[tuple[str, str]]] | None = None

    def element(self, ref: int) -> Element:
        """The element as it was when its ref was last shown."""
        if ref not in self._seen:
            raise ActionError(f"there is no ref {ref}; use one from the current page, or find")
        return self._seen[ref]

    def remember(self, elements: list[Element]) -> None:
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        self._seen |= {element.ref: element for element in elements}

    async def observe(self) -> View:
        """The page as a model reads it, once it has settled."""
        found = await self._ask("view")
        if found is None:
            return self._dialog_view()
        found.lines = without_crowds(found.lines)
        shown = fit(found)
        lines = [found.lines[index] for index in shown]
        cut = found.skipped or len(lines) < len(found.lines)
        self.shown_below = max((line.distance for line in lines), default=0) if cut else 0
        changes, known = self._compare(found)
        texts = self.notation.lines(
            lines, is_new=lambda element: bool(known) and (element.role, element.name) not in known
        )
        body = with_notes(found, shown, texts, self.notation)
        self._seen = {ref: old for ref, old in self._seen.items() if old.document.alive}
        self.remember([element for line in (*found.outline, *lines) for element in line.elements])
        self.disturbed = False

        header = await self._header(found.title, found.url)
        text = self.notation.redacted("\n".join([*header, *self._remarks(found), *body]))
        # A page that is shown whole reads the same wherever it is scrolled to.
        state = hashlib.sha256(
            f"{_VOLATILE.sub('', text)}{found.screens[0]:.1f}".encode()
        ).hexdigest()
        return View(text, found.url, found.title, lines, changes, None, found.loading, state)

    async def read(self) -> View:
        """The whole page, with no budget and no text."""
        found = await self._ask("all")
        if found is None:
            return self._dialog_view()
        view = View("", found.url, found.title, found.lines, loading=found.loading)
        self.remember(view.elements)
        return view

    async def labelled(self, label: str) -> list[Element]:
        """Every control of the whole page with this label; if there is none, every such text."""
        found = await self._ask("label", label)
        lines = found.lines if found else []
        matches = [e for line in lines for e in line.elements if e.is_labelled(label)]
        matches = [element for element in matches if element.role != "text"] or matches
        self.remember(matches)
        return matches

    async def find(self, text: str) -> tuple[list[Line], int]:
        """The first lines that hold a text, in which plain text has a ref; and how many do."""
        found = await self._ask("find", text)
        if found is None:
            raise DialogOpened
        # A match inside a secret would let the model read it letter by letter.
        lines = [line for line in found.lines if not self._matches_a_secret(line, text)]
        self.remember([element for line in lines for element in line.elements])
        return lines, found.found - len(found.lines) + len(lines)

    def _matches_a_secret(self, line: Line, text: str) -> bool:
        labels = [[*e.aliases, *e.states.get("options", ())] for e in line.elements]
        written = " ".join([line.text, *itertools.chain(*labels)])
        redacted = self.vault.redact(written)
        return redacted != written and text.casefold() not in redacted.casefold()

    async def shows(self, text: str) -> bool:
        if dialog := self.tabs.current.dialog:
            return text.casefold() in self.vault.redact(dialog.message).casefold()
        found = await self._ask("count", text)
        return any(
            not self._matches_a_secret(line, text) for line in (found.lines if found else ())
        )

    async def await_change(self, milliseconds: float) -> None:
        """Return as soon as the top document changes, or when the time is up."""
        with suppress(DocumentGone, DialogOpened, TabClosed):
            document = await self.tabs.current.document()
            await document.call("nextChange", milliseconds, patience=milliseconds / 1000)

    async def element_at(self, x: float, y: float) -> Element | None:
        """The control, or else the text, that a click at this point of the viewport would reach."""
        return (await self.locate({"x": x, "y": y}))[1]

    async def focused(self) -> Element | None:
        return (await self.locate(None))[1]

    async def locate(self, point: dict[str, float] | None) -> tuple[Document, Element | None]:
        """The document and the element at a point or, with no point, at the focus."""
        tab = self.tabs.current
        document = await tab.document()
        while answer := await document.call("describeAt", point):
            if "element" in answer:
                element = element_from(document, answer["element"])
                self.remember([element])
                return document, element
            if not (inner := await tab.child_document(document, answer["frame"])):
                break
            document, point = inner, answer["point"]
        return document, None

    async def survey(self, kind: str = "view", text: str = "") -> Survey | None:
        """One look that changes no ref. None while a dialog is open."""
        return await self._ask(kind, text)

    async def _ask(self, kind: str, text: str = "") -> Survey | None:
        deadline = time.monotonic() + waiting.SETTLE_S
        retries = 0
        while not (tab := self.tabs.current).dialog:
            with suppress(DocumentGone, DialogOpened, TabClosed):
                await self.tabs.await_loading(tab)
                document = await tab.document()
                before, scripts = tab.activity.count, tab.activity.own_scripts
                left = max(deadline - time.monotonic(), 0.01)
                question: dict[str, Any] = {"kind": kind, "text": text, "patience": left * 1000}
                found = await survey(document, question)
                if found.starting and time.monotonic() < deadline:
                    await self.await_change(_BLANK_MS)
                    continue
                moved = found.stale or not self.tabs.is_quiet(tab, before)
                # An application may load its parts in many rounds.
                retries += scripts == tab.activity.own_scripts or time.monotonic() > deadline
                # Frames that keep reloading, such as advertisements, never come to rest.
                tried = retries > _FRAME_RETRIES or time.monotonic() > deadline
                restless = tried and not tab.activity.navigating
                if tab is self.tabs.current and document.alive and (restless or not moved):
                    return found
            if time.monotonic() > deadline + waiting.SETTLE_S:
                raise BrowserError("The page keeps navigating, and never stays to be read.")
        self.tabs.raise_fault()
        return None

    def _compare(self, found: Survey) -> tuple[str, set[tuple[str, str]]]:
        """The text that is new on screen, and the controls known before: none, if most are new."""
        texts = {
            part: None
            for line in found.lines
            for part in (p if isinstance(p, str) else p.name for p in line.parts if _is_prose(p))
        }
        controls = {(e.role, e.name) for line in found.lines for e in line.elements}
        last, self._last = self._last, (found.documents[0], set(texts), controls)
        if last is None or last[0] is not found.documents[0]:
            return "", set()
        fresh = [text for text in texts if text not in last[1]]
        changes = self.notation.plain(" / ".join(fresh), MAX_CHANGES) if len(fresh) <= 12 else ""
        return changes, last[2] if len(controls - last[2]) <= 25 else set()

    def _remarks(self, found: Survey) -> list[str]:
        error = self.tabs.current.activity.load_error
        remarks = {
            f"(The page did not load: {error}.)": error,
            "(The page is still loading.)": found.loading,
            "(A pop-up covers the rest of the page.)": found.modal,
            "(Some frames were left out: silent, too many, or too deep.)": found.frames_left_out,
        }
        return [remark for remark, applies in remarks.items() if applies]

    async def _header(self, title: str, url: str) -> list[str]:
        plain = self.notation.plain
        header = [f"Title: {plain(title, 150)}", f"URL: {plain(url, 300)}"]
        if len(tabs := self.tabs.all) > 1:
            current = self.tabs.current
            titles = await asyncio.gather(*(tab.title() for tab in tabs))
            names = [
                f"{number} {self.notation.quoted(name, 60)}{' (current)' * (tab is current)}"
                for number, (tab, name) in enumerate(zip(tabs, titles), 1)
            ]
            header.append(f"Tabs: {', '.join(names)}")
        return header

    def _dialog_view(self) -> View:
        tab = self.tabs.current
        assert tab.dialog
        quoted = self.notation.quoted
        line = f"Dialog: {tab.dialog.type} {quoted(tab.dialog.message, 1000)}"
        if tab.dialog.default_value:
            line += f" value={quoted(tab.dialog.default_value)}"
        note = "(Answer it with the dialog action; until then the page is blocked.)"
        text = "\n".join(["Title: ", f"URL: {self.notation.plain(tab.url, 300)}", line, note])
        return View(text, tab.url, "", dialog=tab.dialog.message, state=text)


def _is_prose(part: str | Element) -> bool:
    return isinstance(part, str) or part.role in ("text", "clickable")
