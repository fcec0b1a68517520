"""The lay that puts down the most cards, and then sheds the most points."""

from collections import Counter
from contextlib import suppress
from itertools import permutations

from bertha_core.engine.cards import is_two
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import MIN_MELD, Meld, check_meld, swapped
from bertha_core.engine.moves import Add, Lay, Swap
from bertha_core.engine.refusal import Refusal
from bertha_core.solver.distance import distance
from bertha_core.solver.pieces import WILD, Holding, Piece, swappable, table_choices
from bertha_core.solver.subhands import Subhands

# A lay takes one piece from a choice that is required, and at most one from any other.
_Choice = tuple[list[Piece], bool]


def best_lay(position: Position, keep: int | None = None) -> Lay | None:
    """Exact under every house rule. None when nothing can be laid.

    To plan ahead of a draw, `keep` replaces the number of cards that the rules hold back.
    """
    naturals = Counter([card for card in position.hand if not is_two(card)])
    twos = len(position.hand) - naturals.total()
    swaps = swappable(position, naturals)
    at_best = position.hand + (WILD,) * len(swaps)
    if not position.down and distance(at_best, position.contract, position.rules):
        return None
    holding = Holding(naturals, twos + len(swaps), position.rules)
    choices = [(pieces, False) for pieces in table_choices(position, holding, swaps)]
    choices += _new_melds(position, holding)
    if not choices:
        return None
    used = {
        card for pieces, _ in choices for piece in pieces for card in (*piece.cards, piece.swap)
    }
    subhands = Subhands({card: n for card, n in naturals.items() if card in used}, twos, len(swaps))
    keep = position.must_keep if keep is None else keep
    pieces = _search(subhands, choices, len(position.hand) - keep)
    return _written(position, pieces) if pieces else None


def _new_melds(position: Position, holding: Holding) -> list[_Choice]:
    needs = () if position.down else CONTRACTS[position.contract].needs
    choices = [(holding.melds(kind, size), True) for kind, size in needs]
    for piece in holding.melds("set", MIN_MELD) + holding.melds("run", MIN_MELD):
        copies = [holding.naturals[card] for card in piece.cards if card is not WILD]
        # One natural among twos is a set as well, and is listed as that.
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
    """The pieces as a lay, with real twos in the wild places."""
    twos, table = [card for card in position.hand if is_two(card)], list(position.melds)
    swaps = tuple(Swap(piece.meld, piece.swap) for piece in pieces if piece.swap)
    for swap in swaps:
        table[swap.meld], two = swapped(table[swap.meld], swap.card)
        twos.append(two)
    melds, adds = [], []
    for piece in pieces:
        cards = tuple(twos.pop() if card is WILD else card for card in piece.cards)
        if piece.kind:
            melds.append(Meld(piece.kind, cards))
        else:
            adds += [Add(piece.meld, card, piece.end) for card in cards]
    return Lay(swaps, tuple(_joined(position, melds)), tuple(adds))


def _joined(position: Position, melds: list[Meld]) -> list[Meld]:
    """The search cuts long melds in two. Put them back together, as a person would lay them."""
    for (i, first), (j, second) in permutations(enumerate(melds), 2):
        trait = 0 if first.kind == "set" else 1
        if first.kind == second.kind and first.natural[trait] == second.natural[trait]:
            whole = Meld(first.kind, first.cards + second.cards)
            fewer = [whole if k == min(i, j) else m for k, m in enumerate(melds) if k != max(i, j)]
            with suppress(Refusal):
                check_meld(whole, position.rules)
                if not position.down:
                    CONTRACTS[position.contract].check(fewer)
                return _joined(position, fewer)
    return melds
