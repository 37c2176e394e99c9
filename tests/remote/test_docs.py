"""The manual's programs that need a vendor or a remote browser, run against the stand-ins."""

import asyncio
import re
import shutil
from pathlib import Path

import pytest

from tests.cua.standins import OpenAI
from tests.remote.cloud import LIVE

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("page", "printed"),
    [("computer-use.md", ["It costs 39."]), ("remote-browsers.md", ["shop.html", LIVE])],
)
async def test_the_programs_run(page, printed, cloud, endpoint, web, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", "examples")
    api = OpenAI(web, "It costs 39.")
    monkeypatch.setenv("OPENAI_API_KEY", api.config.api_key)
    monkeypatch.setenv("OPENAI_BASE_URL", api.config.base_url)
    monkeypatch.setenv("CDP_URL", endpoint)
    programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    for program, expected in zip(programs, printed, strict=True):
        await asyncio.to_thread(exec, program, {})
        assert expected in capsys.readouterr().out
