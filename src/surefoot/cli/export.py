"""`surefoot export`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from surefoot.cli import terminal
from surefoot.cli.command import COMPLETED
from surefoot.errors import UsageError
from surefoot.recording import export as scripts
from surefoot.recording.file import RecordingFile


def export(
    file: Annotated[Path, Argument(help="A recording.")],
    *,
    as_test: Annotated[bool, Option("--pytest", help="Print a test for pytest.")] = False,
) -> int:
    """Print a recording as a plain Playwright script."""
    if not (recording := RecordingFile(file).load()):
        raise UsageError(f"There is no recording {file}. Make one with `surefoot run --recording`.")
    terminal.answer(scripts.export(recording, as_test=as_test).rstrip())
    return COMPLETED
