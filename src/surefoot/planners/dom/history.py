"""What has happened so far, as text that grows only at its end, so that vendors can cache it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from surefoot.actions.outcome import Outcome
from surefoot.models.prompt import CACHE_POINT, Part
from surefoot.models.schemas import compact
from surefoot.planners.base import StepReport
from surefoot.planners.dom.prompt import defuse
from surefoot.view.elements import View

# All in characters.
LINE = 300  # of one result in the history
NOTE = 4_000  # of one step's memory, or of another planner's advice
IN_FULL = 40_000  # of the long results that are shown once
RECENT = 10_000  # of entries, at which the older ones are folded into a summary
KEPT = 2_500  # of entries that stay as they are when that happens
OLD_NOTES = 12_000  # of memory in the summary
OLD_STEPS = 1_500  # of steps in the summary


@dataclass(frozen=True)
class _Entry:
    text: str
    gist: str = ""  # what the summary says of it
    memory: str = ""


class History:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._entries: list[_Entry] = []
        self._summary = ""
        self._old_notes: list[str] = []
        self._old_steps: list[str] = []
        self._notes_lost = False
        self._cached = 0  # entries in the last request
        self._page = ""
        self._memory = ""
        self._long_results: list[str] = []

    def add_step(self, step: StepReport) -> None:
        output, view = step.plan.output, step.plan.view
        head = f"Step {step.idx + 1}"
        if view and (page := self._page_line(view)) != self._page:
            self._page = page
            head += f" on {page}"
        goal = self._line(output.next_goal or output.thoughts, 160)
        lines = [f"{head}: {goal}" if goal else head]
        memory = self._line(output.memory, NOTE)
        if memory and memory != self._memory:
            self._memory = memory
            lines.append(f"Memory: {memory}")
        results = [self._result(outcome) for outcome in step.outcomes]
        lines += [f"- {result}" for result in results]
        gist = f"{step.idx + 1}. {_clip(' '.join(results), 120)}"
        self._entries.append(_Entry("\n".join(lines), gist, memory))

    def add_changes(self, view: View) -> None:
        """A message may be gone by the next view, so what appeared is kept."""
        if view.changes and self._entries:
            self._entries.append(_Entry(f"Then the page showed: {self._quote(view.changes, LINE)}"))

    def add_note(self, text: str) -> None:
        self._entries.append(_Entry(f"Note: {self._line(text, NOTE)}"))

    def parts(self) -> list[Part]:
        """The history for the next request. A vendor's cache matches whole parts only."""
        if sum(len(entry.text) for entry in self._entries) > RECENT:
            self._fold()
        parts: list[Part] = [entry.text for entry in self._entries]
        # One point where the last request had its own, to read from; one at the end, to write.
        if self._cached < len(parts):
            parts.insert(self._cached, CACHE_POINT)
        self._cached = len(self._entries)
        summary = [self._summary] if self._summary else []
        return [*summary, *parts, CACHE_POINT, *self._in_full()]

    def mark_read(self) -> None:
        """The model has answered, so it has seen the long results."""
        self._long_results.clear()

    def _result(self, outcome: Outcome) -> str:
        text = outcome.message
        if not text.startswith(outcome.action.type):  # the executor's own lines start with it
            text = f"{outcome.action.type}: {text}"
        text = defuse(self._redact(text))
        line = " ".join(text.split())
        if len(line) > LINE:
            self._long_results.append(text)
        return _clip(line, LINE)

    def _in_full(self) -> list[str]:
        room = IN_FULL
        shown = {}
        # The short ones first: each leaves what it does not need to the longer ones.
        by_length = sorted(enumerate(self._long_results), key=lambda item: len(item[1]))
        for done, (index, text) in enumerate(by_length):
            share = room // (len(by_length) - done)
            room -= min(share, len(text))
            if len(text) > share:
                text = f"{text[:share]}\n({len(text) - share} more characters were left out.)"
            quoted = "\n".join(f"> {line}" for line in text.splitlines())
            shown[index] = f"A result in full, shown only now:\n{quoted}"
        return [shown[index] for index in sorted(shown)]

    def _fold(self) -> None:
        """Summarise the older entries, but none that the model has yet to read."""
        recent = len(_newest([entry.text for entry in self._entries], KEPT))
        unread = len(_newest([entry.text for entry in self._entries[self._cached :]], RECENT))
        cut = len(self._entries) - max(recent, unread, 1)
        old, self._entries = self._entries[:cut], self._entries[cut:]
        for memory in filter(None, (entry.memory for entry in old)):
            # Some models write all of their memory again each time.
            self._old_notes = [note for note in self._old_notes if f"{note} " not in f"{memory} "]
            self._old_notes.append(memory)
        notes = _newest(self._old_notes, OLD_NOTES)
        self._notes_lost |= len(notes) < len(self._old_notes)
        self._old_notes = notes
        self._old_steps = _newest(self._old_steps + [e.gist for e in old if e.gist], OLD_STEPS)
        lines = ["The last of the earlier steps, in short:", *self._old_steps]
        if self._notes_lost:
            lines.append("Your oldest memory no longer fits and was dropped.")
        self._summary = "\n".join(lines + [f"Memory: {note}" for note in notes])
        self._cached = len(self._entries)
        self._page = ""

    def _page_line(self, view: View) -> str:
        return f"{self._quote(view.title, 60)} {self._line(view.url, 120)}"

    def _line(self, text: str, limit: int) -> str:
        # Secrets go first: one that has been cut in half would no longer be found.
        return _clip(" ".join(defuse(self._redact(text)).split()), limit)

    def _quote(self, text: str, limit: int) -> str:
        return compact(self._line(text, limit))


def _clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _newest(texts: list[str], room: int) -> list[str]:
    """As many from the end as fit."""
    start = len(texts)
    while start and (room := room - len(texts[start - 1])) >= 0:
        start -= 1
    return texts[start:]
