"""Finished games: their records, their reviews, and the figures that they add up to."""
