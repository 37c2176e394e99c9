import pytest

from benchmarks.slow_link import running_chromium
from surefoot.browser import hyperbrowser
from tests.conftest import RESOLVER
from tests.remote.cloud import KEY, Cloud


@pytest.fixture(scope="package")
async def endpoint():
    """A browser that runs on its own, at twice the usual pixel density."""
    async with running_chromium(RESOLVER, "--force-device-scale-factor=2") as address:
        yield address


@pytest.fixture
def cloud(web, endpoint, monkeypatch):
    monkeypatch.setenv("HYPERBROWSER_API_KEY", KEY)
    monkeypatch.setenv("HYPERBROWSER_BASE_URL", web.origin)
    monkeypatch.setattr(hyperbrowser, "STOP_PAUSES_S", (0, 0, 0))
    monkeypatch.setattr(web.RequestHandlerClass, "do_PUT", web.RequestHandlerClass.do_GET, False)
    return Cloud(web, endpoint)
