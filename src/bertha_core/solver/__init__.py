"""The best lay for a hand, and how far a hand is from its contract."""

from bertha_core.solver.best import best_lay
from bertha_core.solver.distance import Plan, distance, nearest_plan, outs

__all__ = ["Plan", "best_lay", "distance", "nearest_plan", "outs"]
