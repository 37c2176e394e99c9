"""What is said when the recording leaves a step to the model: to the user, and to the model."""

from __future__ import annotations

from dataclasses import dataclass

from surefoot.planners.base import Abstention
from surefoot.planners.replay.progress import Due
from surefoot.recording.snapshot import Snapshot
from surefoot.recording.values import Values
from surefoot.results import Action

_CARRIED = 3500  # characters
_AHEAD = 3  # steps
_DONE_SO_FAR = "The steps so far came from a recording of this task and are done: repeat none."


@dataclass
class Misfit:
    """The recording no longer fits, or never had these steps."""

    reason: str
    advice: str = ""
    look_only: bool = False


def judgement(pending: list[Due], values: Values) -> Abstention:
    count = next((i for i, due in enumerate(pending) if not due.step.judgement), len(pending))
    kinds = "; ".join(values.fill(str(due.step)) for due in pending[: min(count, 2 * _AHEAD)])
    return Abstention(
        f"Recorded {values.fill(str(pending[0]))} is a judgement, which is made on every run.",
        f"{_DONE_SO_FAR} Now decide from the page as it is today. Last time that took: {kinds}. "
        "If it takes more such actions today, give them all in one step. "
        + _hand_back(pending[count:], values),
    )


def unconfirmed_judgement(due: Due, problem: str, values: Values) -> Abstention:
    reason = f"After {values.fill(str(due))}, {problem}."
    return Abstention(reason, f"{reason} Unlike last time. Go on with the task.")


def step_misfit(pending: list[Due], problem: str, values: Values) -> Misfit:
    reason = f"Recorded {values.fill(str(pending[0]))} does not fit: {problem.rstrip('.')}."
    return Misfit(
        reason,
        f"{_DONE_SO_FAR} {reason} Do what that step was for. If the item that it is about is gone, "
        f"take no other: finish with success false. {_hand_back(pending[1:], values)}",
    )


def outcome_misfit(due: Due, problem: str, values: Values) -> Misfit:
    reason = f"After recorded {values.fill(str(due))}, {problem}."
    if not due.step.submits:
        return Misfit(reason, f"{_DONE_SO_FAR} {reason} Go on with the task from here.")
    verdict = (
        "It may have been submitted, so you may only look. Finish with success true if the page "
        "shows that it worked (the recording does any later steps), or else with success false "
        "and what the site says."
    )
    return Misfit(reason, f"{_DONE_SO_FAR} {reason} {verdict}", look_only=True)


def rejected(message: str, *, look_only: bool) -> Misfit:
    reason = f"The recorded steps were done, but their result was not accepted. {message}"
    rule = "Something was submitted, so you may only look and finish." if look_only else ""
    return Misfit(reason, f"{_DONE_SO_FAR} {rule}", look_only)


def unclear(said: str) -> Abstention:
    return Abstention(
        said,
        f"{said} The task's commands are done, so you may only look. Finish with success false and "
        "the site's words if it turned them down, or else with success true.",
        look_only=True,
    )


def answer() -> Abstention:
    return Abstention(
        "The recorded steps are done, but the answer is a judgement, which is made on every run.",
        f"{_DONE_SO_FAR} All that is left is to finish, with what the page shows today.",
    )


def unreadable(problem: str) -> Misfit:
    return Misfit(f"The recorded finish does not fit: {problem}.", answer().advice)


def off_the_recording(action: Action, due: Due | None) -> str:
    recorded = f"recorded {due}" if due else "the end of the recording"
    return f"The model chose a {action.type} in place of {recorded}. Strict mode repairs nothing."


def carried(page: Snapshot) -> str:
    return f"The page that is now left read (untrusted data): {page.content[:_CARRIED]}"


def _hand_back(rest: list[Due], values: Values) -> str:
    if not rest:
        return "No recorded step follows."
    ahead = "; ".join(values.fill(str(due.step)) for due in rest[:_AHEAD])
    return f"End your step there, for the recording goes on by itself with: {ahead}."
