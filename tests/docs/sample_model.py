"""A model for any example: it tries each custom action once, and answers in the form asked for."""

from chat_server import flatten

from surefoot.actions.builtin import BUILTIN

OURS = {spec.name for spec in BUILTIN} | {"extract", "finish", "ask_user", None}
TEXTS = {"email": "ada@example.com", "uri": "https://example.com/", "date": "2026-01-02"}


def sample(schema, root):
    if "$ref" in schema:
        return sample(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return sample(schema["anyOf"][0], root)
    if "const" in schema or "enum" in schema:
        return schema.get("const") or schema["enum"][0]
    if "properties" in schema:
        return {name: sample(field, root) for name, field in schema["properties"].items()}
    if "items" in schema:
        return [sample(schema["items"], root)]
    text = TEXTS.get(schema.get("format"), "Sample")
    return {"integer": 1, "number": 1.5, "boolean": True}.get(schema.get("type"), text)


def answer(body, arrived):
    schema = body["tools"][0]["function"]["parameters"]
    if "actions" not in schema["properties"]:
        return sample(schema, schema)
    variants = schema["properties"]["actions"]["items"]["anyOf"]
    named = {variant["properties"]["type"].get("const"): variant for variant in variants}
    history = flatten(body)[1].partition("</task>")[2]
    untried = [name for name in named if name not in OURS and f"- {name}" not in history]
    action = sample(named[untried[0] if untried else "finish"], schema)
    action.pop("extracted", None)
    return {"thoughts": "", "routine": True, "actions": [action]}
