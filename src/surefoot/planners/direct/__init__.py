"""Plain commands, done without a model and without guessing."""

from surefoot.planners.direct.planner import DirectPlanner

__all__ = ["DirectPlanner"]
