"""The strongest bot. It counts cards, rolls out its hand's futures, and watches the next player."""

from msgspec.structs import replace

from bertha_core.bots import normal
from bertha_core.bots.card_values import CardValues
from bertha_core.bots.memory import Memory
from bertha_core.bots.rivals import gaps_to_table, meld_outs, threats, turns_left
from bertha_core.bots.style import STYLE, Style
from bertha_core.engine.cards import Card, is_two, points
from bertha_core.engine.laying import Position, after_lay, without
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.options import adds_for
from bertha_core.engine.view import View
from bertha_core.solver import best_lay


def choose(view: View, seed: int, style: Style = STYLE) -> Move:
    position = view.position
    if view.phase == "draw":
        takes = view.discard is not None and _takes(view, position, view.discard, style)
        return Draw("discard" if takes else "stock")
    lay = best_lay(position)
    if lay is None:
        return Discard(CardValues(view, position, style).discards()[0])
    if len(lay.cards) == len(position.hand) - 1:
        return lay
    return _closing(view, position, lay, style) or _holding(view, position, lay, style) or lay


def _takes(view: View, position: Position, top: Card, style: Style) -> bool:
    taken = replace(position, hand=(*position.hand, top))
    if position.down or not style.futures or best_lay(taken):
        return normal.helps(position, top)
    return CardValues(view, taken, style).beats_the_stock()


def _closing(view: View, position: Position, lay: Lay, style: Style) -> Move | None:
    """Throw an add to a next player who is nearly out, while other rivals are not yet down."""
    seat = (position.seat + 1) % len(view.seats)
    theirs, ours = view.seats[seat].cards, len(position.hand) - len(lay.cards) - 1
    if not style.closing or view.rules.winner == "lowest" or theirs > min(2, max(1, ours - 1)):
        return None
    rivals = zip(threats(view), view.seats, strict=True)
    if sum(threat for threat, rival in rivals if not rival.down) < 0.2:
        return None
    for card in sorted(set(position.hand), key=lambda card: (-points(card), card)):
        if less := _all_but(position, lay, card):
            table = after_lay(position, less).melds if less.cards else position.melds
            if adds_for(replace(position, hand=(card,), seat=seat, melds=table), card):
                return less if less.cards else Discard(card)
    return None


def _holding(view: View, position: Position, lay: Lay, style: Style) -> Move | None:
    """Keep back a card that can be laid at any time, when it opens more ways to go out."""
    if not style.holding:
        return None
    left, spare = after_lay(position, lay).hand, list(filter(is_two, position.hand))
    # A pair alone cannot be melded even when its third comes, for there would be no discard.
    if len(left) == 3 and _has_pair(view, left):
        gaps = gaps_to_table(view, position.seat)
        spare += [card for card in position.hand if gaps.get(card) == ()]
    elif turns_left(view) < 3:
        return None
    for card in sorted(spare, key=points):
        if less := _all_but(position, lay, card):
            if less.cards:
                return less
            discards = CardValues(view, position, style).discards()
            return next((Discard(each) for each in discards if each not in lay.cards), None)
    return None


def _has_pair(view: View, cards: tuple[Card, ...]) -> bool:
    unseen = Memory(view).unseen
    return any(meld_outs(card, without(cards, card), unseen) for card in cards)


def _all_but(position: Position, lay: Lay, card: Card) -> Lay | None:
    """A lay, perhaps empty, that keeps this card back and loses no other by it."""
    less = best_lay(replace(position, hand=without(position.hand, card)))
    if less is None and position.down:
        less = Lay()
    return less if less and len(less.cards) >= len(lay.cards) - 1 else None
