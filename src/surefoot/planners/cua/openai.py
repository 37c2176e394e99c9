"""OpenAI's `computer` tool, and the preview tool before it, on the Responses API."""

from __future__ import annotations

import uuid
from functools import cached_property

from surefoot.models.faults import is_about
from surefoot.planners.cua import verbs
from surefoot.planners.cua.calls import Call, Json, News, Reply, Vendor
from surefoot.planners.cua.screen import Screen
from surefoot.results import Action

_WAIT_MS = 1000
_PASSING = {"server_error": 500, "rate_limit_exceeded": 429}


class ResponseFailed(Exception):
    """A fault that came with status 200, in the shape of the SDK's own errors."""

    def __init__(self, error: Json) -> None:
        self.status_code = _PASSING.get(error.get("code", ""), 400)
        self.body = error


class OpenAI(Vendor):
    current_model = "gpt-6.2-sol"
    _summaries = True  # of the reasoning; only verified organisations get them

    @property
    def _preview(self) -> bool:
        return self.model.startswith("computer-use-preview")

    @cached_property
    def _cache_key(self) -> str:
        return uuid.uuid4().hex

    def say(self, text: str, picture: bytes | None = None) -> None:
        content = _content(text, self._image(picture) if picture else None)
        self.history.append({"role": "user", "content": content})

    def answer(self, calls: list[Call], news: News, picture: bytes) -> None:
        # A computer call's output holds no text, and only the first message may hold an image.
        words = [call.text for call in calls if call.native]
        for call in calls:
            item: Json = {"call_id": call.raw["call_id"]}
            if call.native:
                screenshot = {"type": "computer_screenshot", **self._image(picture)}
                if self._preview:
                    del screenshot["detail"]
                item |= {"type": "computer_call_output", "output": screenshot}
                if call.confirmed:
                    item["acknowledged_safety_checks"] = call.raw["pending_safety_checks"]
            else:
                text = call.text or "ok"
                output = _content(text, self._image(call.image)) if call.image else text
                item |= {"type": "function_call_output", "output": output}
            self.history.append(item)
        if text := str(News("\n".join(filter(None, [*words, news.browser])), news.notes)):
            self.say(text)

    def _image(self, picture: bytes) -> Json:
        url = f"data:image/png;base64,{self.encode(picture)}"
        return {"image_url": url, "detail": "high" if self._preview else "original"}

    async def request(self, screen: Screen) -> Reply:
        tool: Json = {"type": "computer"}
        settings: Json = {"store": False, "prompt_cache_key": self._cache_key}
        if self._preview:
            width, height = screen.size
            tool = {"type": "computer_use_preview", "environment": "browser"}
            tool |= {"display_width": width, "display_height": height}
            settings |= {"truncation": "auto", "include": ["reasoning.encrypted_content"]}
        if self._summaries:
            settings["reasoning"] = {"summary": "concise" if self._preview else "auto"}
        functions = [{"type": "function", "strict": False, **vars(f)} for f in self.functions]
        response = await self.client.with_options(max_retries=0).responses.create(
            model=self.model,
            instructions=self.system,
            tools=[tool, *functions],
            input=self.history,
            **settings,
        )
        return _read(response.to_dict(warnings=False))

    def do_without(self, error: Exception) -> bool:
        refused = self._summaries and is_about(error, "summar")
        self._summaries &= not refused
        return refused

    def translate(self, verb: str, arguments: Json, screen: Screen) -> Action:
        def pointing(point: Json = arguments) -> Json:
            held = verbs.modifiers(arguments.get("keys"))
            return screen.point_at(point["x"], point["y"]) | ({"modifiers": held} if held else {})

        match verb, arguments.get("button", "left"):
            case "click", ("back" | "forward") as way:
                return Action(type=way)
            case "click", "left":
                return Action(type="click", **pointing())
            case "click", button:
                return Action(type="click", button=button.replace("wheel", "middle"), **pointing())
            case "double_click", _:
                return Action(type="click", count=2, **pointing())
            case "move", _:
                return Action(type="hover", **pointing())
            case "drag", _:
                first, *between, last = arguments["path"]
                start, end = pointing(first), pointing(last)
                via = [screen.to_page(point["x"], point["y"]) for point in between]
                return Action(type="drag", **start, to_x=end["x"], to_y=end["y"], via=via or None)
            case "scroll", _:
                axes = ("scroll_x", "scroll_y")
                by = {axis: round(float(arguments.get(axis) or 0) * screen.scale) for axis in axes}
                return Action(type="scroll", **pointing(), **by)
            case "keypress", _:
                chord = verbs.chord(arguments["keys"])  # in upper case: "A" is the plain key
                return Action(type="press", keys=chord.lower() if len(chord) == 1 else chord)
            case "type", _:
                return Action(type="type", text=arguments["text"], replace=False)
            case "wait", _:
                return Action(type="wait", time_ms=_WAIT_MS)
            case "screenshot", _:
                return Action(type="screenshot")
        raise verbs.unknown(verb)


def _content(text: str, image: Json | None) -> list[Json]:
    images = [{"type": "input_image", **image}] if image else []
    return [{"type": "input_text", "text": text}, *images]


def _read(response: Json) -> Reply:
    reply = Reply(response, _tokens(response.get("usage") or {}))
    if error := response.get("error"):
        if "policy" not in (code := error.get("code") or "") and code != "invalid_prompt":
            raise ResponseFailed(error)
        reply.refusal = error.get("message") or code
        return reply
    if response["status"] != "completed":
        reason = (response.get("incomplete_details") or {}).get("reason") or response["status"]
        reply.refusal = reason if reason == "content_filter" else ""
        reply.unfinished = reason
    reply.content = response["output"]
    for item in reply.content:
        _read_item(item, reply)
    last = reply.content[-1] if reply.content else {}
    if not reply.calls and last.get("phase") == "commentary":
        reply.unfinished = "it announced a step, and made no call"
    return reply


def _read_item(item: Json, reply: Reply) -> None:
    if item.get("status") in ("incomplete", "in_progress"):
        reply.unfinished = reply.unfinished or item["status"]
    match item["type"]:
        case "reasoning":
            reply.thinking += "".join(f"{part['text']}\n" for part in item.get("summary") or ())
        case "message":
            reply.text += "".join(f"{part.get('text', '')}\n" for part in item["content"])
            for part in item["content"]:
                if part["type"] == "refusal":
                    reply.refusal = part.get("refusal") or "it gave no reason"
        case "function_call" if item["call_id"]:
            reply.calls.append(Call(item, [(item["name"], item["arguments"])], native=False))
        case "computer_call" if item["call_id"]:
            actions = item.get("actions") or [item.get("action") or {}]
            checks = item.get("pending_safety_checks") or ()
            flags = [(check.get("code"), check.get("message") or "") for check in checks]
            asked = [(action.get("type", ""), action) for action in actions]
            reply.calls.append(Call(item, asked, native=True, flags=flags))
        case other if other.endswith("_call"):  # or text beside it would pass for the ending
            reply.unfinished = f"its {other} cannot be answered"


def _tokens(usage: Json) -> dict[str, int]:
    read, written = (usage.get(f"{side}_tokens_details") or {} for side in ("input", "output"))
    return {
        "input_tokens": usage.get("input_tokens") or 0,
        "output_tokens": usage.get("output_tokens") or 0,
        "cached_tokens": read.get("cached_tokens") or 0,
        "cache_write_tokens": read.get("cache_write_tokens") or 0,
        "reasoning_tokens": written.get("reasoning_tokens") or 0,
    }
