"""Putting one JSON Schema inside another, so that its references still hold."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

# Keywords that hold a schema or a list of them, and those that hold schemas by name.
_NESTED = frozenset(
    {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "propertyNames"}
    | {"additionalProperties", "unevaluatedProperties"}
    | {"anyOf", "oneOf", "allOf", "not", "if", "then", "else"}
)
_NAMED = frozenset({"properties", "patternProperties", "dependentSchemas"})
# These tell a model nothing, or would be wrong in their new place.
_DROPPED = frozenset(
    {"title", "discriminator", "$schema", "$id", "$comment", "$defs", "definitions"}
)


def compact(data: Any) -> str:
    """JSON in as few tokens as it takes."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)


class Definitions:
    """The `$defs` of a schema that is made of other schemas."""

    def __init__(self) -> None:
        self._schemas: dict[str, Any] = {}
        self.unresolved: list[str] = []  # references that led outside their schema, or nowhere

    def embed(self, root: Schema) -> Schema:
        """A copy of `root` whose references point at these definitions."""
        names: dict[str, str] = {}

        def define(reference: str) -> Schema:
            if reference not in names:
                target = _resolve(root, reference)
                if target is None:
                    self.unresolved.append(reference)
                    return {}
                name = names[reference] = self._reserve(reference)
                self._schemas[name] = copy(target)
            return {"$ref": f"#/$defs/{names[reference]}"}

        def copy(node: Any) -> Any:
            if isinstance(node, list):
                return [copy(item) for item in node]
            if not isinstance(node, dict):
                return node
            result: Schema = {}
            for key, value in node.items():
                if key == "$ref":
                    result |= define(value)
                elif key in _NAMED:
                    result[key] = {name: copy(item) for name, item in value.items()}
                elif key not in _DROPPED:
                    result[key] = copy(value) if key in _NESTED else value
            return result

        embedded: Schema = copy(root)
        return embedded

    def attach(self, root: Schema) -> Schema:
        """The finished schema."""
        return root | {"$defs": self._schemas} if self._schemas else root

    def _reserve(self, reference: str) -> str:
        name = re.sub(r"\W", "", reference.rpartition("/")[2], flags=re.ASCII) or "Root"
        while name in self._schemas:
            name += "_"
        self._schemas[name] = {}
        return name


def _resolve(root: Schema, reference: str) -> Any:
    start, *path = unquote(reference).split("/")
    node: Any = root if start == "#" else None
    for key in path:
        if isinstance(node, list):
            node = {str(index): item for index, item in enumerate(node)}
        key = key.replace("~1", "/").replace("~0", "~")
        node = node.get(key) if isinstance(node, dict) else None
    return node
