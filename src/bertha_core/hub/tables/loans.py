"""A guest who lost their code can borrow their old seat, until its owner comes back."""

from math import ceil

from msgspec.structs import replace

from bertha_core.engine.phrasing import span
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.missed import missed_at
from bertha_core.hub.tables import seating
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.events import Message
from bertha_core.store.players import Missed
from bertha_core.store.saved import Ballot, Player, Seat, TableState


def is_reclaimable(table: Table, seat: Seat) -> bool:
    """Whether the seat can be lent: only a disconnected guest can have lost their way in."""
    shared = table.shared
    owner = shared.roster.get(seat.player)
    if not seat.player or table.state.slow or (owner and owner.keys):
        return False
    return not any(
        who in table.presence.inboxes or shared.online.visits_of(who) for who in seat.holders
    )


def reclaimable_at(table: Table, seat: Seat) -> float:
    """When the seat's people will have been gone for long enough, from the whole server."""
    left = max(table.shared.online.left_at(who) for who in seat.holders)
    return max(table.presence.gone_at(seat), left + table.shared.timing.dropped)


def lent(
    table: Table, state: TableState, ballot: Ballot, borrower: Player
) -> tuple[TableState, list[Missed]]:
    """The table with the loan made, and what its owner has missed."""
    if state.slow:
        way_back = "Ask the server's host for a new personal code."
        raise Refusal("not_reclaimable", f"No seat is lent in a game over days. {way_back}")
    seat = seating.seat_at(state, ballot.seat)
    if ballot.seat is None or not seat.player or not is_reclaimable(table, seat):
        raise Refusal("not_reclaimable", "Only a disconnected guest's seat can be given back.")
    if (left := reclaimable_at(table, seat) - table.shared.uptime.now()) > 0:
        wait = f"Ask again in {span(ceil(left))}."
        raise Refusal("just_dropped", f"{seat.name} has only just disconnected. {wait}")
    # One player alone could be agreeing to their own second login, to read the hand.
    vouching = sum(each.player in ballot.agreed for each in state.humans.values())
    in_play = table.game is not None and not table.game.deal.is_over
    loan = replace(seat, borrower=borrower.id, blind=in_play and vouching < 2)
    missed = replace(missed_at(state, seat.player, "borrowed"), people=(borrower.id,))
    return seating.admitted(state, borrower).with_seat(ballot.seat, loan), [missed]


def check_owner_is_away(table: Table, player: str) -> None:
    """Refuse a borrower whose seat's owner is back, though the loan's end is not yet stored."""
    if (borrowed := table.state.borrowed_by(player)) is not None:
        owner = table.state.humans[borrowed]
        if owner.player in table.presence.inboxes:
            raise Refusal("not_seated", f"{owner.name} is back in that seat.")


async def end_if_owner_is_back(table: Table) -> None:
    for index, seat in table.state.humans.items():
        if seat.borrower and seat.player in table.presence.inboxes:
            missed = missed_at(table.state, seat.borrower, "loan_ended")
            await table.commit(_without_loan(table.state, index), missed=[missed])


async def give_back(table: Table, index: int) -> None:
    """The borrower goes, and the seat waits for its owner."""
    seat = table.state.humans[index]
    await table.commit(_without_loan(table.state, index))
    borrower = table.shared.roster.get(seat.borrower)
    name = borrower.name if borrower else "The borrower"
    message = Message("left", f"{name} has given {seat.name}'s seat back.")
    for who, inbox in table.presence.inboxes.items():
        if who != seat.borrower:
            inbox.put(message)


def _without_loan(state: TableState, index: int) -> TableState:
    seat = replace(state.humans[index], borrower=None, blind=False)
    return state.with_seat(index, replace(seat, silent_since=None, missed_turn=False))
