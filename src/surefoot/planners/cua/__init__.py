"""Computer use: a vendor's model looks at screenshots, and answers with points and keys."""

from surefoot.planners.cua.calls import SafetyCheck
from surefoot.planners.cua.vendors import check_model, cua_planner

__all__ = ["SafetyCheck", "check_model", "cua_planner"]
