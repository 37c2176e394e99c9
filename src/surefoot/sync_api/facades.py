"""Sync faces on the async classes. Each member forwards to its namesake, and does no work."""

from __future__ import annotations

import asyncio
import functools
import inspect
from collections.abc import Awaitable, Callable, Generator, Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack, cast

from playwright import async_api, sync_api

import surefoot as core
from surefoot import AgentOptions, AgentResult, BatchOptions, RowResult, TaskStatus, UsageError
from surefoot.batch.rows import RowSource
from surefoot.sync_api import bridge
from surefoot.sync_api.bridge import Driver
from surefoot.sync_api.callbacks import adapted

P = ParamSpec("P")
T = TypeVar("T")

_GLANCE_S = 0.01  # that a look at a task's status lets it work


def _forward(method: Callable[..., Any]) -> Any:
    @functools.wraps(method)
    def forward(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        bound = getattr(self._core, method.__name__)
        call = functools.partial(bound, *args, **adapted(kwargs, present))
        result = self._driver.run(call) if inspect.iscoroutinefunction(bound) else call()
        return present(result, self._driver)

    return forward


def _blocking(
    method: Callable[Concatenate[Any, P], Awaitable[T]],
) -> Callable[Concatenate[Any, P], T]:
    """The async method, with its signature and docstring, as one that waits."""
    return cast("Callable[Concatenate[Any, P], T]", _forward(method))


def _giving(
    kind: Callable[[], type[T]], method: Callable[Concatenate[Any, P], Any]
) -> Callable[Concatenate[Any, P], T]:
    """The same for any method. `kind` tells type checkers what its result's sync face is."""
    return cast("Callable[Concatenate[Any, P], T]", _forward(method))


def present(value: Any, driver: Driver | None = None) -> Any:
    """The sync face of a value that has one."""
    if isinstance(value, core.Page):
        return vars(value).get("_sync_face") or Page.__new__(Page)._bind(value)
    if isinstance(value, async_api.Response):
        return bridge.as_sync(value)
    if driver and isinstance(value, core.Task):
        return Task(value, driver)
    if driver and isinstance(value, core.Agent):
        return Agent.__new__(Agent)._bind(value, driver)
    return value


class Task:
    """A task advances only while this thread is in a call of Surefoot's or Playwright's."""

    def __init__(self, task: core.Task, driver: Driver) -> None:
        self.id = task.id
        self._core = task
        self._ending = task._runner
        self._driver = driver

    pause = _giving(lambda: TaskStatus, core.Task.pause)
    resume = _giving(lambda: TaskStatus, core.Task.resume)
    cancel = _giving(lambda: TaskStatus, core.Task.cancel)

    def result(self) -> AgentResult:
        """Wait for the end, as `await task` does."""
        return (
            self._ending.result() if self._ending.done() else self._driver.run(lambda: self._core)
        )

    def wait(self, timeout_s: float) -> bool:
        """Let it work for at most this long. Gives whether it has ended."""
        if not self._ending.done():
            self._driver.run(lambda: asyncio.wait([self._ending], timeout=timeout_s))
        return self._ending.done()

    @property
    def status(self) -> TaskStatus:
        # Or a loop that polls it would never end.
        if self._core.active and self._driver.can_run and not self._core.is_caller():
            self.wait(_GLANCE_S)
        return self._core.status

    @property
    def active(self) -> bool:
        return self.status in (TaskStatus.PENDING, TaskStatus.RUNNING, TaskStatus.PAUSED)

    @property
    def report(self) -> Path | None:
        return self._core.report

    @property
    def usage(self) -> core.Usage | None:
        return self._core.usage

    def __repr__(self) -> str:
        return repr(self._core)


class Page(sync_api.Page):
    """A sync Playwright page that also takes instructions. It is never closed for you."""

    def __init__(self, page: sync_api.Page, **options: Unpack[AgentOptions]) -> None:
        self._bind(core.Page(_async_page(page), **adapted(options, present)))

    def _bind(self, page: core.Page) -> Self:
        bridge.become(self, page)
        vars(page)["_sync_face"] = self
        self._core = page
        self._driver = Driver(self)
        return self

    ai = _blocking(core.Page.ai)
    perform = _blocking(core.Page.perform)
    extract = _forward(core.Page.extract)
    observe = _blocking(core.Page.observe)
    goto = _forward(core.Page.goto)

    # Playwright's events and lists hand out the plain page, which is the same tab.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, sync_api.Page) and bridge.as_sync(self) is bridge.as_sync(other)

    def __hash__(self) -> int:
        return hash(bridge.as_sync(self))


def _async_page(page: object) -> Any:
    if not isinstance(page, sync_api.Page):
        raise UsageError(
            f"Expected a page from playwright.sync_api, not a {type(page).__name__} from "
            f"{type(page).__module__}. For an async page, import from surefoot."
        )
    return page._core if isinstance(page, Page) else bridge.as_async(page)


class Agent:
    """Each task begins on `page`, which stays yours: it is never closed for you."""

    def __init__(self, page: sync_api.Page, **options: Unpack[AgentOptions]) -> None:
        self._bind(core.Agent(_async_page(page), **adapted(options, present)), Driver(page))

    def _bind(self, agent: core.Agent, driver: Driver) -> Self:
        self._core = agent
        self._driver = driver
        return self

    execute = _blocking(core.Agent.execute)
    start = _giving(lambda: Task, core.Agent.start)


class Browser:
    """Use `with`, or `launch` and `close`. The options are defaults for agents."""

    def __init__(self, browser_provider: Any = "local", **options: Unpack[AgentOptions]) -> None:
        self._core = core.Browser(browser_provider, **adapted(options, present))
        self._driver = Driver()
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self.launch()

    def __exit__(self, *error: object) -> None:
        self.close()

    def launch(self) -> Self:
        """Start the browser, with one tab. Does nothing if it has been started."""
        with ExitStack() as resources:
            resources.enter_context(self._driver.with_playwright())
            self._driver.run(self._core.launch)
            resources.callback(self._driver.run, self._core.close)
            self._resources.push(resources.pop_all())
        return self

    def close(self) -> None:
        """Close the browser. A task that is still running ends as `error`."""
        self._resources.close()

    @property
    def page(self) -> Page:
        page: Page = present(self._core.page)
        return page

    @property
    def pages(self) -> list[Page]:
        return [present(page) for page in self._core.pages]

    @property
    def live_url(self) -> str | None:
        return self._core.live_url

    goto = _giving(lambda: Page, core.Browser.goto)
    new_page = _giving(lambda: Page, core.Browser.new_page)
    storage_state = _blocking(core.Browser.storage_state)
    agent = _giving(lambda: Agent, core.Browser.agent)
    execute_task = _blocking(core.Browser.execute_task)
    execute_task_async = _giving(lambda: Task, core.Browser.execute_task_async)

    @contextmanager
    def isolated_page(self, storage_state: sync_api.StorageState | None = None) -> Iterator[Page]:
        """A tab that shares no cookies or storage with any other, closed with its popups after."""
        stack, page = AsyncExitStack(), self._core.isolated_page(storage_state)
        try:
            yield present(self._driver.run(lambda: stack.enter_async_context(page)))
        finally:
            self._driver.run(stack.aclose)


def run_batch(
    rows: RowSource, instruction: str, **options: Unpack[BatchOptions]
) -> Generator[RowResult, None, None]:
    """Do the task for each row, and give every row's result, in the input's order."""
    driver = Driver()
    with driver.with_playwright():
        results = core.run_batch(rows, instruction, **adapted(options, present))
        try:
            while result := driver.run(lambda: anext(results, None)):
                yield result
        finally:
            driver.run(results.aclose)
