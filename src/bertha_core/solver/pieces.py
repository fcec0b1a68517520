"""The pieces that a lay is made of: new melds, chains of adds, and swaps."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import HIGH_ACE, MIN_MELD, End, MeldKind, TableMeld, lowest_place
from bertha_core.engine.rules import Rules
from bertha_core.solver.places import NATURAL_AT

# Wild cards are alike until the lay is written out, so one name does for them all.
WILD = Card("2*")


class Piece(NamedTuple):
    """A new meld if it has a kind; otherwise swaps, adds or both, on that meld of the table.

    The first `low` of the cards go on a run's low end, and the rest on its high end.
    """

    cards: tuple[Card, ...]
    kind: MeldKind | None = None
    meld: int = -1
    low: int = 0
    swaps: tuple[Card, ...] = ()


class Holding:
    """A hand as the search sees it: its natural cards, and how many wild cards it could lay."""

    def __init__(self, naturals: Counter[Card], wilds: int, rules: Rules) -> None:
        self.naturals = naturals
        self.wilds = wilds
        self.rules = rules
        # Otherwise the two parts of a long meld might not both be legal.
        self._may_split = rules.extra_melds and rules.wild_limit == "none"

    def melds(self, kind: MeldKind, size: int, longest: int) -> list[Piece]:
        """Melds of these sizes, longest first, less some that two shorter ones replace."""
        found = self._sets(size) if kind == "set" else self._runs(size, longest)
        melds = sorted((cards for cards in found if len(cards) <= longest), key=len, reverse=True)
        return [Piece(cards, kind) for cards in melds]

    def of_rank(self, rank: str) -> list[Card]:
        return [card for card in self.naturals.elements() if card[0] == rank]

    def _sets(self, size: int) -> Iterator[tuple[Card, ...]]:
        ranks: dict[str, list[Card]] = {}
        for card in self.naturals.elements():
            ranks.setdefault(card[0], []).append(card)
        for cards in ranks.values():
            for count in range(max(1, size - self.wilds), len(cards) + 1):
                most = self.wilds
                if self._may_split and count > 1:
                    most = min(most, size + MIN_MELD - 1 - count)
                wild_counts = [
                    wilds
                    for wilds in range(max(0, size - count), most + 1)
                    if wilds <= self.rules.most_wild(count + wilds)
                ]
                for chosen in dict.fromkeys(combinations(cards, count)) if wild_counts else ():
                    for wilds in wild_counts:
                        yield chosen + (WILD,) * wilds

    def _runs(self, size: int, longest: int) -> Iterator[tuple[Card, ...]]:
        suits = [card[1] for card in self.naturals]
        for suit, natural_at in NATURAL_AT.items():
            if suit not in suits or suits.count(suit) + self.wilds < size:
                continue
            held = [card if card in self.naturals else None for card in natural_at]
            # Where its wild cards sit makes no difference to what a run takes from the hand.
            found: dict[tuple[int, int], tuple[Card, ...]] = {}
            # From the top, so that of two equal runs the one that starts with a natural is kept.
            for start in range(HIGH_ACE + 1 - size, lowest_place(self.rules) - 1, -1):
                if held[start : start + size].count(None) <= self.wilds:
                    self._grow(held[: start + longest], start, size, found)
            yield from found.values()

    def _grow(
        self,
        held: list[Card | None],
        start: int,
        size: int,
        found: dict[tuple[int, int], tuple[Card, ...]],
    ) -> None:
        side_by_side = self.rules.adjacent_twos
        spare = min(self.wilds, self.rules.most_wild(len(held) - start))
        # Each is a run's cards, a bit for each of them that is natural, and its count of wilds.
        growing: list[tuple[tuple[Card, ...], int, int]] = [((), 0, 0)]
        for index, card in enumerate(held[start:]):
            longer = []
            for cards, naturals, wilds in growing:
                if card:
                    longer.append(((*cards, card), naturals | 1 << index, wilds))
                if wilds < spare and (side_by_side or not cards or cards[-1] is not WILD):
                    longer.append(((*cards, WILD), naturals, wilds + 1))
            if self._may_split and index + 1 >= size + MIN_MELD:
                longer = [run for run in longer if not _splits(run[1], index + 1, size)]
            if not longer:
                return
            growing = longer
            if index + 1 >= size:
                most = self.rules.most_wild(index + 1)
                for cards, naturals, wilds in growing:
                    if wilds <= most:
                        found.setdefault((naturals << start, wilds), cards)

    def chains(self, run: TableMeld, end: End, after_wild: bool) -> Iterator[tuple[Card, ...]]:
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
                beside_wild = cards[-1] is WILD if cards else after_wild
                if cards.count(WILD) < self.wilds and (self.rules.adjacent_twos or not beside_wild):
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
    """The cards that could be given for each wild card on the table, by meld and index in it."""
    found = {}
    for number, meld in enumerate(position.melds if position.rules.swap_twos else ()):
        for index, wild in enumerate(meld.cards):
            if meld.owner == position.seat or not is_wild(wild):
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
        spot: [Piece((), meld=spot[0], swaps=(card,)) for card in cards]
        for spot, cards in swaps.items()
    }
    set_of_rank: dict[str, int] = {}
    is_limited = position.rules.wild_limit != "none"
    for number, meld in enumerate(position.melds):
        if position.rules.add_to == "own" and meld.owner != position.seat:
            continue
        if meld.kind == "run":
            choices = list(_end_choices(meld, number, holding, alone))
            if is_limited:
                choices += [alone.pop(spot) for spot in list(alone) if spot[0] == number]
                choices = [_within_limit(meld, _together(number, choices, holding), holding)]
            yield from filter(None, choices)
        elif is_limited:
            most_swaps = len([alone.pop(spot) for spot in list(alone) if spot[0] == number])
            if pieces := _within_limit(meld, _on_set(meld, number, holding, most_swaps), holding):
                yield pieces
        else:
            set_of_rank.setdefault(meld.natural[0], number)
    yield from alone.values()
    for card in holding.naturals.elements():
        if card[0] in set_of_rank:
            yield [Piece((card,), meld=set_of_rank[card[0]])]
    if set_of_rank and holding.wilds:
        number = min(set_of_rank.values())
        yield [Piece((WILD,) * count, meld=number) for count in range(1, holding.wilds + 1)]


def _end_choices(
    run: TableMeld, number: int, holding: Holding, alone: dict[tuple[int, int], list[Piece]]
) -> Iterator[list[Piece]]:
    """What could go on the low end, then the high. The swaps at its ends leave `alone`."""
    ends: tuple[tuple[End, int], ...] = (("low", 0), ("high", len(run.cards) - 1))
    for end, index in ends:
        starts = [(Piece((), meld=number), is_wild(run.cards[index]))]
        # Swapping out an end's wild card may be what lets another go there.
        starts += [(swap, False) for swap in alone.pop((number, index), ())]
        pieces = []
        for start, after_wild in starts:
            if start.swaps:
                pieces.append(start)
            for cards in holding.chains(run, end, after_wild):
                pieces.append(Piece(cards, None, number, len(cards) * (end == "low"), start.swaps))
        yield pieces


def _together(number: int, choices: list[list[Piece]], holding: Holding) -> list[Piece]:
    """Every way to take at most one piece from each of a run's choices, as one piece."""
    nothing = Piece((), meld=number)
    ways = [nothing]
    for pieces in choices:
        ways = [
            Piece(way.cards + more.cards, None, number, way.low + more.low, way.swaps + more.swaps)
            for way, more in product(ways, [nothing, *pieces])
            if way.cards.count(WILD) + more.cards.count(WILD) <= holding.wilds
        ]
    return ways[1:]


def _on_set(meld: TableMeld, number: int, holding: Holding, most_swaps: int) -> list[Piece]:
    """Every way to swap with a set and add to it, as one piece."""
    alike = holding.of_rank(meld.natural[0])
    ways = [
        Piece(chosen[swaps:] + (WILD,) * wilds, meld=number, swaps=chosen[:swaps])
        for count in range(len(alike) + 1)
        for chosen in dict.fromkeys(combinations(alike, count))
        for swaps in range(min(count, most_swaps) + 1)
        for wilds in range(holding.wilds + 1)
    ]
    return ways[1:]


def _within_limit(meld: TableMeld, pieces: list[Piece], holding: Holding) -> list[Piece]:
    """The limit is on the meld as the lay leaves it, so each piece is all that is done to it."""
    size, wilds = len(meld.cards), sum(map(is_wild, meld.cards))
    return [
        piece
        for piece in pieces
        if wilds + piece.cards.count(WILD) - len(piece.swaps)
        <= holding.rules.most_wild(size + len(piece.cards))
    ]
