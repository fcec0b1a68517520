"""How many cards a hand is short of its contract, and which would help.

A suit is a mask here, with bit n set when the hand has the natural card for place n of a run.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import Struct

from bertha_core.engine.cards import FACES, SUITS, Card, is_two
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.melds import HIGH_ACE, MeldKind, lowest_place
from bertha_core.engine.rules import Rules
from bertha_core.solver.pieces import NATURAL_AT

PLACE_BITS = {
    card: sum(1 << place for place, at in enumerate(NATURAL_AT[card[1]]) if at == card)
    for card in FACES
}
_TWOS_PLACE = 1 << 2


class Plan(Struct, frozen=True):
    """The contract's melds as far as the hand has them, runs in order with twos in their places."""

    away: int
    melds: tuple[tuple[MeldKind, tuple[Card, ...]], ...]


class _Aim(NamedTuple):
    """The ranks of the sets with their counts of naturals, and the places of the run."""

    away: int
    sets: tuple[tuple[str, int], ...]
    suit: str = ""
    window: int = 0
    held: int = 0


def distance(hand: Sequence[Card], contract: int, rules: Rules) -> int:
    """The fewest cards that the hand must gain to hold the contract."""
    return _nearest(hand, contract, rules).away


def outs(
    hand: Sequence[Card], contract: int, rules: Rules, unseen: Mapping[Card, int]
) -> Counter[Card]:
    """The unseen cards that would each bring the contract one card nearer."""
    away = distance(hand, contract, rules)
    return Counter(
        {
            card: copies
            for card, copies in unseen.items()
            if copies > 0 and distance((*hand, card), contract, rules) < away
        }
    )


def nearest_plan(hand: Sequence[Card], contract: int, rules: Rules) -> Plan:
    aim = _nearest(hand, contract, rules)
    twos = [card for card in hand if is_two(card)]
    spare = [card for card in hand if not is_two(card)]
    run: list[Card] = []
    gaps = _wild_places(aim.window, aim.held, rules.adjacent_twos)
    # Twos go between naturals first, where they show what the run is to be.
    inner = (1 << aim.held.bit_length()) - (aim.held & -aim.held)
    wild = sorted(_places(gaps), key=lambda place: not inner >> place & 1)[: len(twos)]
    for place in _places(aim.window):
        if place in wild:
            run.append(twos.pop())
        elif aim.held >> place & 1 and (card := NATURAL_AT[aim.suit][place]):
            spare.remove(card)
            run.append(card)
    melds, sets = [], iter(aim.sets)
    for kind, size in CONTRACTS[contract].needs:
        cards = run
        if kind == "set":
            rank, count = next(sets)
            cards = [card for card in spare if card[0] == rank][:count]
            for card in cards:
                spare.remove(card)
            cards += [twos.pop() for _ in range(min(len(twos), size - max(count, 1)))]
        melds.append((kind, tuple(cards)))
    return Plan(aim.away, tuple(melds))


def suit_masks(hand: Sequence[Card]) -> dict[str, int]:
    suits = dict.fromkeys(SUITS, 0)
    for card in hand:
        suits[card[1]] |= PLACE_BITS[card]
    return suits


def _nearest(hand: Sequence[Card], contract: int, rules: Rules) -> _Aim:
    suits, twos = dict.fromkeys(SUITS, 0), 0
    ranks: dict[str, int] = {}
    for card in hand:
        if (rank := card[0]) == "2":
            twos += 1
        else:
            suits[card[1]] |= PLACE_BITS[card]
            ranks[rank] = ranks.get(rank, 0) + 1
    commonest = sorted(ranks.items(), key=lambda item: -item[1]) + [("", 0)] * 2
    needs = CONTRACTS[contract].needs
    if needs[-1][0] == "set":
        return _two_sets(commonest, twos, needs[0][1])
    set_size = needs[0][1] if len(needs) == 2 else 0
    return _with_run(commonest, suits, twos, set_size, needs[-1][1], rules)


def _two_sets(commonest: list[tuple[str, int]], twos: int, size: int) -> _Aim:
    (first, most), (second, fewer) = commonest[:2]
    split = min(size, max(0, most - 1))
    aims = []
    for sets in (
        ((first, min(most, size)), (second, min(fewer, size))),
        ((first, split), (first, min(size, most - split))),
    ):
        (_, one), (_, other) = sets
        fillable = 2 * size - max(one, 1) - max(other, 1)
        aims.append(_Aim(2 * size - one - other - min(twos, fillable), sets))
    return min(aims, key=lambda aim: aim.away)


def _with_run(
    commonest: list[tuple[str, int]],
    suits: dict[str, int],
    twos: int,
    set_size: int,
    run_size: int,
    rules: Rules,
) -> _Aim:
    best = _Aim(set_size + run_size + 1, ())
    set_gaps = max(0, set_size - commonest[0][1])
    for suit, mask in suits.items():
        for gaps, window in _fullest(mask, run_size, lowest_place(rules)):
            if max(0, gaps + set_gaps - twos) >= best.away:
                break
            for held, rank, count in _shares(mask & window, suit, commonest, set_size):
                fillable = _wild_places(window, held, rules.adjacent_twos).bit_count()
                fillable += max(0, set_size - max(count, 1))
                away = run_size + set_size - held.bit_count() - count - min(twos, fillable)
                if away < best.away:
                    best = _Aim(away, ((rank, count),), suit, window, held)
    return best


def _shares(
    held: int, suit: str, commonest: list[tuple[str, int]], set_size: int
) -> Iterator[tuple[int, str, int]]:
    """Ways to share the naturals: the run's places, and the set's rank and count."""
    best_rank, most = "", 0
    for rank, count in commonest:
        if min(count, set_size) <= most:
            break
        count = min(set_size, count - bool(held & PLACE_BITS[Card(rank + suit)]))
        if count > most:
            best_rank, most = rank, count
    yield held, best_rank, most
    # The run has every natural, and a set needs one.
    if set_size and not most:
        for rank, _ in commonest[:-2]:
            yield held & ~PLACE_BITS[Card(rank + suit)], rank, 1


@cache
def windows(size: int, lowest: int) -> tuple[int, ...]:
    """The places of each run of this size, lowest first."""
    return tuple(((1 << size) - 1) << start for start in range(lowest, HIGH_ACE + 2 - size))


@lru_cache(maxsize=1 << 14)
def _fullest(mask: int, size: int, lowest: int) -> list[tuple[int, int]]:
    """Each window with its count of gaps, fewest first; the two's place, hardest to fill, last."""
    found = [(size - (mask & window).bit_count(), window) for window in windows(size, lowest)]
    return sorted(found, key=lambda item: (item[0], item[1] & _TWOS_PLACE))


def _wild_places(window: int, held: int, adjacent_twos: bool) -> int:
    """As many of a run's gaps as twos could fill at once."""
    gaps = window & ~held
    if adjacent_twos:
        return gaps if held else gaps & gaps >> 1
    wild = 0
    while gaps:
        place = gaps & _TWOS_PLACE or gaps & -gaps
        wild |= place
        gaps &= ~(place >> 1 | place | place << 1)
    return wild


def _places(mask: int) -> list[int]:
    return [place for place in range(1, mask.bit_length()) if mask >> place & 1]
