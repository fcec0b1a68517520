"""The times of a slow table: its deadline, each player's silence, and when it is next needed.

The state holds them in each player's own time (see `Holiday`). Functions here give uptime.
"""

from collections.abc import Set
from math import inf

from msgspec.structs import replace

from bertha_core.engine.game import Game
from bertha_core.engine.log import Discarded
from bertha_core.hub.tables.presence import Presence, Shared
from bertha_core.store.saved import Seat, TableState, Turn


def turn_key(game: Game) -> str:
    """The same from a turn's start to its discard, and for no other turn of the game."""
    discards = sum(isinstance(entry, Discarded) for entry in game.deal.log)
    return f"{game.deal.number}.{discards}"


def deadline(state: TableState, shared: Shared) -> float:
    """When a bot will play the turn that the table waits for: never, without a clock."""
    turn = state.turn
    if not turn or turn.deadline is None or turn.handed_over or state.adjourned:
        return inf
    return shared.holiday_at(state.humans[turn.seat]).uptime_at(turn.deadline)


def unix_deadline(state: TableState, shared: Shared) -> float | None:
    due = deadline(state, shared)
    return None if due == inf else shared.uptime.as_unix(due)


def reminder_at(state: TableState, shared: Shared) -> float:
    """With a quarter of the turn's time left, or a day if that is less."""
    turn = state.turn
    if not turn or turn.deadline is None or turn.reminded or deadline(state, shared) == inf:
        return inf
    warning = min((turn.deadline - turn.began) / 4, shared.timing.longest_warning)
    return shared.holiday_at(state.humans[turn.seat]).uptime_at(turn.deadline - warning)


def closes_at(state: TableState, shared: Shared) -> float:
    """When a table that has not filled is cleared away."""
    if state.waiting_since is None:
        return inf
    return state.waiting_since + shared.timing.clear_unstarted_slow


def silent_at(seat: Seat, presence: Presence) -> float:
    """When this seat will have left the table unanswered for so long that it can go on alone."""
    if seat.silent_since is None:
        return inf
    holiday = presence.shared.holiday_at(seat)
    # Declaring a holiday is a sign of life too.
    since = max(seat.silent_since, holiday.own_time(holiday.since), _heard(seat, presence))
    return holiday.uptime_at(since + presence.shared.timing.silence)


def timed(was: TableState, state: TableState, game: Game | None, presence: Presence) -> TableState:
    """The state that follows `was`, with its times brought up to date."""
    if not state.slow or state.stage == "over":
        return replace(state, turn=None, waiting_since=None)
    shared = presence.shared
    if game is None:
        if state.waiting_since is None or len(state.humans) > len(was.humans):
            return replace(state, waiting_since=shared.uptime.now())
        return state
    state = replace(state, turn=_turn(was, state, game, shared), waiting_since=None)
    needed = set(state.yet_to_agree)
    if state.turn and not state.adjourned:
        needed.add(state.turn.seat)
    return _with_silences(state, needed, presence)


def _turn(was: TableState, state: TableState, game: Game, shared: Shared) -> Turn | None:
    seat = state.humans.get(game.deal.turn)
    if game.deal.is_over or not seat:
        return None
    now = shared.holiday_at(seat).own_time(shared.uptime.now())
    turn = state.turn
    if not turn or (turn.key, turn.player) != (turn_key(game), seat.person):
        due = now + state.clock if state.clock else None
        return Turn(turn_key(game), game.deal.turn, seat.person, now, due)
    if not state.clock:
        return replace(turn, deadline=None)
    if turn.deadline is None or (was.adjourned and not state.adjourned):
        return replace(turn, began=now, deadline=max(turn.deadline or 0, now + state.clock))
    return replace(turn, deadline=max(turn.deadline, turn.began + state.clock))


def _with_silences(state: TableState, needed: Set[int], presence: Presence) -> TableState:
    """Silence counts only while the table needs someone, or from a turn that they missed.

    Otherwise a player could sit on their own turn for a week, and call the others silent.
    """
    shared = presence.shared
    for index, seat in state.humans.items():
        since, missed_turn = seat.silent_since, seat.missed_turn
        if since is not None and (heard := _heard(seat, presence)) > since:
            since, missed_turn = heard, False
        if index not in needed and not missed_turn:
            since = None
        elif since is None:
            since = shared.holiday_at(seat).own_time(shared.uptime.now())
        state = state.with_seat(index, replace(seat, silent_since=since, missed_turn=missed_turn))
    return state


def _heard(seat: Seat, presence: Presence) -> float:
    heard = presence.heard.get(seat.person, -inf)
    return presence.shared.holiday_at(seat).own_time(heard)
