"""From an action's ref or label to exactly one element. Never a guess."""

from __future__ import annotations

from surefoot.actions.context import ActionContext
from surefoot.errors import ActionError
from surefoot.view.elements import Element

_FIELDS = ("textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox")
# A link called "Search" is no rival of the field called "Search" when text is to be typed.
_ROLES_FOR = {
    "type": _FIELDS,
    "select": ("combobox", "listbox"),
    "check": ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"),
    "upload": ("file",),
}


async def resolve(
    context: ActionContext, verb: str, ref: int | None, label: str | None, within: str | None
) -> Element | None:
    """None if the action names no target."""
    if ref is not None:
        element = context.viewer.element(ref)
        if not element.document.alive or element.document.tab.page.is_closed():
            raise ActionError(f"the page that ref {ref} was on is gone")
        if element.document.tab is not context.tab:
            raise ActionError(f"ref {ref} is in another tab; switch to it first")
        return element
    if not label:
        return None
    label, within = context.fill(label), within and context.fill(within)
    matches = await context.viewer.labelled(label)
    matches = [e for e in matches if e.role in _ROLES_FOR.get(verb, ())] or matches
    if within:
        matches = [element for element in matches if element.is_within(within)]
    if len(matches) == 1:
        return matches[0]
    notation = context.viewer.notation
    place = f" within {notation.quoted(within)}" if within else ""
    if not matches:
        raise ActionError(f"nothing is labelled {notation.quoted(label)}{place}")
    rivals = ", ".join(f"ref {e.ref} {notation.mention(e)}" for e in matches[:5])
    raise ActionError(
        f"{len(matches)} elements are labelled {notation.quoted(label)}{place}: {rivals}"
    )
