"""The honest greedy player, and the baseline that the others are measured against.

It heads for its contract, takes a discard that helps, lays all it can, and throws its least
useful card. It counts no cards and watches no one.
"""

from msgspec.structs import replace

from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.laying import Position, without
from bertha_core.engine.moves import Discard, Draw, Move
from bertha_core.engine.view import View
from bertha_core.solver import best_lay, distance, nearest_plan
from bertha_core.solver.places import BITS_OF, as_pool, plain


def choose(view: View, seed: int) -> Move:
    position = view.position
    if view.phase == "draw":
        return Draw("discard" if view.discard and helps(position, view.discard) else "stock")
    return best_lay(position) or Discard(least_useful(position))


def helps(position: Position, card: Card) -> bool:
    """Whether the card brings the contract nearer, or lets more cards be laid."""
    hand, contract, rules = position.hand, position.contract, position.rules
    if is_wild(card) and _has_room_for_a_wild(position):
        return True
    if not position.down and (away := distance(hand, contract, rules)):
        if distance((*hand, card), contract, rules) < away:
            return True
        if not rules.swap_twos:
            return False
    laid = layable_count(position, card)
    return laid > 0 and laid > layable_count(position, None)


def _has_room_for_a_wild(position: Position) -> bool:
    """Under a limit, one that cannot be used yet is worth only the place of a loose natural."""
    if position.rules.wild_limit == "none":
        return True
    return not position.down and not all(map(is_wild, loose_cards(position)))


def layable_count(position: Position, drawn: Card | None) -> int:
    """How many cards could be laid after a draw; None is a card of no use but to discard."""
    if drawn is None:
        lay = best_lay(position, keep=position.must_keep - 1)
    else:
        lay = best_lay(replace(position, hand=(*position.hand, drawn)))
    return len(lay.cards) if lay else 0


def loose_cards(position: Position) -> tuple[Card, ...]:
    """The cards that the nearest way to the contract does not use, or all if it uses all."""
    if position.down:
        return position.hand
    plan = nearest_plan(position.hand, position.contract, position.rules)
    return (
        without(position.hand, *(card for _, cards in plan.melds for card in cards))
        or position.hand
    )


def least_useful(position: Position) -> Card:
    needs = {"set", "run"}
    if not position.down:
        needs = {kind for kind, _ in position.goal.needs}

    rules = position.rules
    hand = [plain(card, rules) for card in position.hand]
    ranks, pool = [card[0] for card in hand], as_pool(hand, rules)

    def worth(card: Card) -> tuple[bool, int, int]:
        mates = 0 if is_wild(card) else 2 * (ranks.count(card[0]) - 1)
        neighbours = 0
        if hand.count(plain(card, rules)) == 1:
            here = BITS_OF[plain(card, rules)]
            neighbours = 2 * (pool & (here << 1 | here >> 1)).bit_count()
            neighbours += (pool & (here << 2 | here >> 2)).bit_count()
        # Any meld helps to go out, but those of the contract's kind come first.
        use = mates * (3 if "set" in needs else 1) + neighbours * (3 if "run" in needs else 1)
        return is_wild(card), use, -rules.cost(card)

    return min(loose_cards(position), key=worth)
