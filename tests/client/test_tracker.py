"""The tracker and the marks of the last move, against what the engine really holds."""

from collections import Counter

import pytest

from bertha_core.client.tracker import latest, tracker
from bertha_core.engine.log import Discarded, Laid
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import view
from tests.support.games import SHORT, played

SWAPPING = Rules(contracts=(1, 2, 3), swap_twos=True)


@pytest.mark.parametrize("rules", [SHORT, SWAPPING])
def test_unseen_cards_are_those_in_the_stock_or_hidden_by_the_others(rules):
    for game in played(4, rules=rules)[::3]:
        seen = tracker(view(game, 0), coach=True)
        hidden = Counter(game.deal.stock)
        for seat in (1, 2, 3):
            hidden += Counter(game.deal.hands[seat]) - Counter(seen.taken[seat])
        assert +Counter(seen.unseen) == hidden
        assert seen.pile == game.deal.discards


def test_with_no_coach_nothing_is_counted():
    assert tracker(view(played(4)[9], 0), coach=False).unseen is None


@pytest.mark.parametrize("rules", [SHORT, SWAPPING])
def test_a_finished_turn_marks_just_what_it_laid_and_threw(rules):
    adds = 0
    states = played(4, rules=rules)
    for number, game in enumerate(states):
        if not isinstance(game.deal.log[-1], Discarded):
            continue
        start = next(each for each in reversed(states[:number]) if each.phase == "draw")
        lays = [each for each in game.deal.log[len(start.deal.log) :] if isinstance(each, Laid)]
        marks, melds = latest(view(game, None)), game.deal.melds
        assert marks.thrown_by == start.deal.turn
        assert marks.melds == tuple(range(len(start.deal.melds), len(melds)))
        added = [(each.meld, each.card) for lay in lays for each in (*lay.adds, *lay.swaps)]
        marked = [(spot.meld, melds[spot.meld].cards[spot.place]) for spot in marks.added]
        assert sorted(marked) == sorted(added)
        adds += len(added)
    assert adds
