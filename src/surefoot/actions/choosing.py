"""Choosing options and files."""

from __future__ import annotations

import difflib
from contextlib import suppress
from typing import Annotated, Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import FileChooser
from pydantic import Field

from surefoot.actions import keyboard, pointer
from surefoot.actions.clicking import check
from surefoot.actions.context import ActionContext
from surefoot.actions.registry import action
from surefoot.browser.document import DocumentGone
from surefoot.browser.tab import DialogOpened, TabClosed
from surefoot.errors import ActionError
from surefoot.view.elements import Element, normalise

CHOOSER_S = 2.0
_MAX_TURNS = 60  # screens of a list that draws only the options in view
Names = Annotated[list[str], Field(min_length=1)]
_OPTION_ROLES = ("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem")


@action()
async def select(ctx: ActionContext, target: Element, options: Names) -> str:
    """In any dropdown, list or autocomplete field, by exact labels."""
    await pointer.confirm(ctx, target)
    labels = [ctx.fill(option) for option in options]
    field = await target.document.call("fieldKind", target.node)
    if field["disabled"]:
        raise ActionError("it is disabled")
    if field["kind"] == "select":
        return await _select_native(ctx, target, labels)
    if field["role"] in ("radio", "checkbox") and all(map(target.is_labelled, labels)):
        return await check(ctx, target)
    if field["kind"] == "suggested":  # the browser draws that list, out of any page's reach
        await pointer.click(ctx, target)
        await target.document.call("beginTyping", target.node)
        await keyboard.type_text(target.document, labels[-1])
        return ""
    if field["kind"] == "other" or field["role"] == "link":
        raise ActionError("it is not a dropdown or a list")
    was_open = await target.document.call("isExpanded", target.node)
    for label in labels:
        await _select_custom(ctx, target, label)
    # A multi-select stays open, over the fields below it.
    with suppress(ActionError, DocumentGone, DialogOpened, TabClosed):
        opened_here = field["role"] == "combobox" and not was_open
        if opened_here and await target.document.call("isExpanded", target.node):
            await keyboard.press(ctx.tab, "Escape")
    return ""


async def _select_native(ctx: ActionContext, target: Element, labels: list[str]) -> str:
    listing = await target.document.call("listOptions", target.node)
    if len(labels) > 1 and not listing["multiple"]:
        raise ActionError("it takes only one option")
    chosen = [_option(ctx, listing["options"], label) for label in labels]
    try:
        point = await pointer.aim(ctx, target)
        await pointer.point_at(ctx, point.x, point.y)
    except pointer.Covered as covered:
        if covered.modal:
            raise
    with suppress(DocumentGone, DialogOpened, TabClosed):
        indexes = [option["index"] for option in chosen]
        if not await target.document.call("chooseOptions", target.node, indexes):
            raise ActionError("the page put the old choice back")
    return ""


def _option(ctx: ActionContext, options: list[dict[str, Any]], label: str) -> dict[str, Any]:
    matches = (
        [option for option in options if option["label"] == label]
        or [option for option in options if normalise(option["label"]) == normalise(label)]
        or [option for option in options if label and option["value"] == label]
        or [option for option in options if _abridges(label, option["label"])]
    )
    quoted = ctx.viewer.notation.quoted
    if len({option["value"] for option in matches}) > 1:
        raise ActionError(f"{len(matches)} different options are called {quoted(label)}")
    if not matches:
        names = [option["label"] for option in options]
        near = [name for name in names if label.casefold() in name.casefold()][:10]
        near = near or difflib.get_close_matches(label, names, 10, 0)
        raise ActionError(
            f"it has no option {quoted(label)}; nearest: {', '.join(map(quoted, near))}"
        )
    if matches[0]["disabled"]:
        raise ActionError(f"the option {quoted(label)} is disabled")
    return matches[0]


def _abridges(short: str, whole: str) -> bool:
    """The view leaves out the start or the middle of a long option."""
    start, cut, end = short.partition("…")
    return bool(cut and end) and whole.startswith(start) and whole.endswith(end)


async def _select_custom(ctx: ActionContext, target: Element, label: str) -> None:
    """Open it, and click the one entry that this brought up."""
    document = target.document
    before = await ctx.viewer.labelled(label)
    opened = target.role == "listbox" or await document.call("isExpanded", target.node)
    options = [element for element in before if opened and element.role in _OPTION_ROLES]

    async def offered() -> list[Element]:
        await ctx.tabs.settle(document)
        known = {element.ref for element in before}
        fresh = [
            element for element in await ctx.viewer.labelled(label) if element.ref not in known
        ]
        fresh = [element for element in fresh if element.role != "combobox"]
        return [element for element in fresh if element.role in _OPTION_ROLES] or fresh

    if not opened:
        await pointer.click(ctx, target)
        options = await offered()
    # A long list draws only some entries, and filters them by what is typed.
    if not options and await document.call("beginTyping", target.node):
        await keyboard.type_text(document, label)
        options = await offered()
    for turn in range(_MAX_TURNS):
        if options or not await document.call("turnOptions", turn == 0):
            break
        options = await offered()
    quoted = ctx.viewer.notation.quoted(label)
    if len(options) != 1:
        count = f"{len(options)} options are" if options else "no option is"
        raise ActionError(f"it was opened, but {count} called {quoted}")
    # A second click would take a chosen entry out of a multi-select.
    if not options[0].states.get("checked") and not (
        options[0].states.get("selected")
        and await document.call("isInMultiSelect", options[0].node)
    ):
        ctx.viewer.disturbed = True
        await pointer.click(ctx, options[0])
        await ctx.tabs.settle(document)


@action()
async def upload(ctx: ActionContext, target: Element, files: Names) -> str:
    """To a file field, or the button that asks for files."""
    names = [ctx.fill(name) for name in files]
    known = {**{str(path): path for path in ctx.files.values()}, **ctx.files}
    if unknown := [name for name in names if name not in known]:
        allowed = ", ".join(ctx.files) or "none; the user must pass them in `files`"
        raise ActionError(f"{unknown[0]!r} is not among the files that may be uploaded ({allowed})")
    await pointer.confirm(ctx, target)
    ctx.tabs.chooser = None
    document, chooser = target.document, None
    zone = await document.call("dropZone", target.node)
    if await document.call("openChooser", target.node, gesture=True):
        chooser = await _chooser(ctx)
    elif zone["clicks"] or not zone["drops"]:
        await pointer.click(ctx, target)
        chooser = await _chooser(ctx)
    if dropped := not chooser and zone["drops"]:
        await pointer.hover(ctx, target)
        await document.call("openCarrier", gesture=True)
        chooser = await _chooser(ctx)
    if not chooser:
        raise ActionError("it was clicked, but asked for no file")
    if len(names) > 1 and not chooser.is_multiple():
        raise ActionError("it takes only one file")
    await target.document.call("noteInput")
    try:
        await ctx.tab.input(chooser.set_files([known[name] for name in names]))
    except (PlaywrightError, OSError) as error:
        raise ActionError(str(error).splitlines()[0]) from None
    if dropped and not await document.call("dropCarried", target.node):
        raise ActionError("it did not accept the drop")
    return ""


async def _chooser(ctx: ActionContext) -> FileChooser | None:
    await ctx.tab.until(lambda: ctx.tabs.chooser, CHOOSER_S)
    return ctx.tabs.take_chooser()
