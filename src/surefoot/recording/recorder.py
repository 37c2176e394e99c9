"""From what a run did to a variant, checking each claim that a step is routine."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from surefoot.placeholders import PLACEHOLDER
from surefoot.recording import endings, evidence, subjects, targets
from surefoot.recording.answers import Reader, Unreadable
from surefoot.recording.branches import VALUE_FIELDS, sort_variables, texts_in, value_fields
from surefoot.recording.format import Ending, Expect, Step, Target, Variant
from surefoot.recording.patterns import (
    LABELLED_VALUE,
    holds,
    is_at,
    literal_part,
    outside_gaps,
    words_of,
)
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.trail import Kept, Taken
from surefoot.recording.values import Values
from surefoot.recording.vocabulary import COMMITTING, FILLER, RELATIVE_TIME, SUCCESS, TOGGLING

_HARMLESS = ("scroll", "switch_tab", "extract")  # right whatever the page says today
_LONGEST_WAIT_S = 600


class Recorder:
    """Makes one variant. `last_page` is the page on which the run finished."""

    def __init__(self, trail: list[Taken | Kept], last_page: Snapshot, values: Values) -> None:
        self._all = trail
        self._last_page = last_page
        self._values = values
        self._trail = [entry for index, entry in enumerate(trail) if not self._is_spare(index)]
        self._steps: list[Step] = []
        pages = [entry.before for entry in trail if entry.before and not entry.before.popup]
        values.data = {p.text for page in pages for p in page.prose if p.listed or p.heading}

    def variant(self, finish: dict[str, Any] | None, old: Variant | None) -> Variant:
        """`finish` has the fields of a routine one."""
        for index, entry in enumerate(self._trail):
            step = entry.step.model_copy() if isinstance(entry, Kept) else self._step(index, entry)
            self._steps.append(step)
        changing = [i for i, entry in enumerate(self._trail) if _changes(entry)]
        last = changing[-1] if changing else -1
        for index, entry in self._taken():
            self._steps[index].submits = not entry.optional and entry.commits(last=index == last)

        page = self._last_page
        ending = None
        if finish:
            ending = endings.learn(finish, page, self._values, self._steps, self._shown_by(last))
        if old:  # one day's page is no proof that the answer has become simpler
            ending = old.ending and (ending or old.ending)
        if finish and ending and ending.answers:
            self._values.chosen |= set(self._answered(ending))
        for index, (entry, step) in enumerate(zip(self._trail, self._steps)):
            answers = index == last and (not ending or ending.answers)
            if isinstance(entry, Taken):
                self._expect(index, entry, last=index == last, answers=answers)
            elif entry.after:
                goes_on = answers or index != last
                step.expect = self._corrected(step, entry.before, entry.after, goes_on=goes_on)
        self._add_subjects(ending)
        variant = Variant(steps=self._steps, ending=ending, wait_s=self._patience(old))
        fresh = [(self._steps[index], taken.custom) for index, taken in self._taken()]
        pinned = {*(old.when if old else ()), *self._left_to_the_page()}
        sort_variables(variant, fresh, pinned, self._values)
        return variant

    def carry(self, text: str, index: int | None = None) -> None:
        """Mark the steps that left a page whose words a later judgement used."""
        entry = None if index is None else self._trail[index]
        page = entry.before if isinstance(entry, Taken) else self._last_page
        words = self._foreign(text) - set(words_of(page.content))
        for at, earlier in reversed(list(self._taken(index))):
            if found := words & set(words_of(earlier.before.content)):
                self._steps[at].carry = True
                words -= found

    def _left_to_the_page(self) -> set[str]:
        """The variables that needed no step, because the page had chosen their values already."""
        values = self._values
        chosen = {
            str(each.states.get("value", "")) if each.role == "combobox" else targets.label_of(each)
            for _, taken in self._taken()
            for each in taken.before.elements
            if each.role == "combobox" or each.states.get("checked")
        }
        uses = [text for step in self._steps for text in texts_in(step.arguments)]
        for target in filter(None, (step.target for step in self._steps)):
            uses += [str(target) if target.among else target.label]
        return values.names_in(values.template("\n".join(chosen))) - values.names_in(
            "\n".join(uses)
        )

    def _add_subjects(self, ending: Ending | None) -> None:
        steps, values, known = self._steps, self._values, None
        done = [(step, entry.before) for step, entry in zip(steps, self._trail)]
        for index, taken in self._taken():
            page = taken.before
            if not (steps[index].optional or page.popup or page.dialog is not None):
                found = subjects.learn(page, done[:index], steps[index:], values)
                if (page.url, found) != known:  # once for each page
                    steps[index].page_of, known = found, (page.url, found)
        if ending and ending.answers:
            ending.page_of = subjects.learn(self._last_page, done, [], values)

    # Steps

    def _is_spare(self, index: int) -> bool:
        """A replay waits by cause, and an entry finds its field without a click."""
        entry, following = self._all[index], self._all[index + 1 : index + 2]
        if isinstance(entry, Kept):
            return False
        if entry.action == "wait":
            asked = "wait" in words_of(self._values.instruction)
            return not entry.routine or (index > 0 if "text" in entry.arguments else not asked)
        if entry.action == "hover" and not entry.target:
            return True
        then = following[0] if following and isinstance(following[0], Taken) else None
        if not (then and then.target and entry.target and entry.action == "click"):
            return False
        same = then.target.element.ref == entry.target.element.ref
        return (
            same and then.action in ("type", "select", "upload") and "replace" not in then.arguments
        )

    def _taken(self, before: int | None = None) -> Iterator[tuple[int, Taken]]:
        return ((i, e) for i, e in enumerate(self._trail[:before]) if isinstance(e, Taken))

    def _step(self, index: int, taken: Taken) -> Step:
        values = self._values
        step = Step(action=taken.action, optional=taken.optional)
        step.arguments = {
            key: self._template(key, value) if taken.custom or key in VALUE_FIELDS else value
            for key, value in taken.arguments.items()
        }
        if taken.target:
            step.target = self._identify(index, taken.target)
        elif taken.action == "dialog":
            said = values.mask_question(taken.before.dialog or "")
            step.target = Target(role="dialog", label=said)
        if taken.ticks is not None and not TOGGLING.search(values.instruction):
            step.action, step.arguments = "check", {"checked": taken.ticks}
        if taken.to:
            step.to = self._identify(index, taken.to)
        if taken.extract and taken.routine:
            with suppress(Unreadable):
                pages = [page.lines for page in taken.extract.pages]
                step.reads = Reader(pages, values).learn(taken.extract.data)

        known = all(
            found for seen, found in ((taken.target, step.target), (taken.to, step.to)) if seen
        )
        marked = (taken.routine and not taken.judgement) or taken.action in _HARMLESS
        if marked and known and not taken.is_by_pixels and not self._is_copied(index, step, taken):
            return step
        return self._judgement(index, taken, step)

    def _judgement(self, index: int, taken: Taken, draft: Step) -> Step:
        """Keeps what kind of action it was, and nothing of what was chosen."""
        values = self._values
        step = Step(action=taken.action, judgement=True)
        for key, value in value_fields(draft, custom=taken.custom).items():
            if any(literal_part(text).strip() for text in texts_in(value)):
                values.chosen |= {t for t in texts_in(value) if len(t) > 2 and self._foreign(t)}
                self.carry(" ".join(texts_in(value)), index)
            elif any(texts_in(value)):
                step.arguments[key] = value
        if taken.target:
            step.target = targets.sketch(taken.target, values)
            if draft.target and values.names_in(str(draft.target)):
                step.target = draft.target
            else:
                values.chosen |= targets.choice_in(taken.target, values)
        self.carry(" ".join(entry.memory for _, entry in self._taken(index)), index)
        return step

    def _template(self, key: str, value: Any) -> Any:
        values = self._values
        if isinstance(value, list):
            return [self._template(key, item) for item in value]
        if isinstance(value, dict):
            return {name: self._template(name, item) for name, item in value.items()}
        if not isinstance(value, str):
            return value
        template = values.template(value, entered=True)
        if key != "url" or not literal_part(template).strip():
            return template
        url, start = values.template_url(value), urlsplit(values.start_url)
        home = f"{start.scheme}://{start.netloc}/"
        # So that a run that starts on another copy of the site stays there.
        moves_along = url.startswith(home) and start.netloc not in values.instruction
        return url[len(home) - 1 :] if moves_along and start.netloc else url

    def _identify(self, index: int, seen: targets.Sighting) -> Target | None:
        values, element = self._values, seen.element
        typed: dict[str, tuple[int, Taken]] = {}  # where each variable was first entered, whole
        for at, taken in self._taken():
            for text in texts_in([taken.arguments.get(key) for key in ("text", "options")]):
                for name in PLACEHOLDER.findall(values.template(text, entered=True)):
                    typed.setdefault(name, (at, taken))
        label = targets.label_of(element)
        source = next(
            (typed[n] for n in values.names_in(values.template(label)) if n in typed), None
        )
        earlier = source[1].before.elements if source else []
        stood = any((e.role, e.name) == (element.role, element.name) for e in earlier)
        later = [name for name, (at, _) in typed.items() if at >= index]
        return targets.identify(seen, values, later, stood)

    def _is_copied(self, index: int, step: Step, taken: Taken) -> bool:
        """Whether it enters something that came from a page, an action or today's date."""
        values = self._values
        if step.action not in ("type", "dialog", "navigate") and not taken.custom:
            return any(map(values.is_chosen, texts_in(step.arguments.get("options"))))
        earlier = [entry for _, entry in self._taken(index)]
        own = {text for entry in earlier for text in texts_in(entry.arguments)}
        seen = "\n".join(f"{entry.before.content}\n{entry.result}" for entry in earlier)
        seen += f"\n{taken.before.content}"
        for pattern in texts_in(value_fields(step, custom=taken.custom)):
            text = literal_part(pattern).strip()
            if not (foreign := self._foreign(text)):
                continue
            figures = [word for word in foreign if re.search(r"\d", word)]
            if values.is_chosen(text) or (figures and RELATIVE_TIME.search(values.instruction)):
                return True
            if step.action == "navigate":
                figures = [word for word in figures if word not in words_of(urlsplit(text).netloc)]
            pieces = [text, *(word for word in figures if len(word) > 3)]
            if pattern not in own and any(holds(seen, piece) for piece in pieces):
                return True
        return False

    def _foreign(self, text: str) -> set[str]:
        """Its words that the instruction does not give, not even as the start of a word."""
        values = self._values
        given = words_of(" ".join([values.instruction, *values.variables.values()]))
        words = set(words_of(literal_part(text))) - FILLER
        return {
            w for w in words if not any(g == w or w.isalpha() and g.startswith(w) for g in given)
        }

    # Outcomes

    def _expect(self, index: int, taken: Taken, *, last: bool, answers: bool) -> None:
        step, values = self._steps[index], self._values
        if step.action == "extract":  # it ends on as many pages as there are
            return
        following = self._trail[index + 1 : index + 2]
        later = self._last_page if not following else taken.after
        if following and isinstance(following[0], Taken):
            later = following[0].before
        before = taken.before
        if before.dialog is not None:  # what is new is what the page lacked before the dialog
            pages = [entry.before for _, entry in self._taken(index)]
            before = next((page for page in reversed(pages) if page.dialog is None), before)
        goes_on = (answers or not last) and self._leads_on(taken, before, later)
        decisive = (step.submits and not goes_on) or (last and not answers)
        step.expect = evidence.learn(before, later, values, decisive=decisive, posted=taken.posted)
        if not step.expect.texts:  # a message may have faded by then
            at_once = evidence.learn(before, taken.after, values, decisive=decisive)
            step.expect.texts = at_once.texts
        confirmed = [text for text in step.expect.texts if SUCCESS.search(text)]
        if not _changes(taken) or (answers and not decisive):
            step.expect.texts = confirmed if answers else []
        elif answers:
            masked = (outside_gaps(text, LABELLED_VALUE) for text in step.expect.texts)
            step.expect.texts = confirmed or list(masked)
        elif confirmed and taken.action == "click" and not taken.optional:
            step.submits |= values.address(before.url) == values.address(later.url)
        for wait in self._waits_after(taken):
            if wait.routine and (text := wait.arguments.get("text")):
                step.expect.texts += evidence.awaited(values.fill(text), values)
        if step.submits and not answers:
            evidence.add_traces(step, before, later, values)

    def _leads_on(self, taken: Taken, before: Snapshot, later: Snapshot) -> bool:
        """Whether it only posted to get on, or looked a value up: that page is for later steps."""
        values = self._values
        if values.address(later.url) == values.address(before.url):
            return False
        if taken.posted:
            return not replace(taken, posted=False).commits()
        label = targets.label_of(taken.target.element) if taken.target else ""
        return bool(values.names_in(values.template_url(later.url))) and not COMMITTING.search(
            label
        )

    def _shown_by(self, index: int) -> list[str]:
        """What a replay will see on the last page, if this step has submitted."""
        if index < 0 or not self._steps[index].submits:
            return []
        entry = self._trail[index]
        if isinstance(entry, Kept):
            return entry.step.expect.texts
        page, values = self._last_page, self._values
        return evidence.learn(entry.before, page, values, decisive=True, posted=entry.posted).texts

    def _waits_after(self, taken: Taken) -> Iterator[Taken]:
        for entry in self._all[self._all.index(taken) + 1 :]:
            if entry in self._trail:
                return
            if isinstance(entry, Taken) and entry.action == "wait":
                yield entry

    def _corrected(
        self, step: Step, before: Snapshot | None, after: Snapshot, *, goes_on: bool
    ) -> Expect:
        """The expectation of a step that worked, although the page showed something else."""
        old, values = step.expect, self._values
        if step.submits and before:
            new = evidence.learn(before, after, values, decisive=True)
            evidence.add_traces(step.model_copy(update={"expect": new}), before, after, values)
            if goes_on and new.moves and values.variables:  # the rest may be these values' data
                new.texts = [t for t in new.texts if t in old.texts or SUCCESS.search(t)]
                return new
            return new if new.texts or not old.texts else old
        return Expect(
            address=old.address if is_at(old.address, values.address(after.url)) else "",
            texts=[text for text in old.texts if evidence.shows(text, after, values)],
            new_tab=old.new_tab,
            status=old.status,
        )

    def _answered(self, ending: Ending) -> Iterator[str]:
        """Today's answer is no sign of success on another day."""
        with suppress(Unreadable):
            reader = Reader([self._last_page.lines], self._values)
            answer = ending.output or ending.message
            for reads in () if ending.output else answer.reads:
                yield reader.read(answer.model_copy(update={"text": "{=}", "reads": [reads]}))
            yield from texts_in(reader.read(answer)) if ending.output else ()

    def _patience(self, old: Variant | None) -> float:
        waits = [e for e in self._all if isinstance(e, Taken) and e.action == "wait"]
        waited: float = sum(wait.arguments.get("time_ms", 1000) for wait in waits) / 1000
        return min(max(waited, old.wait_s if old else 0), _LONGEST_WAIT_S)


def _changes(entry: Taken | Kept) -> bool:
    if isinstance(entry, Kept):
        return entry.step.action not in (*_HARMLESS, "hover", "wait")
    return entry.effect != "read"
