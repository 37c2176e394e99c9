"""What an action can reach."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.async_api import Page

from surefoot import placeholders
from surefoot.actions.outcome import Outcome
from surefoot.browser.document import Document
from surefoot.browser.tab import Tab
from surefoot.browser.tabs import Tabs
from surefoot.safety.secrets import Vault
from surefoot.safety.sites import SitePolicy
from surefoot.view.viewer import Viewer


@dataclass
class ActionContext:
    """The optional first parameter of an action. Custom actions use `page` and `variables`."""

    tabs: Tabs
    viewer: Viewer
    vault: Vault
    policy: SitePolicy
    variables: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, Path] = field(default_factory=dict)  # what may be uploaded, by name
    highlight_cursor: bool = False
    # Turns a Playwright page into the kind that the user's own code expects.
    present: Callable[[Page], Any] = lambda page: page
    cursor: tuple[float, float] | None = None  # where the pointer last went
    held: dict[str, Tab] = field(default_factory=dict)  # keys and buttons that are down
    # The running action adds to it: where the pointer went, an image, extracted data.
    outcome: Outcome = field(init=False, repr=False)

    @property
    def tab(self) -> Tab:
        return self.tabs.current

    @property
    def page(self) -> Any:
        """The current tab, as a Surefoot `Page`."""
        return self.present(self.tab.page)

    def fill(self, text: str) -> str:
        """The text with the variables' values in it."""
        return placeholders.fill(text, self.variables)

    def reveal(self, text: str, document: Document) -> str:
        """The text with secrets in it too, if they may be typed into this document."""
        secrets = self.vault.values_for(text, document.origin)
        return placeholders.fill(text, {**self.variables, **secrets})
