"""The in-page sources, read from the package."""

from __future__ import annotations

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "view" / "js"


@cache
def observer_source() -> str:
    """All files of the isolated world, as one script."""
    files = sorted(_FOLDER.glob("*.js"), key=lambda file: (file.name == "start.js", file.name))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


@cache
def causes_source() -> str:
    return (_FOLDER / "main_world" / "causes.js").read_text(encoding="utf-8")
