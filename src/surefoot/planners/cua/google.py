"""Gemini's computer use tool, with its current and its legacy verbs, on generateContent."""

from __future__ import annotations

import re

from surefoot.planners.cua import verbs
from surefoot.planners.cua.calls import Call, Json, News, Reply, Vendor
from surefoot.planners.cua.screen import Screen
from surefoot.results import Action

GRID = 1000
SEARCH_PAGE = "https://www.google.com/"

_AT_A_POINT = {"move": "hover", "hover_at": "hover", "move_to": "hover"}
_AT_A_POINT |= {"mouse_down": "mouse_down", "mouse_up": "mouse_up"}
_PLAIN: dict[str, Json] = {
    "take_screenshot": {"type": "screenshot"},
    "open_web_browser": {"type": "screenshot"},
    "go_back": {"type": "back"},
    "go_forward": {"type": "forward"},
    "wait_5_seconds": {"type": "wait", "time_ms": 5000},
    "search": {"type": "navigate", "url": SEARCH_PAGE},
}
# Predefined functions that a custom action could well be named after.
_LEGACY_NAMES = ("search", "go_back", "go_forward", "drag_and_drop")
_CURRENT_NAMES = ("move", "hotkey", "press_key", "take_screenshot", *_LEGACY_NAMES[1:])
_LEGACY_MODELS = ("gemini-2.", "gemini-3-", "gemini-3.1-")
# Any other ending but STOP is a filter's.
_UNFINISHED = re.compile("MAX_TOKENS|CONTINUATION|MALFORMED|TOOL_CALL|SIGNATURE|OTHER|UNSPECIFIED")


class Google(Vendor):
    current_model = "gemini-3.8-flash"
    has_verbs_for = ("navigate", "back", "forward")

    def say(self, text: str, picture: bytes | None = None) -> None:
        image = [self._image(picture)] if picture else []
        self.history.append({"role": "user", "parts": [{"text": text}, *image]})

    def answer(self, calls: list[Call], news: News, picture: bytes) -> None:
        parts = []
        for call in calls:
            result: Json = {"url": call.url}
            if call.text:
                result["error" if call.failed else "output"] = call.text
            if call.confirmed:
                result["safety_acknowledgement"] = True
            if call is calls[-1]:
                result |= {key: text for key, text in vars(news).items() if text}
            response = {"id": call.raw.get("id"), "name": call.raw["name"], "response": result}
            images = [call.image] if call.image and not call.native else []
            if images := images + [picture] * (call.native or call is calls[-1]):
                response["parts"] = [self._image(image) for image in images]
            parts.append({"function_response": response})
        self.history.append({"role": "user", "parts": parts})

    def _image(self, picture: bytes) -> Json:
        return {"inline_data": {"mime_type": "image/png", "data": self.count(picture)}}

    async def request(self, screen: Screen) -> Reply:
        legacy = self.model.startswith(_LEGACY_MODELS)
        ours = [function.name for function in self.functions]
        tool: Json = {"environment": "ENVIRONMENT_BROWSER"}
        theirs = _LEGACY_NAMES if legacy else _CURRENT_NAMES
        if taken := [name for name in ours if name in theirs]:
            tool["excluded_predefined_functions"] = taken
        if not legacy:
            tool["enable_prompt_injection_detection"] = True
        functions = [
            {"name": f.name, "description": f.description, "parameters_json_schema": f.parameters}
            for f in self.functions
        ]
        config = {
            "system_instruction": self.system,
            "tools": [{"computer_use": tool}, {"function_declarations": functions}],
            "thinking_config": {"include_thoughts": True},
            "automatic_function_calling": {"disable": True},
        }
        response = await self.client.aio.models.generate_content(
            model=self.model, contents=self.history, config=config
        )
        body = response.model_dump(mode="json", exclude_none=True, exclude={"sdk_http_response"})
        return _read(body, ours)

    def translate(self, verb: str, arguments: Json, screen: Screen) -> Action:
        def point(prefix: str = "") -> Json:
            return screen.point_at(arguments[f"{prefix}x"], arguments[f"{prefix}y"], GRID)

        match verb:
            case _ if verb in _PLAIN:
                return Action(**_PLAIN[verb])
            case _ if verb in verbs.CLICKS:
                return Action(type="click", **point(), **verbs.CLICKS[verb])
            case _ if verb in _AT_A_POINT:
                return Action(type=_AT_A_POINT[verb], **point())
            case "type" | "type_text_at":
                return Action(
                    type="type",
                    text=arguments["text"],
                    **point() if verb == "type_text_at" or "x" in arguments else {},
                    replace=arguments.get("clear_before_typing", verb == "type_text_at"),
                    submit=arguments.get("press_enter", False),
                )
            case "drag_and_drop":
                prefixes = ("start_", "end_") if "start_x" in arguments else ("", "destination_")
                start, end = map(point, prefixes)
                return Action(type="drag", **start, to_x=end["x"], to_y=end["y"])
            case "scroll_document":
                return Action(type="scroll", direction=arguments["direction"])
            case "scroll" | "scroll_at":
                place = point() if "x" in arguments else screen.at_pointer_or_centre()
                return Action(type="scroll", **place, **_distance(verb, arguments, screen))
            case "press_key" | "hotkey" | "key_combination" | "key_down" | "key_up":
                chord = verbs.chord(arguments.get("key") or arguments["keys"])
                return Action(type=verb if verb in ("key_down", "key_up") else "press", keys=chord)
            case "wait":
                return Action(type="wait", time_ms=round(float(arguments.get("seconds", 1)) * 1000))
            case "navigate":
                return Action(type="navigate", url=arguments["url"])
        raise verbs.unknown(verb)


def _distance(verb: str, arguments: Json, screen: Screen) -> Json:
    across, down = verbs.WHEEL[arguments["direction"]]
    if "magnitude" in arguments or verb == "scroll_at":
        pixels = float(arguments.get("magnitude", 800)) * screen.viewport[abs(down)] / GRID
    elif "magnitude_in_wheel_clicks" in arguments:
        pixels = float(arguments["magnitude_in_wheel_clicks"]) * verbs.NOTCH
    else:
        pixels = float(arguments.get("magnitude_in_pixels", 300)) * screen.scale
    return {"scroll_x": round(across * pixels), "scroll_y": round(down * pixels)}


def _read(response: Json, functions: list[str]) -> Reply:
    reply = Reply(response, _tokens(response.get("usage_metadata", {})))
    if blocked := response.get("prompt_feedback", {}).get("block_reason"):
        reply.refusal = f"the prompt was blocked ({blocked})"
        return reply
    candidate = response["candidates"][0]
    parts = candidate.get("content", {}).get("parts", [])
    reply.content = [{"role": "model", "parts": parts}]
    for part in parts:
        if call := part.get("function_call"):
            reply.calls.append(_call(call, native=call["name"] not in functions))
        elif part.get("thought"):
            reply.thinking += part.get("text", "")
        else:
            reply.text += part.get("text", "")
    ending = candidate.get("finish_reason", "UNSPECIFIED")
    if _UNFINISHED.search(ending):
        reply.unfinished = ending
    elif ending != "STOP":
        reply.refusal = f"{candidate.get('finish_message', 'the reply was blocked')} ({ending})"
    return reply


def _call(call: Json, native: bool) -> Call:
    arguments = dict(call.get("args", {}))
    reason = arguments.pop("intent", None) if native else None
    read = Call(call, [(call["name"], arguments)], native, reason and str(reason))
    if (safety := arguments.pop("safety_decision", None)) is not None:
        read.flags = [(safety.get("decision"), safety.get("explanation", ""))]
        read.blocked = safety.get("decision") != "require_confirmation"
    return read


def _tokens(usage: Json) -> dict[str, int]:
    thoughts = usage.get("thoughts_token_count", 0)
    return {
        "input_tokens": usage.get("prompt_token_count", 0),
        "output_tokens": usage.get("candidates_token_count", 0) + thoughts,
        "cached_tokens": usage.get("cached_content_token_count", 0),
        "reasoning_tokens": thoughts,
    }
