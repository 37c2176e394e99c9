"""Choosing options and files."""

from __future__ import annotations

import difflib
import itertools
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
from surefoot.browser.tabs import SETTLE_S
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
    return await _select_drawn(ctx, target, labels, field["role"] == "combobox" or field["listed"])


async def _select_drawn(ctx: ActionContext, target: Element, labels: list[str], drops: bool) -> str:
    before = await target.document.call("listState", target.node)
    for label in labels:
        await _pick(ctx, target, label)
    if not drops:
        return ""
    try:
        after = await target.document.call("listState", target.node)
        stays_open = after["open"]
        if stays_open and not before["open"]:  # a multi-select stays so, over what is below it
            await keyboard.press(ctx.tab, "Escape")
            after = await target.document.call("listState", target.node)
    except (DocumentGone, DialogOpened, TabClosed):
        return ""
    shown = [normalise(label) in normalise(after["shows"]) for label in labels]
    if shown[-1] and not (stays_open or any(shown[:-1] or [True])):
        raise ActionError("it takes only one option, and now holds the last")
    unchanged = after["shows"] == before["shows"] and not shown[-1]
    return "but it shows the same as before" if unchanged else ""


async def _select_native(ctx: ActionContext, target: Element, labels: list[str]) -> str:
    document = target.document
    listing = await document.call("listOptions", target.node)
    if len(labels) > 1 and not listing["multiple"]:
        raise ActionError("it takes only one option")
    if listing["lazy"] and not all(_matches(listing["options"], label) for label in labels):
        await pointer.click(ctx, target)  # it may fetch its options when it is first opened
        await ctx.tabs.settle(document)
        await document.call("closeDropdown")
        listing = await document.call("listOptions", target.node)
    nodes = [_option(ctx, listing["options"], label)["node"] for label in labels]
    await pointer.reach_for(ctx, target)
    with suppress(DocumentGone, DialogOpened, TabClosed):
        end = await document.call(
            "chooseOptions", target.node, nodes, SETTLE_S * 1000, patience=SETTLE_S
        )
        if end == "undone":
            raise ActionError("the page put the old choice back")
        if end == "reset":
            return "and then the page reset the list"
    return ""


def _matches(options: list[dict[str, Any]], label: str) -> list[dict[str, Any]]:
    wanted = normalise(label)
    return (
        [option for option in options if label in (option["label"], option["plain"])]
        or [o for o in options if wanted in (normalise(o["label"]), normalise(o["plain"]))]
        or [option for option in options if label and option["value"] == label]
        or [option for option in options if _abridges(label, option["label"])]
    )


def _option(ctx: ActionContext, options: list[dict[str, Any]], label: str) -> dict[str, Any]:
    matches = _matches(options, label)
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


async def _pick(ctx: ActionContext, target: Element, label: str) -> None:
    """Open it, and click the one entry that is its own, or that this brought up."""
    document = target.document
    before = await ctx.viewer.labelled(label)
    opened = target.role == "listbox" or await document.call("isExpanded", target.node)

    async def among(found: list[Element], otherwise: list[Element]) -> list[Element]:
        found = [e for e in found if e.document is document and e.role != "combobox"]
        owned = await document.call("ownsEntries", target.node, [e.node for e in found])
        entries = otherwise if owned is None else list(itertools.compress(found, owned))
        entries = [element for element in entries if element.role in _OPTION_ROLES] or entries
        return [element for element in entries if element in otherwise] or entries

    async def offered() -> list[Element]:
        await ctx.tabs.settle(document)
        known = {element.ref for element in before}
        found = await ctx.viewer.labelled(label)
        fresh = [e for e in found if e.ref not in known and e.role != "combobox"]
        return await among(found, fresh) or [e for e in fresh if e.role in _OPTION_ROLES]

    shown = [element for element in before if element.role in _OPTION_ROLES]
    options = await among(before, shown) if opened else []
    if not opened:
        await pointer.click(ctx, target)
        options = await offered()
    # A long list draws only some entries, and filters them by what is typed.
    if not options and await document.call("beginTyping", target.node):
        await keyboard.type_text(document, label)
        options = await offered()
    for turn in range(_MAX_TURNS):
        if options or not await document.call("turnOptions", target.node, turn == 0):
            break
        options = await offered()
    quoted = ctx.viewer.notation.quoted(label)
    if len(options) != 1:
        count = f"{len(options)} options are" if options else "no option is"
        raise ActionError(f"it was opened, but {count} called {quoted}")
    # A second click would take a chosen entry out of a multi-select.
    [option] = options
    selected = option.states.get("selected") and option.document is document
    if not option.states.get("checked") and not (
        selected and await document.call("isChosen", option.node, target.node)
    ):
        ctx.viewer.disturbed = True
        await pointer.click(ctx, option)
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
    if not ctx.tabs.chooser:  # the page may first ask its server where to send the file
        await ctx.tabs.settle()
    return ctx.tabs.take_chooser()
