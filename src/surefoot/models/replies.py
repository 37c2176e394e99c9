"""Finding the JSON object in what a model wrote."""

from __future__ import annotations

import json
import re
from typing import Any

from surefoot.errors import ModelError

_THINKING = re.compile(r"\A.*</think>", re.S)
_FENCED = re.compile(r"^```\w*[ \t]*\r?\n(.*?)^```", re.S | re.M)


class UnusableReply(ModelError):
    """The model answered, but not with a JSON object. Asking again may help."""


def read_object(text: str) -> dict[str, Any]:
    """The one object in `text`: bare, in a code fence, or with a sentence around it."""
    if (found := _decode(text)) is not None:
        return found
    answer = _THINKING.sub("", text)
    if not answer.strip():
        raise UnusableReply("The reply was empty.")
    # All from the first brace to the last, so that a piece of a broken object is never taken.
    outermost = answer[answer.find("{") : answer.rfind("}") + 1]
    for candidate in [outermost, *_only(_FENCED.findall(answer))]:
        if (found := _decode(candidate)) is not None:
            return found
    raise UnusableReply(f"The reply was not one JSON object: {answer.strip()!r}")


def _only(blocks: list[str]) -> list[str]:
    return blocks if len(blocks) == 1 else []


def _decode(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, strict=False)  # models leave line breaks in strings
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
