"""The planner that asks a chat model about the page as text."""

from surefoot.planners.dom.planner import DomPlanner

__all__ = ["DomPlanner"]
