"""One self-contained page that tells what a task did."""

from __future__ import annotations

import base64
import json
import secrets
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from surefoot.report.figures import spending
from surefoot.results import AgentAction, AgentResult, AgentStep, Usage


@dataclass
class StepPage:
    step: AgentStep
    actions: list[AgentAction]
    view: str
    seconds: float
    usage: Usage | None
    screenshot: Path | None = None


def write_report(
    path: Path, instruction: str, result: AgentResult, pages: list[StepPage], seconds: float
) -> None:
    import jinja2  # slow to import, and only debug runs need it

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("surefoot.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(picture=_picture, as_text=_as_text, as_json=_as_json)
    # Streamed, so that only one screenshot is in memory at a time.
    stream = environment.get_template("report.html").stream(
        instruction=instruction,
        result=result,
        pages=pages,
        seconds=seconds,
        spending=spending,
        nonce=secrets.token_hex(16),
    )
    stream.dump(str(path), encoding="utf-8", errors="replace")


def _picture(path: Path) -> dict[str, Any]:
    png = path.read_bytes()
    width, height = struct.unpack(">II", png[16:24])
    return {"base64": base64.b64encode(png).decode(), "width": width, "height": height}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value, indent=2, fallback=str).decode()


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
