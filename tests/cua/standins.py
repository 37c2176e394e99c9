"""Each vendor's API on loopback. It follows a script, and rejects what the real one would.

A turn of the script is a list of calls, the text of a last message, a whole body, a `Response`,
or a function that takes the stand-in and gives one of those.
"""

import base64
import copy
import io
import json
import math
import re
from dataclasses import dataclass

from PIL import Image

from surefoot import Agent, ModelConfig
from tests.cua.typed import Rejected, check, require
from tests.models.vendors import KEY, as_json, fault
from tests.support.web import Response

THOUGHT = "The next step is clear."
_IMAGE = re.compile(r"iVBORw0KGgo[\w+/=-]+")


@dataclass
class Call:
    name: str
    arguments: dict
    native: bool = True
    flag: str | None = None  # the reason for a safety check


def verb(name, flag=None, **arguments):
    return Call(name, arguments, flag=flag)


def function(name, /, **arguments):
    return Call(name, arguments, native=False)


def finish(message="Done.", success=True, **fields):
    return [function("finish", success=success, message=message, **fields)]


class StandIn:
    """Every reply counts 1,000 tokens in (400 cached) and 50 out (20 of them reasoning)."""

    base = ""
    max_bytes = 20_000_000

    def __init__(self, web, *script, model=None):
        self.model = model or self.model
        self.script = list(script)
        self.requests, self.rejections = [], []
        self.history = []  # the last request's, and the reply to it
        self.restarts = 0
        name = f"{self.provider}/{self.model}"
        self.config = ModelConfig(name, api_key=KEY, base_url=web.origin + self.base)
        web.route(self.path.format(model=self.model), self._answer)

    async def run(self, page, task="Do the task.", params=None, **options):
        agent = Agent(page, mode="cua", model=self.config, **options)
        result = await agent.execute(task, **(params or {}))
        assert self.rejections == []
        return result

    def _answer(self, request):
        body = json.loads(request.body)
        self.headers = {name.lower(): value for name, value in request.headers.items()}
        self.requests.append(body)
        try:
            require(len(request.body) <= self.max_bytes, "the request is too large")
            self.check(body, self._new_items(body))
            require(self.script, "the script has ended")
        except Rejected as reason:
            self.rejections.append(str(reason))
            return fault(400, str(reason))
        self.history = copy.deepcopy(body[self.conversation])
        turn = self.script.pop(0)
        turn = turn(self) if callable(turn) else turn
        if isinstance(turn, Response | dict):
            return turn if isinstance(turn, Response) else as_json(turn)
        reply = self.reply(turn)
        self.history += self.items(reply)
        return as_json(reply)

    def _new_items(self, body):
        """All that was sent and answered before must come back unchanged, or none of it."""
        items = body[self.conversation]
        if len(items) == 1:
            self.restarts += len(self.history) > 1
            return items
        known = len(self.history)
        require(self.plain(items[:known]) == self.plain(self.history), "the history was changed")
        return items[known:]

    def plain(self, items):
        return items

    @property
    def serial(self):
        return len(self.requests)

    def images(self, request=-1):
        found = _IMAGE.findall(json.dumps(self.requests[request]))
        return [Image.open(io.BytesIO(base64.urlsafe_b64decode(data))) for data in found]

    def said(self, request=-1):
        """What follows the model's last reply in a request, without images."""
        items = self.requests[request][self.conversation]
        own = [index for index, item in enumerate(items) if self.is_models(item)]
        news = items[own[-1] + 1 :] if own else items
        return _IMAGE.sub("", json.dumps(news, ensure_ascii=False)).replace('\\"', '"')

    def find(self, colour):
        """The middle of what has this colour in the latest screenshot, as a model would see it."""
        image = self.images()[-1].convert("RGB")
        matches = [b.point(lambda v, c=c: 255 * (v == c)) for b, c in zip(image.split(), colour)]
        both = Image.composite(matches[0], Image.new("L", image.size), matches[1])
        box = Image.composite(both, Image.new("L", image.size), matches[2]).getbbox()
        return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2

    def navigate(self, url):
        return function("navigate", url=url)


class OpenAI(StandIn):
    provider, model, base, path = "openai", "gpt-6.2-sol", "/v1", "/v1/responses"
    conversation = "input"

    def click(self, x, y, **more):
        return verb("click", x=x, y=y, button="left", **more)

    def type(self, text):
        return verb("type", text=text)

    def press(self, keys):
        return verb("keypress", keys=keys.upper().split("+"))

    def is_models(self, item):
        return "id" in item

    def items(self, reply):
        return reply["output"]

    def check(self, body, new):
        from openai.types.responses import response_create_params as sdk

        new = [copy.deepcopy(item) for item in new]
        for item in new:
            if item.get("type") == "computer_call_output":
                item["output"].pop("detail", None)  # the API takes it, though the type lacks it
        check(body | {"input": new}, sdk.ResponseCreateParamsNonStreaming)
        preview = self.model == "computer-use-preview"
        require(body["tools"][0]["type"] == "computer" + "_use_preview" * preview, "wrong tool")
        require(not preview or body.get("truncation") == "auto", "truncation must be auto")
        messages = [item for item in body["input"] if "role" in item]
        require(json.dumps(messages).count('"input_image"') <= 1, "a second input_image")
        calls = {i["call_id"]: i for i in body["input"] if i.get("type", "").endswith("_call")}
        outputs = {i["call_id"]: i for i in body["input"] if i.get("type", "").endswith("_output")}
        require(calls.keys() == outputs.keys(), "each call needs one output")
        for key, call in calls.items():
            require(outputs[key]["type"] == call["type"] + "_output", "wrong kind of output")
            acknowledged = outputs[key].get("acknowledged_safety_checks")
            require(acknowledged == call.get("pending_safety_checks"), "unacknowledged check")

    def reply(self, turn, ending="stop"):
        summary = [{"type": "summary_text", "text": THOUGHT}]
        output = [{"type": "reasoning", "summary": summary, "encrypted_content": f"e{self.serial}"}]
        if isinstance(turn, str):
            part = {"type": "output_text", "text": turn, "annotations": []}
            part = {"type": "refusal", "refusal": turn} if ending == "refusal" else part
            message = {"type": "message", "role": "assistant", "phase": "final_answer"}
            output.append(message | {"status": "completed", "content": [part]})
        for call in [] if isinstance(turn, str) else turn:
            self._add(call, output)
        for index, item in enumerate(output):
            item["id"] = f"item_{self.serial}_{index}"
        return {
            "id": f"resp_{self.serial}",
            "status": "incomplete" if ending == "cut" else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if ending == "cut" else None,
            "error": None,
            "output": output,
            "usage": {
                "input_tokens": 1000,
                "input_tokens_details": {"cached_tokens": 400},
                "output_tokens": 50,
                "output_tokens_details": {"reasoning_tokens": 20},
            },
        }

    def _add(self, call, output):
        item = {"call_id": f"call_{self.serial}_{len(output)}", "status": "completed"}
        action = {"type": call.name, **call.arguments}
        if not call.native:
            arguments = json.dumps(call.arguments)
            output.append(
                item | {"type": "function_call", "name": call.name, "arguments": arguments}
            )
        elif self.model == "computer-use-preview":
            output.append(item | {"type": "computer_call", "action": action})
        elif output[-1]["type"] == "computer_call":
            output[-1]["actions"].append(action)
        else:
            output.append(item | {"type": "computer_call", "actions": [action]})
        if call.flag:
            output[-1]["pending_safety_checks"] = [
                {"id": "s1", "code": "risk", "message": call.flag}
            ]


class Anthropic(StandIn):
    provider, model, path = "anthropic", "claude-sonnet-5-6", "/v1/messages"
    conversation = "messages"
    OLDER = {
        "claude-sonnet-4-6": ("computer_20251124", "computer-use-2025-11-24"),
        "claude-haiku-4-5": ("computer_20250124", "computer-use-2025-01-24"),
    }

    def click(self, x, y):
        return verb("left_click", coordinate=[x, y])

    def type(self, text):
        return verb("type", text=text)

    def press(self, keys):
        return verb("key", text=keys)

    def is_models(self, item):
        return item["role"] == "assistant"

    def items(self, reply):
        return [{"role": "assistant", "content": reply["content"]}]

    def check(self, body, new):
        from anthropic.types import beta, message_create_params

        tool, header = self.OLDER.get(self.model, ("computer_toolset_20260801", None))
        sdk = beta.message_create_params if header else message_create_params
        check(body | {"messages": new}, sdk.MessageCreateParamsNonStreaming)
        require(body["tools"][0]["type"] == tool, "this model does not take that tool")
        require(self.headers.get("anthropic-beta") == header, "wrong beta header")
        require("-4-5" not in self.model or "thinking" not in body, "no adaptive thinking")
        require("cache_control" in body, "caching is off")
        for key in ("system", "tools") if not header else ():
            require(body[key] == self.requests[0][key], f"{key} changed under a thinking block")
        images = self.images()
        require(len(images) <= 100, "too many images")
        side, tokens = (1568, 1568) if header else (2000, 4784)
        for width, height in (image.size for image in images):
            area = math.ceil(width / 28) * math.ceil(height / 28)
            require(max(width, height) <= side and area <= tokens, "an image is too large")
        if header:
            declared = body["tools"][0]["display_width_px"], body["tools"][0]["display_height_px"]
            require(declared in [image.size for image in images], "wrong display size")
        for asked, answered in zip(body["messages"], body["messages"][1:]):
            self._check_results([b for b in asked["content"] if b["type"] == "tool_use"], answered)

    def _check_results(self, calls, message):
        results = [block for block in message["content"] if block["type"] == "tool_result"]
        require(results == message["content"][: len(calls)], "results must come first")
        for call, result in zip(calls, results, strict=True):
            kinds = [block["type"] for block in result["content"]]
            require(result["tool_use_id"] == call["id"], "a result answers no call")
            require(result.get("toolset_name") == call.get("toolset_name"), "wrong toolset_name")
            require(all(block.get("text", "x") for block in result["content"]), "empty text")
            if result.get("is_error"):
                require(kinds == ["text"], "an error is text only")
            elif call["name"] in ("screenshot", "zoom"):
                require(kinds == ["image"], "this member returns an image")

    def reply(self, turn, ending="stop"):
        content = [{"type": "thinking", "thinking": THOUGHT, "signature": f"sig{self.serial}"}]
        content += [{"type": "text", "text": turn}] if isinstance(turn, str) else []
        for index, call in enumerate([] if isinstance(turn, str) else turn):
            block = {"type": "tool_use", "id": f"toolu_{self.serial}_{index}"}
            block |= {"name": call.name, "input": call.arguments, "caller": {"type": "direct"}}
            if call.native and self.model in self.OLDER:
                block |= {"name": "computer", "input": {"action": call.name, **call.arguments}}
            elif call.native:
                block["toolset_name"] = "computer"
            content.append(block)
        usual = "tool_use" if content[-1]["type"] == "tool_use" else "end_turn"
        return {
            "id": f"msg_{self.serial}",
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": {"stop": usual, "cut": "max_tokens", "refusal": "refusal"}[ending],
            "usage": {
                "input_tokens": 500,
                "cache_read_input_tokens": 400,
                "cache_creation_input_tokens": 100,
                "output_tokens": 50,
                "output_tokens_details": {"thinking_tokens": 20},
            },
        }


class Google(StandIn):
    provider, model, path = "google", "gemini-3.8-flash", "/v1beta/models/{model}:generateContent"
    conversation = "contents"
    PREDEFINED = {"click", "move", "type", "scroll", "wait", "navigate", "go_back", "hotkey"}

    def click(self, x, y, **more):
        width, height = self.images()[-1].size
        return verb("click", x=round(x * 1000 / width), y=round(y * 1000 / height), **more)

    def type(self, text):
        return verb("type", text=text)

    def press(self, keys):
        return verb("hotkey", keys=keys.split("+"))

    def navigate(self, url):
        return verb("navigate", url=url)

    def is_models(self, item):
        return item["role"] == "model"

    def items(self, reply):
        return [reply["candidates"][0]["content"]]

    def plain(self, items):
        from google.genai.types import Content

        return [Content.model_validate_json(json.dumps(item)) for item in items]

    def check(self, body, new):
        from google.genai import types

        types.GenerationConfig.model_validate(body["generationConfig"])
        computer, ours = (types.Tool.model_validate(tool) for tool in body["tools"])
        require(computer.computer_use.environment == "ENVIRONMENT_BROWSER", "wrong environment")
        taken = self.PREDEFINED - set(computer.computer_use.excluded_predefined_functions or ())
        require(not taken & {f.name for f in ours.function_declarations}, "a name is taken")
        asked, answered = self.plain([{"parts": []}, *body["contents"]][-2:])
        calls = [part.function_call for part in asked.parts if part.function_call]
        responses = [part.function_response for part in answered.parts if part.function_response]
        require(
            [(c.id, c.name) for c in calls] == [(r.id, r.name) for r in responses], "unanswered"
        )
        for call, response in zip(calls, responses):
            require("url" in response.response, "a response needs the url")
            require(response.parts or call.name not in taken, "a response needs a screenshot")
            acknowledged = "safety_acknowledgement" in response.response
            require(acknowledged == ("safety_decision" in call.args), "unacknowledged decision")

    def reply(self, turn, ending="stop"):
        parts = [{"text": THOUGHT, "thought": True}]
        parts += [{"text": turn}] if isinstance(turn, str) else []
        for index, call in enumerate([] if isinstance(turn, str) else turn):
            arguments = dict(call.arguments)
            if call.flag:
                decision = {"decision": "require_confirmation", "explanation": call.flag}
                arguments["safety_decision"] = decision
            named = {"id": f"c{self.serial}_{index}", "name": call.name}
            parts.append({"functionCall": named | {"args": arguments}})
        signature = base64.b64encode(b"\xfb\xff\xfe" + bytes([self.serial % 256])).decode()
        parts[min(1, len(parts) - 1)]["thoughtSignature"] = signature
        reason = {"stop": "STOP", "cut": "MAX_TOKENS", "refusal": "SAFETY"}[ending]
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
            "usageMetadata": {
                "promptTokenCount": 1000,
                "cachedContentTokenCount": 400,
                "candidatesTokenCount": 30,
                "thoughtsTokenCount": 20,
            },
        }


VENDORS = [OpenAI, Anthropic, Google]
