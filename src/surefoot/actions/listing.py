"""Reading a whole page, and the pages that its "Next" control leads to."""

from __future__ import annotations

import re
import time
from collections import Counter
from dataclasses import dataclass, field

from playwright.async_api import Response

from surefoot.actions.context import ActionContext
from surefoot.actions.executor import Executor
from surefoot.actions.pdf import pdf_lines
from surefoot.browser.tab import DialogOpened
from surefoot.errors import ActionError
from surefoot.results import Action
from surefoot.safety.sites import brief
from surefoot.view.elements import Element, Line, View, normalise

MAX_PAGES = 100  # unless the caller names a number
MAX_CHARACTERS = 2_000_000
LATE_CHANGE_S = 3.0  # for a page that turns by a cause that settling cannot see
_MESSAGE_LINES = 2  # that a page may take to say that it is loading, or has failed
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d[\d.,]*")
_CARRY_DATA = ("document", "fetch", "xhr")


@dataclass
class Listing:
    pages: list[View] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # what was not read, a sentence each


async def read_listing(executor: Executor, next_page: str | None, max_pages: int | None) -> Listing:
    """The current page and, with `next_page`, all that follow it."""
    context, listing = executor.context, Listing()
    page = await _read(context, listing)
    seen: set[int] = set()
    size = 0
    for number in range(1, (max_pages or MAX_PAGES) + 1):
        if next_page and listing.pages and _extends(page, listing.pages[-1], next_page):
            size -= _size(listing.pages.pop())
        listing.pages.append(page)
        seen.add(_fingerprint(page))
        if (size := size + _size(page)) > MAX_CHARACTERS:
            raise ActionError(
                f"there are over {MAX_CHARACTERS:,} characters to read; "
                "filter the page, or read fewer pages at a time with max_pages"
            )
        if not next_page or not (control := _next_control(page, next_page, first=number == 1)):
            return listing
        if number == (max_pages or MAX_PAGES):
            break
        page = await _turn(executor, control, page, listing, number + 1)
        if _fingerprint(page) in seen:  # the last page's control does nothing, or starts over
            return listing
    if max_pages is None:
        raise ActionError(
            f"the listing goes on past {MAX_PAGES} pages; say with max_pages how many to read"
        )
    listing.gaps.append(f"The listing was cut off at max_pages={max_pages}: more pages follow.")
    return listing


async def _read(context: ActionContext, listing: Listing) -> View:
    found = await context.viewer.survey("all")
    if found is None:
        raise DialogOpened
    if error := context.tab.activity.load_error:
        raise ActionError(f"the page did not load: {error}")
    gaps = {
        "The page was still loading.": found.loading,
        "A pop-up covers the page, and what is behind it was not read.": found.modal,
        "Some frames were not read: too many, or nested too deeply.": found.frames_left_out,
    }
    listing.gaps += [gap for gap, applies in gaps.items() if applies and gap not in listing.gaps]
    return View("", found.url, found.title, found.lines + await pdf_lines(found.documents))


def _size(page: View) -> int:
    return sum(len(line.text) for line in page.lines)


def _next_control(page: View, label: str, *, first: bool) -> Element | None:
    """None on the last page."""
    matches = [element for element in page.elements if element.is_labelled(label)]
    if first and not matches and normalise(label) not in _texts(page):
        _refuse_near_miss(page, label)
    usable = [element for element in matches if not element.disabled]
    # A pager above and below the list is common: links to one address are the same control.
    if len({element.states.get("href") or element for element in usable}) > 1:
        raise ActionError(
            f"{len(usable)} different controls are labelled {label!r}, and it is not clear which "
            "turns the page; turn the pages yourself, and extract each"
        )
    return usable[0] if usable else None


def _texts(page: View) -> set[str]:
    return {normalise(part) for line in page.lines for part in line.parts if isinstance(part, str)}


def _refuse_near_miss(page: View, label: str) -> None:
    """A label that is slightly off must not pass for a listing of one page."""
    wanted = set(_WORD.findall(label.casefold()))
    for element in page.elements:
        for name in (element.name, *element.aliases):
            words = set(_WORD.findall(name.casefold()))
            others = words ^ wanted  # as between "Next" and "Next 20" or "Go to next page"
            if words & wanted - {"page"} and len(others) <= (3 if "page" in others else 1):
                raise ActionError(f"nothing is labelled {label!r}; did you mean {name!r}?")


async def _turn(
    executor: Executor, control: Element, before: View, listing: Listing, number: int
) -> View:
    context = executor.context
    tab, running = context.tab, getattr(context, "outcome", None)
    known = set(map(_content, before.lines))
    failures: list[tuple[bool, str]] = []  # whether it was the page itself, and what happened

    def on_response(response: Response) -> None:
        request = response.request
        if response.status >= 400 and request.resource_type in _CARRY_DATA:
            whole = request.is_navigation_request() and response.frame is tab.page.main_frame
            failures.append((whole, f"{brief(request.url)} answered {response.status}"))

    context.viewer.remember([control])
    tab.page.on("response", on_response)
    try:
        click = await executor.run(Action(type="click", ref=control.ref))
        if not click.success:
            raise ActionError(f"page {number} was not reached: {click.message}")
        deadline = time.monotonic() + LATE_CHANGE_S
        while True:
            page = await _read(context, listing)
            fresh = [line for line in page.lines if _content(line) not in known]
            # A few loose lines, such as "Loading…", are no new page.
            few = len(fresh) <= _MESSAGE_LINES and not any(line.group for line in fresh)
            left = deadline - time.monotonic()
            if failures or left <= 0 or not (few and control.document.alive):
                break
            await context.viewer.await_change(left * 1000)
    finally:
        tab.page.remove_listener("response", on_response)
        if running:  # the action that this click is a part of
            context.outcome = running
    # An error page has no "Next" either. A failed request beside new records is someone else's.
    for whole, what in failures:
        if whole or few:
            raise ActionError(f"page {number} did not load: {what}; try again")
    return page


def _fingerprint(page: View) -> int:
    return hash(tuple(map(_content, page.lines)))


def _content(line: Line) -> str:
    return "\n".join([line.text, *(str(each.states.get("value", "")) for each in line.elements)])


def _extends(page: View, before: View, label: str) -> bool:
    """Whether the page still holds all of the earlier one, as after "Load more"."""
    then, now = _without_control(before, label), _without_control(page, label)
    lost = list((then - now).elements())
    if len(lost) == 1 and page.url == before.url and now.total() > then.total() > 3:
        # A counter, such as "Showing 20 of 50".
        return _NUMBER.sub("", lost[0]) in {_NUMBER.sub("", text) for text in now - then}
    return not lost


def _without_control(page: View, label: str) -> Counter[str]:
    """The control may go, or be renamed, once all has been loaded."""
    return Counter(
        _content(Line([parts]))
        for line in page.lines
        if (parts := [p for p in line.parts if isinstance(p, str) or not p.is_labelled(label)])
    )
