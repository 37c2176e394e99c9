"""The list holds while the page that the user opens is loading."""

import pytest

from surefoot import Browser, BrowserError, LocalOptions
from tests.conftest import RESOLVER
from tests.support.safety import paths


async def test_its_frames_and_redirects_stay_on_the_list(web):
    outside = f"{web.other_origin}/outside"
    web.add("/moved", status=302, headers={"Location": outside})
    home = web.add("/", f"<script>alert(1)</script><iframe src={outside}></iframe><button>Go")
    async with Browser(LocalOptions(args=[RESOLVER]), allowed_domains=["127.0.0.1"]) as browser:
        await browser.goto(home)
        assert (await browser.execute_task("click Go")).completed
        with pytest.raises(BrowserError, match="localhost is not among the allowed domains"):
            await browser.goto(f"{web.origin}/moved")
        await browser.goto(f"{web.other_origin}/chosen")
    assert "/outside" not in paths(web) and "/chosen" in paths(web)
