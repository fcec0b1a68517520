"""Sets and runs.

A run's cards fill consecutive places, from 1 (the low ace) to 14 (the high ace).
"""

from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import (
    RANK_NAMES,
    RANKS,
    Card,
    is_wild,
    label,
    labels,
    rank_label,
    rank_plural,
)
from bertha_core.engine.contracts import SHORTEST
from bertha_core.engine.contracts import MeldKind as MeldKind
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules

End = Literal["low", "high"]

MIN_MELD = 3
HIGH_ACE = 14


class Meld(Struct, frozen=True):
    kind: MeldKind
    cards: tuple[Card, ...]

    @property
    def natural(self) -> Card:
        """The first card that is not wild. It gives a set its rank, and a run its suit."""
        return next(card for card in self.cards if not is_wild(card))

    @property
    def places(self) -> range:
        """The places that a run's cards fill."""
        index = self.cards.index(self.natural)
        place = RANKS.index(self.natural[0]) + 1
        if place == 1 and index > 0:
            place = HIGH_ACE
        return range(place - index, place - index + len(self.cards))

    def stands_for(self, index: int) -> Card:
        """The card whose place a run's card fills. Where suits may mix, only its rank counts."""
        return card_at(self.places[index], self.natural[1])


class TableMeld(Meld, frozen=True):
    owner: int


def card_at(place: int, suit: str) -> Card:
    return Card(RANKS[(place - 1) % 13] + suit)


def meld_text(meld: Meld) -> str:
    """Its cards, with what each wild card in a run stands for: 4♥ 2♣(5) 6♥."""
    return " ".join(
        f"{label(card)}({rank_label(meld.stands_for(index)[0])})"
        if meld.kind == "run" and is_wild(card)
        else label(card)
        for index, card in enumerate(meld.cards)
    )


def lowest_place(rules: Rules) -> int:
    return 1 if rules.ace_low else 2


def fills(card: Card, wanted: Card, rules: Rules) -> bool:
    """Whether a natural card can take the wanted card's place in a run."""
    return card == wanted if rules.suited_runs else card[0] == wanted[0]


def is_too_wild(meld: Meld, rules: Rules) -> bool:
    return sum(map(is_wild, meld.cards)) > rules.most_wild(len(meld.cards))


def check_meld(meld: Meld, rules: Rules) -> None:
    """Refuse a meld that is not a legal set or run.

    A set of 2 passes if any contract asks for one. Whether this player may lay it is the lay's.
    """
    size = len(meld.cards)
    if size < MIN_MELD and size < (least := _shortest(meld.kind, rules)):
        raise _bad(f"A {meld.kind} needs at least {least} cards; this one has {size}.")
    naturals = [card for card in meld.cards if not is_wild(card)]
    if not naturals:
        raise _bad(f"A meld needs at least one card that is not a {rules.wild_name}.")
    trait, shared = (0, "rank") if meld.kind == "set" else (1, "suit")
    for card in naturals if meld.kind == "set" or rules.suited_runs else ():
        if card[trait] != naturals[0][trait]:
            raise _bad(
                f"A {meld.kind} is all one {shared}; "
                f"{label(card)} does not go with {label(naturals[0])}."
            )
    if meld.kind == "run":
        _check_order(meld, rules)
    check_wild_limit(meld, rules)


def check_wild_limit(meld: Meld, rules: Rules, code: str = "bad_meld") -> None:
    if is_too_wild(meld, rules):
        share = "at most half" if rules.wild_limit == "half" else "less than half"
        wild = f"{sum(map(is_wild, meld.cards))} of {len(meld.cards)}"
        raise Refusal(
            code, f"At this table {share} of a meld may be wild; {labels(meld.cards)} has {wild}."
        )


def _shortest(kind: MeldKind, rules: Rules) -> int:
    asked = (SHORTEST[kind] in rules.contract(number).sizes(kind) for number in rules.contracts)
    return SHORTEST[kind] if any(asked) else MIN_MELD


def _check_order(run: Meld, rules: Rules) -> None:
    for index, card in enumerate(run.cards):
        if not is_wild(card) and not fills(card, wanted := run.stands_for(index), rules):
            raise _bad(
                f"A run goes up in order; {labels(run.cards)} has {label(card)} "
                f"where {_wanted(wanted, rules)} belongs."
            )
    if run.places[0] < 1 or run.places[-1] > HIGH_ACE:
        raise _bad(f"A run stops at the ace; {labels(run.cards)} turns the corner.")
    if run.places[0] < lowest_place(rules):
        raise _bad("Aces are high only at this table, so a run starts no lower than the two.")
    if not rules.adjacent_twos and any(is_wild(a) and is_wild(b) for a, b in pairwise(run.cards)):
        raise _bad(f"At this table two {rules.wild_name}s may not sit side by side in a run.")


def extended(meld: TableMeld, card: Card, end: End | None, rules: Rules) -> TableMeld:
    """The meld with one more card. The limit on wild cards waits for the end of the lay."""
    if meld.kind == "set":
        if not is_wild(card) and card[0] != meld.natural[0]:
            raise _misfit(f"{label(card)} does not go in a set of {rank_plural(meld.natural[0])}.")
        return replace(meld, cards=(*meld.cards, card))
    if end is None:
        raise _misfit(f"Say which end of the run {label(card)} goes on: low or high.")
    place = meld.places[0] - 1 if end == "low" else meld.places[-1] + 1
    if not lowest_place(rules) <= place <= HIGH_ACE:
        raise _misfit(f"The run {labels(meld.cards)} can go no {end}er.")
    if not is_wild(card) and not fills(card, wanted := card_at(place, meld.natural[1]), rules):
        raise _misfit(
            f"The {end} end of that run takes {_wanted(wanted, rules)}, not {label(card)}."
        )
    longer = replace(meld, cards=(card, *meld.cards) if end == "low" else (*meld.cards, card))
    _check_order(longer, rules)
    return longer


def swapped(meld: TableMeld, card: Card, rules: Rules) -> tuple[TableMeld, Card]:
    """The meld with this card in place of the wild card that stood for it, and that wild card."""
    name = rules.wild_name
    if is_wild(card):
        raise Refusal("bad_swap", f"Give the card that the {name} stands for, not another {name}.")
    for index, wild in enumerate(meld.cards):
        if meld.kind == "set":
            fits = card[0] == meld.natural[0]
        else:
            fits = fills(card, meld.stands_for(index), rules)
        if is_wild(wild) and fits:
            return replace(meld, cards=(*meld.cards[:index], card, *meld.cards[index + 1 :])), wild
    raise Refusal("bad_swap", f"No {name} in {labels(meld.cards)} stands for {label(card)}.")


def _wanted(card: Card, rules: Rules) -> str:
    return label(card) if rules.suited_runs else f"any {RANK_NAMES[card[0]]}"


def _bad(message: str) -> Refusal:
    return Refusal("bad_meld", message)


def _misfit(message: str) -> Refusal:
    return Refusal("bad_add", message)
