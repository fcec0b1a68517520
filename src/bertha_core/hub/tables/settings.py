"""Changing how a table plays: its seats, rules, clock, pace, coach and who may see it."""

from collections.abc import Iterable

from msgspec.structs import asdict, replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tables import announcing, seating
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.events import Notice
from bertha_core.protocol.requests import LONGEST_LIVE_CLOCK, Configure, check_clock, chosen_rules
from bertha_core.store.missed import Missed
from bertha_core.store.saved import Player, TableState


async def configure(table: Table, player: Player, request: Configure) -> None:
    was, state = table.state, _configured(table.state, request)
    changes = list(announcing.changed_settings(was, state, player.id))
    await table.commit(state, news=table.for_the_absent(*changes))
    if state.private and not was.private:
        _send_strangers_away(table)
    announce(table, changes)


def announce(table: Table, changes: Iterable[Missed]) -> None:
    for change in changes:
        table.presence.tell_all(announcing.notice(change, table.shared.roster))


def made_slow(state: TableState) -> TableState:
    """What the motion `slow` brings about. The table waits for everyone from then on."""
    seats = tuple(seat and replace(seat, stand_in=False) for seat in state.seats)
    return replace(state, slow=True, clock=0, adjourned=False, seats=seats)


def with_slow_clock(state: TableState, clock: int | None) -> TableState:
    """What the motion `clock` brings about."""
    if not state.slow:
        raise Refusal("not_slow", "At a live table, any player can set the clock with no vote.")
    if clock is None:
        raise Refusal("bad_request", "Say how long the clock should be, in seconds.")
    check_clock(clock, slow=True)
    if clock == state.clock:
        raise Refusal("no_change", "That is the clock already.")
    return replace(state, clock=clock)


def _configured(state: TableState, request: Configure) -> TableState:
    changes = {key: value for key, value in asdict(request).items() if value is not None}
    if request.rules is not None:
        seating.check_waiting(state)
        changes["rules"] = chosen_rules(request.rules)
    if request.seats is not None:
        seating.check_waiting(state)
        changes["seats"] = seating.resized(state.seats, request.seats)
    if request.slow not in (None, state.slow):
        seating.check_waiting(state)
        if state.clock != LONGEST_LIVE_CLOCK:  # The one length that both kinds of table have.
            changes.setdefault("clock", 0)
    after = replace(state, **changes)
    check_clock(after.clock, slow=after.slow)
    if state.slow and state.stage != "waiting" and after.clock != state.clock:
        raise Refusal("vote_needed", "In a game over days, only a vote changes the clock.")
    return after


def _send_strangers_away(table: Table) -> None:
    """They saw the code while it was public, so they are also kept out for a while."""
    state = table.state
    for who in list(table.presence.inboxes):
        if who not in (*state.holders, *state.sat, *state.held):
            table.detach(who, Notice("removed", "The players have made that table private."))
            table.keep_out(who)
