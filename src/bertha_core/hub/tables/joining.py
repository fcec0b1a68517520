"""A session's way in, and from one table to another."""

from __future__ import annotations

import logging
from contextlib import suppress
from functools import partial
from math import ceil, inf
from typing import TYPE_CHECKING

from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.tables import listing, seating
from bertha_core.hub.tables.runner import settle
from bertha_core.hub.tables.table import Table
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.requests import Create, Hello
from bertha_core.store.saved import Player, TableState
from bertha_core.store.seat_limit import seat_limit

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub
    from bertha_core.hub.session import Session

log = logging.getLogger("bertha")


def crowding(hub: Hub, session: Session) -> str | None:
    """Why there is no room for this session, if there is none. Earlier sessions come first."""
    earlier = [other for other in hub.sessions if other.number < session.number]
    if len(earlier) >= hub.limits.max_sessions:
        return "This server is full. Please try again later."
    if sum(other.household == session.household for other in earlier) >= hub.limits.max_per_address:
        return "There are too many connections from your address. Close one and try again."
    return None


async def arrive(hub: Hub, session: Session, hello: Hello) -> tuple[Player, str | None]:
    """Let the caller in, and back into the seat of their latest game in progress."""
    player = await hub.auth.recognise(session.visitor, hello)
    games = await hub.journal.open_tables(player.id) if player else []
    if crowded := crowding(hub, session):
        if not player or not games:
            log.warning("no room for %s", session.visitor.address)
            raise Refusal("full", crowded)
        # A seated player is let in over the limit, but in place of their other connections.
        for other in hub.online.sessions_of(player.id):
            other.inbox.put(Farewell("replaced", "You have connected from somewhere else."))
    player = player or await hub.auth.enrol(session.visitor, hello)
    session.check_open()
    hub.online.identify(session, player.id)
    if hello.resume:
        for state in sorted(games, key=partial(_urgency, hub, player)):
            with suppress(Refusal):
                return player, await go_to(hub, session, player, state.code, sit=False)
    return player, None


async def create(hub: Hub, session: Session, player: Player, request: Create) -> str:
    table = await hub.create(player, request)
    session.go_to(table, player)
    return table.state.code


async def go_to(
    hub: Hub, session: Session, player: Player, code: str, *, sit: bool, start_if_full: bool = False
) -> str:
    """Go to a table: to your own seat if you have one there, else to sit down or to watch."""
    code = codes.table_in(code) or code
    async with hub.locked(code) as table:
        table = _allowed(hub, session, player, table, code)
        session.check_open()
        state = table.state
        if player.id not in state.holders:
            seated = seating.joined(state, player) if sit else None
            if sit or state.private:
                _check_not_kept_out(table, player)
            if seated:
                limit = seat_limit(player.id, hub.limits.tables_per_player)
                await table.commit(seated, quietly=True, also=[limit])
        elif (borrowed := state.borrowed_by(player.id)) is not None:
            owner = state.humans[borrowed]
            if owner.player in table.presence.inboxes:  # The disk has yet to take the loan's end.
                raise Refusal("not_seated", f"{owner.name} is back in that seat.")
        session.go_to(table, player)
        with suppress(Refusal):  # They are at the table, so this is no refusal.
            last_of_a_rematch = start_if_full or player.id in state.held
            if last_of_a_rematch and table.state.stage == "waiting" and table.state.is_full:
                await table.commit(seating.started(table.state))
            await settle(table)
        return table.state.code


def _urgency(hub: Hub, player: Player, state: TableState) -> tuple[bool, int, float]:
    """Live games first, then slow ones that wait for this player, the nearest deadline first."""
    own = listing.own(state, player.id, hub.shared)
    if not state.slow:
        is_stale = state.updated + hub.timing.unload < hub.clock.unix()
        return state.adjourned, 2 if is_stale else 0, 0
    if own.your_turn or own.your_vote:
        return False, 1, own.deadline or inf
    return state.adjourned, 2, 0


def _allowed(hub: Hub, session: Session, player: Player, table: Table | None, code: str) -> Table:
    """Guesses at codes are limited, but not a way to a public table or to your own."""
    if table and (
        not table.state.private or player.id in (*table.state.holders, *table.state.held)
    ):
        return table
    hub.auth.check_guess(session.visitor, "table code")
    if not table:
        hub.missed.fetch_soon([player.id])  # It may be theirs, and just found to be damaged.
        hub.auth.wrong_guess(session.visitor, "table code")
        raise Refusal("no_such_table", f"There is no table {quoted(codes.tidy(code))} here.")
    return table


def _check_not_kept_out(table: Table, player: Player) -> None:
    if (left := table.kept_out_until.get(player.id, 0) - table.shared.uptime.now()) > 0:
        wait = f"You can go there again in {counted(ceil(left), 'second')}."
        raise Refusal("removed", f"You were removed from that table. {wait}")
