"""What a request is made of, whatever the vendor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


class CachePoint:
    """Marks the end of a prefix that the next request will repeat."""


CACHE_POINT = CachePoint()

Part = str | bytes | CachePoint  # bytes are a PNG


@dataclass(frozen=True)
class Question:
    system: str
    parts: Sequence[Part]
    schema: dict[str, Any]  # of the answer, which is an object
    name: str  # what the model calls the answer


def text_of(parts: Sequence[Part]) -> str:
    return "\n".join(part for part in parts if isinstance(part, str))
