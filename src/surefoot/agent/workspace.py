"""All that it takes to look at a page and act on it under the caller's rules."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PydanticUserError

from surefoot.actions.builtin import BUILTIN
from surefoot.actions.by_position import BY_POSITION
from surefoot.actions.context import ActionContext
from surefoot.actions.executor import Executor
from surefoot.actions.registry import ActionSpec, Registry
from surefoot.agent.hooks import ask_user_action, hook
from surefoot.agent.options import AgentOptions, StrPath, TaskParams
from surefoot.browser.guard import Guard
from surefoot.browser.tabs import Tabs
from surefoot.errors import BrowserError, UsageError
from surefoot.safety.addresses import addresses_in
from surefoot.safety.secrets import Vault
from surefoot.safety.sites import SitePolicy
from surefoot.view.viewer import Viewer

if TYPE_CHECKING:
    from playwright.async_api import Page


@dataclass(frozen=True)
class Start:
    """Where work begins, and what the owner of that page wants of it."""

    page: Page
    home: tuple[str, ...]  # the addresses that the user opened or named to get there
    adopt_others: bool = False  # whether the context's idle tabs are offered too
    present: Callable[[Page], Any] = lambda page: page  # wraps a page for the user's own code
    # Told of the tab that the work ended on, and of the home to carry over to it.
    ended_on: Callable[[Page, tuple[str, ...]], None] = lambda page, home: None
    # False when another model wrote the instruction: then the sites that it names get no secrets.
    user_instructs: bool = True


class Workspace:
    """Making one checks the settings and touches nothing. `open` takes hold of the page."""

    def __init__(
        self,
        start: Start,
        options: AgentOptions,
        params: TaskParams | None = None,
        *,
        instruction: str = "",
        extra_actions: Iterable[ActionSpec] = (),
    ) -> None:
        self.start = start
        self.options = options
        self.params = params or TaskParams()
        self.variables = {k: str(v) for k, v in self.params.get("variables", {}).items()}
        self.files = _by_name(self.params.get("files", ()))
        self.registry = registry_for(options, extra_actions)
        self.downloads: list[Path] = []  # these two are filled when the workspace is left
        self.lost_downloads: list[str] = []

        # Variables are left unfilled: a value from a row of data names no site.
        named = addresses_in(instruction) if start.user_instructs else ()
        self.home = tuple(dict.fromkeys([*start.home, *named]))
        self.vault = Vault(options.get("secrets"), self.home)
        self.policy = SitePolicy(
            options.get("allowed_domains"),
            start.page.url,
            " ".join(self.home),
            options.get("strict_domains", False),
        )
        if both := self.variables.keys() & self.vault.names:
            raise UsageError(f"{min(both)!r} is both a variable and a secret. Rename one of them.")

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Executor]:
        """Yield the executor, which has the context and the registry. Leaving lifts the guards."""
        tabs = Tabs(
            self.start.page,
            downloads_dir=Path(self.options.get("downloads_dir", "downloads")).expanduser(),
            adopt_others=self.start.adopt_others,
            redact=self.vault.redact,
        )
        async with AsyncExitStack() as stack:
            stack.callback(lambda: self.downloads.extend(tabs.downloads))
            stack.callback(lambda: self.lost_downloads.extend(tabs.kept.lost))
            await stack.enter_async_context(tabs)
            await stack.enter_async_context(Guard(tabs, self.policy))
            executor = self._executor(tabs)
            stack.push_async_callback(executor.clear_cursor)
            stack.callback(self._report_last_tab, tabs)
            yield executor

    def _report_last_tab(self, tabs: Tabs) -> None:
        with suppress(BrowserError):  # none is left
            self.start.ended_on(tabs.current.page, self.home)

    def _executor(self, tabs: Tabs) -> Executor:
        context = ActionContext(
            tabs=tabs,
            viewer=Viewer(tabs, self.vault),
            vault=self.vault,
            policy=self.policy,
            variables=self.variables,
            files=self.files,
            highlight_cursor=self.params.get("highlight_cursor", False),
            present=self.start.present,
        )
        approve = self.options.get("approve")
        return Executor(
            context,
            self.registry,
            approve=hook("approve", approve) if approve else None,
            wait_between_actions_ms=self.options.get("wait_between_actions_ms", 0),
        )


def registry_for(options: AgentOptions, extra_actions: Iterable[ActionSpec] = ()) -> Registry:
    ask_user = options.get("ask_user")
    asking = [ask_user_action(ask_user)] if ask_user else []
    own = BY_POSITION if options.get("mode") == "cua" else BUILTIN
    registry = Registry([*own, *asking, *options.get("actions", ()), *extra_actions])
    for spec in (each for each in registry if not each.builtin):
        try:
            spec.schema()
        except (PydanticUserError, NameError) as error:  # NameError: a field that starts with _
            raise UsageError(
                f"A model cannot fill in the parameters of the action {spec.name}. Give them "
                "plain names, and types such as str, int, list or a Pydantic model."
            ) from error
    return registry


def _by_name(files: Iterable[StrPath]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for file in files:
        path = Path(file).expanduser().absolute()
        if not path.is_file():
            raise UsageError(f"There is no file {file} to upload. Correct the path.")
        if not named.setdefault(path.name, path).samefile(path):
            raise UsageError(f"Two files to upload are called {path.name}. Rename one of them.")
    return named
