import asyncio

import pytest

from surefoot import Agent, AgentBusyError
from surefoot.testing import ScriptedModel, finish
from tests.support.counter import COUNTER, click, count, ending


class SlowReply:
    def __init__(self, reply):
        self.asked, self.release, self.reply = asyncio.Event(), asyncio.Event(), reply

    async def __call__(self, prompt):
        self.asked.set()
        await self.release.wait()
        return self.reply


@pytest.fixture
async def page(visit):
    return await visit(COUNTER)


async def test_start_gives_a_handle_at_once(page):
    seen = []
    task = Agent(page).start("click Add", on_step=lambda step: seen.append(task.status))
    assert task.status == "pending" and task.id
    result = await task
    assert seen[0] == "running" and await task is result
    assert [task.cancel(), task.pause(), task.resume()] == ["completed"] * 3


async def test_cancel_interrupts_a_model_call_and_keeps_the_steps(page):
    slow = SlowReply(finish())
    task = Agent(page, model=ScriptedModel(click("Add"), slow)).start("Count up")
    await slow.asked.wait()
    await asyncio.to_thread(task.cancel)
    result = await task
    assert ending(result) == (True, False, "cancelled", "cancelled")
    assert (len(result.steps), result.usage.requests, task.status) == (1, 1, "cancelled")


async def test_cancel_before_the_start_does_nothing_to_the_page(page):
    task = Agent(page).start("click Add")
    task.cancel()
    assert (await task).stop_reason == "cancelled" and await count(page) == 0


async def test_cancel_in_a_callback_stops_before_the_actions(page):
    task = Agent(page).start("click Add", debug_on_agent_output=lambda plan: task.cancel())
    assert (await task).actions == [] and await count(page) == 0


async def test_an_action_that_is_broken_off_is_listed(page):
    async def pay():
        """Pay."""
        task.cancel()
        await asyncio.Event().wait()

    model = ScriptedModel([click("Add"), {"type": "pay"}, finish()])
    task = Agent(page, model=model, actions=[pay]).start("Count and pay")
    result = await task
    assert [action.type for action in result.actions] == ["click", "pay"]
    assert "may or may not" in result.steps[0].action_outputs[1].message


async def test_cancel_does_not_wait_for_a_download(visit):
    stalled = asyncio.Event()

    async def serve(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        head = "HTTP/1.1 200 OK\r\nContent-Type: application/zip\r\nContent-Length: 999999\r\n\r\n"
        writer.write(head.encode() + bytes(9999))
        await stalled.wait()
        writer.close()

    def cancel_soon(step):
        if step.idx == 1:
            asyncio.get_running_loop().call_later(0.2, task.cancel)

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        page = await visit(f'<a href="http://127.0.0.1:{port}/big.zip">Get</a>')
        task = Agent(page).start("click Get", on_step=cancel_soon)
        try:
            result = await asyncio.wait_for(task, 60)
        finally:
            stalled.set()
    assert (result.stop_reason, result.downloads) == ("cancelled", [])
    assert "big.zip did not finish" in result.message


async def test_pause_keeps_a_reply_that_is_paid_for(page):
    slow = SlowReply([click("Add"), finish()])
    model = ScriptedModel(slow)
    task = Agent(page, model=model).start("Count up")
    await slow.asked.wait()
    assert task.pause() == "paused"
    slow.release.set()
    await asyncio.sleep(0.3)
    assert await count(page) == 0
    assert task.resume() == "running"
    assert (await task).completed
    assert (await count(page), len(model.prompts)) == (1, 1)


async def test_a_paused_task_can_be_cancelled(page):
    paused = asyncio.Event()
    task = Agent(page).start(
        "click Add, then click Add", on_step=lambda step: (task.pause(), paused.set())
    )
    await paused.wait()
    task.cancel()
    assert (await task).stop_reason == "cancelled" and await count(page) == 1


async def test_an_agent_runs_one_task_at_a_time(page):
    agent = Agent(page)
    task = agent.start("click Add")
    with pytest.raises(AgentBusyError):
        await agent.execute("click Add")
    await task
    assert (await agent.execute("click Add")).completed and await count(page) == 2


async def test_cancelling_the_caller_ends_the_task_and_frees_the_agent(page):
    slow = SlowReply(click("Add"))
    agent = Agent(page, model=ScriptedModel(slow))
    caller = asyncio.create_task(agent.execute("Count up"))
    await slow.asked.wait()
    caller.cancel()
    with pytest.raises(asyncio.CancelledError):
        await caller
    slow.release.set()
    assert (await agent.execute("click Add")).completed and await count(page) == 1


async def test_a_browser_that_goes_away_does_not_wait_for_the_model(page):
    slow = SlowReply(finish())
    task = Agent(page, model=ScriptedModel(click("Add"), slow)).start("Count up")
    await slow.asked.wait()
    await page.context.close()
    result = await task
    assert ending(result) == (False, False, "failed", "error")
    assert "closed" in result.message and len(result.steps) == 1
