"""Each vendor's wire format, served on loopback to its real SDK."""

import json
from dataclasses import dataclass

from surefoot.models.config import ModelConfig
from tests.support.web import Response

KEY = "sk-test-0123456789abcdef"


@dataclass
class Says:
    """A reply of 1,000 tokens in (400 cached) and 50 out (20 of them reasoning)."""

    call: dict | None = None
    text: str = ""
    ending: str = "stop"  # or "length", "refusal"


def as_json(body, status=200, **options):
    return Response(json.dumps(body), status, content_type="application/json", **options)


def fault(status, message="It went wrong.", headers=None, **fields):
    error = {"message": message, "code": status, **fields}
    return as_json({"type": "error", "error": error}, status, headers=headers or {})


def responses(says):
    if says.call is not None:
        item = {"type": "function_call", "call_id": "c1", "name": "step"}
        item["arguments"] = json.dumps(says.call)
    else:
        content = {"type": "output_text", "text": says.text, "annotations": []}
        if says.ending == "refusal":
            content = {"type": "refusal", "refusal": says.text}
        item = {"type": "message", "role": "assistant", "content": [content]}
    cut = says.ending == "length"
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1798700000,
        "model": "gpt-6.2-sol",
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": [{"id": "item_1", "status": "completed", **item}],
        "usage": {
            "input_tokens": 1000,
            "input_tokens_details": {"cached_tokens": 400},
            "output_tokens": 50,
            "output_tokens_details": {"reasoning_tokens": 20},
            "total_tokens": 1050,
        },
    }


def messages(says):
    block = {"type": "text", "text": says.text}
    if says.call is not None:
        block = {"type": "tool_use", "id": "toolu_1", "name": "step", "input": says.call}
    endings = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-6",
        "content": [block],
        "stop_reason": endings[says.ending],
        "usage": {
            "input_tokens": 600,
            "cache_read_input_tokens": 400,
            "cache_creation_input_tokens": 0,
            "output_tokens": 50,
            "output_tokens_details": {"thinking_tokens": 20},
        },
    }


def generate_content(says):
    part = {"text": says.text}
    if says.call is not None:
        part = {"functionCall": {"name": "step", "args": says.call}}
    ending = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[says.ending]
    return {
        "responseId": "r1",
        "modelVersion": "gemini-3.8-flash",
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": ending}],
        "usageMetadata": {
            "promptTokenCount": 1000,
            "cachedContentTokenCount": 400,
            "candidatesTokenCount": 30,
            "thoughtsTokenCount": 20,
        },
    }


def chat_completions(says):
    message = {"role": "assistant", "refusal" if says.ending == "refusal" else "content": says.text}
    if says.call is not None:
        function = {"name": "step", "arguments": json.dumps(says.call)}
        message["tool_calls"] = [{"id": "c1", "type": "function", "function": function}]
    ending = "length" if says.ending == "length" else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1798700000,
        "model": "local",
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {
            "prompt_tokens": 1000,
            "prompt_tokens_details": {"cached_tokens": 400},
            "completion_tokens": 50,
            "completion_tokens_details": {"reasoning_tokens": 20},
            "total_tokens": 1050,
        },
    }


# provider: the model, the base URL's path, the request's path, the reply's format
VENDORS = {
    "openai": ("gpt-6.2-sol", "/v1", "/v1/responses", responses),
    "anthropic": ("claude-sonnet-5-6", "", "/v1/messages", messages),
    "google": (
        "gemini-3.8-flash",
        "",
        "/v1beta/models/gemini-3.8-flash:generateContent",
        generate_content,
    ),
    "ollama": ("qwen3", "", "/v1/chat/completions", chat_completions),
    "compatible": ("local", "/v1", "/v1/chat/completions", chat_completions),
}


def serve(web, provider, *replies, **options):
    """Give these replies in order, and the last one from then on. Returns the `ModelConfig`."""
    model, base, path, encode = VENDORS[provider]
    left = list(replies)

    def answer(request):
        reply = left.pop(0) if len(left) > 1 else left[0]
        reply = reply(json.loads(request.body)) if callable(reply) else reply
        return as_json(encode(reply)) if isinstance(reply, Says) else reply

    web.route(path, answer)
    options = {"api_key": KEY, "base_url": web.origin + base} | options
    return ModelConfig(f"{provider}/{model}", **options)


def bodies(web):
    return [json.loads(request.body) for request in web.requests if request.method == "POST"]
