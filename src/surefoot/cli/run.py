"""`surefoot run`."""

from __future__ import annotations

import asyncio
import time
from typing import Annotated

from typer import Argument, Option

from surefoot.agent.options import AgentOptions, TaskParams, check_instruction, check_params
from surefoot.agent.task import Task
from surefoot.cli import flags, terminal
from surefoot.cli.command import COMPLETED, NOT_COMPLETED, in_flags
from surefoot.errors import UsageError
from surefoot.facades.browser import Browser
from surefoot.report.figures import spending
from surefoot.results import AgentOutput, AgentResult, AgentStep


async def run(
    instruction: Annotated[str, Argument(help="What to do, in words.")],
    *,
    url: Annotated[
        str | None, Option("--url", metavar="URL_OR_FILE", help="The page to begin on.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the whole result as JSON.")] = False,
    task: flags.TaskFlags,
    model: flags.ModelFlags,
    limits: flags.LimitFlags,
    browsing: flags.BrowserFlags,
    policy: flags.PolicyFlags,
    person: flags.PersonFlags,
    debugging: flags.DebugFlags,
) -> int:
    """Do a task. The answer goes to stdout, and progress to stderr."""
    began = time.monotonic()
    check_instruction(instruction)
    options: AgentOptions = {
        **model.options(),
        **policy.options(),
        **person.options(),
        **debugging.options(),
    }
    params: TaskParams = {
        **task.params(),
        **limits.params(),
        **policy.params(),
        **debugging.params(),
        "debug_on_agent_output": _show_goal,
        "on_step": _show_outcomes,
    }
    check_params(params)
    if task.recording_mode != "auto" and not task.recording:
        raise UsageError("--recording-mode needs a file. Name it with --recording.")
    async with Browser(browsing.provider(), **options) as browser:
        if url is not None:
            await browser.goto(url)
        running = browser.execute_task_async(instruction, **params)
        result = await _result_even_after_ctrl_c(running)
        saw_no_page = [page.url for page in browser.pages] == ["about:blank"]

    if as_json:
        terminal.answer(result)
    elif result.completed:
        terminal.answer(result.output)
    if not result.completed:
        terminal.say(f"Not completed ({result.stop_reason}): {in_flags(result.message)}", "red")
        if saw_no_page:
            terminal.say(terminal.NO_PAGE)
    for path in result.downloads:
        terminal.say(f"Downloaded {path}")
    if running.report:
        terminal.say(f"Report: {running.report}")
    terminal.say(spending(time.monotonic() - began, result.usage), "dim")
    return COMPLETED if result.completed else NOT_COMPLETED


async def _result_even_after_ctrl_c(task: Task) -> AgentResult:
    try:
        return await task
    except asyncio.CancelledError:  # asyncio's form of Ctrl+C, which has cancelled the task too
        return await task


def _show_goal(plan: AgentOutput) -> None:
    goal = plan.next_goal or plan.thoughts or ", ".join(action.type for action in plan.actions)
    terminal.say(f"→ {terminal.one_line(goal, 200)}", "bold")


def _show_outcomes(step: AgentStep) -> None:
    for action, output in zip(step.agent_output.actions, step.action_outputs):
        if not output.success:
            terminal.say(f"  ✗ {terminal.one_line(output.message, 400)}", "yellow")
        elif action.type != "finish":  # its message is the answer
            terminal.say(f"  ✓ {terminal.one_line(output.message, 200)}")
