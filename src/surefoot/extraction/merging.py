"""Joining the answers about several parts. Lists are joined in code, so no row is retyped."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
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


def without_nulls(data: Any, paths: Iterable[Sequence[str | int]]) -> Any:
    """A copy without the fields that are null along these paths."""
    data = copy.deepcopy(data)
    for path in paths:
        holder = data
        for key in path:
            if isinstance(holder, list) and isinstance(key, int) and key < len(holder):
                holder = holder[key]
            elif isinstance(holder, dict) and key in holder:
                holder = holder.pop(key) if holder[key] is None else holder[key]
    return data
