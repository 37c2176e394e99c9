"""The plain commands: each rule is a pattern of words, and what those words can mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from surefoot.actions.looking import MAX_WAIT_MS
from surefoot.planners.direct import phrases
from surefoot.planners.direct.phrases import Label, Target, spoken
from surefoot.planners.direct.tokens import Words
from surefoot.planners.direct.vocabulary import (
    CHOICES,
    DROPDOWNS,
    FIELDS,
    KEYS_LIKE_LABELS,
    TICKABLE,
)
from surefoot.results import Action

TEXT_WAIT_MS = 15_000
_BEFORE_A_VALUE = ("in", "into", "to", "as", "for", "with", "the", "text", "word", "value")


@dataclass(frozen=True)
class Reading:
    """One thing that a command can mean. The page must fit exactly one."""

    action: Action  # all but its refs
    target: Target | None = None
    to: Target | None = None  # where a drag ends
    needs: frozenset[str] | None = None  # the roles that this action can work
    takes_text: bool = False  # plain text will do as a target
    option: Label | None = None  # what the target, a dropdown, must offer
    loose_key: bool = False  # "press Delete" may mean a button that goes by another label

    @property
    def doubtful(self) -> bool:
        labels = [self.option]
        for target in filter(None, (self.target, self.to)):
            labels += [target.label, target.row, target.section]
        return any(label.doubtful for label in labels if label)


Readings = Iterator[Reading]
Meaning = Callable[..., Readings]


def _on(
    words: Words, action: Action, needs: frozenset[str] | None = None, takes_text: bool = False
) -> Readings:
    for target in phrases.targets(words):
        yield Reading(action, target, needs=needs, takes_text=takes_text)


def _always(action_type: str, **fields: Any) -> Meaning:
    return lambda: iter([Reading(Action(type=action_type, **fields))])


def _click(**fields: Any) -> Meaning:
    def meaning(target: Words) -> Readings:
        # A single click on plain text does nothing, as a rule, and must not pass for done.
        yield from _on(target, Action(type="click", **fields), takes_text=bool(fields))
        if len(target) > 1 and target[0].word == "on":  # or the label is "On call"
            yield from meaning(target[1:])

    return meaning


def _click_in(place: Words, target: Words) -> Readings:
    return (Reading(Action(type="click"), found) for found in phrases.placed(target, place))


def _hover(target: Words) -> Readings:
    return _on(target, Action(type="hover"), takes_text=True)


def _drag(target: Words, to: Words) -> Readings:
    for reading in _on(target, Action(type="drag"), takes_text=True):
        yield from (replace(reading, to=end) for end in phrases.targets(to))


def _type(value: Words, target: Words = ()) -> Readings:
    if (text := phrases.value(value)) is not None:
        action = Action(type="type", text=text)
        yield from _on(target, action, FIELDS) if target else [Reading(action, needs=FIELDS)]


def _type_after_label(target: Words, value: Words) -> Readings:
    """As in "enter the username 'ada'", where only quotes or braces show where the label ends."""
    if value[0].kind in ("quoted", "placeholder") and target[-1].word not in _BEFORE_A_VALUE:
        yield from _type(value, target)


def _clear(target: Words) -> Readings:
    return _on(target, Action(type="type", text=""), FIELDS)


def _check(checked: bool) -> Meaning:
    return lambda target: _on(target, Action(type="check", checked=checked), TICKABLE)


def _options(words: Words) -> Iterator[Label]:
    for pattern in ("<label>", "the? option <label>", "the? <label> option"):
        for found in phrases.match(pattern, words):
            described = len(found["label"]) < len(words)
            option = phrases.label(found["label"], after_article=described)
            if option and not option.asks:
                yield option


def _select(value: Words, target: Words) -> Readings:
    for option in _options(value):
        action = Action(type="select", options=[option.text])
        for reading in _on(target, action, DROPDOWNS):
            yield replace(reading, option=option)
        if group := phrases.label(target[1:] if target[0].word == "the" else target):
            tick = Action(type="check", checked=True)
            yield Reading(tick, Target(option, section=group), needs=TICKABLE)


def _pick(target: Words) -> Readings:
    """With no dropdown named, it is a box to tick, a thing to click or any dropdown's option."""
    yield from _check(True)(target)
    for reading in _on(target, Action(type="click"), CHOICES):
        assert reading.target
        roles = reading.target.roles
        yield replace(reading, needs=roles - TICKABLE - FIELDS) if roles else reading
    for option in _options(target):
        action = Action(type="select", options=[option.text])
        yield Reading(action, Target(), needs=DROPDOWNS, option=option)


def _press(keys: Words, key: Words, target: Words = ()) -> Readings:
    if chord := phrases.keys(keys):
        action = Action(type="press", keys=chord)
        name = "".join(token.text for token in keys).lower()
        loose = not key and (len(name) == 1 or name in KEYS_LIKE_LABELS)
        if target:
            yield from _on(target, action, FIELDS if loose else None)
        else:
            yield Reading(action, loose_key=loose)


def _scroll(direction: Words, target: Words = ()) -> Readings:
    action = Action(type="scroll", direction=direction[0].word.replace("end", "bottom"))
    if spoken(target) in ("", "page", "the page"):
        yield Reading(action)
    else:
        yield from _on(target, action)


def _scroll_to(target: Words) -> Readings:
    if not {"top", "bottom", "end"} & {token.word for token in target[:2]}:
        yield from _on(target, Action(type="scroll"), takes_text=True)


def _upload(file: Words, target: Words = ()) -> Readings:
    if len(file) == 1 and (file[0].kind != "word" or "." in file[0].text):
        action = Action(type="upload", files=[file[0].text])
        if target:
            yield from _on(target, action, frozenset({"file", "button", "clickable"}))
        else:
            yield Reading(action, Target(roles=frozenset({"file"})))


def _navigate(url: Words) -> Readings:
    text = phrases.value(url)
    # A placeholder's value is looked at when the turn of the command comes.
    if text and (phrases.is_address(text) or text.startswith("{")):
        yield Reading(Action(type="navigate", url=text))


def _wait_for(text: Words, announced: Words = ()) -> Readings:
    wanted = phrases.label(text)
    if not wanted or wanted.doubtful:
        return
    # No page can vouch for a text that is yet to come: "the results" and "Spinner to go" describe.
    is_phrase = {"to", "is", "are", "has", "and"} & {token.word for token in text}
    ends_in_verb = text[-1].word.endswith(("appears", "loads", "shows", "closes", "finishes"))
    is_capital = text[0].text[0].isupper() and text[0].word != "the"
    if not (is_phrase or ends_in_verb) and (announced or is_capital or text[0].kind != "word"):
        yield Reading(Action(type="wait", text=wanted.text, time_ms=TEXT_WAIT_MS))


def _wait(amount: Words, unit: Words) -> Readings:
    number = "1" if spoken(amount) in ("a", "one") else spoken(amount)
    if number.replace(".", "", 1).isdecimal() and len(number) < 9:
        time_ms = round(float(number) * (1 if unit[0].word.startswith("m") else 1000))
        if time_ms <= MAX_WAIT_MS:
            yield Reading(Action(type="wait", time_ms=time_ms))


def _answer(value: Words) -> Readings:
    if (text := phrases.value(value)) is not None:
        yield Reading(Action(type="dialog", accept=True, text=text))


_TYPE = "type|type_in|enter|input|write|put|fill|fill_in"
_SELECT = "select|choose|pick"
_DIALOG = "the? dialog|alert|prompt|confirm|confirmation|confirm_dialog|confirmation_dialog"
_IS_THERE = "is_visible|is_shown|is_displayed|is_present"
_TEXT = "announced=the_text|text|the_message|the_words?"

RULES: tuple[tuple[str, Meaning], ...] = (
    (
        "go_to|goto|navigate_to|browse_to|open|visit|load the? url|page|site|website? <url>",
        _navigate,
    ),
    ("go|navigate back a_page|one_page|to_the_previous_page?", _always("back")),
    ("go|navigate forward a_page|one_page?", _always("forward")),
    ("reload|refresh the_page|this_page|page?", _always("reload")),
    ("click|tap|press|hit|push <target>", _click()),
    ("<place> , click|click_on|tap|press <target>", _click_in),
    ("double-click|double_click|doubleclick <target>", _click(count=2)),
    ("right-click|right_click <target>", _click(button="right")),
    ("hover|mouse_over the_mouse? over|on? <target>", _hover),
    ("move the? mouse|cursor|pointer over|to|onto <target>", _hover),
    ("drag|drag_and_drop <target> to|onto|into|on_to <to>", _drag),
    (f"{_TYPE} <value> into|in|in_to|as|for <target>", _type),
    (f"in|into <target> ,? {_TYPE} <value>", _type),
    ("type|type_in|enter <value>", _type),
    ("type|enter|fill|fill_in <target> <value>", _type_after_label),
    ("fill|fill_in|fill_out <target> with <value>", _type),
    ("set|change <target> to <value>", _type),
    ("set|change <target> to <value>", _select),
    ("clear <target>", _clear),
    (f"{_SELECT} <value> from <target>", _select),
    (f"{_SELECT} <value> in|as|for|under <target>", _select),
    (f"in|from <target> ,? {_SELECT} <value>", _select),
    (f"{_SELECT} <target>", _pick),
    ("check|check_off|tick|turn_on|switch_on|enable <target>", _check(True)),
    (
        "uncheck|un-check|untick|deselect|unselect|turn_off|switch_off|disable <target>",
        _check(False),
    ),
    ("turn|switch <target> on", _check(True)),
    ("turn|switch <target> off", _check(False)),
    ("press|hit the? <keys> key=key?", _press),
    ("press|hit the? key=key <keys>", _press),
    ("press|hit the? <keys> key=key? in|on <target>", _press),
    ("scroll the_page? direction=up|down|left|right the_page|a_page|a_bit|a_little?", _scroll),
    ("scroll direction=up|down|left|right in|inside <target>", _scroll),
    ("scroll up|down|back|back_up? to the? direction=top|bottom|end", _scroll),
    ("scroll up|down|back|back_up? to the? direction=top|bottom|end of <target>", _scroll),
    ("scroll up|down? to <target>", _scroll_to),
    ("upload|attach the_file|file? <file>", _upload),
    ("upload|attach the_file|file? <file> to|into|in|as|using|via|with <target>", _upload),
    (f"wait for {_TEXT} <text> to_appear|to_show|to_show_up|to_be_visible?", _wait_for),
    ("wait for the <text> message|text|message_to_appear|text_to_appear", _wait_for),
    (f"wait until|till {_TEXT} <text> appears|shows|shows_up|{_IS_THERE}", _wait_for),
    (f"wait until|till you_see|the_page_shows|the_page_says {_TEXT} <text>", _wait_for),
    ("wait for? <amount> unit=seconds|second|secs|sec|s|milliseconds|ms", _wait),
    (f"accept|confirm {_DIALOG}", _always("dialog", accept=True)),
    (f"dismiss|cancel {_DIALOG}", _always("dialog", accept=False)),
    (f"answer|accept {_DIALOG} with <value>", _answer),
)
