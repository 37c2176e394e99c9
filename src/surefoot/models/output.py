"""The user's schema for an answer."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from surefoot.errors import ActionError, UsageError
from surefoot.models.schemas import Definitions, Schema, compact

_PROBLEMS_SHOWN = 8


class Misfit(ActionError):
    """A value that does not fit. Each problem is a path into the value, and what is wrong there."""

    def __init__(self, problems: Iterable[tuple[Sequence[str | int], str]]) -> None:
        self.problems = list(problems)
        shown = self.problems[:_PROBLEMS_SHOWN]
        lines = [f"{'.'.join(['output', *map(str, path)])}: {text}" for path, text in shown]
        super().__init__(f"The output does not fit its schema. {'; '.join(lines)}")


class OutputSchema:
    """A Pydantic model, any type that Pydantic validates, a JSON Schema, or None for text."""

    def __init__(self, schema: Any = None) -> None:
        self.json_schema: Schema | None = None
        self._check: Callable[[Any], Any] = as_text
        if isinstance(schema, Mapping):
            self.json_schema = dict(schema)
            self._check = _json_checker(self.json_schema)
        elif schema is not None:
            self.json_schema, self._check = _type_checker(schema)

    def validate(self, value: Any) -> Any:
        """`value` as the user's type, or an `ActionError` that says what does not fit."""
        try:
            return self._check(value)
        except ActionError:
            if isinstance(value, str):  # models often send nested JSON as a string
                with suppress(ValueError, ActionError):
                    return self._check(json.loads(value))
            raise


def as_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else compact(value)


def _type_checker(kind: Any) -> tuple[Schema, Callable[[Any], Any]]:
    unusable = UsageError(
        "output_schema must be a Pydantic model, a type that Pydantic validates or a JSON Schema "
        f"dict, not {kind!r}."
    )
    if isinstance(kind, str | list | tuple | set):
        raise unusable
    try:
        adapter = TypeAdapter(kind)
        schema = adapter.json_schema()
    except PydanticUserError as error:
        raise unusable from error

    def check(value: Any) -> Any:
        try:  # as JSON, so that a strict model takes a date or a tuple too
            return adapter.validate_json(compact(value))
        except ValidationError as error:
            raise Misfit((item["loc"], item["msg"]) for item in error.errors()) from None

    return schema, check


def _json_checker(schema: Schema) -> Callable[[Any], Any]:
    import jsonschema  # slow to import, and seldom needed

    kind = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    try:
        json.dumps(schema)
        kind.check_schema(schema)
    except (TypeError, jsonschema.SchemaError) as error:
        reason = getattr(error, "message", error)
        raise UsageError(f"output_schema is not a valid JSON Schema: {reason}.") from None
    if schema and not schema.keys() & kind.VALIDATORS.keys():  # it would accept anything
        raise UsageError(
            "output_schema is a dict but no JSON Schema. Write it like "
            '{"type": "object", "properties": {"name": {"type": "string"}}}.'
        )
    definitions = Definitions()
    definitions.embed(schema)
    if definitions.unresolved:
        raise UsageError(
            f"output_schema refers to {definitions.unresolved[0]!r}, which is not inside it. "
            "Put that schema under $defs, and refer to it as '#/$defs/NAME'."
        )
    validator = kind(schema, format_checker=kind.FORMAT_CHECKER)

    def check(value: Any) -> Any:
        if errors := list(validator.iter_errors(value)):
            raise Misfit((error.absolute_path, error.message) for error in errors)
        return value

    return check
