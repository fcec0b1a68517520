"""Ratings and averages, from made-up results."""

from itertools import product

from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.hub.archive.standings import Standings
from bertha_core.store.finished import FinishedGame
from bertha_core.store.saved import Result


def standings_after(*games):
    standings = Standings()
    for rules, scores in games:
        results = {
            seat: Result(str(seat), score == min(scores), score, ((1, True),))
            for seat, score in enumerate(scores)
        }
        standings._add(FinishedGame("", 0, rules, False, results, frozenset()))
    return [standings._standing("", each) for each in standings._players.values()]


def test_finishing_higher_never_gains_less_whoever_ties():
    for scores in product((0, 10, 20), repeat=5):
        rows = standings_after((Rules(), scores))
        for (score, row), (other, theirs) in product(zip(scores, rows, strict=True), repeat=2):
            assert (score < other) == (row.rating > theirs.rating), scores


def test_scores_under_different_rules_are_never_averaged():
    games = (Rules(), (10, 0)), (PRESETS["frustration"], (500, 0)), (Rules(), (20, 0))
    row = standings_after(*games)[0]
    assert (row.played, row.average, row.points_a_deal, row.rules) == (3, 15, 15, Rules())
