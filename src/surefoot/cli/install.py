"""`surefoot install`."""

from __future__ import annotations

import shutil
import subprocess
import sys
from typing import Annotated

from typer import Option

from surefoot.browser.launch import find_browser
from surefoot.cli import terminal
from surefoot.cli.command import COMPLETED
from surefoot.errors import BrowserError


def install(
    with_deps: Annotated[
        bool, Option("--with-deps", help="Also install the system's libraries (Linux, as root).")
    ] = False,
) -> int:
    """Download Playwright's Chromium, unless Chrome, Chromium or Edge is installed."""
    if found := find_browser():
        if not shutil.which(found):
            raise BrowserError(f"SUREFOOT_BROWSER names {found}, which is no program. Correct it.")
        terminal.say(f"Nothing to install: Surefoot uses {found}.")
        return COMPLETED
    extra = ["--with-deps"] if with_deps else []
    if subprocess.call([sys.executable, "-m", "playwright", "install", *extra, "chromium"]):
        raise BrowserError(
            "Chromium could not be downloaded. Install Chrome, Chromium or Edge in your system's "
            "usual way, such as `apt-get install chromium`, and Surefoot will find it."
        )
    terminal.say("Chromium is installed.")
    return COMPLETED
