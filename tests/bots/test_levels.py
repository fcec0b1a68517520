import pickle
from random import Random

import pytest
from msgspec.structs import replace

from bertha_core.bots.coach import hint, outlook
from bertha_core.bots.levels import LEVELS, choose
from bertha_core.bots.memory import Memory
from bertha_core.engine.game import apply
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Play
from bertha_core.engine.view import view
from tests.bots.games import NAMES, moments_in_play


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_can_take_over_at_any_moment_and_finish_the_turn(level):
    for game in moments_in_play():
        seat, turns = game.deal.turn, game.deal.turns
        for _ in range(4):
            if game.deal.turns == turns:
                game = apply(game, Play(seat, choose(level, view(game, seat), 7)))
        assert game.deal.turns == turns + 1


def with_hidden_cards_moved(game, luck):
    """The same game to the player on turn, with all that they have not seen dealt again."""
    deal, seat = game.deal, game.deal.turn
    shown = [*Memory(view(game, seat)).taken]
    shown[seat] = deal.hands[seat]
    hidden = list(deal.stock)
    for hand, cards in zip(deal.hands, shown, strict=True):
        hidden += without(hand, *cards)
    luck.shuffle(hidden)
    hands = tuple(
        (*cards, *(hidden.pop() for _ in range(len(hand) - len(cards))))
        for hand, cards in zip(deal.hands, shown, strict=True)
    )
    return replace(game, deal=replace(deal, hands=hands, stock=tuple(hidden)))


def test_no_choice_or_advice_changes_when_only_hidden_cards_do():
    def choices(game):
        seen = view(game, game.deal.turn)
        moves = [choose(level, seen, 3) for level in LEVELS]
        return moves, hint(seen, NAMES), outlook(seen.position)

    luck = Random(1)
    for game in moments_in_play()[::5]:
        other = with_hidden_cards_moved(game, luck)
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
    seen = view(game, game.deal.turn)
    for thing in (seen, choose("expert", seen, 1), hint(seen, NAMES), outlook(seen.position)):
        assert pickle.loads(pickle.dumps(thing)) == thing
