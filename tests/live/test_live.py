"""One small task on each hosted service whose key is set. These cost money: `make test-live`."""

import os
from urllib.parse import quote

import pytest

from surefoot import Agent, Browser, UsageError
from surefoot.models.config import resolve_model

pytestmark = pytest.mark.live

PAGE = """<label>Name <input id=who></label>
<label>Country <select id=land><option>Denmark<option>Norway</select></label>
<button onclick="out.textContent = `Receipt 7341 for ${who.value} in ${land.value}`">Send</button>
<h1 id=out></h1>"""
RECEIPT = "Receipt 7341 for Ann in Norway"


@pytest.mark.parametrize("mode", ["dom", "cua"])
@pytest.mark.parametrize(
    "model", ["openai/gpt-6.2-sol", "anthropic/claude-sonnet-5-6", "google/gemini-3.8-flash"]
)
async def test_a_hosted_model(model, mode, visit):
    try:
        resolve_model(model)
    except UsageError as error:
        pytest.skip(str(error))
    page = await visit(PAGE)
    agent = Agent(page, model=model, mode=mode, direct=False, on_safety_check=lambda check: True)
    result = await agent.execute("Send the form for Ann in Norway. What is the receipt's number?")
    assert "7341" in result.raise_for_status().output
    assert await page.inner_text("h1") == RECEIPT and result.usage.input_tokens


@pytest.mark.skipif(not os.getenv("HYPERBROWSER_API_KEY"), reason="HYPERBROWSER_API_KEY is not set")
async def test_hyperbrowser():
    async with Browser("hyperbrowser") as browser:
        page = await browser.goto(f"data:text/html,{quote(PAGE)}")
        await page.perform('Type "Ann" into Name')
        await page.perform('Select "Norway" from Country')
        await page.perform("Click Send")
        assert await page.inner_text("h1") == RECEIPT and browser.live_url
