"""When a run has had enough: of turns, actions, money, failures, or going round in circles."""

from __future__ import annotations

import json
from collections import Counter

from surefoot.agent.options import AgentOptions, TaskParams
from surefoot.errors import Stop
from surefoot.models.meter import Meter
from surefoot.planners.base import InvalidReply, Plan, StepReport, Unconfirmed

MAX_STEPS = 20
ACTIONS_PER_STEP = 10
MAX_INVALID_REPLIES = 4  # in a row
MAX_FAILED_STEPS = 5  # in a row, with no action that worked
MAX_REPEATS = 5
WARN_AT_REPEAT = 3


class Limits:
    """Each method counts something, and raises `Stop` when that is one too many."""

    def __init__(self, options: AgentOptions, params: TaskParams, meter: Meter) -> None:
        self._max_turns = params.get("max_steps", MAX_STEPS)
        per_turn = 1 if options.get("mode") == "cua" else ACTIONS_PER_STEP
        self._max_actions = params.get("max_actions") or per_turn * self._max_turns
        self._max_cost = params.get("max_cost_usd")
        self._meter = meter
        self._turns = self._actions = self._invalid_replies = self._failed_steps = 0
        self._circles = _Circles()

    def check_cost(self) -> None:
        if self._max_cost and (usage := self._meter.usage):
            if usage.cost_usd is None:
                raise Stop("budget", "The server reported no usage, so max_cost_usd cannot hold.")
            if usage.cost_usd >= self._max_cost:
                limit = f"the cost limit (max_cost_usd) of ${self._max_cost}"
                raise Stop("budget", f"Not done within {limit}: ${usage.cost_usd:.4f} is spent.")

    def count_model_turn(self) -> None:
        self.check_cost()
        if self._turns >= self._max_turns:
            raise Stop(
                "step_limit", f"Not done within the step limit (max_steps) of {self._max_turns}."
            )
        self._turns += 1

    def count_model_action(self) -> None:
        if self._actions >= self._max_actions:
            raise Stop(
                "step_limit",
                f"Not done within the action limit (max_actions) of {self._max_actions}.",
            )
        self._actions += 1

    def count_invalid_reply(self, error: InvalidReply) -> None:
        self._invalid_replies += 1
        self._turns -= isinstance(error, Unconfirmed)
        if self._invalid_replies >= MAX_INVALID_REPLIES:
            raise Stop(
                "error", f"The model gave {self._invalid_replies} invalid replies in a row: {error}"
            )

    def count_model_plan(self, plan: Plan) -> str | None:
        """Gives a warning for the model, once it has begun to repeat itself."""
        self._invalid_replies = 0
        repeats = self._circles.count(plan)
        if repeats > MAX_REPEATS:
            actions = ", ".join(action.type for action in plan.output.actions)
            raise Stop(
                "stuck",
                f"Stuck: the same step ({actions}) was taken {MAX_REPEATS} times on the same page, "
                "and led nowhere new.",
            )
        if repeats == WARN_AT_REPEAT:
            return "You are repeating a step that leads nowhere new. Try another way, or give up."
        return None

    def count_step(self, step: StepReport) -> None:
        worked = any(outcome.success for outcome in step.outcomes)
        self._failed_steps = 0 if worked else self._failed_steps + 1
        if self._failed_steps >= MAX_FAILED_STEPS:
            last = step.outcomes[0].message if step.outcomes else "It had no actions."
            raise Stop("error", f"{self._failed_steps} steps in a row failed. The last: {last}")


class _Circles:
    """Counts how often a step has come back since anything new was seen or tried.

    That finds a cycle of any length, and spares a step that recurs between others that advance.
    """

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._repeats: Counter[int] = Counter()

    def count(self, plan: Plan) -> int:
        key = hash((plan.state, _actions_without_refs(plan)))
        if key not in self._seen:
            self._seen.add(key)
            self._repeats.clear()
        self._repeats[key] += 1
        return self._repeats[key]


def _actions_without_refs(plan: Plan) -> str:
    """A page that is loaded again has new refs, so targets are told by their place in the view."""
    elements = plan.view.elements if plan.view else []
    places = {element.ref: f"#{place}" for place, element in enumerate(elements)}
    actions = [action.arguments | {"type": action.type} for action in plan.output.actions]
    for fields in actions:
        for key in ("ref", "to_ref"):
            if isinstance(ref := fields.get(key), int):
                fields[key] = places.get(ref, ref)
    return json.dumps(actions, sort_keys=True, default=str)
