"""Helpers for the tests of guards and faults."""

import asyncio

from hypothesis import HealthCheck, settings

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
