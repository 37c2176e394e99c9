"""Every example, and every Python block of the README and docs, runs to its end."""

import re
import runpy
import shutil
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mcp  # noqa: F401  its import binds stderr, which must outlive one test's capture
import pytest
import trustme
from chat_server import serve
from playwright._impl.browser_type import BrowserType
from playwright.sync_api import sync_playwright

from surefoot.browser.launch import find_browser
from tests.docs import sample_model
from tests.support.web import Web

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need a vendor's or a cloud's stand-in, so tests/remote/test_docs.py runs them.
RUN_ELSEWHERE = ("computer-use.md", "remote-browsers.md")
BLOCK = re.compile(r"^```python\n(.*?)^```", re.S | re.M)
EXAMPLE_COM = """<title>Example Domain</title><h1>Example Domain</h1>
<p>This domain is for use in documentation examples.</p><p><a href="/more">Learn more</a></p>"""


def blocks():
    for page in (each for each in PAGES if each.name not in RUN_ELSEWHERE):
        for number, code in enumerate(BLOCK.findall(page.read_text("utf-8")), 1):
            yield pytest.param(code, id=f"{page.name}-{number}")


@pytest.fixture(scope="module")
def example_com():
    site, tls = Web(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("example.com").configure_cert(tls)
    site.socket = tls.wrap_socket(site.socket, server_side=True, do_handshake_on_connect=False)
    site.add("/", EXAMPLE_COM)
    site.add("/more", "<h1>More</h1>")
    with site:
        yield site


@pytest.fixture(autouse=True)
def readers_machine(example_com, monkeypatch, tmp_path):
    """A copy of the examples, a model, and browsers that reach nothing but our example.com."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    rules = f"MAP example.com 127.0.0.1:{example_com.server_port}, MAP * ~NOTFOUND, EXCLUDE 127.*"
    switches = [f"--host-resolver-rules={rules}", "--ignore-certificate-errors"]

    def confined(launch):
        def launch_confined(self, *args, **options):
            options["args"] = [*(options.get("args") or ()), *switches]
            options["executable_path"] = options.get("executable_path") or find_browser()
            return launch(self, *args, **options | {"headless": True})

        return launch_confined

    for name in ("launch", "launch_persistent_context"):
        monkeypatch.setattr(BrowserType, name, confined(getattr(BrowserType, name)))
    with serve(sample_model.answer) as base_url:
        monkeypatch.setenv("SUREFOOT_MODEL", "compatible/sample")
        monkeypatch.setenv("SUREFOOT_BASE_URL", base_url)
        yield


def run(path, monkeypatch):
    def program():
        names = runpy.run_path(str(path), run_name="__main__")
        for test in (value for name, value in names.items() if name.startswith("test_")):
            with sync_playwright() as playwright:
                test(page=playwright.chromium.launch().new_page())

    monkeypatch.setattr(sys, "argv", [str(path)])
    with ThreadPoolExecutor() as threads:  # each program has an event loop of its own
        threads.submit(program).result()


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("examples/*.py")))
def test_an_example_runs(name, tmp_path, monkeypatch, capfd):
    run(tmp_path / "examples" / name, monkeypatch)
    assert capfd.readouterr().out


@pytest.mark.parametrize("code", list(blocks()))
def test_a_block_of_the_docs_runs(code, tmp_path, monkeypatch, caplog):
    (tmp_path / "block.py").write_text(code, "utf-8")
    with caplog.at_level("INFO", "surefoot"):
        run(tmp_path / "block.py", monkeypatch)
    assert "ended as error" not in caplog.text  # a block may print its result, and not raise


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
