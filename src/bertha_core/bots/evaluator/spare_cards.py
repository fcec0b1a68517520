"""How soon the cards outside the contract could be laid. It is a quick count, not the solver's."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from bertha_core.bots.evaluator.openings import Openings
from bertha_core.engine.cards import FACES, SUITS, Card, is_wild
from bertha_core.engine.melds import HIGH_ACE, MIN_MELD
from bertha_core.solver.places import NATURAL_AT

_NATURALS = [card for card in FACES if not is_wild(card)]


class Spares(NamedTuple):
    """The cards that are `stuck`, and the naturals that would help if drawn.

    A draw among `free_one` lets one stuck card be laid with it, and one among `free_two` two.
    """

    stuck: list[Card]
    paired: set[Card]
    idle_wilds: int
    free_one: set[Card]
    free_two: set[Card]
    wild_frees: int


def sort_out(cards: Sequence[Card], openings: Openings, extra_melds: bool = True) -> Spares:
    naturals = [card for card in cards if not is_wild(card)]
    wilds = len(cards) - len(naturals)
    gaps = {
        card: [gap for gap in openings[card] if gap not in naturals]
        for card in naturals
        if card in openings
    }
    stuck = [card for card in naturals if gaps.get(card) != []]
    if extra_melds:
        stuck = _outside_melds(stuck)
    while wilds and (freed := _freed_by_a_wild(stuck, gaps, extra_melds)):
        wilds -= 1
        for card in freed:
            stuck.remove(card)
    paired, free_two = set[Card](), set[Card]()
    for pair in _pairs(stuck) if extra_melds else ():
        paired.update(pair)
        free_two |= _thirds(*pair)
    near = [gaps[card][0] for card in stuck if len(gaps.get(card, ())) == 1]
    free_one = {card for card in near if card}
    if wilds and extra_melds:
        free_one |= mates_of(stuck)
    wild_frees = 2 if paired else int(bool(near or (wilds and stuck and extra_melds)))
    return Spares(stuck, paired, wilds, free_one, free_two, wild_frees)


def mates_of(cards: Iterable[Card]) -> set[Card]:
    """The naturals that would be two thirds of a meld with one of the cards."""
    return set[Card]().union(*map(_mates, cards))


def _outside_melds(cards: list[Card]) -> list[Card]:
    melded = set[Card]()
    for (_, first), (index, second) in combinations(enumerate(cards), 2):
        if second in _mates(first) and (found := _thirds(first, second) & {*cards[index + 1 :]}):
            melded.update((first, second), found)
    return [card for card in cards if card not in melded]


def _freed_by_a_wild(
    stuck: list[Card], gaps: dict[Card, list[Card | None]], extra_melds: bool
) -> tuple[Card, ...]:
    near = [(card,) for card in stuck if len(gaps.get(card, ())) == 1]
    pairs = _pairs(stuck) if extra_melds else []
    return next(iter([*pairs, *near]), ())


def _pairs(cards: list[Card]) -> list[tuple[Card, Card]]:
    return [(first, second) for first, second in combinations(cards, 2) if second in _mates(first)]


@cache
def _mates(card: Card) -> frozenset[Card]:
    in_runs = [run for run in _short_runs(card[1]) if card in run]
    return frozenset(
        other for other in _NATURALS if other[0] == card[0] or any(other in run for run in in_runs)
    )


@cache
def _thirds(first: Card, second: Card) -> frozenset[Card]:
    """The naturals that make a meld of a pair."""
    if first[0] == second[0]:
        return frozenset(Card(first[0] + suit) for suit in SUITS)
    runs = [run for run in _short_runs(first[1]) if first in run and second in run]
    return frozenset(card for run in runs for card in run if card) - {first, second}


def _short_runs(suit: str) -> list[tuple[Card | None, ...]]:
    return [NATURAL_AT[suit][low : low + MIN_MELD] for low in range(1, HIGH_ACE - 1)]
