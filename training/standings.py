"""Fits the chance of winning the game to the score sheet so far.

The games are between equal bots, or a low score would take the credit for its owner's skill.
"""

from functools import partial

import numpy as np

from bertha_core.bots import normal
from bertha_core.bots.evaluator.model import WeightRow
from bertha_core.bots.evaluator.standings import standing_features
from bertha_core.engine import scoring
from bertha_core.engine.game import apply
from bertha_core.engine.moves import NextDeal
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import view
from training.games import in_parallel, moved, training_game
from training.regression import Array, choice_regression, rounded

Sheet = tuple[scoring.ScoreRow, ...]


def fit_standings(seed: int, games: list[int], jobs: int | None) -> dict[str, WeightRow]:
    """Each sheet serves both `winner` rules, which end a game at the same moment."""
    sheets = list(in_parallel(partial(_sheet, seed), games, jobs))
    return {
        rules.winner: rounded(
            choice_regression([each for sheet in sheets for each in _contests(sheet, rules)])
        )
        for rules in (Rules(), Rules(winner="lowest"))
    }


def _sheet(seed: int, number: int) -> Sheet:
    game, _ = training_game(seed, number)
    while not game.winners:
        if game.deal.is_over:
            game = apply(game, NextDeal())
        game = moved(game, normal.choose(view(game, game.deal.turn), 0))
    return game.sheet


def _contests(sheet: Sheet, rules: Rules) -> list[tuple[Array, Array]]:
    winners = scoring.winners(sheet[-1], rules, last_deal=False)
    wins = np.array([(seat in winners) / len(winners) for seat in range(len(sheet[-1]))])
    contests = []
    for row in sheet[:-1]:
        made = [scoring.contracts_made(tally, rules) for tally in row]
        left = len(rules.contracts) - max(made)
        features = [
            standing_features(count, tally.score, left)
            for count, tally in zip(made, row, strict=True)
        ]
        contests.append((np.array(features), wins))
    return contests
