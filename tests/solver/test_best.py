from random import Random

import pytest

from bertha_core.engine.cards import parse_cards
from bertha_core.engine.laying import Position, after_lay
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Add, Swap
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.solver import best_lay
from tests.engine.playing import DECK, any_rulebook
from tests.solver.brute_force import best_outcome, outcome
from tests.solver.hands import HARD_HANDS, any_rules, at_a_table, close_knit, under

CAPE_BRETON = PRESETS["cape-breton"]


def meld(kind, cards, owner=1):
    return TableMeld(kind, parse_cards(cards), owner)


def down_with(hand, *melds, rules=PRESETS["cutthroat"]):
    return Position(parse_cards(hand), 1, rules, down=True, melds=melds)


def left_by(position):
    return after_lay(position, best_lay(position)).hand


def checked(positions):
    """The lays found, each of them legal and as good as the brute force's."""
    lays = []
    for position in positions:
        lay = best_lay(position)
        assert outcome(position, lay) == best_outcome(position), position
        lays += [lay] if lay else []
    return lays


def test_dealt_hands_match_the_brute_force():
    luck = Random(1)
    hands = (tuple(luck.sample(DECK, 14)) for _ in range(400))
    lays = checked(Position(hand, luck.randint(1, 10), any_rules(luck)) for hand in hands)
    assert len(lays) > 40


def test_close_knit_hands_match_the_brute_force():
    luck = Random(2)
    hands = (close_knit(luck, 14) for _ in range(70))
    lays = checked(Position(hand, luck.randint(1, 10), any_rules(luck)) for hand in hands)
    assert len(lays) > 30


def test_adds_and_swaps_match_the_brute_force():
    luck = Random(3)
    lays = checked(at_a_table(luck, luck.randint(1, 10), any_rules(luck)) for _ in range(500))
    assert sum(len(lay.adds) > 1 for lay in lays) > 50
    assert sum(len(lay.swaps) > 0 for lay in lays) > 30
    assert sum(len(lay.swaps) > 1 for lay in lays) > 5


def test_hands_under_any_rulebook_match_the_brute_force():
    luck, positions = Random(4), []
    for _ in range(150):
        rules = any_rulebook(luck)
        size = min(rules.hand_size + 1, 14 if rules.suited_runs else 11)
        hand = under(rules, luck, close_knit(luck, size, most_twos=5))
        positions.append(Position(hand, luck.randint(1, 10), rules, first_turn=luck.random() < 0.2))
    lays = checked(positions)
    assert sum(len(lay.melds) > 2 for lay in lays) > 5
    assert sum(any(len(each.cards) == 2 for each in lay.melds) for lay in lays) > 5


def test_adds_and_swaps_under_any_rulebook_match_the_brute_force():
    luck = Random(5)
    lays = checked(at_a_table(luck, luck.randint(1, 8), any_rulebook(luck)) for _ in range(500))
    assert sum(len(lay.adds) > 1 for lay in lays) > 50
    assert sum(len(lay.swaps) > 0 for lay in lays) > 20


def test_a_longer_run_can_hold_wild_cards_that_the_contracts_own_length_cannot():
    rules = read_rules({"ladder": "run of 4", "wild_limit": "fewer"})
    assert left_by(Position(parse_cards("4h 5h 2c 2d 8h Kc"), 1, rules)) == ("Kc",)


def test_a_wild_card_may_pass_the_limit_only_on_the_way_to_a_natural():
    run = meld("run", "Jh 2c 2d Ah")
    rules = Rules(wild_limit="half")
    assert left_by(down_with("2s 9h 4c", run, rules=rules)) == ("4c",)
    assert best_lay(down_with("2s 8h 4c", run, rules=rules)) is None


@pytest.mark.parametrize("name", HARD_HANDS)
def test_hard_hands_match_the_brute_force(name):
    hand = parse_cards(HARD_HANDS[name])
    strict = Rules(adjacent_twos=False, ace_low=False)
    assert checked([Position(hand, 2, strict), Position(hand, 3), Position(hand, 9)])


def test_a_two_goes_on_the_end_where_it_is_a_bridge():
    lay = best_lay(down_with("2h 9s 4d", meld("run", "Js Qs Ks")))
    assert lay.adds == (Add(0, "2h", "low"), Add(0, "9s", "low"))


def test_a_ten_goes_on_the_run_that_it_opens_and_not_in_the_set():
    lay = best_lay(down_with("Ts 9s 4d", meld("set", "Tc Td Th"), meld("run", "Js Qs Ks")))
    assert lay.adds == (Add(1, "Ts", "low"), Add(1, "9s", "low"))


def test_the_card_kept_to_discard_is_the_cheapest_that_can_be_spared():
    assert left_by(down_with("Ac Kc 5c", *(meld("set", f"{r}d {r}h {r}s") for r in "AK5"))) == (
        "5c",
    )


def test_a_first_turn_keeps_two_cards_where_nobody_may_go_out_on_it():
    hand = parse_cards(HARD_HANDS["ace to ace"])
    assert len(left_by(Position(hand, 3, PRESETS["mother"], first_turn=True))) == 2
    assert len(left_by(Position(hand, 3, PRESETS["mother"]))) == 1


def test_a_swap_can_make_the_contract():
    table = (meld("run", "4h 2c 6h"),)
    position = Position(parse_cards("5h 9c 9d 9s Kc Kd 7s"), 1, CAPE_BRETON, melds=table)
    assert best_lay(position).swaps == (Swap(0, "5h"),)
    assert left_by(position) == ("7s",)


def test_swapping_out_an_end_two_makes_room_for_another_beside_it():
    position = down_with("Qh Ah 4c", meld("run", "Th Jh 2c"), rules=CAPE_BRETON)
    assert left_by(position) == ("4c",)


def test_no_swap_is_made_when_the_two_could_not_be_laid():
    rules = Rules(swap_twos=True, add_to="own")
    assert best_lay(down_with("5h Kc 9d", meld("run", "4h 2c 6h"), rules=rules)) is None


def test_a_long_run_is_laid_in_one_piece():
    lay = best_lay(Position(parse_cards("3h 4h 5h 6h 7h 8h 9h Th Jh Qh Kh 4c"), 3))
    assert [len(each.cards) for each in lay.melds] == [11]
