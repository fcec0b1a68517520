"""Fits the chance of winning the game to the score sheet so far.

The games are between equal bots, or a low score would take the credit for its owner's skill.
"""

from functools import partial

import numpy as np
from msgspec.structs import replace

from bertha_core.bots import normal
from bertha_core.bots.evaluator.model import WeightRow
from bertha_core.bots.evaluator.standings import points_scale, standing_features
from bertha_core.engine import scoring
from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import NextDeal
from bertha_core.engine.view import view
from training.games import NewGame, in_parallel, moved
from training.regression import Array, choice_regression, rounded


def fit_standings(
    new_game: NewGame, seed: int, games: list[int], jobs: int | None
) -> dict[str, WeightRow]:
    """Each game serves both `winner` rules, which end a game at the same moment."""
    ended = list(in_parallel(partial(_played, new_game, seed), games, jobs))
    return {
        winner: rounded(
            choice_regression([each for game in ended for each in _contests(game, winner)])
        )
        for winner in ("first", "lowest")
    }


def _played(new_game: NewGame, seed: int, number: int) -> Game:
    game, _ = new_game(seed, number)
    while not game.winners:
        if game.deal.is_over:
            game = apply(game, NextDeal())
        game = moved(game, normal.choose(view(game, game.deal.turn), 0))
    return game


def _contests(game: Game, winner: str) -> list[tuple[Array, Array]]:
    sheet, rules = game.sheet, replace(game.rules, winner=winner)
    winners = scoring.winners(sheet[-1], rules, last_deal=False)
    wins = np.array([(seat in winners) / len(winners) for seat in range(len(sheet[-1]))])
    contests = []
    for row in sheet[:-1]:
        made = [scoring.contracts_made(tally, rules) for tally in row]
        left = len(rules.contracts) - max(made)
        features = [
            standing_features(count, tally.score * points_scale(rules), left)
            for count, tally in zip(made, row, strict=True)
        ]
        contests.append((np.array(features), wins))
    return contests
