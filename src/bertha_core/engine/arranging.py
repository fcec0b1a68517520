"""The order in which a player holds their cards."""

from collections.abc import Iterable
from typing import Literal

from bertha_core.engine.cards import Card, is_wild

# Aces high and wild cards last, where they are easy to find; black and red suits alternate.
_RANKS = "3456789TJQKA2X"
_SUITS = "shcdj"


def sorted_hand(hand: Iterable[Card], by: Literal["suit", "rank"]) -> tuple[Card, ...]:
    def key(card: Card) -> tuple[int, int, int]:
        rank, suit = _RANKS.index(card[0]), _SUITS.index(card[1])
        return (is_wild(card), suit, rank) if by == "suit" else (0, rank, suit)

    return tuple(sorted(hand, key=key))


def arranged(hand: Iterable[Card], order: Iterable[Card]) -> tuple[Card, ...]:
    """The hand in the given order. Cards that the order does not name go at the end."""
    rest, placed = list(hand), []
    for card in order:
        if card in rest:
            rest.remove(card)
            placed.append(card)
    return (*placed, *rest)
