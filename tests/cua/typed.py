"""Holds JSON to an SDK's TypedDicts. Pydantic would let unknown keys and lazy lists through."""

import collections.abc
import types
from functools import cache
from typing import Annotated, Any, Literal, Required, Union, get_args, get_origin

from typing_extensions import get_type_hints, is_typeddict


class Rejected(Exception):
    """The real API would answer 400."""


def require(condition, reason):
    if not condition:
        raise Rejected(reason)


def check(value, kind, path="body"):
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Required, Annotated):
        check(value, arguments[0], path)
    elif origin in (Union, types.UnionType):
        _check_any(value, arguments, path)
    elif origin is Literal:
        require(value in arguments, f"{path} cannot be {value!r}")
    elif is_typeddict(kind):
        require(isinstance(value, dict), f"{path} is no object")
        fields = _fields(kind)
        for name, field in fields.items():
            require(name in value or get_origin(field) is not Required, f"{path} lacks {name}")
        for name in sorted(value, key=lambda name: name != "type"):
            require(name in fields, f"{path} has the unknown key {name}")
            check(value[name], fields[name], f"{path}.{name}")
    elif origin is dict:
        require(isinstance(value, dict), f"{path} is no object")
    elif origin in (list, collections.abc.Iterable) or "Sequence" in str(origin):
        require(isinstance(value, list), f"{path} is no list")
        for index, item in enumerate(value):
            check(item, arguments[0], f"{path}[{index}]")
    elif kind is not Any:
        require(
            isinstance(value, int | float if kind is float else origin or kind), f"{path}: type"
        )


def _check_any(value, kinds, path):
    reasons = []
    for kind in kinds:
        try:
            return check(value, kind, path)
        except Rejected as reason:
            reasons.append(str(reason))
    raise Rejected(max(reasons, key=lambda reason: (".type " not in reason, reason.count("."))))


@cache
def _fields(kind):
    return get_type_hints(kind, include_extras=True)
