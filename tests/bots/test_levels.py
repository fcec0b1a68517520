import pickle
from random import Random

import pytest

from bertha_core.bots.coach import hint, outlook
from bertha_core.bots.levels import LEVELS, choose
from bertha_core.bots.memory import Memory
from bertha_core.engine.game import apply
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Play
from bertha_core.engine.view import view
from tests.bots.games import NAMES, moments_in_play, with_hidden_cards_moved


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_can_take_over_at_any_moment_and_finish_the_turn(level):
    for game in moments_in_play():
        seat, turns = game.deal.turn, game.deal.turns
        for _ in range(4):
            if game.deal.turns == turns:
                game = apply(game, Play(seat, choose(level, view(game, seat), 7)))
        assert game.deal.turns == turns + 1


def test_no_choice_or_advice_changes_when_only_hidden_cards_do():
    def choices(game):
        seat_view = view(game, game.deal.turn)
        moves = [choose(level, seat_view, 3) for level in LEVELS]
        return moves, hint(seat_view, NAMES), outlook(seat_view.position)

    random = Random(1)
    for game in moments_in_play()[::5]:
        other = with_hidden_cards_moved(game, game.deal.turn, random)
        assert other.deal.hands != game.deal.hands
        assert choices(other) == choices(game)


def test_the_unseen_cards_are_the_stock_and_the_hidden_part_of_other_hands():
    for game in moments_in_play():
        deal, memory = game.deal, Memory(view(game, 0))
        hidden = list(deal.stock)
        for hand, taken in zip(deal.hands[1:], memory.taken[1:], strict=True):
            hidden += without(hand, *taken)
        assert sorted(memory.unseen.elements()) == sorted(hidden)
    assert any(game.deal.reshuffles for game in moments_in_play())


def test_questions_and_answers_can_cross_to_another_process():
    game = moments_in_play()[31]
    seat_view = view(game, game.deal.turn)
    for thing in (
        seat_view,
        choose("expert", seat_view, 1),
        hint(seat_view, NAMES),
        outlook(seat_view.position),
    ):
        assert pickle.loads(pickle.dumps(thing)) == thing
