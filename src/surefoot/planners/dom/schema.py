"""The form of the model's answer, and the reading of one. Each token here is paid every step."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from surefoot.actions.registry import ActionSpec, Registry
from surefoot.errors import ActionError
from surefoot.models.schemas import Definitions, Schema, compact
from surefoot.planners.finish import FINISH
from surefoot.results import Action, AgentOutput

_NOTES = ("thoughts", "memory", "next_goal")
_NULL = {"type": "null"}
_LIMITS = ("default", "minimum", "maximum", "minLength", "minItems")


def step_schema(registry: Registry) -> Schema:
    definitions = Definitions()
    variants: list[Schema] = []
    bare: list[ActionSpec] = []
    for spec in registry:
        fields = definitions.embed(spec.schema())
        if spec.builtin and not fields.get("properties"):
            bare.append(spec)
        else:
            ours = spec.builtin and spec.name != FINISH  # its `output` is the user's
            variants.append(_variant(spec, _lean(fields) if ours else fields))
    if bare:
        variants.append(_shared_variant(bare))
    properties: Schema = {note: {"type": "string"} for note in _NOTES}
    properties["routine"] = {"type": "boolean"}
    properties["actions"] = {"type": "array", "items": {"anyOf": variants}, "minItems": 1}
    return definitions.attach(
        {"type": "object", "properties": properties, "required": ["thoughts", "actions"]}
    )


def _variant(spec: ActionSpec, fields: Schema) -> Schema:
    about = {"description": spec.description} if spec.description else {}
    return {
        **fields,
        "type": "object",
        "properties": {"type": {"const": spec.name}, **fields.get("properties", {})},
        "required": ["type", *fields.get("required", [])],
        **about,
    }


def _shared_variant(specs: list[ActionSpec]) -> Schema:
    """One entry for all actions without fields."""
    names = {"type": "string", "enum": [spec.name for spec in specs]}
    about = " ".join(f"{spec.name}: {spec.description}" for spec in specs if spec.description)
    variant = {"type": "object", "properties": {"type": names}, "required": ["type"]}
    return variant | {"description": about} if about else variant


def _lean(fields: Schema) -> Schema:
    """Our own fields, without what the model need not be told: it may always leave one out."""
    properties = {}
    for name, field in fields["properties"].items():
        kinds = [kind for kind in field.get("anyOf", []) if kind != _NULL]
        if len(kinds) == 1:
            field = {key: value for key, value in field.items() if key != "anyOf"} | kinds[0]
        properties[name] = {key: value for key, value in field.items() if key not in _LIMITS}
    return {"properties": properties, "required": fields.get("required", [])}


def read_step(reply: dict[str, Any], registry: Registry) -> AgentOutput:
    """The step in a reply. Raises `ActionError` unless every one of its actions is valid."""
    given = reply.get("actions")
    if isinstance(given, str):  # models often send nested JSON as a string
        with suppress(ValueError):
            given = json.loads(given)
    if isinstance(given, dict):
        given = [given]
    if not given or not isinstance(given, list):
        raise ActionError("`actions` must list at least one action. Use finish to end the task.")
    notes = {name: _note(reply.get(name)) for name in _NOTES}
    actions = [_read_action(item, number, registry) for number, item in enumerate(given, 1)]
    return AgentOutput(**notes, routine=reply.get("routine") is True, actions=actions)


def _note(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else compact(value)


def _read_action(item: Any, number: int, registry: Registry) -> Action:
    if not isinstance(item, dict) or not isinstance(item.get("type"), str):
        raise ActionError(f'Action {number} must be an object like {{"type": "click", "ref": 1}}.')
    action = Action.model_validate(item)
    try:
        registry[action.type].validate(action)
    except ActionError as error:
        raise ActionError(f"Action {number}: {error}") from None
    return action
