import re

from bertha_core.bots.coach import hint, outlook, review
from bertha_core.bots.levels import choose
from bertha_core.bots.memory import Memory
from bertha_core.bots.normal import least_useful
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.game import apply
from bertha_core.engine.laying import Position
from bertha_core.engine.log import Discarded
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Discard, Draw, Play
from bertha_core.engine.view import view
from bertha_core.solver import best_lay, distance
from tests.bots.games import NAMES, deals, moments_in_play, stacked

ONE_AWAY = "9c 9d 9h Kd Kh 3s 5d 7h Js Ad 4c 6s Qc"
# Out with any draw: four sets, and one of them of four.
ALL_SETS = "3h 3d 3s 5h 5d 5s 8h 8d 8s Qh Qd Qs Qh"


def test_groups_put_the_run_in_order_with_its_two_and_loose_cards_last():
    seen = outlook(Position(parse_cards("Kd 7h 9c 2s 4h 9d 5h 3c"), 5))
    assert seen.away == 2
    assert seen.groups == (("9c", "9d"), ("4h", "5h", "2s", "7h"), ("3c", "Kd"))
    assert (seen.lay, seen.goes_out, seen.layable) == (None, False, frozenset())


def test_a_card_is_layable_even_when_the_best_lay_keeps_it():
    table = (TableMeld("set", parse_cards("5c 5d 5h"), 0), TableMeld("set", ("Kc",) * 3, 0))
    seen = outlook(Position(parse_cards("5s Kd"), 1, down=True, melds=table))
    assert (seen.away, seen.goes_out, seen.layable) == (0, True, {"5s", "Kd"})


def test_groups_are_always_the_whole_hand():
    for game in moments_in_play():
        for seat in (0, game.deal.turn):
            seen = view(game, seat)
            groups = outlook(seen.position).groups
            assert sorted(card for group in groups for card in group) == sorted(seen.hand)


def test_hints_are_short_and_legal_and_count_truly():
    counted = 0
    for game in moments_in_play()[::3]:
        seat = game.deal.turn
        seen = view(game, seat)
        advice, waiting = hint(seen, NAMES), hint(view(game, (seat + 1) % 3), NAMES)
        after = view(apply(game, Play(seat, advice.move)), seat).position
        assert waiting.move is None
        assert max(len(advice.text), len(waiting.text)) <= 110
        if said := re.search(r"(\d+) unseen", advice.text):
            goal = after.contract, after.rules
            away = distance(after.hand, *goal)
            unseen = Memory(seen).unseen.elements()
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


def reviewed(top, stock, steps):
    """Seat 0's review of a deal in which seat 1 goes out after these steps."""
    out = "2 lay set 3h 3d 3s; set 5h 5d 5s; set 8h 8d 8s; set Qh Qd Qs "
    out += "Qc / 2 discard Qh" if steps.endswith("take") else "Qh / 2 discard Ts"
    game = stacked(ONE_AWAY, ALL_SETS, top=top, stock=stock, steps=f"{steps} / {out}")
    return review(view(game, 0), NAMES)


def test_the_review_names_a_contract_left_in_hand():
    assert reviewed("7s", "Ks Ts", "1 draw / 1 discard 4c / 2 draw") == (
        "Turn 1: you could have gone down.",
    )


def test_the_review_names_a_discard_passed_up_and_a_card_given_away():
    assert reviewed("Ks", "7s", "1 draw / 1 discard Qc / 2 take") == (
        "Turn 1: you could have gone down by taking K♠.",
        "Turn 1: you threw Q♣, and East took it and laid it.",
    )


def test_a_sound_deal_has_nothing_to_review():
    assert reviewed("7s", "Th Ts", "1 draw / 1 discard 4c / 2 draw") == ()


def test_the_review_names_a_way_out():
    out = "2 lay set 3h 3d 3s; set 5h 5d 5s; set 8h 8d 8s; set Qh Qd Qs Qh / 2 discard Ts"
    steps = f"1 draw / 1 lay set 9c 9d 9h; set Kd Kh Ks / 1 discard 7s / 2 draw / {out}"
    hand = "9c 9d 9h Kd Kh Ks 4c 5c 6c 7c Jd Jh Js"
    game = stacked(hand, ALL_SETS, top="Ad", stock="7s Ts", steps=steps)
    assert review(view(game, 0), NAMES) == ("Turn 1: you could have gone out.",)


def test_the_review_recovers_every_turn_from_the_final_view():
    """A player who never lays has missed a chance on just the turns when they held a lay."""
    missed = 0
    for game in (moments[0] for moments in deals()):
        could = []
        while not game.deal.is_over:
            seat = game.deal.turn
            seen = view(game, seat)
            move = choose("normal", seen, 0)
            if seat == 0 and seen.phase == "play":
                turn = 1 + sum(isinstance(e, Discarded) and e.seat == 0 for e in seen.log)
                could += [turn] if best_lay(seen.position) else []
                move = Discard(least_useful(seen.position))
            game = apply(game, Play(seat, move))
        said = (re.fullmatch(r"Turn (\d+): you could .*", s) for s in review(view(game, 0), NAMES))
        assert [int(match[1]) for match in said if match] == could
        missed += len(could)
    assert missed > 10


def test_every_seat_can_review_every_deal():
    lessons = [
        review(view(moments[-1], seat), NAMES)
        for moments in deals()
        for seat in range(moments[-1].deal.seats)
    ]
    assert any(lessons)
    assert review(view(deals()[0][5], 0), NAMES) == ()
