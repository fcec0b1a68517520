from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from bertha_core.bots import expert
from bertha_core.bots.evaluator import Evaluator
from bertha_core.bots.evaluator.model import fitted_model
from bertha_core.bots.evaluator.openings import run_openings, set_openings
from bertha_core.bots.evaluator.rivals import Rivals
from bertha_core.bots.evaluator.rollouts import FUTURES_EACH, Rollouts
from bertha_core.bots.evaluator.spare_cards import sort_out
from bertha_core.bots.evaluator.standings import stakes
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import is_wild, parse_cards
from bertha_core.engine.laying import Position
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.engine.view import SeatView, view
from bertha_core.solver import outs
from tests.bots.games import ONE_AWAY, after_draw, moments_in_play, stacked
from tests.engine.playing import DECK


@pytest.mark.parametrize(
    ("hand", "contract", "rules"),
    [
        ("9c 9d 9h Kd Kh 4s 4d", 1, Rules()),
        ("9c 9c 9d 9d 9h 9s 2c", 4, Rules()),
        ("7c 7d 7h 5h 6h 8h 9h", 5, Rules()),
        ("4h 5h 8h 9h Th 2c", 3, Rules()),
        ("4h 5h 8h 9h Th 2c", 3, Rules(adjacent_twos=False)),
        ("9c 9d 9h Kd Kh Ks 4s 4d", 1, PRESETS["frustration"]),
        ("9c 9d 9h Kd Kh Ks 4s 2d 2h", 1, PRESETS["frustration"]),
        ("4h 5h 6h 7h 9s Ts 2c", 5, PRESETS["frustration"]),
        ("4h 4h 5h 5h 6h 6h 7h 7h 9s Ts Js", 9, PRESETS["frustration"]),
        ("3c 3d 3s 3h Kc Kd Kh 9s Ts Js 2c", 12, PRESETS["frustration"]),
    ],
)
def test_rollouts_of_one_card_each_agree_with_the_solvers_outs(hand, contract, rules):
    cards = parse_cards(hand)
    unseen = Counter(DECK) - Counter(cards)
    futures = (1 << index for index in range(unseen.total()))
    coming = {card: tuple(next(futures) for _ in range(copies)) for card, copies in unseen.items()}
    twos = sum(map(is_wild, cards))
    rollouts = Rollouts(
        Position(cards, contract, rules), twos, coming, list(filter(is_wild, unseen))
    )
    made = rollouts.chances(cards)[0] * FUTURES_EACH
    assert made == pytest.approx(outs(cards, contract, rules, unseen).total())


def test_spare_cards_are_stuck_unless_they_fit_the_table_or_each_other():
    openings = set_openings("K") | run_openings("h", range(4, 7), 1)
    spares = sort_out(parse_cards("Kc 7h 8h Th 3s 4s 5s Qd Qc Ac"), openings)
    assert (spares.stuck, spares.paired) == (["Th", "Qd", "Qc", "Ac"], {"Qd", "Qc", "Ac"})
    assert spares.free_two == {"Qc", "Qd", "Qh", "Qs", "Kc"}
    assert sort_out(parse_cards("8h 2c Ac"), openings).stuck == ["Ac"]


def test_it_reads_what_a_player_took_and_threw():
    theirs = "Qh Qd 3h 3d 5h 5s 8h 8d Tc Th Jd 6c 7d"
    steps = "1 draw / 1 discard Qc / 2 take / 2 discard 7d"
    seat_view = view(stacked(ONE_AWAY, theirs, top="8s", steps=steps), 0)
    wanted = Rivals(seat_view, Memory(seat_view), fitted_model(Rules())).wanted
    assert wanted["Qs"] > 2 * wanted["4s"] > 4 * wanted["7s"]


def test_where_runs_may_mix_suits_a_clue_tells_only_of_ranks():
    theirs = "Qh Qd 3h 3d 5h 5s 8h 8d Tc Th Jd 6c 7d"
    steps = "1 draw / 1 discard Qc / 2 take / 2 discard 7d"
    rules = Rules(suited_runs=False)
    seat_view = replace(view(stacked(ONE_AWAY, theirs, top="8s", steps=steps), 0), rules=rules)
    wanted = Rivals(seat_view, Memory(seat_view), fitted_model(rules)).wanted
    assert wanted["Qs"] == wanted["Qc"] > wanted["7d"] == wanted["7s"]


def test_a_wild_card_that_no_meld_has_room_for_is_stuck():
    def stuck(meld):
        seat_view = after_draw("2d Kc", melds=[(0, "set", meld)])
        evaluator = Evaluator(replace(seat_view, rules=Rules(wild_limit="fewer")))
        return evaluator.hands(evaluator.position).describe(("2d",), "Kc")[1]["stuck"]

    assert (stuck("5c 5h 5s"), stuck("5c 5h 2s")) == (0, 1)


def test_the_chance_falls_with_a_worse_hand_and_with_a_rival_nearly_out():
    def chance(hand, **table):
        evaluator = Evaluator(after_draw(f"{hand} Th", **table))
        return evaluator.throwing(evaluator.position, "Th").chance

    nearly_out = {"melds": [(2, "set", "8c 8h 8s")], "seats": ((False, 13), (True, 1))}
    assert chance(ONE_AWAY) > chance("9c 8d Tc Kd Kh 3s 5d 7h Js Ad 4c 6s Qc") + 0.1
    assert chance(ONE_AWAY) > chance(ONE_AWAY, **nearly_out) + 0.1


def test_the_leader_is_the_threat_and_points_count_most_when_the_lowest_score_wins():
    seats = tuple(SeatView(contract, False, 13, 300) for contract in (5, 4, 8))
    race = replace(after_draw(ONE_AWAY), seats=seats)
    first = stakes(race, fitted_model(Rules()))
    lowest = stakes(replace(race, rules=Rules(winner="lowest")), fitted_model(Rules()))
    assert first.threats[0] == 0 < first.threats[1] < first.threats[2]
    assert 0 < first.point < lowest.point


def test_the_order_of_the_hand_changes_nothing():
    random = Random(1)
    for game in moments_in_play()[::9]:
        seat_view = view(game, game.deal.turn)
        shuffled = replace(
            seat_view, hand=tuple(random.sample(seat_view.hand, len(seat_view.hand)))
        )
        assert expert.best_choice(Evaluator(shuffled)) == expert.best_choice(Evaluator(seat_view))


def test_the_weights_were_fitted_to_these_features():
    models = set()
    for game in moments_in_play()[::40]:
        evaluator = Evaluator(view(game, game.deal.turn))
        position = evaluator.position
        model = fitted_model(position.rules)
        models.add(id(model))
        first, second = evaluator.hands(position).describe(position.hand, None)
        network = model.down if position.down else model.not_down
        assert len(network.table[0]) == len(evaluator.table_features)
        assert len(network.hand[0]) == len(first) + len(second)
        assert position.down or len(model.contract.hand[0]) == len(first)
    assert len(models) == 2


def test_other_rules_have_clues_for_every_aim():
    aims = {"sets", "set and run", "run", "down", "adds"}
    assert fitted_model(Rules(jokers=True)).wants.keys() == aims | {f"{a}, any suits" for a in aims}
