"""All that reaches the terminal goes through here, so that a page's text stays text."""

from __future__ import annotations

import asyncio
import io
import json
import logging
import re
import sys
import threading
from concurrent.futures import Future
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

# Control characters other than tab and newline, and those that turn the text's direction around.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
NO_PAGE = "No page was named to begin on. If the task needs one, give --url."


def set_up() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows would get the old code page
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.getLogger("surefoot").addHandler(_Warnings(logging.WARNING))


def plain(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(text.split())
    return line if limit is None or len(line) <= limit else f"{line[: limit - 1]}…"


def answer(value: Any) -> None:
    """Write to stdout: text as it is, anything else as JSON."""
    if isinstance(value, str):
        print(plain(value), flush=True)
    else:
        text = json.dumps(to_jsonable_python(value, fallback=str), indent=2, ensure_ascii=False)
        print(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text), flush=True)


@cache
def console() -> Console:
    """One for all, so that a line goes above the progress bar, and not behind it."""
    return Console(stderr=True)


def say(text: str, style: str = "", *, end: str = "\n") -> None:
    """Write to stderr."""
    console().print(Text(plain(text), style), soft_wrap=True, end=end)


async def ask(question: str) -> str | None:
    """The line that the user types, or None at the end of the input."""
    say(f"{one_line(question)} ", "bold", end="")
    reply: Future[bytes] = Future()
    reply.set_running_or_notify_cancel()

    def read() -> None:
        try:  # unbuffered, because a thread that holds sys.stdin's lock aborts the exit
            with open(0, "rb", buffering=0, closefd=False) as keyboard:
                reply.set_result(keyboard.readline())
        except OSError:
            reply.set_result(b"")

    threading.Thread(target=read, daemon=True).start()  # Ctrl+C must not wait for Enter
    line = await asyncio.wrap_future(reply)
    return line.decode(errors="replace").strip() if line else None


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Warning: {record.getMessage()}", "yellow")
