"""Where a hand stands: the part of the coach that is always on screen."""

from msgspec import Struct

from bertha_core.engine.cards import RANKS, Card, is_wild
from bertha_core.engine.laying import Position, without
from bertha_core.engine.legal_moves import adds_for, melds_from
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.solver import Plan, best_lay, distance, nearest_plan

_Groups = list[tuple[Card, ...]]


class Outlook(Struct, frozen=True):
    """`groups` is the whole hand by its best plan, with any loose cards as the last group.

    `needed` are the cards of the contract's finished melds that nothing in the hand could replace.
    """

    away: int
    lay: Lay | None
    goes_out: bool
    layable: frozenset[Card]
    groups: tuple[tuple[Card, ...], ...]
    needed: frozenset[Card] = frozenset()


def outlook(position: Position) -> Outlook:
    lay, away = best_lay(position), 0
    layable, needed = set[Card](), frozenset[Card]()
    groups: _Groups = []
    if lay:
        groups = _groups_of(position.hand, lay)
        layable.update(card for group in groups for card in group)
    elif not position.down:
        plan = nearest_plan(position.hand, position.contract, position.rules)
        away, groups = plan.away, [cards for _, cards in plan.melds]
        needed = _needed(position, plan)
    # The last card, or the last two on a first turn, could not be laid wherever they fit.
    if position.down and len(position.hand) > position.must_keep:
        layable.update(card for card in position.hand if adds_for(position, card))
    loose = without(position.hand, *(card for group in groups for card in group))
    groups.append(tuple(sorted(loose, key=lambda c: (is_wild(c), c[1], RANKS.find(c[0])))))
    return Outlook(
        away=away,
        lay=lay,
        goes_out=lay is not None and len(lay.cards) == len(position.hand) - 1,
        layable=frozenset(layable),
        groups=tuple(group for group in groups if group),
        needed=needed,
    )


def _needed(position: Position, plan: Plan) -> frozenset[Card]:
    hand, contract, rules = position.hand, position.contract, position.rules
    made = {card for _, cards in plan.melds if _is_meld(cards, rules) for card in cards}
    return frozenset(
        card for card in made if distance(without(hand, card), contract, rules) > plan.away
    )


def _is_meld(cards: tuple[Card, ...], rules: Rules) -> bool:
    try:
        return bool(melds_from(cards, rules))
    except Refusal:
        return False


def _groups_of(hand: tuple[Card, ...], lay: Lay) -> _Groups:
    """A lay's melds, then its adds by meld. A card to be swapped stands in for the wild it wins."""
    adds: dict[int, tuple[Card, ...]] = {}
    for add in lay.adds:
        row = adds.get(add.meld, ())
        adds[add.meld] = (add.card, *row) if add.end == "low" else (*row, add.card)
    wilds = [card for card in hand if is_wild(card)]
    stand_ins = [swap.card for swap in lay.swaps]

    def from_hand(card: Card) -> Card:
        if not is_wild(card):
            return card
        if card in wilds:
            wilds.remove(card)
            return card
        return stand_ins.pop()

    groups = [meld.cards for meld in lay.melds] + list(adds.values())
    return [tuple(map(from_hand, group)) for group in groups]
