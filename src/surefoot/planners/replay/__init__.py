"""The planner that follows a recording, and records what the others do."""

from surefoot.planners.replay.planner import ReplayPlanner
from surefoot.planners.replay.reel import Reel

__all__ = ["Reel", "ReplayPlanner"]
