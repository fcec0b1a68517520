"""A look back at a finished deal: the chances missed, and the cards given away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bertha_core.engine.cards import Card, label
from bertha_core.engine.laying import Position, staged, without
from bertha_core.engine.log import Discarded, Drew, Laid, TurnedUp
from bertha_core.engine.melds import TableMeld, swapped
from bertha_core.engine.moves import Lay
from bertha_core.engine.view import View
from bertha_core.solver import best_lay


class _Turn(NamedTuple):
    """One of the player's turns: where they stood after the draw and after the discard."""

    drawn: Position
    ended: Position
    passed_up: Card | None
    # The index of the turn's discard in the log.
    logged: int


def review(view: View, names: Sequence[str]) -> tuple[str, ...]:
    """A sentence for each lesson, in the order of the player's turns."""
    if view.you is None or view.in_play:
        return ()
    lessons = []
    for number, turn in enumerate(_turns(view), 1):
        for lesson in (_missed(turn), _gift(view, turn.logged, names)):
            if lesson:
                lessons.append(f"Turn {number}: {lesson}")
    return tuple(lessons)


def _missed(turn: _Turn) -> str | None:
    if not turn.ended.hand:
        return None
    chances = [("", turn.drawn)]
    if turn.passed_up:
        hand = (*turn.drawn.hand[:-1], turn.passed_up)
        chances.append((f" by taking {label(turn.passed_up)}", replace(turn.drawn, hand=hand)))
    lays = [(how, lay) for how, position in chances if (lay := best_lay(position))]
    for how, lay in lays:
        if len(lay.cards) == len(turn.drawn.hand) - 1:
            return f"you could have gone out{how}."
    if lays and not turn.ended.down:
        return f"you could have gone down{lays[0][0]}."
    return None


def _gift(view: View, logged: int, names: Sequence[str]) -> str | None:
    """Whether the next player took that discard and went on to lay it."""
    after = [
        entry for entry in view.log[logged + 1 :] if isinstance(entry, Drew | Discarded | Laid)
    ]
    if not after or not isinstance(took := after[0], Drew) or took.card is None:
        return None
    for entry in after:
        if entry == Discarded(took.seat, took.card):
            break
        if isinstance(entry, Laid) and entry.seat == took.seat:
            lay = Lay(entry.swaps, entry.melds, entry.adds)
            if took.card in (*lay.cards, *(swap.card for swap in lay.swaps)):
                return f"you threw {label(took.card)}, and {names[took.seat]} took it and laid it."
    return None


def _turns(view: View) -> Iterator[_Turn]:
    position = replace(view.position, hand=_dealt_hand(view), down=False, melds=(), first_turn=True)
    drawn, draws = position, iter(view.draws)
    top = passed_up = None
    for index, entry in enumerate(view.log):
        yours = entry.seat == view.you
        if isinstance(entry, Drew) and yours:
            drawn = position = replace(position, hand=(*position.hand, next(draws)))
            passed_up = None if entry.card else top
        elif isinstance(entry, Laid):
            melds, won = _table_after(position, entry)
            position = replace(position, melds=melds)
            if yours:
                hand = without((*position.hand, *won), *_given(entry))
                position = replace(position, hand=hand, down=True)
        elif isinstance(entry, Discarded | TurnedUp):
            top = entry.card
            if isinstance(entry, Discarded) and yours:
                position = replace(position, hand=without(position.hand, top), first_turn=False)
                yield _Turn(drawn, position, passed_up, index)


def _dealt_hand(view: View) -> tuple[Card, ...]:
    """The final hand, with all that left it put back and all that joined it taken out."""
    gone, gained = list(view.hand), list(view.draws)
    table = replace(view.position, melds=())
    for entry in view.log:
        if isinstance(entry, Laid):
            melds, won = _table_after(table, entry)
            table = replace(table, melds=melds)
            if entry.seat == view.you:
                gone += _given(entry)
                gained += won
        elif isinstance(entry, Discarded) and entry.seat == view.you:
            gone.append(entry.card)
    return without(tuple(gone), *gained)


def _given(laid: Laid) -> tuple[Card, ...]:
    return (*(swap.card for swap in laid.swaps), *Lay((), laid.melds, laid.adds).cards)


def _table_after(position: Position, laid: Laid) -> tuple[tuple[TableMeld, ...], list[Card]]:
    """The melds after anyone's lay, and the twos that its swaps won."""
    melds, won = list(position.melds), []
    for swap in laid.swaps:
        melds[swap.meld], two = swapped(melds[swap.meld], swap.card)
        won.append(two)
    lay = Lay((), laid.melds, laid.adds)
    player = replace(position, hand=lay.cards, seat=laid.seat, melds=tuple(melds))
    return staged(player, lay).melds, won
