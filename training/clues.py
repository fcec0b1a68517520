"""Fits what a rival's play says about their cards, by looking at the hands of `normal` bots."""

from collections import defaultdict
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bertha_core.bots import normal
from bertha_core.bots.evaluator.model import ClueWeights
from bertha_core.bots.evaluator.openings import table_openings
from bertha_core.bots.evaluator.rivals import CLUES, RELATIONS, aim_of, clues_about, relation
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import FACES, JOKER, RANKS, Card, is_wild
from bertha_core.engine.game import apply
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Discard, NextDeal, Play
from bertha_core.engine.view import view
from training.games import NewGame, in_parallel
from training.regression import logistic_regression, rounded

QUESTIONS = ("holds", "throws", "wants")
_CARDS_ASKED = 8
_INDEX = {card: index for index, card in enumerate(FACES)} | {JOKER: FACES.index(Card("2c"))}
_RANKS = np.array([[card[0] == rank for rank in RANKS] for card in FACES], np.int16)
_RELATED = {
    suited: np.array([[relation(clue, card, suited) for card in FACES] for clue in FACES])[
        ..., None
    ]
    == np.array(RELATIONS)
    for suited in (False, True)
}

# By question and aim, rows of features with the answer as the last column.
Examples = dict[tuple[str, str], list[NDArray[np.int16]]]


def fit_clues(
    new_game: NewGame, seed: int, games: list[int], jobs: int | None
) -> dict[str, dict[str, ClueWeights]]:
    examples: Examples = defaultdict(list)
    for found in in_parallel(partial(_examples, new_game, seed), games, jobs):
        for key, rows in found.items():
            examples[key] += rows
    aims = sorted({aim for _, aim in examples})
    return {
        question: {aim: _fitted(np.concatenate(examples[question, aim])) for aim in aims}
        for question in QUESTIONS
    }


def _fitted(rows: NDArray[np.int16]) -> ClueWeights:
    weights = logistic_regression(rows[:, :-1], rows[:, -1])
    by_clue = weights[len(RANKS) :].reshape(len(CLUES), len(RELATIONS))
    return ClueWeights(rounded(weights[: len(RANKS)]), tuple(map(rounded, by_clue)))


def _examples(new_game: NewGame, seed: int, number: int) -> Examples:
    game, random = new_game(seed, number)
    examples: Examples = defaultdict(list)
    while not game.winners:
        if game.deal.is_over:
            game = apply(game, NextDeal())
        before, seat = game, game.deal.turn
        while game.deal.turns == before.deal.turns:
            move = normal.choose(view(game, seat), 0)
            game = apply(game, Play(seat, move))
        assert isinstance(move, Discard)
        rival = view(before, seat)
        memory = Memory(view(before, (seat + random.choice((-1, 1))) % before.deal.seats))
        features = _features(memory, seat, game.rules.suited_runs)
        hidden = without(rival.hand, *memory.taken[seat])
        # As many from the stock as from the hand, so that the odds are those of one card each.
        from_stock = random.choices(before.deal.stock, k=len(hidden))
        unseen = list(memory.unseen.elements())
        adds = table_openings(rival.position, seat) if rival.position.down else {}
        asked = [
            c for c in random.sample(FACES, _CARDS_ASKED) if not is_wild(c) and adds.get(c) != ()
        ]
        answers = {
            "holds": [(card, True) for card in hidden] + [(card, False) for card in from_stock],
            "throws": [(card, False) for card in random.choices(unseen, k=_CARDS_ASKED)],
            "wants": [(card, normal.helps(rival.position, card)) for card in asked],
        }
        if memory.unseen[move.card]:
            answers["throws"].append((move.card, True))
        for question, pairs in answers.items():
            examples[question, aim_of(rival, seat)].append(_rows(features, pairs))
    return {key: [np.concatenate(rows)] for key, rows in examples.items()}


def _features(memory: Memory, seat: int, suited: bool) -> NDArray[np.int16]:
    """For each of FACES, its rank and how many clues of each kind stand in each relation to it."""
    counts = [
        _RELATED[suited][[_INDEX[card] for card in cards]].sum(axis=0, dtype=np.int16)
        for cards in clues_about(memory, seat)
    ]
    return np.hstack([_RANKS, *counts])


def _rows(features: NDArray[np.int16], pairs: list[tuple[Card, bool]]) -> NDArray[np.int16]:
    answers = np.array([answer for _, answer in pairs], np.int16)
    return np.column_stack([features[[_INDEX[card] for card, _ in pairs]], answers])
