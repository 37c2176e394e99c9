"""A model that follows a script, for testing code that uses Surefoot with no key or network."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    TextPart,
    UserPromptPart,
)
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai.usage import RequestUsage
from pydantic_core import to_json

from surefoot.callbacks import call
from surefoot.errors import ModelError
from surefoot.view.elements import normalise

__all__ = ["Prompt", "Reply", "ScriptedModel", "finish"]

_ELEMENT = re.compile(r'(?<!\\)\[(\d+) ([\w-]+) ("(?:[^"\\]|\\.)*")')


@dataclass(frozen=True)
class Prompt:
    """One request, as the model received it."""

    system: str = field(repr=False)
    text: str  # the task, the history and the page
    schema: dict[str, Any] = field(repr=False)
    images: list[bytes] = field(repr=False)

    @property
    def page(self) -> str:
        """The view of the current page."""
        return self.text.partition("<page>\n")[2].rpartition("\n</page>")[0]

    @property
    def history(self) -> str:
        """All that stands between the task and the page."""
        return self.text.partition("<page>\n")[0].split("</task>\n", 1)[-1]

    def ref(self, label: str, *, role: str | None = None, within: str = "") -> int:
        """The ref of the one element with this label, on a line that holds `within`."""
        refs = {
            int(ref)
            for line in self.page.splitlines()
            if within in line
            for ref, its_role, name in _ELEMENT.findall(line)
            if normalise(json.loads(name)) == normalise(label) and role in (None, its_role)
        }
        if len(refs) != 1:
            raise LookupError(f"{len(refs)} elements are labelled {label!r} in:\n{self.page}")
        return refs.pop()


Reply = Mapping[str, Any] | Sequence[Any] | BaseModel | Exception | Callable[[Prompt], Any]


def finish(message: str = "Done.", *, success: bool = True, output: Any = None) -> dict[str, Any]:
    """The action that ends a task."""
    action = {"type": "finish", "success": success, "message": message}
    return action if output is None else action | {"output": output}


class ScriptedModel(FunctionModel):
    """Gives its replies in order, one for each request. Pass it as `model=`.

    A reply is an action (a dict with `type`), a list of actions, a whole answer (any other dict,
    or an `AgentOutput`), raw text, an exception to raise, or a function, sync or async, that takes
    the `Prompt` and returns one of those. With `repeat`, the last reply is given again and again.
    `prompts` holds every request. Each counts as 100 tokens in and 10 out.
    """

    def __init__(self, *replies: Reply, repeat: bool = False) -> None:
        super().__init__(self._respond, model_name="model")
        self.prompts: list[Prompt] = []
        self._replies = replies
        self._repeat = repeat

    @property
    def system(self) -> str:
        return "scripted"

    async def _respond(self, messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        turn = len(self.prompts)
        prompt = _read_prompt(messages[-1], info)
        self.prompts.append(prompt)
        if turn >= len(self._replies) and not (self._repeat and self._replies):
            raise ModelError(f"The script has no reply for request {turn + 1}:\n{prompt.text}")
        reply = self._replies[min(turn, len(self._replies) - 1)]
        if callable(reply):
            try:
                reply = await call(reply, prompt)
            except (AssertionError, LookupError) as error:
                raise ModelError(f"Reply {turn + 1} of the script failed: {error!r}") from error
        if isinstance(reply, Exception):
            raise reply
        usage = RequestUsage(input_tokens=100, output_tokens=10)
        return ModelResponse([TextPart(_as_text(reply, prompt))], usage=usage)


def _read_prompt(message: ModelMessage, info: AgentInfo) -> Prompt:
    content = next(part.content for part in message.parts if isinstance(part, UserPromptPart))
    return Prompt(
        system=info.instructions or "",
        text="".join(item for item in content if isinstance(item, str)),
        schema=info.output_tools[0].parameters_json_schema if info.output_tools else {},
        images=[item.data for item in content if isinstance(item, BinaryContent)],
    )


def _as_text(reply: Any, prompt: Prompt) -> str:
    if isinstance(reply, str):
        return reply
    if "actions" in prompt.schema.get("properties", {}):
        if isinstance(reply, Mapping) and "type" in reply:
            reply = [reply]
        if isinstance(reply, Sequence):
            reply = {"routine": True, "actions": reply}
    return to_json(reply).decode()
