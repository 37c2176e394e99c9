"""The browser behind the server. It is held between calls, so guards, dialogs and refs last."""

from __future__ import annotations

from collections import deque
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from surefoot.actions.executor import Executor
from surefoot.actions.listing import read_listing
from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.agent.run import Run, prepare
from surefoot.agent.task import Task
from surefoot.agent.workspace import Start, Workspace
from surefoot.browser.address import to_url
from surefoot.browser.session import BrowserProvider
from surefoot.errors import BrowserError, SurefootError
from surefoot.extraction import Extractor
from surefoot.extraction.parts import parts_of
from surefoot.extraction.scrolling import read_scrolled
from surefoot.facades.browser import Browser
from surefoot.models.config import resolve_model
from surefoot.models.output import OutputSchema
from surefoot.models.schemas import compact
from surefoot.planners.dom.prompt import defuse, page_text
from surefoot.results import Action
from surefoot.safety.secrets import Vault

MAX_REPLY = 40_000  # characters; assistants refuse much longer results


@dataclass
class Reply:
    text: str
    failed: bool = False
    image: bytes | None = None  # a PNG


class Session:
    """Starts the browser at the first call. Calls must come one at a time."""

    def __init__(
        self, provider: BrowserProvider, options: AgentOptions, params: TaskParams, url: str | None
    ) -> None:
        self._options = prepare(options)
        self._params = params
        self._url = url and to_url(url)
        self._browser = Browser(provider, **options)
        self._workspace: Workspace | None = None
        self._executor: Executor | None = None
        self._held = AsyncExitStack()
        self._announced = 0  # downloads
        self._unread: deque[str] = deque()  # of the last extract

    @property
    def about(self) -> str:
        """What the user has provided, for the assistant to read."""
        secrets = [f"{{{name}}}" for name in self._options.get("secrets", ())]
        files = [Path(file).name for file in self._params.get("files", ())]
        lists = {"Type a secret as its placeholder": secrets, "Files that you can upload": files}
        return "".join(f"\n{text}: {', '.join(names)}" for text, names in lists.items() if names)

    async def close(self) -> None:
        try:
            await self._release()
        finally:
            await self._browser.close()

    async def look(self) -> Reply:
        return await self._with_view(Reply(""))

    async def act(self, action: Action) -> Reply:
        outcome = await (await self._hold()).run(action)
        return await self._with_view(Reply(outcome.message, not outcome.success, outcome.image))

    async def extract(
        self, instruction: str, next_page: str | None, max_pages: int | None
    ) -> Reply:
        """Our model's answer; or, with no model, all the text for the assistant's own."""
        executor = await self._hold()
        if choice := resolve_model(self._options.get("model")):
            extractor = Extractor(OutputSchema(), choice)
            extractor.executor = executor
            found = await extractor.read(instruction, next_page, max_pages)
            return await self._with_view(Reply(" ".join([*found.gaps, found.data])))
        listing = await read_listing(executor, next_page, max_pages)
        viewer = executor.context.viewer
        viewer.remember(listing.pages[-1].elements)
        if not (max_pages and listing.gaps):
            await read_scrolled(executor.context, listing)
        self._unread = deque(listing.gaps)
        for page in listing.pages:
            self._unread += (
                part.text for part in parts_of(page, viewer.notation, whole_addresses=True)
            )
        return self.read_on()

    def read_on(self) -> Reply:
        if not self._unread:
            return Reply("Nothing is left to read. Call extract first.", failed=True)
        texts = [self._unread.popleft()]
        while self._unread and sum(map(len, [*texts, self._unread[0]])) <= MAX_REPLY:
            texts.append(self._unread.popleft())
        if self._unread:
            texts.append(f"{sum(map(len, self._unread))} more characters follow: call read_on.")
        return Reply("\n".join(texts))

    async def run_task(self, instruction: str, params: dict[str, Any]) -> Reply:
        tabs = (await self._hold()).context.tabs
        assert self._workspace
        held = {tab.page: tab for tab in tabs.all}
        start = replace(
            self._workspace.start,
            page=tabs.current.page,
            ended_on=lambda page, _: tabs.switch_to(held[page]) if page in held else None,
        )
        result = await Task(Run(start, self._options, instruction, {**self._params, **params}))
        tabs.take_notices()  # the task has dealt with them
        tabs.take_blocked()
        tabs.take_chooser()
        tabs.dialogs_in_a_row = 0
        summary = result.model_dump(
            mode="json", include={"completed", "stop_reason", "message", "output", "recording"}
        )
        return await self._with_view(Reply(compact(summary), not result.completed))

    def failure(self, error: Exception) -> Reply:
        return Reply(Vault(self._options.get("secrets")).redact(str(error)), failed=True)

    async def recover(self, error: BrowserError) -> Reply:
        """Leave a tab or browser that has broken, so that the next call has a new one."""
        await self._release()
        reply = self.failure(error)
        if self._workspace:
            reply.text += " The next call begins in a new, blank tab."
        return reply

    async def _with_view(self, reply: Reply) -> Reply:
        context = (await self._hold()).context
        try:
            page = page_text((await context.viewer.observe()).text)
        except SurefootError as error:  # what the action did must still be told
            broken = await self.recover(error) if isinstance(error, BrowserError) else None
            page, reply.failed = (broken or self.failure(error)).text, True
        saved = [f"Downloaded {path}" for path in context.tabs.downloads[self._announced :]]
        self._announced += len(saved)
        notes = context.vault.redact("\n".join([*context.tabs.take_notices(), *saved]))
        reply.text = "\n".join(filter(None, [defuse(reply.text), defuse(notes), page]))
        return reply

    async def _hold(self) -> Executor:
        if self._executor is None:
            if self._workspace is None:
                self._workspace = await self._first_workspace()
            else:  # the same workspace, since its policy remembers where the session began
                self._workspace.start = replace(self._workspace.start, page=await self._new_tab())
            self._executor = await self._held.enter_async_context(self._workspace.open())
            self._announced = 0
        return self._executor

    async def _first_workspace(self) -> Workspace:
        await self._browser.launch()
        page = await self._browser.goto(self._url) if self._url else self._browser.page
        # Only the user's own flags say where secrets may go: an assistant may have been misled.
        home = (self._url,) if self._url else ()
        start = Start(page._raw, home, adopt_others=True, user_instructs=False)
        return Workspace(start, self._options, self._params)

    async def _new_tab(self) -> Any:
        with suppress(SurefootError):
            return (await self._browser.new_page())._raw
        await self._browser.close()
        return (await self._browser.launch()).page._raw

    async def _release(self) -> None:
        self._executor = None
        await self._held.aclose()
