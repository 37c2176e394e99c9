"""Requests through Pydantic AI: the form of the answer, caching, retries and usage."""

from __future__ import annotations

import asyncio
import logging
import time
from typing import Any, Literal, cast

from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ContentFilterError
from pydantic_ai.messages import (
    BinaryContent,
    CachePoint,
    ModelRequest,
    ModelResponse,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from surefoot.errors import Stop, SurefootError
from surefoot.models import faults
from surefoot.models.config import ModelChoice
from surefoot.models.meter import Meter
from surefoot.models.prompt import Part, Question, text_of
from surefoot.models.replies import UnusableReply, read_object
from surefoot.models.schemas import compact

# Ways to ask for JSON, best first: a tool call, a response format, or words alone.
Form = Literal["tool", "native", "prompted", "text"]
_NEXT_FORM: dict[Form, Form] = {"tool": "native", "native": "prompted", "prompted": "text"}
_FORM_WORDS = ("tool", "function", "schema", "format", "grammar", "json", "structured")
_IMAGE_WORDS = ("image", "vision", "multimodal")
_SCHEMA_IN_WORDS = "Answer with nothing but one JSON object of this schema:\n{schema}"
_NO_IMAGE = "(A screenshot was left out, because you cannot read images.)"

log = logging.getLogger("surefoot")


class Connection:
    """Learns what its server lacks, and asks in a plainer way from then on."""

    def __init__(self, model: Model, choice: ModelChoice, meter: Meter) -> None:
        self._model = model
        self._choice = choice
        self._meter = meter
        self._settings = _settings(model, choice)
        # Ollama cannot force a tool call, but it can hold a reply to a schema.
        self._form: Form = "native" if choice.provider == "ollama" else "tool"
        self._reads_images = True
        self._misses = 0  # replies in a row that show no sign of the schema

    async def ask(self, question: Question) -> dict[str, Any]:
        response = await self._send(question)
        if response.finish_reason == "content_filter":
            details = response.provider_details or {}
            reason = details.get("refusal") or response.text or details.get("finish_reason")
            raise Stop("gave_up", f"The model refused: {reason or 'it gave no reason.'}")
        self._misses += 1
        try:
            answer = _answer(response, question.name)
            if response.tool_calls or all(
                key in answer for key in question.schema.get("required", ())
            ):
                self._misses = 0
            return answer
        finally:
            # Some servers drop tools without a word, and their model never sees the schema.
            if self._misses >= 2 and self._form == "tool" and self._choice.self_hosted:
                self._form = "native"

    async def _send(self, question: Question) -> ModelResponse:
        attempts = 0
        while True:
            try:
                return await self._request(question)
            except SurefootError:
                raise
            except ContentFilterError as error:
                raise Stop("gave_up", f"The model refused: {error.message}") from None
            except Exception as error:  # an SDK can raise anything at a reply it does not expect
                if self._adapt(error, question):
                    continue
                attempts += 1
                pause = faults.pause_after(error, attempts)
                if pause is None:  # not chained: the server's words may quote the key
                    raise faults.explain(error, self._choice) from None
            await asyncio.sleep(pause)

    def _adapt(self, error: Exception, question: Question) -> bool:
        """Do without what the server has rejected, if there is a way."""
        sent_image = self._reads_images and any(isinstance(p, bytes) for p in question.parts)
        if sent_image and faults.is_about(error, *_IMAGE_WORDS):
            log.warning("%s cannot read images, so it gets no screenshots.", self._choice.name)
            self._reads_images = False
            return True
        if self._form in _NEXT_FORM and faults.is_about(error, *_FORM_WORDS):
            self._form = _NEXT_FORM[self._form]
            if self._form == "native" and self._choice.provider == "anthropic":
                self._form = "prompted"  # its response format is always strict
            return True
        return False

    async def _request(self, question: Question) -> ModelResponse:
        prompt = UserPromptPart(self._content(question))
        system = question.system
        if self._form == "text":
            system += "\n\n" + _SCHEMA_IN_WORDS.format(schema=compact(question.schema))
        started = time.perf_counter()
        response = await model_request(
            self._model,
            [ModelRequest([prompt], instructions=system)],
            model_settings=self._settings,
            model_request_parameters=_parameters(self._form, question),
        )
        usage, choice = response.usage, self._choice
        self._meter.add(
            choice.provider,
            choice.model,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cached_tokens=usage.cache_read_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            reasoning_tokens=usage.output_reasoning_tokens,
            seconds=time.perf_counter() - started,
        )
        return response

    def _content(self, question: Question) -> str | list[UserContent]:
        parts: list[Part] = [
            _NO_IMAGE if isinstance(part, bytes) and not self._reads_images else part
            for part in question.parts
        ]
        if self._choice.self_hosted and not any(isinstance(part, bytes) for part in parts):
            return text_of(parts)  # not every server takes a list
        content: list[UserContent] = []
        for index, part in enumerate(parts, 1):
            if isinstance(part, str):  # vendors join parts with nothing between them
                content.append(part if index == len(parts) else part + "\n")
            elif isinstance(part, bytes):
                content.append(BinaryContent(part, media_type="image/png"))
            else:
                content.append(CachePoint())
        return content


def _settings(model: Model, choice: ModelChoice) -> ModelSettings:
    settings: dict[str, Any] = {
        "request_timeout": choice.timeout_s,
        "max_retries": 0,  # we retry, in the same way for every vendor
        # The message ends with a page that is never sent again: only cache points are worth it.
        "cache": {"messages": False},
    }
    if choice.provider == "anthropic":
        settings["max_tokens"] = 16_000  # it wants a limit, and streams above 21,333
    if choice.provider == "openai" and choice.given is None:
        settings["openai_store"] = False
    return cast(ModelSettings, settings | dict(model.settings or {}))


def _parameters(form: Form, question: Question) -> ModelRequestParameters:
    if form == "text":
        return ModelRequestParameters()
    if form == "tool":
        # Strict mode would make every optional field a paid null, and it limits users' schemas.
        tool = ToolDefinition(
            name=question.name,
            description="Give your answer.",
            parameters_json_schema=question.schema,
            strict=False,
            kind="output",
        )
        return ModelRequestParameters(
            output_mode="tool", output_tools=[tool], allow_text_output=False
        )
    return ModelRequestParameters(
        output_mode=form,
        output_object=OutputObjectDefinition(question.schema, name=question.name, strict=False),
        prompted_output_template=_SCHEMA_IN_WORDS,
    )


def _answer(response: ModelResponse, name: str) -> dict[str, Any]:
    if response.finish_reason == "length":
        raise UnusableReply("The reply was cut off at the model's output limit. Write less.")
    calls = response.tool_calls
    if not calls:
        return read_object(response.text or "")
    if len(calls) > 1:  # to run one of them would lose the rest unseen
        raise UnusableReply(f"The reply had {len(calls)} tool calls. Make one call of `{name}`.")
    arguments = calls[0].args
    return arguments if isinstance(arguments, dict) else read_object(arguments or "")
