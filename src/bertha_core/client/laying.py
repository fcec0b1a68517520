"""Building a lay. It waits in the tray, and nothing in it is on the table until it is sent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from bertha_core.engine.cards import Card, is_two, label, labels
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.laying import Position, after_lay, staged
from bertha_core.engine.melds import HIGH_ACE, MIN_MELD, Kind, Meld, card_at, check_meld, meld_text
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal

_MOST_OFFERED = 9


def with_more(position: Position, tray: Lay, more: Lay) -> Lay:
    """The tray with these swaps, melds or adds too. Refused if laying more could not mend it."""
    lay = Lay(tray.swaps + more.swaps, tray.melds + more.melds, tray.adds + more.adds)
    after = staged(position, lay)
    if len(after.hand) < position.must_keep:
        if position.must_keep == 1:
            raise Refusal("nothing_to_discard", "Every turn ends with a discard, so keep one card.")
        raise Refusal("first_turn_out", "Nobody goes out on a first turn here, so keep two cards.")
    # Adds never count toward a contract, so an add to a meld in the tray becomes part of it.
    first = len(position.melds)
    melds = tuple(Meld(each.kind, each.cards) for each in after.melds[first:])
    return Lay(lay.swaps, melds, tuple(add for add in lay.adds if add.meld < first))


def fault(position: Position, tray: Lay) -> str | None:
    """What keeps the tray from going down as it is."""
    try:
        after_lay(position, tray)
    except Refusal as refusal:
        return refusal.message
    return None


def tray_text(tray: Lay) -> str:
    parts = [f"swap {label(swap.card)} into {swap.meld + 1}" for swap in tray.swaps]
    parts += [meld_text(meld) for meld in tray.melds]
    for meld in dict.fromkeys(add.meld for add in tray.adds):
        parts.append(f"{labels(add.card for add in tray.adds if add.meld == meld)} onto {meld + 1}")
    return " + ".join(parts)


def laid_places(meld: Meld, laid: Meld | None) -> range:
    """Where the cards of `laid`, on the table, stand in the `meld` that the tray makes of it."""
    if laid is None:
        return range(0)
    first = laid.places[0] - meld.places[0] if meld.kind == "run" else 0
    return range(first, first + len(laid.cards))


def staged_places(meld: Meld, laid: Meld | None) -> list[int]:
    """The places in a meld whose cards are still in the tray. A new meld has no `laid`."""
    kept = dict(zip(laid_places(meld, laid), laid.cards if laid else (), strict=True))
    return [place for place, card in enumerate(meld.cards) if kept.get(place) != card]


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
        found += _runs(suit, naturals, twos, _sizes(needs, "run"))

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


def _still_needed(position: Position, tray: Lay) -> list[tuple[Kind, int]]:
    needs = [] if position.down else list(CONTRACTS[position.contract].needs)
    for meld in tray.melds:
        met = [need for need in needs if need[0] == meld.kind and need[1] <= len(meld.cards)]
        if met:
            needs.remove(met[0])
    return needs


def _sizes(needs: list[tuple[Kind, int]], kind: Kind) -> set[int]:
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


def _runs(suit: str, naturals: list[Card], twos: list[Card], sizes: set[int]) -> Iterator[Meld]:
    for start in range(1, HIGH_ACE - 1):
        unplaced, wild, cards = list(naturals), list(twos), []
        for place in range(start, HIGH_ACE + 1):
            if (card := card_at(place, suit)) in unplaced:
                unplaced.remove(card)
                cards.append(card)
            elif wild:
                cards.append(wild.pop(0))
            else:
                break
            ends_naturally = not (is_two(cards[0]) or is_two(cards[-1]))
            if len(cards) in sizes or ends_naturally:
                yield Meld("run", tuple(cards))
