"""The viewer and the executor on a page, with no planner in between."""

from contextlib import AsyncExitStack

import pytest

from surefoot.agent.workspace import Start, Workspace
from surefoot.browser.tab import goto
from surefoot.results import Action


class Hands:
    def __init__(self, page, executor):
        self.page = page
        self.executor = executor
        self.viewer = executor.context.viewer

    async def look(self):
        """The view, without its title and URL."""
        self.view = await self.viewer.observe()
        return "\n".join(self.view.text.splitlines()[2:])

    def ref(self, name, nth=0):
        matches = [element.ref for element in self.view.elements if element.name == name]
        assert len(matches) > nth, self.view.text
        return matches[nth]

    async def attempt(self, type, name=None, **fields):
        if name is not None:
            fields["ref"] = self.ref(name)
        return await self.executor.run(Action(type=type, **fields))

    async def do(self, type, name=None, **fields):
        outcome = await self.attempt(type, name, **fields)
        assert outcome.success, outcome.message
        return outcome

    async def log(self):
        """What the page has passed to `did`."""
        return await self.page.evaluate("log")


LOG = "<script>log = []; did = (what) => log.push(what)</script>"


@pytest.fixture
async def hands_on(raw_page, web):
    async with AsyncExitStack() as stack:

        async def show(html, **params):
            await goto(raw_page, web.add("/", LOG + html))
            workspace = Workspace(Start(raw_page, (web.origin,)), {}, params)
            hands = Hands(raw_page, await stack.enter_async_context(workspace.open()))
            hands.text = await hands.look()
            return hands

        yield show
