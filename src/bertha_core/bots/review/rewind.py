"""Winds a seat's view of a finished deal back to any earlier moment of that deal."""

from collections.abc import Iterator

from msgspec.structs import replace

from bertha_core.engine.cards import DECK, HAND_SIZE, Card
from bertha_core.engine.deal import with_item
from bertha_core.engine.laying import Position, staged, without
from bertha_core.engine.log import Discarded, Drew, Entry, Laid, Reshuffled, TurnedUp
from bertha_core.engine.melds import TableMeld, swapped
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.view import SeatView, View


def view_at(view: View, at: int) -> View:
    """The seat's view when the log had `at` entries, but for the order of its hand."""
    return next((earlier for earlier in views_of(view) if len(earlier.log) == at), view)


def move_of(entry: Entry) -> Move | None:
    match entry:
        case Drew(pile=pile):
            return Draw(pile)
        case Laid():
            return _lay_of(entry)
        case Discarded(card=card):
            return Discard(card)
    return None


def views_of(final: View) -> Iterator[View]:
    """The seat's view before each entry of the log, from the first draw on."""
    view = _first_view(final)
    assert view.discard is not None
    pile = [view.discard]
    for entry in final.log[1:]:
        yield view
        view = replace(view, log=(*view.log, entry))
        match entry:
            case Drew():
                if entry.pile == "discard":
                    pile.pop()
                else:
                    view = replace(view, stock=view.stock - 1)
                drawn = final.draws[len(view.draws) :][:1] if entry.seat == view.you else ()
                view = replace(view, phase="play", draws=view.draws + drawn)
                view = _with_cards(view, entry.seat, +1, view.hand + drawn)
            case Laid():
                view = _after_lay(view, entry)
            case Discarded(seat, card):
                pile.append(card)
                hand = without(view.hand, card) if seat == view.you else view.hand
                view = replace(view, phase="draw", turn=(seat + 1) % len(view.seats))
                view = _with_cards(view, seat, -1, hand)
            case Reshuffled():
                view, pile = replace(view, stock=len(pile) - 1), pile[-1:]
        view = replace(view, discard=pile[-1] if pile else None)


def _first_view(final: View) -> View:
    turned_up, seats = final.log[0], len(final.seats)
    assert isinstance(turned_up, TurnedUp)
    return replace(
        final,
        phase="draw",
        turn=(final.dealer + 1) % seats,
        hand=_dealt_hand(final),
        draws=(),
        stock=len(DECK) - seats * HAND_SIZE - 1,
        discard=turned_up.card,
        seats=tuple(
            SeatView(seat.contract, False, HAND_SIZE, seat.score - (seat.points or 0))
            for seat in final.seats
        ),
        melds=(),
        log=(turned_up,),
        sheet=final.sheet[:-1],
        winners=(),
    )


def _dealt_hand(final: View) -> tuple[Card, ...]:
    """The last hand, with all that left it put back and all that joined it taken out."""
    gone, gained = list(final.hand), list(final.draws)
    melds: tuple[TableMeld, ...] = ()
    for entry in final.log:
        if isinstance(entry, Laid):
            melds, won = _melds_after(final, melds, entry)
            if entry.seat == final.you:
                gone += _given(entry)
                gained += won
        elif isinstance(entry, Discarded) and entry.seat == final.you:
            gone.append(entry.card)
    return without(tuple(sorted(gone)), *gained)


def _after_lay(view: View, laid: Laid) -> View:
    melds, won = _melds_after(view, view.melds, laid)
    hand = without((*view.hand, *won), *_given(laid)) if laid.seat == view.you else view.hand
    seats = with_item(view.seats, laid.seat, replace(view.seats[laid.seat], down=True))
    view = replace(view, melds=melds, seats=seats)
    return _with_cards(view, laid.seat, -len(_lay_of(laid).cards), hand)


def _with_cards(view: View, seat: int, gained: int, hand: tuple[Card, ...]) -> View:
    """The view with a seat's count of cards changed, and your own hand as it then is."""
    player = replace(view.seats[seat], cards=view.seats[seat].cards + gained)
    return replace(view, hand=hand, seats=with_item(view.seats, seat, player))


def _melds_after(
    view: View, before: tuple[TableMeld, ...], laid: Laid
) -> tuple[tuple[TableMeld, ...], list[Card]]:
    """The melds after anyone's lay, and the twos that its swaps won."""
    melds, won = list(before), []
    for swap in laid.swaps:
        melds[swap.meld], two = swapped(melds[swap.meld], swap.card)
        won.append(two)
    lay, contract = Lay((), laid.melds, laid.adds), view.seats[laid.seat].contract
    player = Position(lay.cards, contract, view.rules, laid.seat, melds=tuple(melds))
    return staged(player, lay).melds, won


def _lay_of(laid: Laid) -> Lay:
    return Lay(laid.swaps, laid.melds, laid.adds)


def _given(laid: Laid) -> tuple[Card, ...]:
    return (*(swap.card for swap in laid.swaps), *_lay_of(laid).cards)
