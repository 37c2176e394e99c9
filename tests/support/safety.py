"""Helpers for the tests of guards and faults."""

import asyncio

from hypothesis import HealthCheck, settings

from surefoot import Agent
from surefoot.testing import ScriptedModel, finish

# The same examples on every run, and no clock that a busy machine could trip.
SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.too_slow],
)


def at(web, host, path="/"):
    """The loopback server under another name. To the policy, a `.test` name is a public site."""
    return f"http://{host}:{web.server_port}{path}"


def paths(web):
    return [request.path for request in web.requests]


async def until(condition, timeout_s=20):
    async with asyncio.timeout(timeout_s):
        while not condition():
            await asyncio.sleep(0.01)


def act(kind, label=None, **fields):
    return {"type": kind, **({"label": label} if label else {}), **fields}


async def attempt(page, *replies, task="Do what the page asks.", params=None, **options):
    """Run a model that gives these replies, then finishes. Gives the result and its prompts."""
    model = ScriptedModel(*replies, finish(), repeat=True)
    agent = Agent(page, model=model, direct=False, **options)
    async with asyncio.timeout(90):  # a hang fails the test; speed is not what is tested
        return await agent.execute(task, **(params or {})), model.prompts


def outputs(result):
    return [output for step in result.steps for output in step.action_outputs]
