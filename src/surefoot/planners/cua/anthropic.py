"""Anthropic's computer toolset, and the single tool of older models, on the Messages API."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from surefoot.planners.cua import verbs
from surefoot.planners.cua.calls import Call, Function, Json, News, Reply, Vendor
from surefoot.planners.cua.screen import Screen
from surefoot.results import Action

MAX_TOKENS = 16_000  # the SDK insists on streaming above 21,333
_CACHED = {"type": "ephemeral"}
_SKIPPED = "Not executed: an earlier computer action in this turn failed."  # the API's own words

# The first match wins, and any other model gets the toolset.
_OLDER_TOOLS = {
    r"claude-(opus-4-[567]|sonnet-4-6)": ("computer_20251124", "computer-use-2025-11-24"),
    r"claude-(3-|\w+-4(-[015]\b|-\d{8}|$))": ("computer_20250124", "computer-use-2025-01-24"),
}


class Anthropic(Vendor):
    current_model = "claude-sonnet-5-6"

    def __init__(self, client: Any, model: str, system: str, functions: Sequence[Function]):
        super().__init__(client.with_options(max_retries=0), model, system, functions)
        self._older = next((v for k, v in _OLDER_TOOLS.items() if re.match(k, model)), None)
        self._thinks = not self._older or bool(re.search(r"-4-[67]\b", model))
        if self._older:
            self.image_limits = (1568, 1568)

    def say(self, text: str, picture: bytes | None = None) -> None:
        image = [self._image(picture)] if picture else []
        self.history.append({"role": "user", "content": [_text(text), *image]})

    def answer(self, calls: list[Call], news: News, picture: bytes) -> None:
        results = [self._result(call) for call in calls]
        last, after = calls[-1], []
        if last.failed:  # an error's result is its text alone, and a screenshot's its image
            after = [self._image(picture)]
        elif not (last.native and last.image):
            results[-1]["content"].append(self._image(picture))
        after += [_text(str(news))] if str(news) else []
        self.history.append({"role": "user", "content": [*results, *after]})

    def _result(self, call: Call) -> Json:
        result: Json = {"type": "tool_result", "tool_use_id": call.raw["id"]}
        if toolset := call.raw.get("toolset_name"):
            result["toolset_name"] = toolset
        if call.failed:
            text = _SKIPPED if call.skipped and call.native else call.text
            return result | {"content": [_text(text)], "is_error": True}
        image = [self._image(call.image)] if call.image else []
        words = [] if image and call.native else [_text(call.text or "ok")]
        return result | {"content": [*words, *image]}

    def _image(self, picture: bytes) -> Json:
        source = {"type": "base64", "media_type": "image/png", "data": self.encode(picture)}
        return {"type": "image", "source": source}

    async def request(self, screen: Screen) -> Reply:
        tool: Json = {"type": "computer_toolset_20260801"}
        settings: Json = {}
        if self._older:
            width, height = screen.size
            tool = {"type": self._older[0], "name": "computer"}
            tool |= {"display_width_px": width, "display_height_px": height}
            tool |= {"enable_zoom": True} if tool["type"] == "computer_20251124" else {}
            settings["betas"] = [self._older[1]]
        if self._thinks:
            settings["thinking"] = {"type": "adaptive", "display": "summarized"}
        functions = [
            {"name": f.name, "description": f.description, "input_schema": f.parameters}
            for f in self.functions
        ]
        response = await (self.client.beta if self._older else self.client).messages.create(
            model=self.model,
            max_tokens=MAX_TOKENS,
            system=[_text(self.system) | {"cache_control": _CACHED}],
            tools=[tool, *functions],
            messages=self.history,
            cache_control=_CACHED,  # it moves to the end by itself, so no message is ever edited
            **settings,
        )
        return self._read(response.to_dict(warnings=False))

    def _read(self, message: Json) -> Reply:
        blocks = message["content"]
        reply = Reply(message, _tokens(message.get("usage") or {}))
        reply.content = [{"role": "assistant", "content": blocks}]
        for block in blocks:
            if block["type"] == "thinking":
                reply.thinking += f"{block.get('thinking') or ''}\n"
            elif block["type"] == "text":
                reply.text += f"{block['text']}\n"
            elif block["type"] == "tool_use":
                reply.calls.append(self._call(block))
        if (ending := message["stop_reason"]) == "refusal":
            explanation = (message.get("stop_details") or {}).get("explanation")
            reply.refusal = explanation or reply.text.strip() or "it gave no reason"
        elif ending not in (("end_turn", "tool_use") if reply.calls else ("end_turn",)):
            reply.unfinished = str(ending)
        return reply

    def _call(self, block: Json) -> Call:
        name, arguments = block["name"], block["input"]
        if not block["id"]:
            raise ValueError("a call has no id")
        if self._older and name == "computer":
            return Call(block, [(arguments.get("action", ""), arguments)], native=True)
        return Call(block, [(name, arguments)], native=block.get("toolset_name") == "computer")

    def translate(self, verb: str, arguments: Json, screen: Screen) -> Action:
        def point() -> Json:
            if coordinate := arguments.get("coordinate"):
                x, y = coordinate
                return screen.point_at(x, y)
            return screen.at_pointer_or_centre() if verb == "scroll" else screen.at_pointer()

        def held() -> Json:
            names = verbs.modifiers(arguments.get("text") or arguments.get("key"))
            return {"modifiers": names} if names else {}

        match verb:
            case _ if verb in verbs.CLICKS:
                return Action(type="click", **point(), **verbs.CLICKS[verb], **held())
            case "mouse_move":
                return Action(type="hover", **screen.point_at(*arguments["coordinate"]))
            case "left_mouse_down" | "left_mouse_up":
                return Action(type=verb.removeprefix("left_"), **point())
            case "left_click_drag":
                given = arguments.get("start_coordinate")
                start = screen.point_at(*given) if given else screen.at_pointer()
                end = screen.point_at(*arguments["coordinate"])
                return Action(type="drag", **start, to_x=end["x"], to_y=end["y"], **held())
            case "scroll":
                pixels = float(arguments.get("scroll_amount", 3)) * verbs.NOTCH
                x, y = (round(way * pixels) for way in verbs.WHEEL[arguments["scroll_direction"]])
                return Action(type="scroll", **point(), scroll_x=x, scroll_y=y, **held())
            case "type":
                return Action(type="type", text=arguments["text"], replace=False)
            case "key":
                repeat = {"repeat": times} if (times := arguments.get("repeat")) else {}
                return Action(type="press", keys=verbs.presses(arguments["text"]), **repeat)
            case "hold_key":
                time_ms = round(float(arguments["duration"]) * 1000)
                return Action(type="press", keys=verbs.chord(arguments["text"]), time_ms=time_ms)
            case "wait":
                time_ms = round(float(arguments.get("duration", 1)) * 1000)
                return Action(type="wait", time_ms=time_ms)
            case "cursor_position":
                return Action(type=verb, **dict(zip("xy", screen.pointer or (0, 0))))
            case "screenshot" if not arguments.get("region"):
                return Action(type=verb)
            case "screenshot" | "zoom":
                left, top, right, bottom = arguments["region"]
                region = [*screen.to_page(left, top), *screen.to_page(right, bottom)]
                if region[0] >= region[2] or region[1] >= region[3]:
                    raise ValueError("the region is empty; give left, top, right, bottom")
                return Action(type="zoom", region=region)
        raise verbs.unknown(verb)


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _tokens(usage: Json) -> dict[str, int]:
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    return {
        "input_tokens": (usage.get("input_tokens") or 0) + read + written,
        "output_tokens": usage.get("output_tokens") or 0,
        "cached_tokens": read,
        "cache_write_tokens": written,
        "reasoning_tokens": (usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
    }
