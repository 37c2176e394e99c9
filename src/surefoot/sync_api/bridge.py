"""Running our async code on sync Playwright's own event loop. All private use of it is here.

Sync Playwright is async Playwright whose loop turns, in a greenlet, while a call waits. A whole
task is one such call, so dialogs and guards are served while the model thinks.
"""

from __future__ import annotations

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet
from playwright._impl import _async_base, _sync_base
from playwright._impl._impl_to_api_mapping import ImplToApiMapping
from playwright.sync_api import Playwright, sync_playwright
from playwright.sync_api._context_manager import PlaywrightContextManager

from surefoot.browser.session import LENT_PLAYWRIGHT
from surefoot.errors import UsageError

T = TypeVar("T")


class _OwnCache(ImplToApiMapping):
    """Both APIs cache their wrapper in one slot, so each would hand out the other's objects.

    Objects of an async Playwright are treated as before.
    """

    def from_maybe_impl(self, obj: Any, visited: Any = None) -> Any:
        kind = self._mapping.get(getattr(obj, "_api_impl_class", type(obj)))
        if kind is None or not getattr(obj, "_dispatcher_fiber", None):
            return super().from_maybe_impl(obj, visited)
        if "_surefoot_async" not in vars(obj):
            obj._surefoot_async = kind(obj)
        return obj._surefoot_async


def as_async(sync_object: Any) -> Any:
    """The same page, or other Playwright object, with the async API."""
    _async_base.mapping.__class__ = _OwnCache
    return _async_base.mapping.from_impl(sync_object._impl_obj)


def as_sync(async_object: Any) -> Any:
    return _sync_base.mapping.from_impl(async_object._impl_obj)


def become(page: Any, async_page: Any) -> None:
    """Make an instance of a subclass of the sync `Page` stand for this tab."""
    _sync_base.SyncBase.__init__(page, async_page._impl_obj)


class Driver:
    """Turns the event loop behind a sync Playwright object."""

    def __init__(self, sync_object: Any = None) -> None:
        self._object = sync_object
        self._thread = threading.current_thread()

    @contextmanager
    def with_playwright(self) -> Iterator[None]:
        """For work that starts a browser, rather than being given a page."""
        with _shared_playwright() as self._object:
            self._thread = threading.current_thread()
            yield

    @property
    def can_run(self) -> bool:
        dispatcher = self._object and self._object._dispatcher_fiber  # false once it has ended
        here = threading.current_thread() is self._thread
        return bool(dispatcher) and here and getcurrent() is not dispatcher

    def run(self, work: Callable[[], Awaitable[T]]) -> T:
        """Turn the loop until the work is done."""
        if not (self._object and self._object._dispatcher_fiber):
            raise UsageError("The browser is not running. Use `with Browser() as browser:`.")
        if not self.can_run:
            raise UsageError(
                "A sync call cannot be made from an async function or from another thread. "
                "Make it where the page was made, or in a plain `def` callback."
            )

        running: list[asyncio.Task[Any]] = []

        async def call() -> T:
            running.extend(filter(None, [asyncio.current_task()]))
            if isinstance(self._object, Playwright):
                LENT_PLAYWRIGHT.set(as_async(self._object))
            return await work()

        try:
            result: T = self._object._sync(call())
        except KeyboardInterrupt:
            if running:  # it has been cancelled, but can tidy up only while the loop turns
                self._object._sync(asyncio.wait(running))
            raise
        return result


async def outside_the_loop(function: Callable[[], T]) -> T:
    """Call a sync function in a greenlet of its own, from which it can make sync calls."""
    done: asyncio.Future[tuple[Any, BaseException | None]] = asyncio.Future()

    def body() -> None:
        outcome: tuple[Any, BaseException | None]
        try:
            outcome = function(), None
        except BaseException as error:  # such as pytest.fail's, which must not end the loop
            outcome = None, error
        if not done.cancelled():
            done.set_result(outcome)

    runner = greenlet(body)
    runner.gr_context = contextvars.copy_context()
    asyncio.get_running_loop().call_soon(runner.switch)
    result, error = await done
    if error:
        raise error
    return result  # type: ignore[no-any-return]


@contextmanager
def _shared_playwright() -> Iterator[Playwright]:
    """A thread can have one sync Playwright: the caller's own, such as pytest's, or else ours."""
    playwright = _running_playwright()
    if playwright is None:
        playwright = sync_playwright().start()
        vars(playwright)["_surefoot_users"] = 0
    state = vars(playwright)
    if "_surefoot_users" not in state:
        yield playwright
        return
    state["_surefoot_users"] += 1
    try:
        yield playwright
    finally:
        state["_surefoot_users"] -= 1
        if not state["_surefoot_users"]:
            playwright.stop()


def _running_playwright() -> Playwright | None:
    try:
        tasks = asyncio.all_tasks()
    except RuntimeError:  # no loop is running
        return None
    for task in tasks:
        for frame in task.get_stack():
            if isinstance(owner := frame.f_locals.get("self"), PlaywrightContextManager):
                return owner._playwright
    raise UsageError(
        "surefoot.sync_api cannot be used inside an event loop, as in a notebook. "
        "Use `from surefoot import Browser`, with await."
    )
