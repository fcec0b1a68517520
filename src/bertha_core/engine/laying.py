"""Putting cards on the table. It needs no hidden card, so screens and bots can try a lay first."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import Card, is_wild, label
from bertha_core.engine.contracts import Contract
from bertha_core.engine.melds import (
    Meld,
    TableMeld,
    check_meld,
    check_wild_limit,
    extended,
    swapped,
)
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules

# Big Bertha's alone. At a table it is `no_swaps`.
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
    def goal(self) -> Contract:
        return self.rules.contract(self.contract)

    @property
    def must_keep(self) -> int:
        return 2 if self.first_turn and not self.rules.first_turn_out else 1


def after_lay(position: Position, lay: Lay) -> Position:
    """The position after a whole, legal lay."""
    if not (lay.swaps or lay.melds or lay.adds):
        raise Refusal("empty_lay", "A lay needs at least one meld or one card to add.")
    after = staged(position, lay)
    if not position.down:
        check_contract(position.goal, lay.melds)
    for index in sorted({add.meld for add in lay.adds}):
        check_wild_limit(after.melds[index], position.rules, "bad_add")
    taken, laid = len(lay.swaps), sum(map(is_wild, lay.cards))
    if laid < taken:
        wilds = f"{position.rules.wild_name}s"
        raise Refusal(
            "two_not_laid",
            f"Lay as many {wilds} as you swap for; this takes {taken} and lays {laid}.",
        )
    check_cards_kept(after)
    return replace(after, down=True)


def check_contract(contract: Contract, melds: Sequence[Meld]) -> None:
    """Refuse new melds that do not hold the whole contract."""
    for kind in dict.fromkeys(kind for kind, _ in contract.needs):
        sizes = sorted((len(meld.cards) for meld in melds if meld.kind == kind), reverse=True)
        for count, size in enumerate(contract.sizes(kind)):
            if count == len(sizes):
                had = ("no", "only one", "only two", "only three")[count]
                fault = f"this lay has {had} {kind}{'s' if count > 1 else ''}"
            elif sizes[count] < size:
                fault = f"this {kind} has {sizes[count]}"
            else:
                continue
            raise Refusal(
                "contract_not_met", f"Contract {contract.number} needs {contract}; {fault}."
            )


def check_new_melds(position: Position, melds: Sequence[Meld]) -> None:
    """Refuse the melds that only a contract may have: sets of 2, and at some tables any."""
    needs = () if position.down else position.goal.needs
    if sum(len(meld.cards) == 2 for meld in melds) > needs.count(("set", 2)):
        raise Refusal("bad_meld", "A set of 2 is laid only for a contract that asks for one.")
    for kind in () if position.rules.extra_melds else ("set", "run"):
        if sum(meld.kind == kind for meld in melds) > sum(each == kind for each, _ in needs):
            raise Refusal(
                "bad_meld", "At this table your only melds are your contract's; then you may add."
            )


def no_swaps(rules: Rules) -> str:
    return f"At this table a {rules.wild_name} stays where it was laid."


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
            raise Refusal("bad_swap", no_swaps(rules))
        if _meld_at(melds, swap.meld).owner == position.seat:
            raise Refusal(
                "bad_swap", f"You may swap only for a {rules.wild_name} in another player's meld."
            )
        hand = without(hand, swap.card)
        melds[swap.meld], wild = swapped(melds[swap.meld], swap.card, rules)
        hand = (*hand, wild)
    for meld in lay.melds:
        hand = without(hand, *meld.cards)
        check_meld(meld, rules)
        melds.append(TableMeld(meld.kind, meld.cards, position.seat))
    if lay.melds:
        check_new_melds(position, lay.melds)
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
