"""The form that a model fills in for one part: the user's schema, with room for "not here"."""

from __future__ import annotations

import re
from typing import Any

from surefoot.extraction.links import HOW
from surefoot.models.schemas import Definitions, Schema

WEIGH = "_weigh"
BASIS = "_basis"

_URL_NAME = re.compile(r"(?:.*[_ -])?(?i:url|href|link)s?|.*[a-z](?:Url|URL|Href|Link)s?")
_URL_FORMATS = ("uri", "url", "iri", "uri-reference")
_OF_THE_WHOLE_LIST = ("minItems", "maxItems", "uniqueItems")
_WEIGHING: Schema = {
    WEIGH: {
        "type": "boolean",
        "description": "True only if the request picks, ranks, counts or sums across all parts "
        "(the cheapest, the first 5, how many), so that the parts' answers cannot just be joined.",
    },
    BASIS: {"type": "string", "description": f"With {WEIGH}: the figures that you went by."},
}


class Form:
    """An answer is an object. A schema of anything else goes into its one field, `wrapper`."""

    def __init__(self, schema: Schema | None) -> None:
        self.url_fields: set[str] = set()
        self.list_fields: list[str] = []  # at the top
        definitions = Definitions()
        whole = definitions.attach(definitions.embed(schema or {"type": "string"}))
        self._definitions: Schema = whole.pop("$defs", {})
        root = self._follow(whole)
        self.wrapper = None if "properties" in root else "items" if "items" in root else "answer"
        if self.wrapper:
            root = {"type": "object", "properties": {self.wrapper: root}}
            root["required"] = [self.wrapper]
        for each in [root, *self._definitions.values()]:
            self._mark_urls(each)
        self.list_fields = [
            name
            for name, field in root["properties"].items()
            if self._follow(field).get("type") == "array" and name in root.get("required", ())
        ]
        self.schema = definitions.attach(self._loosened(root, ()))

    @property
    def for_one_of_many(self) -> Schema:
        return self.schema | {"properties": self.schema["properties"] | _WEIGHING}

    def unwrap(self, answer: dict[str, Any]) -> Any:
        return answer.get(self.wrapper) if self.wrapper else answer

    def _follow(self, node: Any) -> Schema:
        if not isinstance(node, dict):
            return {}
        target = self._definitions.get(node.get("$ref", "").rpartition("/")[2])
        rest = {key: value for key, value in node.items() if key != "$ref"}
        return target | rest if isinstance(target, dict) else node

    def _loosened(self, node: Schema, within: tuple[Any, ...]) -> Schema:
        """A model that may not say null makes a value up. A list's records stay as they are."""
        fields = {}
        for name, given in node["properties"].items():
            field = self._follow(given)
            if field.get("type") == "array":
                fields[name] = {k: v for k, v in field.items() if k not in _OF_THE_WHOLE_LIST}
            elif "properties" in field and given not in within:
                fields[name] = self._loosened(field, (*within, given))
            elif {"type": "null"} in field.get("anyOf", ()):
                fields[name] = given
            else:
                fields[name] = {"anyOf": [given, {"type": "null"}]}
        return node | {"properties": fields}

    def _mark_urls(self, node: Any, name: str = "") -> None:
        if not isinstance(node, dict):
            return
        is_text = node.get("type") == "string" or "string" in (node.get("type") or ())
        if is_text and (node.get("format") in _URL_FORMATS or _URL_NAME.fullmatch(name)):
            self.url_fields.add(name)
            for constraint in ("format", "pattern", "minLength"):
                node.pop(constraint, None)
            node["description"] = f"{node.get('description', '')} Write {HOW}.".lstrip()
        for key, field in node.get("properties", {}).items():
            self._mark_urls(field, key)
        for inner in [node.get("items"), *node.get("anyOf", ()), *node.get("oneOf", ())]:
            self._mark_urls(inner, name)
