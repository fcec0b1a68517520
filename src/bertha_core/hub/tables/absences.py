"""What the others can do about someone who keeps them waiting. The caller holds the lock."""

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tables import seating, slow, waiting
from bertha_core.hub.tables.calls import Call
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.events import Notice
from bertha_core.protocol.views import AwayReason
from bertha_core.store.saved import Seat


async def ask_for_stand_in(table: Table, asker: int, index: int) -> None:
    state = table.state
    seat = seating.seat_at(state, index)
    if index == asker or (
        seat.player and waiting.may_be_stood_in_for(state, table.presence, index)
    ):
        await stand_in(table, index, "stepped away")
    elif not state.slow or seat.bot:
        raise Refusal("not_away", f"{seat.name} is not away.")
    elif state.clock:
        raise Refusal("not_away", f"A bot plays for {seat.name} only when a deadline passes.")
    else:
        wait = "has left the table waiting for seven days, holidays apart"
        raise Refusal("not_away", f"A bot can stand in only once {seat.name} {wait}.")


async def stand_in(table: Table, index: int, reason: AwayReason) -> None:
    """Let a bot play a person's seat until they are back."""
    seat, presence = table.state.humans[index], table.presence
    active = presence.last_active(seat)
    standing_in = replace(seat, stand_in=True, missed_turn=seat.silent_since is not None)
    await table.commit(table.state.with_seat(index, standing_in), quietly=True)
    if presence.last_active(seat) == active:  # No key was pressed while the disk was busy.
        presence.mark_away(seat, reason)
    table.publish()


async def nudge(table: Table, index: int) -> None:
    state, presence, shared = table.state, table.presence, table.shared
    awaited = waiting.for_moves(state, table.game, presence)
    seats = {
        n: state.humans[n] for n in awaited if n != index and _can_hear(table, state.humans[n])
    }
    if not seats:
        raise Refusal("nobody_to_nudge", "The table is not waiting for anyone who could hear it.")
    now = shared.uptime.now()
    due = {n: seat for n, seat in seats.items() if table.next_nudge.get(n, now) <= now}
    if not due:
        raise Refusal("rate_limited", "They have just been nudged. Give them a moment.")
    if (turn := state.turn) and not presence.sitter(state.humans[turn.seat]):
        if turn.nudged:
            raise Refusal("rate_limited", "They have been nudged once in this turn already.")
        await table.commit(replace(state, turn=replace(turn, nudged=True)), quietly=True)
    nudger, calls = state.humans[index], []
    for other, seat in due.items():
        table.next_nudge[other] = now + shared.timing.nudge
        if sitter := presence.sitter(seat):
            message = f"{nudger.name} nudges you: the table is waiting."
            presence.inboxes[sitter].put(Notice("nudge", message))
        elif table.game:
            key = f"{state.game} nudge {slow.turn_key(table.game)}"
            calls.append(Call(seat.people[-1], "nudge", key, "absent", by=nudger.people[-1]))
    if calls:
        table.publish(calls)


def _can_hear(table: Table, seat: Seat) -> bool:
    """At the table or, unless they are on holiday from it, by a notice."""
    if table.presence.sitter(seat):
        return True
    shared, player = table.shared, seat.people[-1]
    if table.state.slow and shared.holiday_ends(player):
        return False
    return any(observer.reaches(player) for observer in shared.observers)
