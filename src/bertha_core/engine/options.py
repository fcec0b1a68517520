"""The ways that given cards could be laid, for front ends that must let the player choose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bertha_core.engine.cards import Card, is_two, labels
from bertha_core.engine.laying import Position, staged
from bertha_core.engine.melds import HIGH_ACE, End, Meld, card_at, check_meld
from bertha_core.engine.moves import Add, Lay, Swap
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules


def melds_from(cards: Sequence[Card], rules: Rules) -> list[Meld]:
    """Every meld that uses just these cards, in whatever order they were picked."""
    naturals = [card for card in cards if not is_two(card)]
    twos = [card for card in cards if is_two(card)]
    candidates = list(_runs(naturals, twos))
    if len({card[0] for card in naturals}) <= 1:
        candidates.insert(0, Meld("set", (*naturals, *twos)))
    code = "bad_meld"
    reason = f"{labels(cards)} is neither a set (one rank) nor a run (one suit, in order)."
    melds = []
    for meld in candidates:
        try:
            check_meld(meld, rules)
            melds.append(meld)
        except Refusal as refusal:
            code, reason = refusal.code, refusal.message
    if not melds:
        raise Refusal(code, reason)
    return melds


def _runs(naturals: list[Card], twos: list[Card]) -> Iterator[Meld]:
    if not naturals:
        return
    length = len(naturals) + len(twos)
    for start in range(1, HIGH_ACE - length + 2):
        unplaced, wild, cards = list(naturals), list(twos), []
        for place in range(start, start + length):
            if (card := card_at(place, naturals[0][1])) in unplaced:
                unplaced.remove(card)
                cards.append(card)
            elif wild:
                cards.append(wild.pop(0))
        if not unplaced:
            yield Meld("run", tuple(cards))


def adds_for(position: Position, card: Card) -> list[Add]:
    """Every place on the table where the card fits, whether or not the player is down yet."""
    found = []
    for index, meld in enumerate(position.melds):
        ends: tuple[End | None, ...] = ("low", "high") if meld.kind == "run" else (None,)
        for end in ends:
            with suppress(Refusal):
                staged(position, Lay(adds=(Add(index, card, end),)))
                found.append(Add(index, card, end))
    return found


def swaps_for(position: Position, card: Card) -> list[Swap]:
    """Every two on the table that the card could be given for."""
    found = []
    for index in range(len(position.melds)):
        with suppress(Refusal):
            staged(position, Lay(swaps=(Swap(index, card),)))
            found.append(Swap(index, card))
    return found
