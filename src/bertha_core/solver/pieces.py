"""The pieces that a lay is made of: new melds, chains of adds, and swaps."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from bertha_core.engine.cards import SUITS, Card, is_two
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import (
    HIGH_ACE,
    MIN_MELD,
    End,
    MeldKind,
    TableMeld,
    card_at,
    lowest_place,
)
from bertha_core.engine.rules import Rules

# Twos are alike until the lay is written out, so one name does for them all.
WILD = Card("2*")

# The natural card for each place of a run. Only a two fills the two's place.
NATURAL_AT = {
    suit: tuple(None if place in (0, 2) else card_at(place, suit) for place in range(HIGH_ACE + 1))
    for suit in SUITS
}


class Piece(NamedTuple):
    """A new meld if it has a kind; otherwise a swap, adds or both, on that meld of the table."""

    cards: tuple[Card, ...]
    kind: MeldKind | None = None
    meld: int = -1
    end: End | None = None
    swap: Card | None = None


class Holding:
    """A hand as the search sees it: its natural cards, and how many twos it could lay."""

    def __init__(self, naturals: Counter[Card], twos: int, rules: Rules) -> None:
        self.naturals = naturals
        self.twos = twos
        self.rules = rules

    def melds(self, kind: MeldKind, size: int) -> list[Piece]:
        """Melds of at least this size, longest first, less some that two shorter ones replace."""
        found = self._sets(size) if kind == "set" else self._runs(size)
        return [Piece(cards, kind) for cards in sorted(found, key=len, reverse=True)]

    def _sets(self, size: int) -> Iterator[tuple[Card, ...]]:
        ranks: dict[str, list[Card]] = {}
        for card in self.naturals.elements():
            ranks.setdefault(card[0], []).append(card)
        for cards in ranks.values():
            for count in range(max(1, size - self.twos), len(cards) + 1):
                most = self.twos if count == 1 else min(self.twos, size + MIN_MELD - 1 - count)
                for chosen in dict.fromkeys(combinations(cards, count)):
                    for twos in range(max(0, size - count), most + 1):
                        yield chosen + (WILD,) * twos

    def _runs(self, size: int) -> Iterator[tuple[Card, ...]]:
        suits = [card[1] for card in self.naturals]
        for suit, natural_at in NATURAL_AT.items():
            if suits.count(suit) + self.twos < size:
                continue
            held = [card if card in self.naturals else None for card in natural_at]
            # Where its twos sit makes no difference to what a run takes from the hand.
            found: dict[tuple[int, int], tuple[Card, ...]] = {}
            # From the top, so that of two equal runs the one that starts with a natural is kept.
            for start in range(HIGH_ACE + 1 - size, lowest_place(self.rules) - 1, -1):
                if held[start : start + size].count(None) <= self.twos:
                    self._grow(held, start, size, found)
            yield from found.values()

    def _grow(
        self,
        held: list[Card | None],
        start: int,
        size: int,
        found: dict[tuple[int, int], tuple[Card, ...]],
    ) -> None:
        side_by_side = self.rules.adjacent_twos
        # Each is a run's cards, a bit for each of them that is natural, and its count of twos.
        growing: list[tuple[tuple[Card, ...], int, int]] = [((), 0, 0)]
        for index, card in enumerate(held[start:]):
            longer = []
            for cards, naturals, twos in growing:
                if card:
                    longer.append(((*cards, card), naturals | 1 << index, twos))
                if twos < self.twos and (side_by_side or not cards or cards[-1] is not WILD):
                    longer.append(((*cards, WILD), naturals, twos + 1))
            if index + 1 >= size + MIN_MELD:
                longer = [run for run in longer if not _splits(run[1], index + 1, size)]
            if not longer:
                return
            growing = longer
            if index + 1 >= size:
                for cards, naturals, twos in growing:
                    if naturals:
                        found.setdefault((naturals << start, twos), cards)

    def chains(self, run: TableMeld, end: End, after_two: bool) -> Iterator[tuple[Card, ...]]:
        """Every row of cards that could go on this end of the run, the nearest card first."""
        natural_at, places = NATURAL_AT[run.natural[1]], run.places
        outward = range(places.stop, HIGH_ACE + 1)
        if end == "low":
            outward = range(places.start - 1, lowest_place(self.rules) - 1, -1)
        growing: list[tuple[Card, ...]] = [()]
        for place in outward:
            card, longer = natural_at[place], []
            for cards in growing:
                if card and card in self.naturals:
                    longer.append((*cards, card))
                beside_two = cards[-1] is WILD if cards else after_two
                if cards.count(WILD) < self.twos and (self.rules.adjacent_twos or not beside_two):
                    longer.append((*cards, WILD))
            if not longer:
                return
            yield from longer
            growing = longer


def _splits(naturals: int, length: int, size: int) -> bool:
    """Whether the run could be cut into one of this size or more and another."""
    cut = max(size, (naturals & -naturals).bit_length())
    return cut <= length - MIN_MELD and naturals >> cut > 0


def swappable(position: Position, naturals: Counter[Card]) -> dict[tuple[int, int], list[Card]]:
    """The hand's cards that could be given for each two on the table, by meld and index in it."""
    found = {}
    for number, meld in enumerate(position.melds if position.rules.swap_twos else ()):
        for index, two in enumerate(meld.cards):
            if meld.owner == position.seat or not is_two(two):
                continue
            if meld.kind == "set":
                fits = [card for card in naturals if card[0] == meld.natural[0]]
            else:
                fits = [card for card in (meld.stands_for(index),) if card in naturals]
            if fits:
                found[number, index] = fits
    return found


def table_choices(
    position: Position, holding: Holding, swaps: dict[tuple[int, int], list[Card]]
) -> Iterator[list[Piece]]:
    """What could be done to the table's melds. A lay takes at most one piece from each list."""
    alone = {
        spot: [Piece((), meld=spot[0], swap=card) for card in cards]
        for spot, cards in swaps.items()
    }
    set_of_rank: dict[str, int] = {}
    for number, meld in enumerate(position.melds):
        if position.rules.add_to == "own" and meld.owner != position.seat:
            continue
        if meld.kind == "set":
            set_of_rank.setdefault(meld.natural[0], number)
            continue
        ends: tuple[tuple[End, int], ...] = (("low", 0), ("high", len(meld.cards) - 1))
        for end, index in ends:
            chains = holding.chains(meld, end, is_two(meld.cards[index]))
            pieces = [Piece(cards, None, number, end) for cards in chains]
            # Swapping out an end's two may be what lets another two go there.
            for swap in alone.pop((number, index), ()):
                chains = holding.chains(meld, end, after_two=False)
                pieces += [swap, *(swap._replace(cards=cards, end=end) for cards in chains)]
            if pieces:
                yield pieces
    yield from alone.values()
    for card in holding.naturals.elements():
        if card[0] in set_of_rank:
            yield [Piece((card,), meld=set_of_rank[card[0]])]
    if set_of_rank and holding.twos:
        number = min(set_of_rank.values())
        yield [Piece((WILD,) * count, meld=number) for count in range(1, holding.twos + 1)]
