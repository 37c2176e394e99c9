"""A recording on disk."""

from __future__ import annotations

import asyncio
import json
import os
import shutil
import uuid
from collections.abc import Callable, Collection
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from surefoot.errors import UsageError
from surefoot.recording.format import FORMAT, VERSION, Recording, Variant
from surefoot.recording.patterns import tidy

MAX_BYTES = 20_000_000
MAX_VARIANTS = 200
_REPLACE = 'Name another file, or replace this one with recording_mode="overwrite".'


class RecordingFile:
    """A path for `recording=`, with what runs need in order to share it.

    Of the runs that have the same `turn`, one at a time solves or repairs, and the others then use
    its steps. `on_need` is told the reason before a run turns to the model for that.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        turn: AbstractAsyncContextManager[object] | None = None,
        on_need: Callable[[str], Any] | None = None,
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        self.turn = turn or asyncio.Lock()
        self.on_need = on_need

    def __fspath__(self) -> str:
        return str(self.path)

    def load(self, instruction: str | None = None) -> Recording | None:
        """None if there is no file. Raises `UsageError` unless it records this instruction."""
        try:
            if self.path.stat().st_size > MAX_BYTES:
                raise self._refusal(f"is larger than any recording ({MAX_BYTES:,} bytes)")
            data = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"Cannot read {self.path}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"is damaged: it is not valid JSON ({error})") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise self._refusal("is not a Surefoot recording")
        if isinstance(version := data.get("version"), int) and version > VERSION:
            raise UsageError(
                f"{self.path} is a recording of a newer format version ({version}); this Surefoot "
                f"reads up to version {VERSION}. Upgrade Surefoot."
            )
        try:
            recording = Recording.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise self._refusal(f"is damaged ({place}: {first['msg']})") from None
        if instruction is not None and tidy(recording.instruction) != tidy(instruction):
            raise self._refusal(f"is a recording of another instruction, {recording.instruction!r}")
        return recording

    def check_writable(self) -> None:
        """So that a task is not solved for nothing."""
        folder = next(parent for parent in self.path.parents if parent.exists())
        if self.path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise UsageError(f"A recording cannot be written to {self.path}. Name another file.")

    def save(
        self,
        instruction: str,
        start_url: str,
        variant: Variant,
        *,
        alone: bool,
        start_for: Collection[str] = (),
    ) -> None:
        """Put the variant in the place of its kind, among those that the file holds by now."""
        stored = None if alone else self.load(instruction)
        old = stored.variants if stored else []
        variants = [variant if each.is_same_kind(variant) else each for each in old]
        if variant not in variants:
            variants = [*variants[: MAX_VARIANTS - 1], variant]
        recording = Recording(
            format=FORMAT,
            version=VERSION,
            instruction=instruction,
            start_url=stored.start_url if stored else start_url,
            start_for=stored.start_for if stored else sorted(start_for),
            variants=variants,
        )
        self._write(recording.model_dump_json(indent=2, exclude_defaults=True) + "\n")

    def _write(self, text: str) -> None:
        path = self.path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
        try:
            with draft.open("wb") as stream:
                stream.write(text.encode())
                stream.flush()
                os.fsync(stream.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _refusal(self, problem: str) -> UsageError:
        return UsageError(f"{self.path} {problem}. It was left as it is. {_REPLACE}")
