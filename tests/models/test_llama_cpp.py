"""A real server and a model far too small for a task: the schema must hold its replies."""

import asyncio
import os
import shutil
import socket
import subprocess
from contextlib import suppress

import httpx2
import jsonschema
import pytest

from surefoot.actions.builtin import BUILTIN
from surefoot.actions.registry import Registry
from surefoot.models.chat import ChatModel, UnusableReply
from surefoot.models.config import ModelConfig, resolve_model
from surefoot.models.meter import Meter
from surefoot.planners.dom.prompt import SYSTEM, page_text, task_text
from surefoot.planners.dom.schema import step_schema
from surefoot.planners.finish import OutputSchema, finish_action

pytestmark = pytest.mark.slow


@pytest.fixture
async def llama_server():
    program, weights = shutil.which("llama-server"), os.environ.get("SUREFOOT_TEST_GGUF")
    if not program or not weights:
        pytest.skip("Needs llama-server on PATH and SUREFOOT_TEST_GGUF: see docs/models.md.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 -c 4096 -n 300 --seed 1"
    url = f"http://127.0.0.1:{port}/v1"
    with subprocess.Popen([program, "-m", weights, *options.split()]) as server:
        try:
            async with asyncio.timeout(60), httpx2.AsyncClient() as client:
                while not await is_up(client, url):
                    await asyncio.sleep(0.2)
            yield url
        finally:
            server.kill()


async def is_up(client, url):
    try:
        return (await client.get(f"{url}/health")).is_success
    except httpx2.TransportError:
        return False


async def test_the_schema_is_accepted_and_a_reply_fits_it(llama_server):
    schema = step_schema(Registry([*BUILTIN, finish_action(OutputSchema())]))
    parts = [task_text("Log in", {}, [], [], str), page_text('[1 button "Log in"]')]
    choice = resolve_model(ModelConfig("compatible/tiny", base_url=llama_server, timeout_s=600))
    meter, reply = Meter(), None
    async with ChatModel(choice, meter) as chat:
        for _ in range(4):  # as many invalid replies in a row as a run allows
            with suppress(UnusableReply):
                reply = await chat.ask(system=SYSTEM, parts=parts, schema=schema, name="step")
                break
    jsonschema.validate(reply, schema)
    assert meter.usage.input_tokens > 1000
