"""Sets and runs.

A run's cards fill consecutive places, from 1 (the low ace) to 14 (the high ace).
"""

from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import RANKS, Card, is_two, label, labels, rank_label, rank_plural
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules

MeldKind = Literal["set", "run"]
End = Literal["low", "high"]

MIN_MELD = 3
HIGH_ACE = 14


class Meld(Struct, frozen=True):
    kind: MeldKind
    cards: tuple[Card, ...]

    @property
    def natural(self) -> Card:
        """The first card that is not a two. It gives a set its rank, and a run its suit."""
        return next(card for card in self.cards if not is_two(card))

    @property
    def places(self) -> range:
        """The places that a run's cards fill."""
        index = self.cards.index(self.natural)
        place = RANKS.index(self.natural[0]) + 1
        if place == 1 and index > 0:
            place = HIGH_ACE
        return range(place - index, place - index + len(self.cards))

    def stands_for(self, index: int) -> Card:
        """The card whose place a run's card fills."""
        return card_at(self.places[index], self.natural[1])


class TableMeld(Meld, frozen=True):
    owner: int


def card_at(place: int, suit: str) -> Card:
    return Card(RANKS[(place - 1) % 13] + suit)


def meld_text(meld: Meld) -> str:
    """Its cards, with what each two in a run stands for: 4♥ 2♣(5) 6♥."""
    return " ".join(
        f"{label(card)}({rank_label(meld.stands_for(index)[0])})"
        if meld.kind == "run" and is_two(card)
        else label(card)
        for index, card in enumerate(meld.cards)
    )


def lowest_place(rules: Rules) -> int:
    return 1 if rules.ace_low else 2


def check_meld(meld: Meld, rules: Rules) -> None:
    """Refuse a meld that is not a legal set or run."""
    if len(meld.cards) < MIN_MELD:
        raise _bad(f"A {meld.kind} needs at least 3 cards; this one has {len(meld.cards)}.")
    naturals = [card for card in meld.cards if not is_two(card)]
    if not naturals:
        raise _bad("A meld needs at least one card that is not a two.")
    trait, shared = (0, "rank") if meld.kind == "set" else (1, "suit")
    for card in naturals:
        if card[trait] != naturals[0][trait]:
            raise _bad(
                f"A {meld.kind} is all one {shared}; "
                f"{label(card)} does not go with {label(naturals[0])}."
            )
    if meld.kind == "run":
        _check_order(meld, rules)


def _check_order(run: Meld, rules: Rules) -> None:
    for index, card in enumerate(run.cards):
        if not is_two(card) and card != (wanted := run.stands_for(index)):
            raise _bad(
                f"A run goes up in order; {labels(run.cards)} has {label(card)} "
                f"where {label(wanted)} belongs."
            )
    if run.places[0] < 1 or run.places[-1] > HIGH_ACE:
        raise _bad(f"A run stops at the ace; {labels(run.cards)} turns the corner.")
    if run.places[0] < lowest_place(rules):
        raise _bad("Aces are high only at this table, so a run starts no lower than the two.")
    if not rules.adjacent_twos and any(is_two(a) and is_two(b) for a, b in pairwise(run.cards)):
        raise _bad("At this table two twos may not sit side by side in a run.")


def extended(meld: TableMeld, card: Card, end: End | None, rules: Rules) -> TableMeld:
    """The meld with one more card."""
    if meld.kind == "set":
        if not is_two(card) and card[0] != meld.natural[0]:
            raise _misfit(f"{label(card)} does not go in a set of {rank_plural(meld.natural[0])}.")
        return replace(meld, cards=(*meld.cards, card))
    if end is None:
        raise _misfit(f"Say which end of the run {label(card)} goes on: low or high.")
    place = meld.places[0] - 1 if end == "low" else meld.places[-1] + 1
    if not lowest_place(rules) <= place <= HIGH_ACE:
        raise _misfit(f"The run {labels(meld.cards)} can go no {end}er.")
    if not is_two(card) and card != (wanted := card_at(place, meld.natural[1])):
        raise _misfit(f"The {end} end of that run takes {label(wanted)}, not {label(card)}.")
    longer = replace(meld, cards=(card, *meld.cards) if end == "low" else (*meld.cards, card))
    _check_order(longer, rules)
    return longer


def swapped(meld: TableMeld, card: Card) -> tuple[TableMeld, Card]:
    """The meld with this card in place of the two that stood for it, and that two."""
    if is_two(card):
        raise Refusal("bad_swap", "Give the card that the two stands for, not another two.")
    for index, two in enumerate(meld.cards):
        fits = card[0] == meld.natural[0] if meld.kind == "set" else card == meld.stands_for(index)
        if is_two(two) and fits:
            return replace(meld, cards=(*meld.cards[:index], card, *meld.cards[index + 1 :])), two
    raise Refusal("bad_swap", f"No two in {labels(meld.cards)} stands for {label(card)}.")


def _bad(message: str) -> Refusal:
    return Refusal("bad_meld", message)


def _misfit(message: str) -> Refusal:
    return Refusal("bad_add", message)
