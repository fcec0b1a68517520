"""The lay that puts down the most cards, and then sheds the most points."""

from collections import Counter
from contextlib import suppress
from itertools import permutations

from msgspec.structs import replace

from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.laying import Position, check_contract
from bertha_core.engine.melds import MIN_MELD, End, Meld, check_meld, swapped
from bertha_core.engine.moves import Add, Lay, Swap
from bertha_core.engine.refusal import Refusal
from bertha_core.solver.distance import is_within
from bertha_core.solver.pieces import WILD, Holding, Piece, swappable, table_choices
from bertha_core.solver.places import plain
from bertha_core.solver.subhands import Subhands

# A lay takes one piece from a choice that is required, and at most one from any other.
_Choice = tuple[list[Piece], bool]


def best_lay(position: Position, keep: int | None = None) -> Lay | None:
    """Exact under all rules. None when nothing can be laid.

    To plan ahead of a draw, `keep` replaces the number of cards that the rules hold back.
    """
    most = len(position.hand) - (position.must_keep if keep is None else keep)
    pieces = _best_pieces(plain_position(position), most)
    return _written(position, pieces) if pieces else None


def plain_position(position: Position) -> Position:
    """The position with each card as `plain` has it."""
    rules = position.rules
    if rules.suited_runs:
        return position
    melds = tuple(
        replace(meld, cards=tuple(plain(card, rules) for card in meld.cards))
        for meld in position.melds
    )
    return replace(position, hand=tuple(plain(card, rules) for card in position.hand), melds=melds)


def _best_pieces(position: Position, most: int) -> list[Piece]:
    naturals = Counter([card for card in position.hand if not is_wild(card)])
    wilds = len(position.hand) - naturals.total()
    swaps = swappable(position, naturals)
    givable = {card for cards in swaps.values() for card in cards}
    won = min(len(swaps), sum(naturals[card] for card in givable))
    at_best = position.hand + (WILD,) * won
    if not position.down and not is_within(at_best, position.contract, position.rules, 0):
        return []
    holding = Holding(naturals, wilds + won, position.rules)
    choices = [(pieces, False) for pieces in table_choices(position, holding, swaps)]
    choices += _new_melds(position, holding, most)
    if not choices:
        return []
    used = givable.union(*(piece.cards for pieces, _ in choices for piece in pieces))
    usable = {card: copies for card, copies in naturals.items() if card in used}
    return _search(Subhands(usable, wilds, won, position.rules), choices, most)


def _new_melds(position: Position, holding: Holding, most: int) -> list[_Choice]:
    needs = () if position.down else position.goal.needs
    spare = most - sum(size for _, size in needs)
    melds = {need: holding.melds(*need, need[1] + spare) for need in set(needs)}
    choices = [(melds[need], True) for need in needs]
    if not position.rules.extra_melds or spare < MIN_MELD:
        return choices
    for piece in holding.melds("set", MIN_MELD, spare) + holding.melds("run", MIN_MELD, spare):
        copies = [holding.naturals[card] for card in piece.cards if card is not WILD]
        # One natural among wilds is a set as well, and is listed as that.
        if piece.kind == "set" or len(copies) > 1:
            choices += [([piece], False)] * min(copies)
    return choices


def _search(subhands: Subhands, choices: list[_Choice], most: int) -> list[Piece]:
    """Find every part of the hand that can be laid, then walk back from the best to its pieces."""
    parts, history = 1 << subhands.nothing, []
    for pieces, required in choices:
        reached = 0 if required else parts
        for piece in pieces:
            reached |= subhands.plus(parts, piece)
        if required or reached != parts:
            history.append((parts, pieces, required))
        parts = reached
    part = subhands.best(parts, most)
    if part is None:
        return []
    chosen = []
    for parts, pieces, required in reversed(history):
        if required or not parts >> part & 1:
            for piece in pieces:
                if (earlier := subhands.before(part, piece, parts)) is not None:
                    chosen.append(piece)
                    part = earlier
                    break
    return chosen[::-1]


def _written(position: Position, pieces: list[Piece]) -> Lay:
    """The pieces as a lay, with the hand's own cards in their places."""
    rules, table = position.rules, list(position.melds)
    wilds = [card for card in position.hand if is_wild(card)]
    naturals = [card for card in position.hand if not is_wild(card)]

    def taken(wanted: Card) -> Card:
        if wanted is WILD:
            return wilds.pop()
        card = next(card for card in naturals if plain(card, rules) == wanted)
        naturals.remove(card)
        return card

    swaps = tuple(Swap(piece.meld, taken(card)) for piece in pieces for card in piece.swaps)
    for swap in swaps:
        table[swap.meld], wild = swapped(table[swap.meld], swap.card, rules)
        wilds.append(wild)
    melds, adds = [], []
    for piece in pieces:
        cards = tuple(map(taken, piece.cards))
        if piece.kind:
            melds.append(Meld(piece.kind, cards))
            continue
        for index, card in enumerate(cards):
            end: End = "low" if index < piece.low else "high"
            adds.append(Add(piece.meld, card, end if table[piece.meld].kind == "run" else None))
    return Lay(swaps, tuple(_joined(position, melds)), tuple(adds))


def _joined(position: Position, melds: list[Meld]) -> list[Meld]:
    """The search cuts long melds in two. Put them back together, as a person would lay them."""
    rules = position.rules
    for (i, first), (j, second) in permutations(enumerate(melds), 2):
        trait = 0 if first.kind == "set" else 1
        alike = plain(first.natural, rules)[trait] == plain(second.natural, rules)[trait]
        if first.kind == second.kind and alike:
            whole = Meld(first.kind, first.cards + second.cards)
            fewer = [whole if k == min(i, j) else m for k, m in enumerate(melds) if k != max(i, j)]
            with suppress(Refusal):
                check_meld(whole, rules)
                if not position.down:
                    check_contract(position.goal, fewer)
                return _joined(position, fewer)
    return melds
