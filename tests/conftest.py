import itertools
import os
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from surefoot.browser.launch import find_browser
from tests.pages.serve import serve
from tests.support.hands import hands_on  # noqa: F401
from tests.support.web import Web

# Names under .test reach our own loopback servers, and no other name resolves.
RESOLVER = (
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, "
    "EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.*"
)

# Chromium's headless shell opens a context for a quarter of the CPU time.
if shell := shutil.which("chromium-headless-shell"):
    os.environ.setdefault("SUREFOOT_BROWSER", shell)


@pytest.fixture
def full_browser(monkeypatch):
    """For tests of windows, profiles and PDFs, which the headless shell lacks."""
    if os.environ.get("SUREFOOT_BROWSER", "").endswith("headless-shell"):
        monkeypatch.delenv("SUREFOOT_BROWSER")


@pytest.fixture(autouse=True)
def clean_surroundings(request, monkeypatch, tmp_path):
    """No test reads the developer's keys or writes into the checkout."""
    monkeypatch.chdir(tmp_path)
    if not request.node.get_closest_marker("live"):
        for name in list(os.environ):
            if name.endswith(("_API_KEY", "_BASE_URL")) or name == "SUREFOOT_MODEL":
                monkeypatch.delenv(name)


@pytest.fixture(scope="session")
async def chromium():
    async with async_playwright() as playwright:
        args = [RESOLVER, "--site-per-process"]  # as the full browser does
        browser = await playwright.chromium.launch(executable_path=find_browser(), args=args)
        yield browser
        await browser.close()


@pytest.fixture
async def raw_page(chromium):
    context = await chromium.new_context(viewport={"width": 1280, "height": 720})
    yield await context.new_page()
    await context.close()


@pytest.fixture
def web():
    with Web() as site:
        yield site


@pytest.fixture
def visit(raw_page, web):
    numbers = itertools.count(1)

    async def show(html):
        await raw_page.goto(web.add(f"/page{next(numbers)}", html))
        return raw_page

    return show


@pytest.fixture
def hard_pages():
    with serve(Path(__file__).parent / "pages" / "open") as site:
        yield site
