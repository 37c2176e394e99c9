"""Keeping downloads: inside their folder whatever their name, and overwriting nothing."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import Callable
from pathlib import Path

from playwright.async_api import Download
from playwright.async_api import Error as PlaywrightError

FINISH_S = 300.0  # how long the end of a task waits for downloads under way

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069<>:"/\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


class Downloads:
    def __init__(
        self, folder: Path, notify: Callable[[str], None], redact: Callable[[str], str]
    ) -> None:
        self._redact = redact
        self._folder = folder.absolute()
        self._notify = notify
        self._saving: dict[asyncio.Task[None], Download] = {}
        self.saved: list[Path] = []
        self.lost: list[str] = []  # why each could not be kept

    def keep(self, download: Download) -> None:
        self._notify(f"Downloading {self._name(download)}.")
        task = asyncio.create_task(self._save(download))
        self._saving[task] = download
        task.add_done_callback(self._saving.pop)

    async def finish(self, seconds: float) -> None:
        """Wait for those under way, and give up the ones that take longer."""
        try:
            if self._saving:
                await asyncio.wait(self._saving, timeout=seconds)
        finally:
            for task, download in list(self._saving.items()):
                self.lost.append(f"{self._name(download)} did not finish")
                task.cancel()

    async def _save(self, download: Download) -> None:
        name = self._name(download)
        path = None
        try:
            path = self._reserve(name)
            await download.save_as(path)
            self.saved.append(path)
        except (OSError, PlaywrightError) as error:
            self.lost.append(f"{name} could not be saved: {str(error).splitlines()[0]}")
            self._notify(f"The download {self.lost[-1]}.")
        finally:
            if path and path not in self.saved:
                path.unlink(missing_ok=True)

    def _name(self, download: Download) -> str:
        return safe_name(self._redact(download.suggested_filename))

    def _reserve(self, name: str) -> Path:
        """Creating the file claims its name, also against other processes."""
        self._folder.mkdir(parents=True, exist_ok=True)
        path = wanted = self._folder / name
        for number in itertools.count(1):
            try:
                path.touch(exist_ok=False)
                break
            except FileExistsError:
                path = wanted.with_stem(f"{wanted.stem} ({number})")
        return path


def safe_name(suggested: str) -> str:
    name = Path(_UNSAFE.sub("_", suggested).strip(". ") or "download")
    stem = name.stem.encode()[:180].decode(errors="ignore")
    return f"{'_' if _DEVICE.match(name.name) else ''}{stem}{name.suffix[:16]}"
