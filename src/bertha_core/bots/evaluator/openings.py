"""Where cards could be added to melds, now or once a gap is filled."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from bertha_core.engine.cards import SUITS, Card, is_wild
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import lowest_place
from bertha_core.engine.rules import Rules
from bertha_core.solver.places import NATURAL_AT

# For each card at or near a meld, the places to be filled first. None is the two's own place.
Openings = dict[Card, tuple[Card | None, ...]]

_WIDEST_GAP = 2


def table_openings(position: Position, seat: int) -> Openings:
    """The openings of the melds that this seat may add to."""
    rules = position.rules
    return merged(
        set_openings(meld.natural[0])
        if meld.kind == "set"
        else run_openings(meld.natural[1], meld.places, lowest_place(rules))
        for meld in position.melds
        if rules.add_to == "any" or meld.owner == seat
    )


@cache
def set_openings(rank: str) -> Openings:
    return {Card(rank + suit): () for suit in SUITS}


@cache
def run_openings(suit: str, places: range, lowest: int) -> Openings:
    natural_at = NATURAL_AT[suit]
    return merged(
        {card: outward[:gap] for gap, card in enumerate(outward[: _WIDEST_GAP + 1]) if card}
        for outward in (natural_at[lowest : places.start][::-1], natural_at[places.stop :])
    )


def merged(parts: Iterable[Openings]) -> Openings:
    """Each card with its nearest opening."""
    nearest: Openings = {}
    for openings in parts:
        for card, gaps in openings.items():
            if card not in nearest or len(gaps) < len(nearest[card]):
                nearest[card] = gaps
    return nearest


def wild_room(meld: tuple[Card, ...], rules: Rules) -> int:
    """How many wild cards, up to two, the limit lets the meld take."""
    wilds = sum(map(is_wild, meld))
    return sum(wilds + more <= rules.most_wild(len(meld) + more) for more in (1, 2))


def swap_cards(position: Position, seat: int) -> Counter[Card]:
    """The cards that the seat could give for a wild card, with how many each could win."""
    cards = Counter[Card]()
    for meld in position.melds if position.rules.swap_twos else ():
        for index, wild in enumerate(meld.cards):
            if meld.owner == seat or not is_wild(wild):
                continue
            if meld.kind == "set":
                cards.update(Card(meld.natural[0] + suit) for suit in SUITS)
            elif not is_wild(card := meld.stands_for(index)):
                cards[card] += 1
    return cards


def with_swaps_made(hand: tuple[Card, ...], swaps: Counter[Card]) -> tuple[Card, ...]:
    """The hand with a wild card in place of each card that could be swapped for one."""
    if not swaps:
        return hand
    left, cards = swaps.copy(), list(hand)
    for index, card in enumerate(hand):
        if left[card] > 0:
            cards[index] = Card("2c")
            # The wild card in a set is won once, by whichever suit.
            left.subtract([each for each in left if each[0] == card[0]])
    return tuple(cards)
