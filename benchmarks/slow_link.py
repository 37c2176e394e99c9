"""A Chromium that runs on its own, and a loopback link to it that delays and counts."""

from __future__ import annotations

import asyncio
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.async_api import async_playwright

from surefoot.browser.launch import find_browser


@asynccontextmanager
async def running_chromium(*switches: str) -> AsyncIterator[str]:
    """Yields its DevTools endpoint. Nothing is attached to it."""
    if not (program := find_browser()):
        async with async_playwright() as playwright:
            program = playwright.chromium.executable_path
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        with Path(profile, "log").open("wb") as log:
            process = await asyncio.create_subprocess_exec(
                *(program, "--headless", "--no-sandbox", "--disable-background-networking"),
                *("--remote-debugging-port=0", f"--user-data-dir={profile}"),
                *("--window-size=1280,720", *switches, "about:blank"),
                stderr=log,
            )
        try:
            async with asyncio.timeout(60):
                while not (found := re.search(r"ws://\S+\s", Path(profile, "log").read_text())):
                    await asyncio.sleep(0.02)
            yield found[0].strip()
        finally:
            with suppress(psutil.NoSuchProcess):  # a package may start it through a shell script
                starter = psutil.Process(process.pid)
                for each in [*starter.children(), starter]:
                    with suppress(psutil.NoSuchProcess):
                        each.terminate()
            await process.wait()


class SlowLink:
    """`round_trips` is the longest chain of messages that each left after an answer had come."""

    def __init__(self, endpoint: str, round_trip_s: float) -> None:
        self._target = urlsplit(endpoint)
        self._delay = round_trip_s / 2
        self._writers: list[asyncio.StreamWriter] = []
        self._asked = 0  # the longest chain that has reached the browser
        self.round_trips = 0

    async def __aenter__(self) -> SlowLink:
        self._server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.sockets[0].getsockname()[1]}{self._target.path}"
        return self

    async def __aexit__(self, *error: object) -> None:
        self._server.close()
        self.cut()

    def cut(self) -> None:
        for writer in self._writers:
            writer.close()

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far = await asyncio.open_connection(self._target.hostname, self._target.port)
        self._writers += [writer, far]
        await asyncio.gather(self._carry(reader, far, True), self._carry(far_reader, writer, False))

    async def _carry(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, outward: bool
    ) -> None:
        def deliver(data: bytes, chain: int) -> None:
            if outward:
                self._asked = max(self._asked, chain)
            else:
                self.round_trips = max(self.round_trips, chain)
            if not writer.is_closing():
                writer.write(data)

        loop = asyncio.get_running_loop()
        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                chain = self.round_trips + 1 if outward else self._asked
                loop.call_later(self._delay, deliver, data, chain)
        loop.call_later(self._delay, writer.close)
