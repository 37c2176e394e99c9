"""`surefoot login`."""

from __future__ import annotations

import asyncio
import json
import os
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from surefoot.browser.launch import LocalOptions
from surefoot.cli import terminal
from surefoot.cli.command import COMPLETED
from surefoot.errors import UsageError
from surefoot.facades.browser import Browser

DEFAULT_FILE = Path("surefoot-state.json")


async def login(
    url: Annotated[str, Argument(help="The page to sign in on.")],
    storage_state: Annotated[
        Path | None,
        Option("--storage-state", "--out", metavar="FILE", help=f"Default: {DEFAULT_FILE}."),
    ] = None,
    profile: Annotated[
        Path | None, Option("--profile", metavar="DIR", help="Sign in within a profile instead.")
    ] = None,
) -> int:
    """Open a window for you to sign in, and save the cookies and storage for later runs."""
    file = storage_state or (None if profile else DEFAULT_FILE)
    if file:
        _make_folder(file.absolute().parent)
    earlier = file if file and file.exists() and not profile else None  # its other logins are kept
    options = LocalOptions(headless=False, user_data_dir=profile, storage_state=earlier)
    async with Browser(options) as browser:
        page = await browser.goto(url)
        done = asyncio.Event()
        page.once("close", lambda _: done.set())
        # A dialog that nobody listens for is dismissed before the user can answer it.
        page.context.on("dialog", lambda _: None)
        waiting = asyncio.create_task(_set_on_enter(done))
        await done.wait()
        waiting.cancel()
        if file:
            _write_private(file, json.dumps(await browser.storage_state(), indent=2))
    flag = f"--storage-state {file}" if file else f"--profile {profile}"
    terminal.say(f"Saved. Use it with {flag}, and guard it like a password.")
    return COMPLETED


async def _set_on_enter(done: asyncio.Event) -> None:
    if await terminal.ask("Sign in in the window, then press Enter here.") is not None:
        done.set()


def _make_folder(folder: Path) -> None:
    """Before the user has gone to the trouble of signing in."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"Cannot write in {folder}: {error.strerror}. Name another file."
        ) from None


def _write_private(file: Path, text: str) -> None:
    try:
        descriptor, draft = tempfile.mkstemp(dir=file.absolute().parent)  # for its owner alone
        with open(descriptor, "w", encoding="utf-8") as stream:
            stream.write(text)
        os.replace(draft, file)
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}. Name another file.") from None
