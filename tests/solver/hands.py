"""Seeded positions for the solver: ordinary ones, hard ones, and ones with a table to add to."""

from collections import Counter
from contextlib import suppress
from random import Random

from bertha_core.engine.cards import JOKER, RANKS, SUITS, is_wild, parse_cards
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import Meld, TableMeld, card_at, check_meld
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from tests.engine.playing import DECK

TWOS = [card for card in DECK if is_wild(card)]
NATURALS = [card for card in DECK if not is_wild(card)]

HARD_HANDS = {
    "eight twos": "2c 2c 2d 2d 2h 2h 2s 2s 4h 7h Th Kh 7c 9d",
    "eight twos, one suit": "2c 2c 2d 2d 2h 2h 2s 2s As 4s 6s 9s Js Ks",
    "doubled run": "4h 4h 5h 5h 6h 6h 7h 7h 8h 8h 9h 9h Th Th",
    "doubled run with twos": "4h 4h 5h 5h 6h 6h 8h 8h 9h 9h 2c 2d 2h 2s",
    "one ace for both ends": "As 2d 3s 4s 5s Ts Js Qs Ks 9c 9d 9h 7d 6c",
    "ace to ace": "As 2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks As",
    "one suit and four twos": "Ad 3d 4d 5d 7d 8d 9d Jd Qd Kd 2c 2d 2h 2s",
    "sets across runs": "5c 5d 5h 6c 6d 6h 7c 7d 7h 8c 8d 8h 2s 2s",
    "eight of a rank": "Kc Kc Kd Kd Kh Kh Ks Ks Qs Js 2c 2d 2h As",
}


def hard_positions(rules):
    return [
        Position(parse_cards(hand), contract, rules)
        for hand in HARD_HANDS.values()
        for contract in range(1, 11)
    ]


def any_rules(luck: Random) -> Rules:
    return Rules(
        first_turn_out=luck.random() < 0.5,
        adjacent_twos=luck.random() < 0.5,
        swap_twos=luck.random() < 0.5,
        add_to=luck.choice(["any", "any", "own"]),
        ace_low=luck.random() < 0.6,
    )


def close_knit(luck: Random, size: int, most_twos: int = 8):
    """Cards from few suits and ranks, so that they compete for melds."""
    suits = luck.sample(SUITS, luck.randint(1, 3))
    start, span = luck.randrange(13), luck.randint(8, 13)
    ranks = (RANKS * 2)[start : start + span]
    pool = [card for card in NATURALS if card[0] in ranks and card[1] in suits]
    twos = luck.sample(TWOS, min(size, luck.randint(0, most_twos), luck.randint(0, most_twos + 2)))
    return tuple(twos + luck.sample(pool, size - len(twos)))


def under(rules: Rules, luck: Random, cards):
    """The same cards, with some of the twos as jokers if the rules have them."""
    return tuple(JOKER if rules.jokers and is_wild(c) and luck.random() < 0.3 else c for c in cards)


def at_a_table(luck: Random, size: int, rules: Rules, most_twos: int = 3) -> Position:
    """A hand among melds that are built round its own cards, so that adds and swaps abound."""
    hand = close_knit(luck, size, most_twos)
    spare, melds = Counter(DECK) - Counter(hand), []
    down = size < 7 or luck.random() < 0.4
    for _ in range(luck.randint(1, 5)):
        near = luck.choice([card for card in hand if not is_wild(card)] or NATURALS)
        if luck.random() < 0.3:
            kind, cards = "set", [near[0] + luck.choice(SUITS) for _ in range(luck.randint(3, 4))]
        else:
            start = max(1, RANKS.index(near[0]) + luck.randint(-4, 3))
            places = range(start, min(15, start + luck.randint(3, 6)))
            kind, cards = "run", [card_at(place, near[1]) for place in places]
        if not rules.suited_runs:
            cards = [card[0] + luck.choice(SUITS) for card in cards]
        meld = Meld(kind, tuple(luck.choice(TWOS) if luck.random() < 0.3 else c for c in cards))
        with suppress(Refusal):
            check_meld(meld, rules)
            if Counter(meld.cards) <= spare:
                spare -= Counter(meld.cards)
                melds.append(
                    TableMeld(
                        kind, under(rules, luck, meld.cards), luck.randint(0 if down else 1, 2)
                    )
                )
    contract = luck.randint(1, 10) if size > 10 else luck.randint(1, 3)
    return Position(
        under(rules, luck, hand), contract, rules, 0, down, tuple(melds), luck.random() < 0.2
    )
