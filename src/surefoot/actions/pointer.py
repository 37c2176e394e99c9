"""Real pointer input, sent only where a hit test says that it reaches the target."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from surefoot.actions.context import ActionContext
from surefoot.browser.document import Document, DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.errors import ActionError
from surefoot.view.elements import Element

Button = Literal["left", "right", "middle"]

# Sticky headers and banners cover different parts of the screen, so each place is tried.
_SCROLLS = (None, "center", "end", "start")
_PRESSES = 3
_PASSING_S = 4.0  # a toast may cover a button, or a countdown disable it, for this long
_PROBLEMS = {
    "gone": "it is no longer on the page",
    "changed": "its label has changed since you saw it",
    "recycled": "the row or text around it has changed since you saw it",
    "disabled": "it is disabled",
    "hidden": "it is no longer visible",
}


class Covered(ActionError):
    def __init__(self, message: str, modal: bool) -> None:
        super().__init__(message)
        self.modal = modal


class Disabled(ActionError):
    pass


class Recycled(ActionError):
    pass


@dataclass
class Aim:
    x: float
    y: float
    size: tuple[float, float]
    documents: list[Document]  # the target's, then those around it


def problem_with(answer: dict[str, Any]) -> ActionError:
    kind = {"disabled": Disabled, "recycled": Recycled}.get(answer["problem"], ActionError)
    return kind(_PROBLEMS[answer["problem"]])


async def confirm(context: ActionContext, target: Element, question: str = "") -> Any:
    """Check that the element is still what was seen; if it was replaced, follow its twin.

    `question` is a function of the observer, asked about the element in the same round trip.
    """
    seen = (target.node, target.identity, context.viewer.disturbed)
    answer = await target.document.call("confirmAndAsk", *seen, question)
    if "problem" in answer:
        raise problem_with(answer)
    target.node = answer["node"]
    return answer.get("answer")


async def aim(
    context: ActionContext, target: Element, *, press: bool = False, scroll: bool = True
) -> Aim:
    """A point of the viewport that reaches the target, scrolling only if there is none."""
    blocked: dict[str, Any] = {}
    for block in _SCROLLS if scroll else [None]:
        document = target.document
        disturbed = context.viewer.disturbed
        answer = await document.call("aim", target.node, target.identity, disturbed, block, press)
        target.node = answer.get("node", target.node)
        size, documents = answer.get("size"), [document]
        while "point" in answer and document.parent:
            document, frame = document.parent
            documents.append(document)
            answer = await document.call("outOfFrame", frame, answer["point"], press)
        if "point" in answer:
            return Aim(
                round(answer["point"]["x"], 1), round(answer["point"]["y"], 1), size, documents
            )
        if press and len(documents) > 1:
            await _release(documents)
        if answer["problem"] != "covered":
            raise problem_with(answer)
        blocked = answer if answer["blocker"] else blocked
    if not blocked:
        raise Covered("it cannot be scrolled into view", modal=False)
    blocker = blocked["blocker"]
    text = context.viewer.notation.quoted(blocker["text"], 100) if blocker["text"] else ""
    raise Covered(f"it is covered by <{blocker['tag']}> {text}".strip(), blocked["modal"])


async def _aim_when_free(context: ActionContext, target: Element) -> Aim:
    """Outwait a cover or a disabled state, for as long as a timer of the page may end it."""
    deadline = time.monotonic() + _PASSING_S
    held = True
    while True:
        try:
            return await aim(context, target, press=True)
        except (Covered, Disabled) as problem:
            left = deadline - time.monotonic()
            if held and not (isinstance(problem, Covered) and problem.modal):
                held = False
                await _let_go(context, target, isinstance(problem, Covered))
            elif not await _await_due(target.document, left):
                raise
            await context.tabs.settle(target.document)


async def _await_due(document: Document, seconds: float) -> bool:
    if await document.call("awaitDue", seconds * 1000, patience=_PASSING_S):
        return True
    return bool(document.parent and await _await_due(document.parent[0], seconds))


async def _let_go(context: ActionContext, target: Element, covered: bool) -> None:
    """Our own pointer may hold a tooltip open, and our focus a list, or a form unchecked."""
    document = target.document
    away = await document.call("letGo", target.node)
    while document.parent:
        document, frame = document.parent
        away = await document.call("letGo", frame)
    if covered and context.cursor:
        await move(context, away["x"], away["y"])


async def click(
    context: ActionContext,
    target: Element,
    button: Button = "left",
    count: int = 1,
    *,
    patient: bool = True,
) -> None:
    tab = target.document.tab
    for _ in range(_PRESSES):
        point = await (
            _aim_when_free(context, target) if patient else aim(context, target, press=True)
        )
        try:
            await point_at(context, point.x, point.y)
            await tab.input(
                tab.page.mouse.click(point.x, point.y, button=button, click_count=count)
            )
        finally:
            verdicts = await _release(point.documents)
        if verdicts[0] == "pressed":
            return
        if verdicts[0] == "slipped":
            raise ActionError(
                "it moved or was redrawn while pressed, so no click was made; "
                "see whether the press alone has acted before you try again"
            )
        if "swallowed" not in verdicts:
            raise ActionError("the click did not reach it")
        await context.tabs.settle(target.document)
    raise ActionError("it moves or changes whenever the pointer comes near")


async def reach_for(context: ActionContext, target: Element) -> None:
    """Before a value is set by script: a person would get there with Tab, but not past a modal."""
    try:
        point = await aim(context, target)
        await point_at(context, point.x, point.y)
    except Covered as covered:
        if covered.modal:
            raise


async def hover(context: ActionContext, target: Element) -> Aim:
    point = await aim(context, target)
    await move(context, point.x, point.y)
    return point


async def move(context: ActionContext, x: float, y: float, steps: int = 1) -> None:
    await point_at(context, x, y)
    await context.tab.input(context.tab.page.mouse.move(x, y, steps=steps))


async def point_at(context: ActionContext, x: float, y: float) -> None:
    """Note where the pointer goes, and show it there if that is wanted."""
    if record := context.outcome.record:
        record.x, record.y = x, y
    context.cursor = (x, y)
    await draw_cursor(context)


async def draw_cursor(context: ActionContext) -> None:
    if context.highlight_cursor and context.cursor:
        with suppress(DocumentGone, DialogOpened, TabClosed):
            x, y = context.cursor
            await (await context.tab.document()).call("drawCursor", {"x": x, "y": y})


async def _release(documents: list[Document]) -> list[str]:
    async def release(document: Document) -> str:
        try:
            return str(await document.call("releaseTrap"))
        except DialogOpened:
            document.post("releaseTrap")  # runs once the dialog is answered
        except (DocumentGone, TabClosed):
            pass
        return "pressed"  # only a press that arrived can have done that

    return await asyncio.gather(*map(release, documents))
