"""The `finish` action."""

from __future__ import annotations

from typing import Any

from pydantic import TypeAdapter, ValidationError

from surefoot.actions.context import ActionContext
from surefoot.actions.registry import ActionSpec
from surefoot.errors import ActionError
from surefoot.models.output import OutputSchema, as_text
from surefoot.models.schemas import Definitions, Schema
from surefoot.results import Action

__all__ = ["FINISH", "OutputSchema", "finish_action"]

FINISH = "finish"


class _Finish(ActionSpec):
    def __init__(self, output: OutputSchema) -> None:
        answer = "`output` holds" if output.json_schema is not None else "`message` holds"
        super().__init__(FINISH, f"End the task. {answer} the whole answer.", "read")
        self.builtin = True
        self._output = output

    def schema(self) -> Schema:
        fields: Schema = {"success": {"type": "boolean"}, "message": {"type": "string"}}
        fields["extracted"] = {"type": "array", "items": {"type": "integer"}}
        definitions = Definitions()
        if self._output.json_schema is not None:
            fields["output"] = definitions.embed(self._output.json_schema)
        return definitions.attach(
            {"type": "object", "properties": fields, "required": ["success", "message"]}
        )

    def validate(self, action: Action) -> dict[str, Any]:
        """`success`, `message` and `output`: the validated object, or else text or None."""
        given = action.arguments
        try:
            success = TypeAdapter(bool).validate_python(given.get("success"))
        except ValidationError:
            raise ActionError("Invalid finish: `success` must be true or false.") from None
        # A task that was given up has no answer to hold to the schema.
        # One that refers to extracts is checked again once their data has been put in.
        has_answer = success and not given.get("extracted")
        output = self._output.validate(given.get("output")) if has_answer else None
        message = as_text(given.get("message")) or ""
        return {"success": success, "message": message, "output": output}

    def invoke(self, context: ActionContext, arguments: dict[str, Any]) -> Any:
        raise ActionError("finish ends a task, so only a task's loop can take it.")


def finish_action(schema: OutputSchema) -> ActionSpec:
    """For the registry. The loop ends the run with it; the executor never sees it."""
    return _Finish(schema)
