"""The ways that given cards could be laid, for front ends that must let the player choose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from bertha_core.engine.cards import Card, is_two, label, labels
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.laying import Position, staged
from bertha_core.engine.melds import HIGH_ACE, MIN_MELD, End, Meld, MeldKind, card_at, check_meld
from bertha_core.engine.moves import Add, Lay, Swap
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules

_MOST_OFFERED = 9


def melds_from(cards: Sequence[Card], rules: Rules) -> list[Meld]:
    """Every meld that uses just these cards, in whatever order they were picked."""
    naturals = [card for card in cards if not is_two(card)]
    twos = [card for card in cards if is_two(card)]
    runs = _runs(naturals[0][1], naturals, twos) if naturals else ()
    candidates = [run for run in runs if len(run.cards) == len(cards)]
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


def melds_with(position: Position, tray: Lay, picked: Sequence[Card]) -> list[Meld]:
    """The likeliest melds that these one or two cards can make with the rest of the hand."""
    hand = staged(position, tray).hand
    twos = sorted((card for card in hand if is_two(card)), key=lambda card: card not in picked)
    naturals = sorted(card for card in hand if not is_two(card))
    seeds = [card for card in picked if not is_two(card)][:1] or naturals
    needs = _still_needed(position, tray)
    found: list[Meld] = []
    for rank in dict.fromkeys(card[0] for card in seeds):
        found += _sets([card for card in naturals if card[0] == rank], twos, _sizes(needs, "set"))
    for suit in dict.fromkeys(card[1] for card in seeds):
        for run in _runs(suit, naturals, twos):
            ends_naturally = not (is_two(run.cards[0]) or is_two(run.cards[-1]))
            if ends_naturally or len(run.cards) in _sizes(needs, "run"):
                found.append(run)

    def is_usable(meld: Meld) -> bool:
        try:
            check_meld(meld, position.rules)
        except Refusal:
            return False
        keeps_enough = len(hand) - len(meld.cards) >= position.must_keep
        return keeps_enough and Counter(picked) <= Counter(meld.cards)

    def likelihood(meld: Meld) -> tuple[bool, int, int]:
        is_needed = any(meld.kind == kind and len(meld.cards) >= size for kind, size in needs)
        return not is_needed, sum(map(is_two, meld.cards)), -len(meld.cards)

    return sorted(filter(is_usable, dict.fromkeys(found)), key=likelihood)[:_MOST_OFFERED]


def _still_needed(position: Position, tray: Lay) -> list[tuple[MeldKind, int]]:
    needs = [] if position.down else list(CONTRACTS[position.contract].needs)
    for meld in tray.melds:
        met = [need for need in needs if need[0] == meld.kind and need[1] <= len(meld.cards)]
        if met:
            needs.remove(met[0])
    return needs


def _sizes(needs: list[tuple[MeldKind, int]], kind: MeldKind) -> set[int]:
    """The lengths that are worth spending a two to reach."""
    return {MIN_MELD, *(size for each, size in needs if each == kind)}


def _sets(alike: list[Card], twos: list[Card], sizes: set[int]) -> Iterator[Meld]:
    for count in range(len(alike), 0, -1):
        for cards in dict.fromkeys(combinations(alike, count)):
            if count == len(alike) or count in sizes:
                yield Meld("set", cards)
            for size in sizes:
                if 0 < size - count <= len(twos):
                    yield Meld("set", (*cards, *twos[: size - count]))


def _runs(suit: str, naturals: list[Card], twos: list[Card]) -> Iterator[Meld]:
    """Every unbroken stretch of this suit that the cards can fill, however short."""
    for start in range(1, HIGH_ACE + 1):
        unplaced, wild, cards = list(naturals), list(twos), []
        for place in range(start, HIGH_ACE + 1):
            if (card := card_at(place, suit)) in unplaced:
                unplaced.remove(card)
                cards.append(card)
            elif wild:
                cards.append(wild.pop(0))
            else:
                break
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


def why_not_there(position: Position, card: Card, meld: int, end: End | None) -> str:
    """Why this card cannot be added to this meld."""
    ends: tuple[End, ...] = (end,) if end else ("low", "high")
    reasons = []
    for each in ends:
        try:
            staged(position, Lay(adds=(Add(meld, card, each),)))
        except Refusal as refusal:
            reasons.append(refusal.message)
    return " ".join(dict.fromkeys(reasons)) or f"{label(card)} cannot go there."
