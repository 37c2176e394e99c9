"""What every row of a batch is to do. It holds no secret, so it may travel to other machines."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from urllib.parse import quote

from pydantic import BaseModel

from surefoot.browser.address import to_url, with_scheme
from surefoot.errors import UsageError
from surefoot.placeholders import PLACEHOLDER, fill
from surefoot.safety.addresses import WEB_SCHEMES, parse

_NOT_A_NAME = re.compile(r'"|: |^\W*$')  # braces around JSON and the like are text
_QUERY = re.compile(r"(?=[?#](?![^{]*\}))")
_LEADING = re.compile(rf"{PLACEHOLDER.pattern}(?=/|$)")  # stands for an address, not a value


class Job(BaseModel):
    instruction: str
    url: str | None = None
    setup: str | None = None
    constants: dict[str, str] = {}  # variables that are the same for all rows

    def columns(self, secrets: Collection[str]) -> list[str]:
        """The names that the instruction and the address leave for a row to fill."""
        return self.unfilled(f"{self.instruction}\n{self.url or ''}", secrets)

    def unfilled(self, text: str, secrets: Collection[str]) -> list[str]:
        names, known = PLACEHOLDER.findall(text), {*self.constants, *secrets}
        return [n for n in dict.fromkeys(names) if n not in known and not _NOT_A_NAME.search(n)]

    def constants_in(self, *texts: str | None) -> dict[str, str]:
        named = {name for text in texts for name in PLACEHOLDER.findall(text or "")}
        return {name: value for name, value in self.constants.items() if name in named}

    @property
    def names_its_site(self) -> bool:
        """False when a row's value chooses the host, which must not earn it the secrets."""
        address = with_scheme(fill(self.url or "", self.constants))
        return "{" not in address.partition("//")[2].partition("/")[0].partition("?")[0]

    def address(self, variables: Mapping[str, str]) -> str | None:
        """The page that a row starts on. A value never changes the address's structure."""
        if self.url is None:
            return None
        values = {**self.constants, **variables}
        if (leading := _LEADING.match(self.url)) and leading[1] in values:
            base, rest = _web_address(values[leading[1]]), self.url[leading.end() :]
            base = base.rstrip("/") if rest else base
        else:
            page, *query = _QUERY.split(self.url, 1)
            base, rest = "", "".join([to_url(page), *query])
        filled = fill(rest, {name: quote(value, safe="") for name, value in values.items()})
        if _hollow_segments(filled) > _hollow_segments(rest):  # no encoding hides these
            raise UsageError(f"A blank, '.' or '..' would lead elsewhere than {self.url}.")
        return base + filled


def _web_address(given: str) -> str:
    address = with_scheme(given)
    if not (url := parse(address)) or url.scheme not in WEB_SCHEMES:
        raise UsageError(f"{given!r} is not a web address.")
    return address


def _hollow_segments(address: str) -> int:
    path = _QUERY.split(address, 1)[0]
    return sum(segment in ("", ".", "..") for segment in path.split("/"))
