"""The ways that given cards could be laid, for front ends that must let the player choose."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from bertha_core.engine.cards import Card, is_wild, label, labels
from bertha_core.engine.laying import Position, check_new_melds, staged
from bertha_core.engine.melds import (
    HIGH_ACE,
    MIN_MELD,
    End,
    Meld,
    MeldKind,
    card_at,
    check_meld,
    check_wild_limit,
    fills,
    is_too_wild,
)
from bertha_core.engine.moves import Add, Lay, Swap
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules

_MOST_OFFERED = 9


def melds_from(cards: Sequence[Card], rules: Rules) -> list[Meld]:
    """Every meld that uses just these cards, in whatever order they were picked."""
    naturals = [card for card in cards if not is_wild(card)]
    wilds = [card for card in cards if is_wild(card)]
    runs = _runs(naturals[0][1], naturals, wilds, rules) if naturals else ()
    candidates = [run for run in runs if len(run.cards) == len(cards)]
    if len({card[0] for card in naturals}) <= 1:
        candidates.insert(0, Meld("set", (*naturals, *wilds)))
    code = "bad_meld"
    run = "one suit, in order" if rules.suited_runs else "ranks in order"
    reason = f"{labels(cards)} is neither a set (one rank) nor a run ({run})."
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
    wilds = sorted((card for card in hand if is_wild(card)), key=lambda card: card not in picked)
    naturals = sorted(card for card in hand if not is_wild(card))
    seeds = [card for card in picked if not is_wild(card)][:1] or naturals
    needs = _still_needed(position, tray)
    found: list[Meld] = []
    for rank in dict.fromkeys(card[0] for card in seeds):
        found += _sets([card for card in naturals if card[0] == rank], wilds, _sizes(needs, "set"))
    # Where suits may mix, a run takes the first card of each rank, so the picked ones lead.
    naturals.sort(key=lambda card: card not in picked)
    for suit in dict.fromkeys(card[1] for card in seeds):
        for run in _runs(suit, naturals, wilds, position.rules):
            ends_naturally = not (is_wild(run.cards[0]) or is_wild(run.cards[-1]))
            if ends_naturally or len(run.cards) in _sizes(needs, "run"):
                found.append(run)

    def is_usable(meld: Meld) -> bool:
        try:
            check_meld(meld, position.rules)
            check_new_melds(position, (*tray.melds, meld))
        except Refusal:
            return False
        keeps_enough = len(hand) - len(meld.cards) >= position.must_keep
        return keeps_enough and Counter(picked) <= Counter(meld.cards)

    def likelihood(meld: Meld) -> tuple[bool, int, int]:
        is_needed = any(meld.kind == kind and len(meld.cards) >= size for kind, size in needs)
        return not is_needed, sum(map(is_wild, meld.cards)), -len(meld.cards)

    return sorted(filter(is_usable, dict.fromkeys(found)), key=likelihood)[:_MOST_OFFERED]


def _still_needed(position: Position, tray: Lay) -> list[tuple[MeldKind, int]]:
    needs = [] if position.down else list(position.goal.needs)
    for meld in tray.melds:
        met = [need for need in needs if need[0] == meld.kind and need[1] <= len(meld.cards)]
        if met:
            needs.remove(max(met))
    return needs


def _sizes(needs: list[tuple[MeldKind, int]], kind: MeldKind) -> set[int]:
    """The lengths that are worth spending a wild card to reach."""
    return {MIN_MELD, *(size for each, size in needs if each == kind)}


def _sets(alike: list[Card], wilds: list[Card], sizes: set[int]) -> Iterator[Meld]:
    for count in range(len(alike), 0, -1):
        for cards in dict.fromkeys(combinations(alike, count)):
            if count == len(alike) or count in sizes:
                yield Meld("set", cards)
            for size in sizes:
                if 0 < size - count <= len(wilds):
                    yield Meld("set", (*cards, *wilds[: size - count]))


def _runs(suit: str, naturals: list[Card], wilds: list[Card], rules: Rules) -> Iterator[Meld]:
    """Every unbroken stretch of this suit that the cards can fill, however short."""
    for start in range(1, HIGH_ACE + 1):
        unplaced, wild, cards = list(naturals), list(wilds), []
        for place in range(start, HIGH_ACE + 1):
            wanted = card_at(place, suit)
            if card := next((each for each in unplaced if fills(each, wanted, rules)), None):
                unplaced.remove(card)
                cards.append(card)
            elif wild:
                cards.append(wild.pop(0))
            else:
                break
            yield Meld("run", tuple(cards))


def adds_for(position: Position, card: Card) -> list[Add]:
    """Every place on the table where the card fits, whether or not the player is down yet."""
    return [
        add
        for add, after in _placings(position, card, range(len(position.melds)))
        if not (is_wild(card) and is_too_wild(after.melds[add.meld], position.rules))
    ]


def bridges_for(position: Position, card: Card) -> list[Add]:
    """Adds that pass the limit on wild cards, but that more adds in the same lay can put right."""
    return [
        add
        for add, after in _placings(position, card, range(len(position.melds)))
        if is_wild(card)
        and is_too_wild(after.melds[add.meld], position.rules)
        and _can_be_put_right(after, add.meld)
    ]


def _can_be_put_right(position: Position, index: int) -> bool:
    reached = [position]
    while reached := [each for each in reached if len(each.hand) >= each.must_keep]:
        if not all(is_too_wild(each.melds[index], each.rules) for each in reached):
            return True
        # Cards of a kind are alike here, so one position does for each shape of the meld.
        shapes = {}
        for each in reached:
            for card in sorted(set(each.hand)):
                for _, after in _placings(each, card, [index]):
                    meld = after.melds[index]
                    places = meld.places if meld.kind == "run" else None
                    shapes[places, sum(map(is_wild, meld.cards)), is_wild(card)] = after
        reached = list(shapes.values())
    return False


def _placings(
    position: Position, card: Card, melds: Iterable[int]
) -> Iterator[tuple[Add, Position]]:
    for index in melds:
        is_run = position.melds[index].kind == "run"
        ends: tuple[End | None, ...] = ("low", "high") if is_run else (None,)
        for add in (Add(index, card, end) for end in ends):
            with suppress(Refusal):
                yield add, staged(position, Lay(adds=(add,)))


def swaps_for(position: Position, card: Card) -> list[Swap]:
    """Every wild card on the table that the card could be given for."""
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
            after = staged(position, Lay(adds=(Add(meld, card, each),)))
            check_wild_limit(after.melds[meld], position.rules)
        except Refusal as refusal:
            reasons.append(refusal.message)
    return " ".join(dict.fromkeys(reasons)) or f"{label(card)} cannot go there."
