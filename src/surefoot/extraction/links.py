"""Addresses come from the page, by reference, so that a model cannot make one up."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from surefoot.errors import ActionError
from surefoot.extraction.parts import Part

HOW = "link:REF"

_MENTION = re.compile(r"\blink:(\d{1,12})\b")
_BARE_REF = re.compile(r'\[?(\d{1,12})(?: link ".*)?\]?')
_SCHEME = re.compile(r"^https?://", re.I)  # people leave it out
_ADDRESS = re.compile(r"https?://[^\s\"'<>]*[^\s\"'<>.,;:!?)\]]", re.I)


class Links:
    """The addresses that an answer about these parts may hold."""

    def __init__(self, parts: Collection[Part], url_fields: Collection[str]) -> None:
        self._by_ref = {ref: href for part in parts for ref, href in part.links.items()}
        self._bases = {part.page.url for part in parts}
        self._known = {href for part in parts for href in part.links.values()} | self._bases
        self._written = "\n".join(part.words for part in parts)
        self._url_fields = url_fields

    def resolve(self, value: Any, field: str = "") -> Any:
        """The answer with addresses for refs, or an `ActionError` about one not on the page."""
        if isinstance(value, dict):
            return {key: self.resolve(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.resolve(item, field) for item in value]
        if field in self._url_fields and value and type(value) in (str, int):
            return self._address(str(value).strip())
        return self._in_text(value) if isinstance(value, str) else value

    def _address(self, given: str) -> str:
        match = _MENTION.fullmatch(given) or _BARE_REF.fullmatch(given)
        if match and int(match[1]) in self._by_ref:
            return self._by_ref[int(match[1])]
        if match and not self._is_written(given):
            raise _invented(given)
        for base in self._bases:
            with suppress(ValueError):
                if (address := urljoin(base, given)) in self._known:
                    return address
        if self._is_written(_SCHEME.sub("", given)) or self._is_written(given):
            return given
        raise _invented(given)

    def _in_text(self, text: str) -> str:
        for address in _ADDRESS.findall(text):
            if not self._known & {f"{address}/", f"{address})"}:
                self._address(address)
        return _MENTION.sub(lambda match: self._mentioned(match[0]), text)

    def _mentioned(self, mention: str) -> str:
        return mention if self._is_written(mention) else self._address(mention)

    def _is_written(self, text: str) -> bool:
        """Whether it stands in the page's text, and is not just the start of something longer."""
        whole = rf"(?<![\w/.@-]){re.escape(text)}(?![\w/-]|[.?][\w])"
        return text in self._written and bool(re.search(whole, self._written))


def _invented(address: str) -> ActionError:
    return ActionError(
        f"The address {address[:200]!r} is not on the page. Write {HOW} with a link's ref, or null."
    )
