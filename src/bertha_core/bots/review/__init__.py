"""Judges each decision on what the seat knew then. See docs/reference/bots.md."""

from bertha_core.bots.review.deal import review_deal
from bertha_core.bots.review.game import final_views, game_review, review_game
from bertha_core.bots.review.reasons import describe, sentences
from bertha_core.bots.review.results import (
    REVIEW_VERSION,
    DealReview,
    Decision,
    GameReview,
    Grade,
    SeatReview,
)
from bertha_core.bots.review.rewind import view_at

__all__ = [
    "REVIEW_VERSION",
    "DealReview",
    "Decision",
    "GameReview",
    "Grade",
    "SeatReview",
    "describe",
    "final_views",
    "game_review",
    "review_deal",
    "review_game",
    "sentences",
    "view_at",
]
