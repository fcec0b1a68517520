"""What this deal's contracts and points are worth to winning the game."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, fsum, sqrt
from operator import mul

from msgspec import Struct

from bertha_core.bots.evaluator.model import Model
from bertha_core.engine.cards import FACES
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import View

POINTS_UNIT = 100
# Where going out wins, points decide nothing. They keep this share of their worth, to break ties.
_POINTS_WHEN_OUT_WINS = 0.1


class Stakes(Struct, frozen=True):
    """Making the contract and shedding 100 points are together worth 1.

    `threats` is each seat's share of the danger of losing the game, with none for your own.
    """

    contract: float
    point: float
    threats: tuple[float, ...]


@lru_cache(maxsize=64)
def points_scale(rules: Rules) -> float:
    """What one point under these rules is in Big Bertha's, which the weights were fitted to."""
    total = rules.hand_cost(FACES)
    return Rules().hand_cost(FACES) / total if total else 0.0


def standing_features(made: float, score: float, left: int) -> tuple[float, ...]:
    """Weighted, they give a seat's log odds of winning when the leader has `left` to make."""
    score /= POINTS_UNIT
    return made / sqrt(left), made / left, score / sqrt(left), score / left


def stakes(view: View, model: Model) -> Stakes:
    weights = model.standings["lowest" if view.rules.winner == "lowest" else "first"]
    counted = _POINTS_WHEN_OUT_WINS if view.rules.winner == "out" else 1.0
    scores = [seat.score * points_scale(view.rules) for seat in view.seats]
    made = [view.rules.contracts.index(seat.contract) for seat in view.seats]
    left = len(view.rules.contracts) - max(made)

    def log_odds(made: float, score: float) -> float:
        return fsum(map(mul, weights, standing_features(made, counted * score, left)))

    contract, points = max(0.0, log_odds(1, 0)), max(0.0, -log_odds(0, POINTS_UNIT))
    standings = list(map(log_odds, made, scores))
    total = contract + points
    return Stakes(contract / total, points / total / POINTS_UNIT, _threats(standings, view.you))


def _threats(standings: Sequence[float], you: int | None) -> tuple[float, ...]:
    leader = max(each for seat, each in enumerate(standings) if seat != you)
    odds = [0.0 if seat == you else exp(each - leader) for seat, each in enumerate(standings)]
    return tuple(each / sum(odds) for each in odds)
