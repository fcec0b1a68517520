"""Putting cards on the table. It needs no hidden card, so screens and bots can try a lay first."""

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import Card, is_two, label
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.melds import TableMeld, check_meld, extended, swapped
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules

NO_SWAPS = "At this table a two stays where it was laid."


class Position(Struct, frozen=True):
    """All that decides what one player may lay."""

    hand: tuple[Card, ...]
    contract: int
    rules: Rules = Rules()
    seat: int = 0
    down: bool = False
    melds: tuple[TableMeld, ...] = ()
    first_turn: bool = False

    @property
    def must_keep(self) -> int:
        return 2 if self.first_turn and not self.rules.first_turn_out else 1


def after_lay(position: Position, lay: Lay) -> Position:
    """The position after a whole, legal lay."""
    if not (lay.swaps or lay.melds or lay.adds):
        raise Refusal("empty_lay", "A lay needs at least one meld or one card to add.")
    after = staged(position, lay)
    if not position.down:
        CONTRACTS[position.contract].check(lay.melds)
    twos_laid = sum(map(is_two, lay.cards))
    if twos_laid < len(lay.swaps):
        raise Refusal(
            "two_not_laid",
            f"Lay as many twos as you swap for; this takes {len(lay.swaps)} and lays {twos_laid}.",
        )
    check_cards_kept(after)
    return replace(after, down=True)


def check_cards_kept(after: Position) -> None:
    """Refuse a lay that leaves too few cards in the hand."""
    if len(after.hand) < after.must_keep:
        if after.must_keep == 1:
            raise Refusal("nothing_to_discard", "Every turn ends with a discard, so keep one card.")
        raise Refusal("first_turn_out", "Nobody goes out on a first turn here, so keep two cards.")


def staged(position: Position, lay: Lay) -> Position:
    """The position with a lay's cards moved, each legally, though the lay may be unfinished."""
    rules, hand, melds = position.rules, position.hand, list(position.melds)
    for swap in lay.swaps:
        if not rules.swap_twos:
            raise Refusal("bad_swap", NO_SWAPS)
        if _meld_at(melds, swap.meld).owner == position.seat:
            raise Refusal("bad_swap", "You may swap only for a two in another player's meld.")
        hand = without(hand, swap.card)
        melds[swap.meld], two = swapped(melds[swap.meld], swap.card)
        hand = (*hand, two)
    for meld in lay.melds:
        hand = without(hand, *meld.cards)
        check_meld(meld, rules)
        melds.append(TableMeld(meld.kind, meld.cards, position.seat))
    for add in lay.adds:
        if _meld_at(melds, add.meld).owner != position.seat and rules.add_to == "own":
            raise Refusal("bad_add", "At this table you may add only to your own melds.")
        hand = without(hand, add.card)
        melds[add.meld] = extended(melds[add.meld], add.card, add.end, rules)
    return replace(position, hand=hand, melds=tuple(melds))


def without(hand: tuple[Card, ...], *cards: Card) -> tuple[Card, ...]:
    """The hand less these cards, all of which it must hold."""
    left = list(hand)
    for card in cards:
        if card not in left:
            another = "another " if card in hand else ""
            raise Refusal("not_in_hand", f"You do not have {another}{label(card)}.")
        left.remove(card)
    return tuple(left)


def _meld_at(melds: list[TableMeld], index: int) -> TableMeld:
    if not 0 <= index < len(melds):
        raise Refusal("no_such_meld", f"There is no such meld; the table has {len(melds)}.")
    return melds[index]
