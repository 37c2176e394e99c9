"""Playwright's page, with tasks in words added."""

from __future__ import annotations

import logging
import warnings
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar, Unpack, overload

from playwright.async_api import Dialog, Response
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page as PlaywrightPage

from surefoot.agent.extracting import Extraction
from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.agent.run import Run, prepare
from surefoot.agent.task import Task
from surefoot.agent.workspace import Start, Workspace
from surefoot.browser.tab import goto, watch
from surefoot.errors import BrowserError, UsageError
from surefoot.facades.trail import Trail
from surefoot.results import AgentResult
from surefoot.safety.addresses import host_patterns, parse
from surefoot.view.elements import View

PERFORM_STEPS = 5

T = TypeVar("T")
logger = logging.getLogger(__name__)


class Page(PlaywrightPage):
    """A Playwright page that also takes instructions. Surefoot never closes a page of yours."""

    def __init__(self, page: PlaywrightPage, **options: Unpack[AgentOptions]) -> None:
        if not isinstance(page, PlaywrightPage):
            raise UsageError(
                f"Expected a page from playwright.async_api, not a {type(page).__name__} from "
                f"{type(page).__module__}. For a sync page, use surefoot.sync_api."
            )
        if isinstance(page, Page):
            self._bind(page._raw, prepare({**page._options, **options}), page._trail)
        else:
            self._bind(page, prepare(options), Trail())

    def _bind(self, raw: PlaywrightPage, options: AgentOptions, trail: Trail) -> None:
        super().__init__(raw._impl_obj)  # Playwright has no public way to subclass its pages
        self._raw: PlaywrightPage = raw
        self._options: AgentOptions = options
        self._trail: Trail = trail

    async def ai(self, instruction: str, **params: Unpack[TaskParams]) -> AgentResult:
        """Do a whole task, beginning on this page."""
        return await start_task(self, instruction, params)

    async def perform(self, instruction: str, **params: Unpack[TaskParams]) -> AgentResult:
        """Do one small thing, such as "click Save". Raises `TaskFailedError` if it is not done."""
        params.setdefault("max_steps", PERFORM_STEPS)
        return (await self.ai(instruction, **params)).raise_for_status()

    @overload
    async def extract(
        self,
        instruction: str,
        schema: type[T],
        *,
        next_page: str | None = None,
        max_pages: int | None = None,
    ) -> T: ...
    @overload
    async def extract(
        self,
        instruction: str,
        schema: Any = None,
        *,
        next_page: str | None = None,
        max_pages: int | None = None,
    ) -> Any: ...
    async def extract(
        self,
        instruction: str,
        schema: Any = None,
        *,
        next_page: str | None = None,
        max_pages: int | None = None,
    ) -> Any:
        """Data from the whole page: the validated object, or text when there is no schema.

        It changes nothing, except that it clicks `next_page` until the listing ends. It raises
        when it fails, and warns of what it left unread, such as the pages past `max_pages`.
        """
        extraction = Extraction(self._options, instruction, schema, next_page, max_pages)
        data = await extraction.run(workspace_on(self))
        for gap in extraction.gaps:
            logger.warning("%s", gap)
            warnings.warn(gap, stacklevel=2)
        return data

    async def observe(self) -> View:
        """The page as a model would see it; `.text` is what the model reads."""
        async with workspace_on(self).open() as executor:
            view, redact = await executor.context.viewer.observe(), executor.context.vault.redact
        return replace(view, url=redact(view.url), title=redact(view.title))

    async def goto(self, url: str, **options: Any) -> Response | None:
        """Playwright's `goto`. The site becomes the one where secrets may be typed."""
        await watch(self)
        response = await super().goto(url, **options)
        self._trail.opened(self._raw, url)
        return response

    # Playwright's events and lists hand out the plain page, which is the same tab.
    def __eq__(self, other: object) -> bool:
        return self._raw is (other._raw if isinstance(other, Page) else other)

    def __hash__(self) -> int:
        return hash(self._raw)


def wrap(raw: PlaywrightPage, options: AgentOptions, trail: Trail) -> Page:
    """A `Page` with options that have been checked already."""
    page = Page.__new__(Page)
    page._bind(raw, options, trail)
    return page


async def open_address(page: Page, url: str, *, chosen: bool = True) -> Response | None:
    """Open a page to work on. Its site gets the secrets only if the user has `chosen` it."""
    response = await goto(page, url)
    page._trail.opened(page._raw, url, chosen=chosen)
    return response


@asynccontextmanager
async def keeping_to_the_list(page: Page, url: str) -> AsyncIterator[None]:
    """While the user's own address loads, its redirects and frames obey `allowed_domains`."""
    listed, address = page._options.get("allowed_domains"), parse(url)
    if listed is None or not (address and address.host):
        yield
        return
    hosts = [*map(str, host_patterns(listed, "allowed_domains")), address.host]

    async def answer(dialog: Dialog) -> None:  # as Playwright does when nobody listens
        with suppress(PlaywrightError):
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())

    options: AgentOptions = {**page._options, "allowed_domains": list(dict.fromkeys(hosts))}
    async with Workspace(Start(page._raw, (url,)), options).open() as executor:
        page._raw.on("dialog", answer)
        try:
            yield
        except BrowserError as error:
            raise BrowserError(executor.context.tabs.take_blocked() or str(error)) from None
        finally:
            page._raw.remove_listener("dialog", answer)


def start_task(
    page: Page, instruction: str, params: Mapping[str, Any], *, adopt_others: bool = False
) -> Task:
    return Task(Run(_start(page, adopt_others), page._options, instruction, params))


def workspace_on(page: Page, *, adopt_others: bool = False) -> Workspace:
    """For looking and acting outside a task, under the page's options."""
    return Workspace(_start(page, adopt_others), page._options)


def _start(page: Page, adopt_others: bool) -> Start:
    first, trail = page._raw, page._trail
    return Start(
        first,
        trail.home(first),
        adopt_others,
        present=lambda raw: page if raw is first else wrap(raw, page._options, trail),
        ended_on=lambda last, home: trail.task_ended(first, last, home),
    )
