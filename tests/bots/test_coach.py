import re

from bertha_core.bots.coach import hint, outlook
from bertha_core.bots.levels import choose
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.game import apply
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Draw, Play
from bertha_core.engine.view import view
from bertha_core.solver import distance
from tests.bots.games import NAMES, ONE_AWAY, moments_in_play, stacked


def test_groups_put_the_run_in_order_with_its_two_and_loose_cards_last():
    plan = outlook(Position(parse_cards("Kd 7h 9c 2s 4h 9d 5h 3c"), 5))
    assert plan.away == 2
    assert plan.groups == (("9c", "9d"), ("4h", "5h", "2s", "7h"), ("3c", "Kd"))
    assert (plan.lay, plan.goes_out, plan.layable) == (None, False, frozenset())


def test_a_card_is_layable_even_when_the_best_lay_keeps_it():
    table = (TableMeld("set", parse_cards("5c 5d 5h"), 0), TableMeld("set", ("Kc",) * 3, 0))
    plan = outlook(Position(parse_cards("5s Kd"), 1, down=True, melds=table))
    assert (plan.away, plan.goes_out, plan.layable) == (0, True, {"5s", "Kd"})


def test_groups_are_always_the_whole_hand():
    for game in moments_in_play():
        for seat in (0, game.deal.turn):
            seat_view = view(game, seat)
            groups = outlook(seat_view.position).groups
            assert sorted(card for group in groups for card in group) == sorted(seat_view.hand)


def test_hints_are_short_and_legal_and_count_truly():
    counted = 0
    for game in moments_in_play()[::3]:
        seat = game.deal.turn
        seat_view = view(game, seat)
        advice, waiting = (
            hint(seat_view, NAMES),
            hint(view(game, (seat + 1) % game.deal.seats), NAMES),
        )
        after = view(apply(game, Play(seat, advice.move)), seat).position
        assert advice.move == choose("expert", seat_view, 0)
        assert waiting.move is None
        assert max(len(advice.text), len(waiting.text)) <= 110
        if said := re.search(r"(\d+) unseen", advice.text):
            goal = after.contract, after.rules
            away = distance(after.hand, *goal)
            unseen = Memory(seat_view).unseen.elements()
            assert int(said[1]) == sum(distance((*after.hand, c), *goal) < away for c in unseen)
            counted += 1
    assert counted > 20


def test_the_hint_is_to_take_the_card_that_makes_the_contract():
    advice = hint(view(stacked(ONE_AWAY, top="Ks"), 0), NAMES)
    assert (advice.move, advice.text) == (Draw("discard"), "Take K♠: then you can go down.")


def test_a_waiting_player_is_told_what_to_hope_for():
    game = stacked(ONE_AWAY, top="8s", stock="Ts", steps="1 draw / 1 discard Ts")
    assert hint(view(game, 0), NAMES).text == (
        "You are 1 card away. Hope for K♣, K♦, K♥, K♠ or a two."
    )


def test_a_hint_to_add_names_the_meld():
    steps = "1 draw / 1 lay set 9c 9d 9h; set Kc Kd Kh"
    game = stacked("9c 9d 9h Kc Kd Kh Ks 3c 5d 7h Jc Qd 4s", top="8s", stock="Ts", steps=steps)
    assert hint(view(game, 0), NAMES).text.startswith("Add K♠ to meld 2:")
