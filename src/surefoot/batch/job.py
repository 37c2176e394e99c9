"""What every row of a batch is to do. It holds no secret, so it may travel to other machines."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from urllib.parse import quote, urlsplit

from pydantic import BaseModel

from surefoot.browser.address import to_url, with_scheme
from surefoot.errors import UsageError
from surefoot.placeholders import PLACEHOLDER, fill
from surefoot.safety.addresses import WEB_SCHEMES, parse

_NOT_A_NAME = re.compile(r'"|: |^\W*$')  # braces around JSON and the like are text
_QUERY = re.compile(r"(?=[?#](?![^{]*\}))")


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
        if whole := PLACEHOLDER.fullmatch(self.url):
            address = with_scheme(values[whole[1]])
            if not (url := parse(address)) or url.scheme not in WEB_SCHEMES:
                raise UsageError(f"{values[whole[1]]!r} is not a web address.")
            return address
        page, *query = _QUERY.split(self.url, 1)
        template = "".join([to_url(page), *query])
        address = fill(template, {name: quote(value, safe="") for name, value in values.items()})
        if _dot_segments(address) > _dot_segments(template):  # no encoding hides these
            raise UsageError(f"A value of '.' or '..' would lead elsewhere than {self.url}.")
        return address


def _dot_segments(address: str) -> int:
    return sum(segment in (".", "..") for segment in urlsplit(address).path.split("/"))
