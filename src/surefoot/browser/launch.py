"""Finding and starting a browser on this machine."""

from __future__ import annotations

import inspect
import json
import logging
import os
import shutil
import sys
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, cast

from playwright.async_api import BrowserType, Playwright, StorageState, ViewportSize
from playwright.async_api import Error as PlaywrightError

from surefoot.browser import features
from surefoot.browser.session import BrowserProvider, Session, cause_of
from surefoot.errors import BrowserError, UsageError

logger = logging.getLogger(__name__)

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
)
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
# Playwright's own switches already turn off updates, sync, metrics and field trials.
# Three services have no switch, so they get an address that Chromium refuses to connect to: it
# never uses port 1.
_NOWHERE = "https://nowhere.invalid:1"
_QUIET = (
    "--disable-domain-reliability",
    "--no-pings",
    f"--autofill-server-url={_NOWHERE}",  # is told the shape of every form
    f"--component-updater=url-source={_NOWHERE}",
    f"--gaia-url={_NOWHERE}",  # the browser's own Google account; signing in on a page still works
)
_FEATURES = (
    # No guard sees what a page's speculation rules prefetch, so the queue for that gets no slots.
    "PrefetchSchedulerTesting:kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0"
    "/kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0",
    # Playwright's own, since Chromium heeds only the last --enable-features.
    "CDPScreenshotNewSurface",
    "SkipListAccountsWithoutGaiaCookies",
)
_QUIET_PROFILE = {
    "profile": {"password_manager_leak_detection": False},  # asks Google about each typed password
    "net": {"network_prediction_options": 2},  # no preloading
}

_NO_SANDBOX = ("sandboxing failed", "Failed to move to new namespace", "SUID sandbox helper")
_PROFILE_IN_USE = ("ProcessSingleton", "profile is already in use", "exitCode=21")


def find_browser() -> str | None:
    """The path of `SUREFOOT_BROWSER`, or else of an installed Chrome, Chromium or Edge."""
    if named := os.environ.get("SUREFOOT_BROWSER"):
        return shutil.which(named) or named
    return next(filter(None, map(shutil.which, _usual_places())), None)


def _usual_places() -> Iterator[str]:
    for app in _MAC_APPS if sys.platform == "darwin" else ():
        for folder in (Path("/Applications"), Path.home() / "Applications"):
            yield str(folder / f"{app}.app" / "Contents" / "MacOS" / app)
    for program in _WINDOWS_PROGRAMS if sys.platform == "win32" else ():
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if root := os.environ.get(variable):
                yield str(Path(root, program))
    yield from _COMMANDS


class LocalOptions(BrowserProvider):
    """A browser on this machine, headless unless told.

    Args:
        user_data_dir: A profile folder, which keeps logins from one run to the next.
        storage_state: Cookies and local storage, as `surefoot login` or Playwright saved them.
        viewport: The size of the pages; 1280 x 720 if left out.
        launch_options: Any option of Playwright's `BrowserType.launch`.
    """

    def __init__(
        self,
        *,
        user_data_dir: str | os.PathLike[str] | None = None,
        storage_state: str | os.PathLike[str] | StorageState | None = None,
        viewport: ViewportSize | None = None,
        **launch_options: Any,
    ) -> None:
        known = list(inspect.signature(BrowserType.launch).parameters)[1:]
        if unknown := sorted(launch_options.keys() - known):
            raise UsageError(
                f"LocalOptions has no option {unknown[0]!r}. "
                f"Use one of: user_data_dir, storage_state, viewport, {', '.join(known)}."
            )
        if isinstance(launch_options.get("args"), str):
            raise UsageError("args must be a list of Chromium's switches, not one string.")
        if viewport is not None and not _is_size(viewport):
            raise UsageError(
                f"viewport must look like {{'width': 1280, 'height': 720}}, not {viewport!r}."
            )
        self.user_data_dir = None if user_data_dir is None else Path(user_data_dir).expanduser()
        if self.user_data_dir and self.user_data_dir.is_file():
            raise UsageError(
                f"The profile {user_data_dir} is a file. Name a folder, or load the file as a "
                "storage state."
            )
        self.storage_state = None if storage_state is None else _read_state(storage_state)
        self.viewport: ViewportSize = viewport or {"width": 1280, "height": 720}
        self.launch_options = {k: v for k, v in launch_options.items() if v is not None}

    @asynccontextmanager
    async def connect(self, playwright: Playwright) -> AsyncIterator[Session]:
        options = self._with_defaults()
        try:
            session = await self._launch_sandboxed_if_possible(playwright.chromium, options)
        except PlaywrightError as error:
            raise BrowserError(self._explain(error, options)) from error
        try:
            yield session
        finally:
            with suppress(PlaywrightError):  # it may have crashed
                await session.browser.close()

    def _with_defaults(self) -> dict[str, Any]:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options = {
            "chromium_sandbox": not is_root,  # Chromium refuses to start with one as root
            "handle_sigint": False,  # Ctrl+C cancels the task first; we close the browser after
            **self.launch_options,
            "args": _switches(self.launch_options.get("args", ())),
        }
        if not options.keys() & {"executable_path", "channel"}:
            if path := find_browser():
                options["executable_path"] = path
            elif self.user_data_dir:
                options["channel"] = "chromium"  # Playwright's headless shell locks no profile
        return options

    async def _launch_sandboxed_if_possible(
        self, chromium: BrowserType, options: dict[str, Any]
    ) -> Session:
        try:
            return await self._launch(chromium, options)
        except PlaywrightError as error:
            if "chromium_sandbox" in self.launch_options or not _mentions(error, _NO_SANDBOX):
                raise
        logger.warning("This system cannot sandbox Chromium, so it runs without its sandbox.")
        return await self._launch(chromium, options | {"chromium_sandbox": False})

    async def _launch(self, chromium: BrowserType, options: dict[str, Any]) -> Session:
        if self.user_data_dir:
            _quieten_if_new(self.user_data_dir)
            context = await chromium.launch_persistent_context(
                self.user_data_dir, viewport=self.viewport, **options
            )
            if self.storage_state:
                await context.set_storage_state(self.storage_state)
        else:
            browser = await chromium.launch(**options)
            context = await browser.new_context(
                viewport=self.viewport, storage_state=self.storage_state
            )
        assert context.browser
        return Session(context.browser, context, {"viewport": self.viewport})

    def _explain(self, error: PlaywrightError, options: Mapping[str, Any]) -> str:
        if self.user_data_dir and _mentions(error, _PROFILE_IN_USE):
            return (
                f"The profile {self.user_data_dir} is in use by another browser. "
                "Close that browser, or use another folder."
            )
        if _mentions(error, ("executable doesn't exist",)):
            if path := options.get("executable_path"):
                return f"There is no browser at {path}. Correct the path, or leave it out."
            return "No Chrome, Chromium or Edge was found. Run `surefoot install` to get one."
        if _mentions(error, ("missing dependencies", "error while loading shared libraries")):
            return "The browser lacks system libraries. Run `surefoot install --with-deps`."
        if _mentions(error, ("XServer", "Missing X server")):
            return "There is no display to show a browser window on. Run headless, or use xvfb-run."
        if _mentions(error, _NO_SANDBOX):
            return (
                "This system cannot sandbox Chromium. Run as a user other than root with user "
                "namespaces allowed, or leave out chromium_sandbox."
            )
        return f"The browser did not start: {cause_of(error)}"


def _switches(own: Sequence[str]) -> list[str]:
    enable = "--enable-features="
    wanted = [switch.removeprefix(enable) for switch in own if switch.startswith(enable)]
    return [*_QUIET, *features.switches(), *own, enable + ",".join([*wanted, *_FEATURES])]


def _quieten_if_new(profile: Path) -> None:
    """A profile that exists keeps its owner's settings."""
    with suppress(OSError):  # it exists, or else the launch will say what is wrong with it
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
        (profile / "Default").mkdir(mode=0o700)
        (profile / "Default" / "Preferences").write_text(json.dumps(_QUIET_PROFILE))


def _mentions(error: PlaywrightError, signs: tuple[str, ...]) -> bool:
    return any(sign.lower() in error.message.lower() for sign in signs)


def _is_size(size: object) -> bool:
    return (
        isinstance(size, Mapping)
        and size.keys() == {"width", "height"}
        and all(isinstance(side, int) and side > 0 for side in size.values())
    )


def _read_state(source: str | os.PathLike[str] | StorageState) -> StorageState:
    advice = "Make one with `surefoot login URL`."
    state: Any = source
    if not isinstance(source, Mapping):
        try:
            state = json.loads(Path(source).expanduser().read_bytes())
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read the storage state {source}: {error}. {advice}") from None
    if not isinstance(state, Mapping) or not state.keys() & {"cookies", "origins"}:
        raise UsageError(f"The storage state has neither 'cookies' nor 'origins'. {advice}")
    for key, needs in (("cookies", {"name", "value"}), ("origins", {"origin", "localStorage"})):
        items = state.get(key, [])
        if not isinstance(items, list) or not all(
            isinstance(item, Mapping) and needs <= item.keys() for item in items
        ):
            fields = " and ".join(sorted(needs))
            raise UsageError(f"The storage state's {key} must be a list with {fields}. {advice}")
    return cast(StorageState, state)
