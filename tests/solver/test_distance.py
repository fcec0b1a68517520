from collections import Counter
from random import Random

from bertha_core.engine.cards import FACES, parse_cards
from bertha_core.engine.laying import check_contract
from bertha_core.engine.melds import Meld, check_meld
from bertha_core.engine.rules import Rules
from bertha_core.solver import distance, nearest_plan, outs
from tests.engine.playing import DECK, any_rulebook
from tests.solver.brute_force import holds_contract
from tests.solver.hands import any_rules, close_knit, under


def cases(seed, count):
    luck = Random(seed)
    for _ in range(count):
        size = luck.randint(0, 13)
        hand = close_knit(luck, size) if luck.random() < 0.6 else tuple(luck.sample(DECK, size))
        rules = luck.choice([any_rules, any_rulebook])(luck)
        yield (
            under(rules, luck, hand[: 13 if rules.suited_runs else 10]),
            luck.randint(1, 10),
            rules,
        )


def test_distance_is_zero_just_when_the_contract_is_in_hand():
    for case in cases(1, 500):
        assert (distance(*case) == 0) == holds_contract(*case), case


def test_some_card_brings_a_hand_one_nearer_and_none_does_more():
    """With the test above, this makes the distance exact, by induction."""
    for hand, contract, rules in cases(2, 400):
        away = distance(hand, contract, rules)
        nearest = min(distance((*hand, card), contract, rules) for card in FACES)
        assert nearest == max(0, away - 1), (hand, contract, rules)


def test_a_plan_is_the_contract_less_the_cards_still_wanted():
    for hand, contract, rules in cases(3, 1000):
        plan = nearest_plan(hand, contract, rules)
        used = [card for _, cards in plan.melds for card in cards]
        assert Counter(used) <= Counter(hand)
        longer = len(used) + plan.away - rules.contract(contract).cards
        assert longer == 0 or (longer > 0 and rules.wild_limit != "none")
        if plan.away == 0:
            check_contract(rules.contract(contract), [Meld(*each) for each in plan.melds])
        for kind, cards in plan.melds if plan.away == 0 else ():
            check_meld(Meld(kind, cards), rules)


def test_outs_are_the_helpful_cards_that_are_still_unseen():
    hand = parse_cards("9c 9d 9s 5h 6h 7h Kd")
    unseen = Counter(parse_cards("4h 4h 2c 3h Kd"))
    assert outs(hand, 2, Rules(), unseen) == {"4h": 2, "2c": 1}


def test_twos_that_may_not_touch_leave_a_run_further_off():
    hand = parse_cards("5h 6h 7h 2c 2d 2s 2h")
    assert distance(hand, 3, Rules()) == 0
    assert distance(hand, 3, Rules(adjacent_twos=False)) == 1
