"""One run's use of a recording file."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any, Literal
from urllib.parse import quote

from surefoot import callbacks
from surefoot.errors import UsageError
from surefoot.placeholders import fill
from surefoot.recording.file import RecordingFile
from surefoot.recording.format import Variant
from surefoot.recording.patterns import address_of
from surefoot.recording.values import Values
from surefoot.safety.secrets import Vault

_BLANK = ("", "about:blank")


class Reel:
    """Making one raises for a file that cannot be used, and changes nothing."""

    def __init__(
        self,
        file: str | os.PathLike[str],
        mode: str,
        instruction: str,
        variables: Mapping[str, str],
        vault: Vault,
        page_url: str,
        schema: Any,
    ) -> None:
        self.file = file if isinstance(file, RecordingFile) else RecordingFile(file)
        self.strict = mode == "strict"
        self.schema_digest = _digest(schema)
        self.report: Literal["recorded", "replayed", "repaired", "extended"] | None = None
        self._overwrites = mode == "overwrite"
        self._instruction = vault.redact(instruction)
        self._has_turn = False
        self._held = AsyncExitStack()
        self.recording = None if self._overwrites else self.file.load(self._instruction)

        self.opens = ""  # the recorded first page, if the caller has opened none
        if self.recording and page_url in _BLANK and self.recording.start_url not in _BLANK:
            encoded = {name: quote(value, safe="") for name, value in variables.items()}
            self.opens = fill(self.recording.start_url, encoded)
        self.values = Values(instruction, variables, vault, self.opens or page_url)
        self.variant = self._choose()
        self._check()

    @property
    def recorded_start(self) -> str:
        url = self.recording.start_url if self.recording else ""
        return address_of(url, url)

    @property
    def lack(self) -> str:
        """Why there are no steps to follow."""
        if not self.recording:
            return f"{self.file.path} holds no recording yet."
        given = self.values.variables
        branches = {name for variant in self.recording.variants for name in variant.when}
        names = [name for name in given if name in branches or not given[name].strip()] or [*given]
        values = ", ".join(f"{name}={given[name]!r}" for name in names) or "a run with no variables"
        return f"{self.file.path} has no steps for {values}."

    async def take_turn(self, reason: str) -> Variant | None:
        """Wait until no other run works on the file. Gives the variant, if one of them made it."""
        if self._has_turn:
            return None
        if self.file.on_need:
            await callbacks.call(self.file.on_need, self.values.vault.redact(reason))
        await self._held.enter_async_context(self.file.turn)
        self._has_turn = True
        if not self._overwrites:
            self.recording = self.file.load(self._instruction)
        variant = self._choose()
        return variant if variant and variant != self.variant and not variant.plain else None

    async def give_turn(self) -> None:
        self._has_turn = False
        await self._held.aclose()

    def save(self, variant: Variant) -> None:
        values = self.values
        url = values.template_url(values.start_url)
        # A short value that was typed is in an address only by chance.
        by_chance = {name for name in variant.variables if len(values.variables[name]) <= 2}
        start_for = values.left_in_url(url) - by_chance
        self.file.save(self._instruction, url, variant, alone=self._overwrites, start_for=start_for)
        self.report = "repaired" if self.variant else "extended" if self.recording else "recorded"

    def _choose(self) -> Variant | None:
        values = self.values
        if self.recording is None:
            return None
        return self.recording.variant_for(values.variables, values.start_url)

    def _check(self) -> None:
        path, values = self.file.path, self.values
        if not self.recording and self.strict:
            raise UsageError(f"There is no recording {path}. Record it first, without strict mode.")
        if not self.variant and not self.strict:
            self.file.check_writable()
        if self.variant and (lacking := {*self.variant.secrets} - {*values.vault.names}):
            raise UsageError(f"{path} types the secret {min(lacking)!r}. Pass it in `secrets`.")
        kinds = self.recording.variants if self.recording else []
        needs = [{*each.when, *each.variables} - values.variables.keys() for each in kinds]
        if needs and all(needs):
            raise UsageError(
                f"{path} needs the variable {min(needs[0])!r}. Pass it in `variables`."
            )
        made_for = self.recording.start_for if self.recording and self.opens else []
        if others := {*made_for} - values.left_in_url(self.opens):
            raise UsageError(
                f"The first page in {path} belongs to another value of {min(others)!r}. "
                "Open the right page yourself (--url)."
            )


def _digest(schema: Any) -> str:
    text = json.dumps(schema, sort_keys=True)
    return "" if schema is None else hashlib.sha256(text.encode()).hexdigest()[:8]
