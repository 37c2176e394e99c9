"""Values that are typed into their own site and shown to nobody."""

from __future__ import annotations

import re
import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic_core import Url

from surefoot.errors import ActionError, UsageError
from surefoot.placeholders import PLACEHOLDER
from surefoot.safety.addresses import WEB_SCHEMES, HostPattern, host_patterns, parse, same_site
from surefoot.safety.echoes import TELLING, Echoes, Haystack, Span

REMEMBERED_CODES = 20  # a one-time code is long expired when twenty newer ones have been issued


class Secret:
    """A value that the model knows only as `{name}`.

    `domains` (hosts and `*.` wildcards) are the only places where it is typed. By default that is
    the site that the user opened or named for the task.
    """

    def __init__(self, value: str, domains: Iterable[str] | None = None) -> None:
        if not isinstance(value, str) or not value.strip():
            problem = "is empty" if isinstance(value, str) else f"is {type(value).__name__}"
            raise UsageError(f"A secret's value {problem}. Give the text that is to be typed.")
        self.domains = None if domains is None else host_patterns(domains, "A secret's `domains`")
        self._value = value
        self._echoes = Echoes(value)

    @staticmethod
    def totp(seed: str, domains: Iterable[str] | None = None) -> Secret:
        """The current one-time code of a base32 seed or an `otpauth://` address."""
        return _OneTimeCode(seed, domains)

    def reveal(self) -> str:
        """The text to type now."""
        return self._value

    def echoes(self) -> list[Echoes]:
        """All that must be kept from view."""
        return [self._echoes]

    def __repr__(self) -> str:
        domains = "" if self.domains is None else f", domains={list(map(str, self.domains))}"
        return f"Secret(…{domains})"


class _OneTimeCode(Secret):
    def __init__(self, seed: str, domains: Iterable[str] | None) -> None:
        import pyotp

        super().__init__(seed, domains)
        try:
            # pyotp warns of short seeds, but the site chose it and the user cannot.
            with warnings.catch_warnings(action="ignore"):
                if seed.strip().startswith("otpauth://"):
                    generator = pyotp.parse_uri(seed.strip())
                else:
                    generator = pyotp.TOTP(re.sub(r"[\s-]", "", seed))
            if not isinstance(generator, pyotp.TOTP) or not generator.byte_secret():
                raise ValueError
        except ValueError:
            raise UsageError(
                "The seed of a one-time code must be base32 (A to Z, 2 to 7) or an otpauth://totp "
                "address. Copy the setup key that the site shows beside its QR code."
            ) from None
        self._generator = generator
        self._echoes = Echoes(generator.secret)
        self._issued: deque[tuple[str, Echoes]] = deque(maxlen=REMEMBERED_CODES)

    def reveal(self) -> str:
        code = self._generator.now()
        if not self._issued or self._issued[-1][0] != code:
            self._issued.append((code, Echoes(code)))
        return code

    def echoes(self) -> list[Echoes]:
        return [self._echoes, *(echoes for _, echoes in list(self._issued))]


class Vault:
    """The secrets of one task. `home` has the URLs and hosts that the user opened or named."""

    def __init__(
        self, secrets: Mapping[str, str | Secret] | None = None, home: Iterable[str] = ()
    ) -> None:
        self._secrets = {name: _as_secret(name, value) for name, value in (secrets or {}).items()}
        self._home = [place.strip() for place in home]
        self._plain_keys: set[str] = set()

    @property
    def names(self) -> list[str]:
        return list(self._secrets)

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def mentions(self, text: str) -> list[str]:
        """The names of the secrets whose placeholders are in the text."""
        return [name for name in dict.fromkeys(PLACEHOLDER.findall(text)) if name in self._secrets]

    def values_for(self, text: str, frame_url: str) -> dict[str, str]:
        """The values of the secrets in `text`, if all may be typed into a frame of this origin."""
        names = self.mentions(text)
        frame = parse(frame_url)
        for name in names:
            if frame is None or not self._belongs(self._secrets[name], frame):
                raise ActionError(_refusal(name, frame))
        return {name: self._secrets[name].reveal() for name in names}

    def spans(self, text: str) -> list[Span]:
        """Where the text shows a secret: (start, end) in code points, in order, apart."""
        return [(start, end) for start, end, _ in self._find(text)]

    def redact(self, text: str) -> str:
        """The text with `{name}` in place of every echo of a secret."""
        parts, position = [], 0
        for start, end, name in self._find(text):
            parts += [text[position:start], f"{{{name}}}"]
            position = end
        return "".join([*parts, text[position:]])

    def redact_data(self, data: Any) -> Any:
        """The same for everything in JSON-like data."""
        if not self._secrets:
            return data
        if isinstance(data, str):
            return self.redact(data)
        if isinstance(data, Mapping):
            return {self._redact_key(key): self.redact_data(item) for key, item in data.items()}
        if isinstance(data, list | tuple):
            items = [self.redact_data(item) for item in data]
            return items if isinstance(data, list) else tuple(items)
        if type(data) is int and self.spans(str(data)) == [(0, len(str(data)))] and data > 999:
            return self.redact(str(data))  # a PIN; smaller numbers are refs and counts
        return data

    def _redact_key(self, key: Any) -> Any:
        # The field `is_admin` must survive a user name of "admin".
        if not isinstance(key, str) or key in self._plain_keys:
            return key
        if any(end - start >= TELLING for start, end in self.spans(key)):
            return self.redact(key)
        if key.isidentifier():  # as no one-time code is, however late it is issued
            self._plain_keys.add(key)
        return key

    def _find(self, text: str) -> list[tuple[int, int, str]]:
        if not self._secrets or not text:
            return []
        haystack = Haystack(text)
        found = {
            (start, end, name)
            for name, secret in self._secrets.items()
            for echoes in secret.echoes()
            for start, end in echoes.find(haystack)
        }
        if not found:
            return []
        # A value of "pass" is not echoed by "{password}".
        placeholders = {
            at
            for match in PLACEHOLDER.finditer(text)
            if match[1] in self._secrets
            for at in range(*match.span())
        }
        merged: list[tuple[int, int, str]] = []
        for start, end, name in sorted(found, key=lambda hit: (hit[0], -hit[1], hit[2])):
            if placeholders.issuperset(range(start, end)):
                continue
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
            else:
                merged.append((start, end, name))
        return merged

    def _belongs(self, secret: Secret, frame: Url) -> bool:
        if frame.scheme == "file":
            return secret.domains is None and any(url.startswith("file:") for url in self._home)
        if frame.scheme not in WEB_SCHEMES:
            return False
        if secret.domains is not None:
            return any(pattern.matches(frame) for pattern in secret.domains)
        return any(
            same_site(home.host, frame.host or "")
            for place in self._home
            if (home := HostPattern.read(place))
            and (frame.scheme == "https" or not place.lower().startswith("https:"))
        )


def _as_secret(name: str, value: str | Secret) -> Secret:
    if not isinstance(name, str) or not PLACEHOLDER.fullmatch(f"{{{name}}}"):
        raise UsageError(f"{name!r} cannot name a secret. Use a word such as 'password'.")
    try:
        return value if isinstance(value, Secret) else Secret(value)
    except UsageError as error:
        raise UsageError(f"The secret {name!r} cannot be used. {error}") from None


def _refusal(name: str, frame: Url | None) -> str:
    if frame is None or frame.scheme not in WEB_SCHEMES:
        return f"{{{name}}} was not typed: the field is in a frame that belongs to no web site."
    return (
        f"{{{name}}} was not typed: the field is on {frame.scheme}://{frame.host}, which is not "
        f"this secret's site. The user can allow it with --secret {name}@{frame.host}, or in "
        f"Python with Secret(value, domains=[{frame.host!r}])."
    )
