"""What needs the whole table's agreement: everyone present says yes, and one no ends it."""

from math import ceil
from time import monotonic, time

from msgspec.structs import replace

from bertha_core.engine.game import apply
from bertha_core.engine.moves import LastDeal, Step
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tables import seating
from bertha_core.hub.tables.table import Ballot, Table
from bertha_core.protocol.events import Notice
from bertha_core.protocol.requests import Propose
from bertha_core.store.saved import Player, Seat, TableState


def propose(table: Table, player: Player, request: Propose) -> None:
    if table.ballot:
        raise Refusal("vote_open", "The table is already deciding something. Wait for that.")
    own = table.state.seat_of(player.id)
    if own is None and request.motion in ("adjourn", "finish"):
        raise Refusal("not_seated", "Only the players can decide that.")
    seat = request.seat if request.motion in ("seat", "reclaim") else None
    ballot = Ballot(request.motion, player, seat, set(), monotonic())
    _outcome(table, ballot)
    if own is not None:
        ballot.agreed.add(own)
    elif not table.presence.present(table.state):
        raise Refusal("nobody_here", "No player is at the table just now to agree.")
    table.ballot = ballot


def vote(table: Table, seat: int, *, agree: bool) -> None:
    if not table.ballot:
        raise Refusal("no_vote", "The table is not deciding anything.")
    if agree:
        table.ballot.agreed.add(seat)
    else:
        drop(table, f"{table.state.humans[seat].name} said no.")


def awaiting(table: Table, ballot: Ballot) -> tuple[int, ...]:
    return tuple(seat for seat in table.presence.present(table.state) if seat not in ballot.agreed)


def drop(table: Table, why: str) -> None:
    table.ballot = None
    table.presence.tell_all(Notice("not_agreed", why))
    table.publish()


async def carry(table: Table) -> None:
    """Act on the ballot if it has been agreed, or drop it if events have overtaken it."""
    if not (ballot := table.ballot):
        return
    try:
        state, steps = _outcome(table, ballot)
    except Refusal as refusal:
        drop(table, refusal.message)
        return
    # The yes of someone who has since left for good decides nothing.
    if ballot.agreed & table.state.humans.keys() and not awaiting(table, ballot):
        await table.commit(state, *steps, quietly=True)
        table.ballot = None
        table.publish()


def is_reclaimable(table: Table, seat: Seat) -> bool:
    """Only a disconnected guest can have lost their way in: a key is not forgotten."""
    owner = table.shared.roster.get(seat.player)
    return bool(seat.player) and not (owner and owner.keys) and not table.presence.sitter(seat)


def _outcome(table: Table, ballot: Ballot) -> tuple[TableState, tuple[Step, ...]]:
    state = table.state
    if state.stage != "playing":
        raise Refusal("not_playing", "That is only for a game in progress.")
    if ballot.motion == "adjourn":
        return replace(state, adjourned=True), ()
    if ballot.motion == "finish":
        assert table.game
        apply(table.game, LastDeal())  # Refuses now, or the vote could never be carried out.
        _check_nobody_just_dropped(table, ballot)
        return state, (LastDeal(),)
    if ballot.by.id not in table.presence.inboxes:
        raise Refusal("gone", f"{ballot.by.name} has gone.")
    if ballot.motion == "seat":
        return seating.taken_over(state, ballot.seat, ballot.by), ()
    if not is_reclaimable(table, seating.seat_at(state, ballot.seat)) or ballot.seat is None:
        raise Refusal("not_reclaimable", "Only a disconnected guest's seat can be given back.")
    return seating.lent(state, ballot.seat, ballot.by), ()


def _check_nobody_just_dropped(table: Table, ballot: Ballot) -> None:
    """A finish cannot be undone, so a moment's bad Wi-Fi must not cost anyone their say."""
    for index, seat in table.state.humans.items():
        absence = table.presence.absence(seat)
        if index in ballot.agreed or not absence or absence.reason != "disconnected":
            continue
        if (left := absence.since + table.shared.timing.dropped - time()) > 0:
            wait = f"Ask again in {counted(ceil(left), 'second')}."
            raise Refusal("just_dropped", f"{seat.name} has only just disconnected. {wait}")
