"""Addresses, history, tabs and dialogs."""

from __future__ import annotations

from contextlib import suppress
from urllib.parse import quote, urljoin

from playwright.async_api import Error as PlaywrightError

from surefoot import placeholders
from surefoot.actions.context import ActionContext
from surefoot.actions.registry import action
from surefoot.browser.address import with_scheme
from surefoot.browser.tab import DialogOpened, Tab
from surefoot.errors import ActionError


@action(effect="navigate")
async def navigate(ctx: ActionContext, url: str) -> str:
    # A variable that begins the address is one; anywhere else, its value stays a value.
    start = placeholders.PLACEHOLDER.match(url)
    head, rest = (ctx.fill(start[0]), url[start.end() :]) if start else ("", url)
    encoded = {name: quote(value, safe="") for name, value in ctx.variables.items()}
    address = (head + placeholders.fill(rest, encoded)).strip()
    relative = address.startswith(("/", "./", "../", "?", "#"))
    address = urljoin(ctx.tab.url, address) if relative else with_scheme(address)
    if ctx.vault.spans(address) and not ctx.vault.spans(ctx.tab.url):
        raise ActionError("a secret may not go into an address")
    ctx.policy.check(address)
    await _go(ctx, "Page.navigate", {"url": address})
    return ""


@action(effect="navigate")
async def back(ctx: ActionContext) -> str:
    return await _through_history(ctx, -1)


@action(effect="navigate")
async def forward(ctx: ActionContext) -> str:
    return await _through_history(ctx, 1)


@action(effect="navigate")
async def reload(ctx: ActionContext) -> str:
    await _go(ctx, "Page.reload", {})
    return ""


async def _through_history(ctx: ActionContext, steps: int) -> str:
    history = await ctx.tab.send("Page.getNavigationHistory")
    index = history["currentIndex"] + steps
    if (
        not 0 <= index < len(history["entries"])
        or history["entries"][index]["url"] == "about:blank"
    ):
        raise ActionError(f"there is no {'later' if steps > 0 else 'earlier'} page in this tab")
    entry = history["entries"][index]
    if reason := ctx.policy.refusal(entry["url"]):
        raise ActionError(reason)
    await _go(ctx, "Page.navigateToHistoryEntry", {"entryId": entry["id"]})
    return ""


async def _go(ctx: ActionContext, method: str, params: dict[str, object]) -> None:
    tab = ctx.tab
    tab.activity.on_navigation_requested({"disposition": "currentTab", "frameId": tab.target_id})
    with suppress(DialogOpened):  # "Leave this page?"
        try:
            reply = await tab.send(method, params)
        except PlaywrightError as error:
            raise ActionError(str(error).splitlines()[0].rpartition(": ")[2]) from None
        await tab.await_navigation()
        error_text = tab.activity.load_error or reply.get("errorText")
        if error_text and not reply.get("isDownload"):
            raise ActionError(f"the page did not load: {error_text}")


@action(effect="read")
async def switch_tab(ctx: ActionContext, tab: int) -> str:
    chosen = _numbered(ctx, tab)
    ctx.tabs.switch_to(chosen)
    await chosen.race(chosen.page.bring_to_front())
    return ""


@action(effect="navigate")
async def close_tab(ctx: ActionContext, tab: int | None = None) -> str:
    chosen = ctx.tab if tab is None else _numbered(ctx, tab)
    if not ctx.tabs.opened(chosen):
        raise ActionError("only a tab that this task opened may be closed")
    await chosen.input(chosen.page.close())
    return ""


def _numbered(ctx: ActionContext, number: int) -> Tab:
    tabs = ctx.tabs.all
    if not 1 <= number <= len(tabs):
        raise ActionError(f"there is no tab {number}; the tabs are 1 to {len(tabs)}")
    return tabs[number - 1]


@action()
async def dialog(ctx: ActionContext, accept: bool, text: str | None = None) -> str:
    """Answers the open Dialog."""
    tab = ctx.tab
    if not (opened := tab.dialog):
        raise ActionError("no native dialog is open")
    answer = opened.default_value if text is None else ctx.fill(text)
    tab.dialog = None
    # The caller's own handler may have answered it already.
    with suppress(PlaywrightError):
        await tab.input(opened.accept(answer) if accept else opened.dismiss())
    return f"{opened.type} {ctx.viewer.notation.quoted(opened.message)}"
