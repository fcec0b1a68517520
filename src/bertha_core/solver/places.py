"""The places of runs as the bits of an integer, 16 to a suit.

A pool is a hand's natural cards in that form. A second copy of a card sits 64 bits higher, and so
on, so `pool & window` is what the hand has of a run.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from bertha_core.engine.cards import JOKER, SUITS, Card, is_wild
from bertha_core.engine.melds import HIGH_ACE, card_at
from bertha_core.engine.rules import Rules

_SUIT_BITS = 16
_COPY_BITS = _SUIT_BITS * len(SUITS)
_MOST_COPIES = 16
_EVERY_COPY = sum(1 << _COPY_BITS * copy for copy in range(_MOST_COPIES))

# The natural card for each place of a run. Only a wild card fills the two's place.
NATURAL_AT = {
    suit: tuple(None if place in (0, 2) else card_at(place, suit) for place in range(HIGH_ACE + 1))
    for suit in SUITS
}
SUIT_MASKS = tuple((1 << _SUIT_BITS) - 1 << _SUIT_BITS * index for index in range(len(SUITS)))
CARD_AT_BIT = {
    1 << _SUIT_BITS * index + place: card_at(place, suit)
    for index, suit in enumerate(SUITS)
    for place in range(1, HIGH_ACE + 1)
}
# An ace has two places, and a wild card none.
BITS_OF = {JOKER: 0} | {
    card: 0 if is_wild(card) else sum(bit for bit, at in CARD_AT_BIT.items() if at == card)
    for card in CARD_AT_BIT.values()
}
TWOS_PLACES = sum(bit for bit, card in CARD_AT_BIT.items() if is_wild(card))
_LOW_ACES, _HIGH_ACES = TWOS_PLACES >> 1, TWOS_PLACES << HIGH_ACE - 2


def plain(card: Card, rules: Rules) -> Card:
    """Where runs may mix suits, a suit means nothing, so every natural card is taken for a club."""
    return card if rules.suited_runs or is_wild(card) else Card(card[0] + SUITS[0])


def as_pool(cards: Iterable[Card], rules: Rules) -> int:
    pool = 0
    for card in cards if rules.suited_runs else [plain(card, rules) for card in cards]:
        places = BITS_OF[card]
        while pool & places:
            places <<= _COPY_BITS
        pool |= places
    return pool


def pool_without(pool: int, taken: int) -> int:
    """The pool less one copy of the card at each of these places."""
    taken |= (taken & _LOW_ACES) << HIGH_ACE - 1 | (taken & _HIGH_ACES) >> HIGH_ACE - 1
    copies = taken * _EVERY_COPY
    return pool & ~copies | pool >> _COPY_BITS & copies


@cache
def windows(suit: int, size: int, lowest: int) -> tuple[int, ...]:
    """The places of each run of this size in one of SUIT_MASKS, lowest first."""
    run = ((1 << size) - 1) * (suit & -suit)
    return tuple(run << start for start in range(lowest, HIGH_ACE + 2 - size))


@lru_cache(maxsize=1 << 12)
def bits(mask: int) -> tuple[int, ...]:
    """Each bit of the mask alone, lowest first."""
    return tuple(1 << place for place in range(mask.bit_length()) if mask >> place & 1)


def place_of(bit: int) -> int:
    return (bit.bit_length() - 1) % _SUIT_BITS
