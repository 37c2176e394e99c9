"""`surefoot run --mode cua` asks about a flagged call only if it has a terminal."""

import asyncio
import os
import sys

import pytest

from tests.cua.standins import OpenAI, verb


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("open_input", "status"), [("openpty", 0), ("pipe", 1)])
async def test_a_safety_check_is_put_to_the_person(open_input, status, web):
    api = OpenAI(web, [verb("click", "It spends money.", x=9, y=9, button="left")], "Paid.")
    keys = {"OPENAI_API_KEY": api.config.api_key, "OPENAI_BASE_URL": api.config.base_url}
    keyboard, stdin = os.openpty() if open_input == "openpty" else reversed(os.pipe())
    os.write(keyboard, b"y\n")
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "surefoot", "run", "Pay.", "--mode", "cua"),
        env=os.environ | keys,
        stdin=stdin,
        stderr=asyncio.subprocess.PIPE,
    )
    _, printed = await process.communicate()
    os.close(keyboard)
    os.close(stdin)
    assert process.returncode == status and b"It spends money." in printed
    assert (b"[y/N]" in printed) == (open_input == "openpty")
