"""Judges positions for the expert, the hints and the review. See docs/reference/bots.md."""

from bertha_core.bots.evaluator.evaluator import Estimate, Evaluator

__all__ = ["Estimate", "Evaluator"]
