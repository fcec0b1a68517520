"""A table as a list shows it. That needs only its state, so no game is loaded for a list."""

from msgspec.structs import replace

from bertha_core.engine.rules import preset_name
from bertha_core.engine.scoring import contracts_made, ranks
from bertha_core.hub.tables import slow
from bertha_core.hub.tables.shared import Shared
from bertha_core.protocol.views import Listing
from bertha_core.store.saved import TableState


def public(state: TableState) -> Listing:
    row = state.progress.tallies if state.progress else ()
    return Listing(
        table=state.code,
        seats=len(state.seats),
        phase=state.progress.phase if state.progress else state.stage,
        players=state.names,
        free=state.seats.count(None),
        preset=preset_name(state.rules),
        adjourned=state.adjourned,
        slow=state.slow,
        deal=state.progress.deal if state.progress else 0,
        updated=state.updated,
        contracts=len(state.rules.contracts),
        made=tuple(contracts_made(tally, state.rules) for tally in row),
        scores=tuple(tally.score for tally in row),
        places=ranks(row, state.rules) if row else (),
    )


def own(state: TableState, player: str, shared: Shared) -> Listing:
    """For someone who has a seat there, or one held for them."""
    seat = state.seat_of(player)
    turn = state.progress.turn if state.progress and not state.adjourned else None
    handed_over = state.turn is not None and state.turn.handed_over
    return replace(
        public(state),
        phase=state.stage,
        you=seat,
        turn=None if handed_over else turn,
        your_turn=seat is not None and seat == turn and not handed_over,
        your_vote=state.slow and seat in state.yet_to_agree,
        deadline=slow.unix_deadline(state, shared),
        held=player in state.held,
    )


def is_public(state: TableState) -> bool:
    return not state.private and state.stage != "over"


def has_new_outline(was: TableState, state: TableState) -> bool:
    """Whether the change is more than a move or a vote, which only its players' lobbies show."""
    return _outline(was) != _outline(state)


def _outline(state: TableState) -> tuple[object, ...]:
    seats = (state.names, len(state.seats), state.seats.count(None))
    return seats, state.stage, state.rules, state.private, state.adjourned, state.slow
