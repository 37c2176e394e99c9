import pytest

from surefoot.planners.replay import follower
from tests.support.recording import Stage


@pytest.fixture(autouse=True)
def little_patience(request, monkeypatch):
    """These pages are at rest once they have settled, so a missing target will not come."""
    if "hard_pages" not in request.fixturenames and "late" not in request.node.name:
        monkeypatch.setattr(follower, "PATIENCE_S", 0)


@pytest.fixture(scope="module")
async def shared_page(chromium):
    context = await chromium.new_context(viewport={"width": 1280, "height": 720})
    yield await context.new_page()
    await context.close()


@pytest.fixture
def stage(shared_page, web):
    return Stage(shared_page, web)
