"""The strongest bot. It counts cards, plays out futures for its hand, and watches the next player.

Choices are weighed in one unit: its own chance of going down in this deal.
"""

from math import exp

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.bots import normal
from bertha_core.bots.futures import Arrivals, Futures, after_stock_draw, arrivals
from bertha_core.bots.memory import Memory
from bertha_core.bots.reading import (
    appetite,
    gaps_to_table,
    meld_outs,
    swap_cards,
    threats,
    turns_left,
)
from bertha_core.engine.cards import SUITS, Card, is_two, points
from bertha_core.engine.laying import Position, after_lay, without
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.options import adds_for
from bertha_core.engine.view import View
from bertha_core.solver import best_lay


class Style(Struct, frozen=True):
    """The weight of each idea. Zero or False switches it off, so that it can be measured."""

    futures: bool = True
    patience: float = 0.8
    from_pile: float = 0.6
    stock_bias: float = 1.0
    feeding: float = 0.15
    dumping: float = 0.15
    fitting: float = 0.03
    shedding: float = 0.002
    closing: float = 0.5
    holding_twos: float = 0.0


_STYLE = Style()


def choose(view: View, seed: int, style: Style = _STYLE) -> Move:
    position = view.position
    if view.phase == "draw":
        takes = view.discard is not None and _takes(view, position, view.discard, style)
        return Draw("discard" if takes else "stock")
    lay = best_lay(position)
    if lay is None:
        return Discard(ranked_discards(view, position, style)[0])
    if len(lay.cards) == len(position.hand) - 1:
        return lay
    return _closing(view, position, lay, style) or _holding_two(view, position, lay, style) or lay


def _takes(view: View, position: Position, top: Card, style: Style) -> bool:
    swaps = swap_cards(view, position.seat)
    if position.down or is_two(top) or not style.futures:
        return normal.helps(position, top)
    if best_lay(replace(position, hand=(*position.hand, top))):
        return normal.helps(position, top)
    coming = _coming(view, Memory(view), style)
    taken = _with_swaps(view, replace(position, hand=(*position.hand, top)))
    position = _with_swaps(view, position)
    from_pile = Futures(taken, coming, swaps).chance(taken.hand)
    from_stock = Futures(position, after_stock_draw(coming), swaps).chance(position.hand)
    return from_pile > from_stock * style.stock_bias


def _coming(view: View, memory: Memory, style: Style) -> Arrivals:
    return arrivals(memory.unseen, turns_left(view) * style.patience, style.from_pile)


def _with_swaps(view: View, position: Position) -> Position:
    """The position with a two in place of each card that could win one."""
    swaps, hand = swap_cards(view, position.seat), list(position.hand)
    for index, card in enumerate(hand):
        if swaps[card] > 0:
            hand[index] = Card("2c")
            swaps.subtract(each for each in list(swaps) if each[0] == card[0])
    return replace(position, hand=tuple(hand))


def ranked_discards(view: View, position: Position, style: Style = _STYLE) -> list[Card]:
    """The cards worth throwing, the best first."""
    wild = _with_swaps(view, position)
    cards = list(dict.fromkeys(card for card in wild.hand if not is_two(card)))
    if len(cards) < 2:
        return cards or [min(position.hand, key=points)]
    memory = Memory(view)
    chances = dict.fromkeys(cards, 1.0)
    if not position.down and style.futures:
        futures = Futures(wild, _coming(view, memory, style), swap_cards(view, position.seat))
        chances = {card: futures.chance(without(wild.hand, card)) for card in cards}
    elif not position.down:
        chances = dict.fromkeys(normal.loose_cards(position), 0.6)
    chance = max(chances.values())
    risks = _risks(view, position, memory, list(chances), chance, style)
    gaps = gaps_to_table(view, position.seat)
    shedding = style.shedding * (8 if view.rules.winner == "lowest" else 1)

    def worth_of_throwing(card: Card) -> float:
        fit = chance * _fit(view, position, card, gaps.get(card), memory)
        keeping = fit * style.fitting * (4 if position.down else 1)
        return chances[card] - risks[card] - keeping + shedding * points(card) * (1 - fit)

    return sorted(chances, key=worth_of_throwing, reverse=True)


def _fit(
    view: View, position: Position, card: Card, gaps: tuple[Card | None, ...] | None, memory: Memory
) -> float:
    """Roughly, the chance that the card can be laid in time, once the contract is down."""
    if gaps == ():
        return 1.0
    unseen = memory.unseen
    outs = 0.0
    if gaps:
        twos = sum(unseen[Card("2" + suit)] for suit in SUITS)
        # Anyone who is down may fill the gap.
        outs = (twos + 3 * (unseen[gaps[-1]] if gaps[-1] else 1)) / len(gaps) ** 3
    # With fewer cards, no new meld would leave a discard.
    if len(position.hand) > 3:
        outs += meld_outs(card, without(position.hand, card), unseen)
    if view.rules.add_to == "any":
        to_come = sum(not seat.down for seat in view.seats) - (not position.down)
        outs += 0.25 * to_come * sum(unseen[Card(card[0] + suit)] for suit in SUITS)
    return 1 - exp(-outs / 28)


def _risks(
    view: View, position: Position, memory: Memory, cards: list[Card], chance: float, style: Style
) -> dict[Card, float]:
    """What each card would cost in the next player's hands."""
    seat = (position.seat + 1) % len(view.seats)
    swaps, rival = swap_cards(view, seat), view.seats[seat]
    if not rival.down:
        cost = style.feeding * (0.3 + 2 * threats(view)[seat])
        return {c: cost * (1 if c in swaps else appetite(view, memory, seat, c)) for c in cards}
    # A deal that ends sooner hurts whoever is not down by then.
    cost = style.dumping * (0.3 if position.down else chance + 0.2) * (1 + 3 / rival.cards**2)
    gaps = gaps_to_table(view, seat)
    return {card: cost * (card in swaps or gaps.get(card) == ()) for card in cards}


def _still_to_go_down(view: View) -> float:
    return sum(
        share for share, seat in zip(threats(view), view.seats, strict=True) if not seat.down
    )


def _closing(view: View, position: Position, lay: Lay, style: Style) -> Move | None:
    """Throw the next player the card that puts them out, while other rivals are not yet down."""
    seat = (position.seat + 1) % len(view.seats)
    if view.seats[seat].cards > 1 or _still_to_go_down(view) * style.closing < 0.15:
        return None
    for card in sorted(set(position.hand), key=lambda card: (-is_two(card), card), reverse=True):
        rest = replace(position, hand=without(position.hand, card))
        less = best_lay(rest, keep=position.must_keep - 1)
        if (len(less.cards) if less else 0) < len(lay.cards) - 1 or not (less or position.down):
            continue
        table = after_lay(position, less).melds if less else position.melds
        if adds_for(replace(position, hand=(card,), seat=seat, melds=table), card):
            return less or Discard(card)
    return None


def _holding_two(view: View, position: Position, lay: Lay, style: Style) -> Move | None:
    """Keep a two that would only lengthen a meld, while there is time to make more of it."""
    two = next(filter(is_two, position.hand), None)
    if two is None or turns_left(view) * style.holding_twos < 1:
        return None
    less = best_lay(replace(position, hand=without(position.hand, two)))
    if (len(less.cards) if less else 0) < len(lay.cards) - 1 or not (less or position.down):
        return None
    return less or Discard(ranked_discards(view, position, style)[0])
