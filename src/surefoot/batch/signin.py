"""Signing in once for all workers, and noticing when the site has signed us out."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from surefoot.actions.outcome import ApprovalRequest
from surefoot.batch.pool import SIGNED_OUT, Pool
from surefoot.browser.slate import SiteState, capture
from surefoot.errors import BrowserError, SurefootError
from surefoot.facades.page import Page
from surefoot.results import AgentResult

Opener = Callable[[Page], Awaitable[bool]]  # opens the row's page, and tells if it was redirected
Setup = Callable[[Page, Callable[[ApprovalRequest], bool]], Awaitable[AgentResult]]


class SetupFailed(SurefootError):
    """No row can run."""


@dataclass(frozen=True)
class _Look:
    address: str
    texts: frozenset[str]

    @classmethod
    async def at(cls, page: Page) -> _Look:
        view = await page.observe()
        names = [element.name for element in view.elements]
        texts = [view.title, *names, *(line.text for line in view.lines)]
        return cls(_place(view.url), frozenset(filter(None, texts)))


@dataclass
class Visit:
    """A state to run rows in, and what its loss looks like: the first page without it."""

    state: SiteState
    only_outside: frozenset[str] = frozenset()
    only_inside: frozenset[str] = frozenset()
    doors: frozenset[str] = frozenset()  # addresses of the pages that ask to sign in
    redirects: bool = False  # whether the server sends strangers away from the first page
    over: bool = False

    def is_door(self, url: str) -> bool:
        return _place(url) in self.doors

    async def has_ended(self, page: Page, *, on_first_page: bool) -> bool:
        """Whether this page shows that we are signed out."""
        if not (self.doors or self.only_outside):
            return False
        try:
            look = await _Look.at(page)
        except BrowserError:
            return False
        outside, inside = (len(look.texts & x) for x in (self.only_outside, self.only_inside))
        # A later page of the task may share a word or two with the sign-in page.
        enough = on_first_page or 2 * outside > len(self.only_outside)
        ended = look.address in self.doors or (outside > inside and enough)
        self.over |= ended
        return ended


class SignIn:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._turn = asyncio.Lock()
        self._visit: Visit | None = None
        self._failure = ""  # kept, since trying a wrong password again may lock the account

    async def visit(self, address: str | None, open_page: Opener, setup: Setup | None) -> Visit:
        """The current visit. The first worker to find none makes it, while the others wait."""
        async with self._turn:
            if self._failure:
                raise SetupFailed(self._failure)
            if self._visit is None or self._visit.over:
                given = await self._pool.given_state(address)
                self._visit = await self._enter(given, open_page, setup) if setup else Visit(given)
            return self._visit

    async def _enter(self, given: SiteState, open_page: Opener, setup: Setup) -> Visit:
        async with self._pool.lend(SIGNED_OUT) as seat:
            sent_away = await open_page(seat.page)
            outside = await _Look.at(seat.page)

        typed_at: list[str] = []

        def watch(request: ApprovalRequest) -> bool:
            if request.action.type == "type":
                typed_at.append(_place(request.url))
            return True

        async with self._pool.lend(given) as seat:
            await open_page(seat.page)
            result = await setup(seat.page, watch)
            if not result.completed:
                failure = f"The setup ended as {result.stop_reason}: {result.message}"
                if await seat.slate.is_lost():
                    raise BrowserError(failure)
                self._failure = failure
                raise SetupFailed(failure)
            state = await capture(seat.page)

        async with self._pool.lend(state) as seat:
            await open_page(seat.page)
            inside = await _Look.at(seat.page)
        if sent_away and inside == outside and inside.address in typed_at:
            self._failure = (
                f"The setup ended, but the site still sends us to {inside.address}. "
                "Check the setup and its secrets."
            )
            raise SetupFailed(self._failure)
        return Visit(
            state,
            only_outside=outside.texts - inside.texts,
            only_inside=inside.texts - outside.texts,
            doors=frozenset({outside.address, *typed_at[:1]} - {inside.address}),
            redirects=sent_away and outside.address != inside.address,
        )


def _place(url: str) -> str:
    """An address without its queries. A fragment stays, since it may be an app's route."""
    return re.sub(r"\?[^#]*", "", url)
