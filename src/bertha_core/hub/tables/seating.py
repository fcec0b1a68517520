"""A table's seats and settings: pure functions from one state of it to the next."""

from collections.abc import Mapping

from msgspec.structs import asdict, replace

from bertha_core.bots.levels import Level
from bertha_core.engine.game import check_seats
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.rules import Rules
from bertha_core.hub.players.roster import BOT_NAMES
from bertha_core.protocol.requests import LONGEST_LIVE_CLOCK, Configure, check_clock
from bertha_core.store.saved import Player, Seat, TableState


def seat_at(state: TableState, index: int | None) -> Seat:
    if index is None or not 0 <= index < len(state.seats) or not (seat := state.seats[index]):
        raise Refusal("no_such_seat", "Nobody is in that seat.")
    return seat


def check_waiting(state: TableState) -> None:
    if state.stage != "waiting":
        why = "This game is over." if state.stage == "over" else "This game has already started."
        raise Refusal("already_started", why)


def joined(state: TableState, player: Player) -> TableState:
    seat = Seat(player.name, player.id)
    if player.id in state.held:
        return state.with_seat(state.held[player.id], seat)
    return _in_free_seat(state, seat)


def with_bot(state: TableState, level: Level) -> TableState:
    return _in_free_seat(state, _bot(state, level))


def _in_free_seat(state: TableState, seat: Seat) -> TableState:
    check_waiting(state)
    if None not in state.seats and state.held:
        raise Refusal("table_full", "Every seat at this table is taken, or held for a rematch.")
    if None not in state.seats:
        raise Refusal("table_full", "Every seat at this table is taken.")
    return state.with_seat(state.seats.index(None), seat)


def _bot(state: TableState, level: Level) -> Seat:
    return Seat(next(name for name in BOT_NAMES if name not in state.names), bot=level)


def started(state: TableState) -> TableState:
    """Bots take the free seats, and those that are still held."""
    check_waiting(state)
    for index in state.held.values():
        state = state.with_seat(index, None)
    while None in state.seats:
        state = with_bot(state, state.level)
    return replace(
        state,
        stage="playing",
        cuts=tuple(seat.cut for seat in state.humans.values() if seat.cut),
        sat=state.people,
    )


def vacated(state: TableState, index: int) -> TableState:
    """Before the start the seat is free again; after it, a bot plays on."""
    leaver = seat_at(state, index).player
    state = state.with_seat(index, None if state.stage == "waiting" else _bot(state, state.level))
    if leaver == state.creator:
        heirs = (seat.player for seat in state.humans.values() if seat.player)
        state = replace(state, creator=next(heirs, ""))
    return state


def taken_over(state: TableState, index: int | None, player: Player) -> TableState:
    """A latecomer takes a bot's seat."""
    if not seat_at(state, index).bot or index is None:
        raise Refusal("not_a_bot", "Only a bot's own seat can be taken over.")
    if player.id in state.sat:
        raise Refusal(
            "had_a_seat", "You have held a seat in this game, so you cannot take another."
        )
    state = replace(state, sat=(*state.sat, player.id))
    return state.with_seat(index, Seat(player.name, player.id))


def resized(seats: tuple[Seat | None, ...], count: int) -> tuple[Seat | None, ...]:
    """Empty seats go first, then bots; never people."""
    check_seats(count)
    kept = [*seats, *[None] * (count - len(seats))]
    while len(kept) > count:
        spare = [index for index, seat in enumerate(kept) if seat is None]
        spare = spare or [index for index, seat in enumerate(kept) if seat and seat.bot]
        if not spare:
            raise Refusal("bad_seats", f"More than {count} people are seated. Remove one first.")
        del kept[spare[-1]]
    return tuple(kept)


def made_slow(state: TableState) -> TableState:
    """The table once the motion `slow` has passed. It waits for everyone from then on."""
    seats = tuple(seat and replace(seat, stand_in=False) for seat in state.seats)
    return replace(state, slow=True, clock=0, adjourned=False, seats=seats)


def with_slow_clock(state: TableState, clock: int | None) -> TableState:
    """The table once the motion `clock` has passed."""
    if not state.slow:
        raise Refusal("not_slow", "At a live table, any player can set the clock with no vote.")
    if clock is None:
        raise Refusal("bad_request", "Say how long the clock should be, in seconds.")
    check_clock(clock, slow=True)
    if clock == state.clock:
        raise Refusal("no_change", "That is the clock already.")
    return replace(state, clock=clock)


def configured(state: TableState, request: Configure, saved: Mapping[str, Rules]) -> TableState:
    """The table with the settings that the request names."""
    changes = {key: value for key, value in asdict(request).items() if value is not None}
    if request.rules is not None:
        check_waiting(state)
        changes["rules"] = read_rules(request.rules, saved)
    if request.seats is not None:
        check_waiting(state)
        changes["seats"] = resized(state.seats, request.seats)
    if request.slow not in (None, state.slow):
        check_waiting(state)
        if state.clock != LONGEST_LIVE_CLOCK:  # The one length that both kinds of table have.
            changes.setdefault("clock", 0)
    after = replace(state, **changes)
    check_clock(after.clock, slow=after.slow)
    if state.slow and state.stage != "waiting" and after.clock != state.clock:
        raise Refusal("vote_needed", "In a game over days, only a vote changes the clock.")
    return after
