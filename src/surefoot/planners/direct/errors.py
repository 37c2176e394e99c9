"""Whether the site has answered a command with an error."""

from __future__ import annotations

from http import HTTPStatus
from typing import TYPE_CHECKING

from surefoot.browser.posts import failure, posts_of
from surefoot.planners.direct.grammar import quote
from surefoot.safety.sites import brief

if TYPE_CHECKING:
    from surefoot.actions.context import ActionContext
    from surefoot.actions.outcome import Outcome
    from surefoot.results import Action

_LEAVING = ("navigate", "back", "forward", "finish")
_MAY_SUBMIT = ("click", "press", "dialog", "select", "check", "upload", "drag")


class SiteErrors:
    """An error stands until a later command shows that the page is the one that was meant.

    Some hosts answer 404 for each route of a single-page app, and a task may be after an error.
    """

    def __init__(self, context: ActionContext) -> None:
        self.error = ""
        self.submitted = False  # it is the answer to a submission, which must not be repeated
        self._context = context
        self._may_work = False  # a 4xx page, which finding a command's target vouches for
        self._control = ""  # the last field or button that a command named
        self._tab = tab = context.tab
        self._pages = {tab.documents.get(tab.target_id)}
        self._posts = {*posts_of(context.tabs.all)}

    def forbids(self, action: Action) -> bool:
        if action.type in ("wait", "dialog"):
            return False
        return bool(self.error) and (action.type in _LEAVING or not self._may_work)

    async def note(self, outcome: Outcome, command: str) -> None:
        action, target = outcome.action, outcome.target
        waited = action.type == "wait" and "text" in action.arguments
        if waited or (target and self._may_work):
            self.error, self.submitted = "", False
        if target and target.role != "link":
            self._control = target.name
        every = posts_of(self._context.tabs.all)
        posts, self._posts = [post for post in every if post not in self._posts], {*every}
        status = await self._status_of_a_new_page()
        if waited:
            return
        failed = failure(posts, outcome.url_before) if action.type in _MAY_SUBMIT else None
        if status >= HTTPStatus.BAD_REQUEST:
            posted = any(post.is_page for post in posts)
            refuses = status < HTTPStatus.INTERNAL_SERVER_ERROR
            if not (posted and refuses and await self._is_the_form_back()):
                self.error = (
                    f"After {quote(command)}, the page says {await self._words()} (HTTP {status})."
                )
                self.submitted, self._may_work = posted, refuses and not posted
        elif failed and (failed.status >= 500 or (failed.error and not failed.status)):
            self.error = f"What {quote(command)} sent to {brief(failed.url)} failed ({failed})."
            self.submitted, self._may_work = True, False

    async def _status_of_a_new_page(self) -> int:
        tab, before = self._context.tab, self._tab
        page = tab.documents.get(tab.target_id)
        if page is None or page in self._pages:
            return 0
        self._pages.add(page)
        self._tab = tab
        if tab.activity.status or tab is before:
            return tab.activity.status
        found = await self._context.viewer.survey("prose")  # a new tab's answer came before we did
        return found.status if found else 0

    async def _is_the_form_back(self) -> bool:
        """As after a wrong password, which is the site's ordinary answer."""
        return bool(self._control and await self._context.viewer.labelled(self._control))

    async def _words(self) -> str:
        found = await self._context.viewer.survey()
        lines = sorted(found.lines if found else [], key=lambda line: line.kind != "heading")
        return quote(self._context.vault.redact(lines[0].text), 200) if lines else "nothing"
