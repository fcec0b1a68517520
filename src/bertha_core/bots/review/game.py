"""Judges a whole game, as the sum of each seat's deals."""

from collections.abc import Iterable, Sequence

from bertha_core.bots.review.deal import review_deal
from bertha_core.bots.review.grading import summary
from bertha_core.bots.review.results import DealReview, GameReview, SeatReview
from bertha_core.engine.game import apply, new_game
from bertha_core.engine.moves import Play, Step
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import View, view


def review_game(
    names: Sequence[str], rules: Rules, shuffler: Shuffler, steps: Iterable[Step]
) -> GameReview:
    """All in one go. The two functions that it calls let a caller work deal by deal."""
    views = final_views(len(names), rules, shuffler, steps)
    return game_review(names, [review_deal(each, names) for each in views])


def final_views(seats: int, rules: Rules, shuffler: Shuffler, steps: Iterable[Step]) -> list[View]:
    """Each seat's view at the end of each deal."""
    game, views = new_game(seats, rules, shuffler), []
    for step in steps:
        game = apply(game, step)
        if isinstance(step, Play) and game.deal.is_over:
            views += [view(game, seat) for seat in range(seats)]
    return views


def game_review(names: Sequence[str], deals: Sequence[DealReview]) -> GameReview:
    """Gathers the reviews of `final_views`, in any order."""
    seats = []
    for seat, name in enumerate(names):
        own = sorted((deal for deal in deals if deal.seat == seat), key=lambda deal: deal.deal)
        decisions = [decision for deal in own for decision in deal.decisions]
        luck, won = sum(deal.luck for deal in own), any(deal.won_game for deal in own)
        # Or a game of short deals could come out worse than any of them.
        least = min((deal.accuracy for deal in own), default=0)
        figures = summary(decisions, luck, deals=max(1, len(own)), won=won, least=least)
        seats.append(SeatReview(**figures, name=name, deals=tuple(own)))
    return GameReview(tuple(seats))
