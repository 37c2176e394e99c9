"""Joining the answers about several parts. Lists are joined in code, so no row is retyped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class _Disputed:
    """Stands where the parts gave different values."""


DISPUTED = _Disputed()


def merge(values: Sequence[Any]) -> Any:
    given = [value for value in values if value is not None and value != ""]
    if len(given) <= 1:
        return given[0] if given else "" if "" in values else None
    if all(isinstance(value, list) for value in given):
        return [item for value in given for item in value]
    if all(isinstance(value, dict) for value in given):
        keys = dict.fromkeys(key for value in given for key in value)
        return {key: merge([value.get(key) for value in given]) for key in keys}
    # Two equal numbers may be two counts, which have to be added.
    agreed = isinstance(given[0], str | bool) and all(value == given[0] for value in given)
    return given[0] if agreed else DISPUTED


def is_disputed(merged: Any) -> bool:
    return any(map(is_disputed, merged.values())) if type(merged) is dict else merged is DISPUTED


def settle(merged: Any, ruling: Any) -> Any:
    """`merged`, with the values of `ruling` in the places that were disputed."""
    if type(merged) is dict:
        given = ruling if isinstance(ruling, dict) else {}
        return {key: settle(value, given.get(key)) for key, value in merged.items()}
    return ruling if merged is DISPUTED else merged


def without_lists(answer: Any, merged: Any) -> Any:
    """What one part said, without the lists, which need no ruling."""
    if type(merged) is not dict or not isinstance(answer, dict):
        return answer
    return {
        key: without_lists(answer.get(key), value)
        for key, value in merged.items()
        if not isinstance(value, list)
    }


def without_nulls(value: Any) -> Any:
    """A field that was not found may have a default."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value
