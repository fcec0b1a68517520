"""A session's way in, and from one table to another."""

from __future__ import annotations

import logging
from contextlib import suppress
from math import ceil
from time import monotonic
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.tables import seating
from bertha_core.hub.tables.table import Table
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.requests import Create, Hello
from bertha_core.store.saved import Player

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub
    from bertha_core.hub.session import Session

log = logging.getLogger("bertha")


def crowding(hub: Hub, session: Session) -> str | None:
    """Why there is no room for this session, if there is none. Earlier sessions come first."""
    earlier = [
        other for other in hub.sessions if other.since <= session.since and other is not session
    ]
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
        for other in hub.sessions:
            if other.player_id == player.id:
                other.inbox.put(Farewell("replaced", "You have connected from somewhere else."))
    player = player or await hub.auth.enrol(session.visitor, hello)
    session.player_id = player.id
    if hello.resume:
        for state in sorted(games, key=lambda state: state.adjourned):
            with suppress(Refusal):
                return player, await go_to(hub, session, player, state.code, sit=False)
    return player, None


async def create(hub: Hub, session: Session, player: Player, request: Create) -> str:
    table = await hub.create(player, request)
    session.go_to(table, player)
    return table.state.code


async def go_to(hub: Hub, session: Session, player: Player, code: str, *, sit: bool) -> str:
    """Go to a table: to your own seat if you have one there, else to sit down or to watch."""
    while True:
        table = await _find(hub, session, player, code)
        async with table.lock:
            if table.closed:  # It left memory while we waited. The journal knows if it is gone.
                continue
            if sit and table.state.seat_of(player.id) is None:
                state = seating.joined(table.state, player)
                _check_not_removed(table, player)
                await hub.check_room_for(player)
                await table.commit(state, quietly=True)
            session.go_to(table, player)
            return table.state.code


async def rematch(hub: Hub, session: Session, player: Player, old: Table) -> str:
    """The first to ask opens the same table anew. It starts when the last of them sits down."""
    async with old.lock:
        was = old.state
        if was.stage != "over" or was.seat_of(player.id) is None:
            raise Refusal("not_over", "A rematch is for the players of a game that has ended.")
        table = await hub.find(old.rematch) if old.rematch else None
        if table is None:
            same = Create(
                len(was.seats), asdict(was.rules), was.private, was.pace, was.coach, was.clock
            )
            bots = [seat.bot for seat in was.seats if seat and seat.bot]
            table = await hub.create(player, same, bots)
            old.rematch = table.state.code
            old.publish()
    await go_to(hub, session, player, table.state.code, sit=True)
    async with table.lock:
        if table.state.stage == "waiting" and None not in table.state.seats and not table.closed:
            with suppress(Refusal):  # The seat is taken, so this is no refusal. The host can start.
                await table.commit(seating.started(table.state))
    return table.state.code


async def _find(hub: Hub, session: Session, player: Player, code: str) -> Table:
    table = await hub.find(code)
    if table and (not table.state.private or table.state.seat_of(player.id) is not None):
        return table
    hub.auth.check_guess(session.visitor, "table code")
    if not table:
        hub.auth.wrong_guess(session.visitor, "table code")
        raise Refusal("no_such_table", f"There is no table {quoted(codes.tidy(code))} here.")
    return table


def _check_not_removed(table: Table, player: Player) -> None:
    """Long enough for the host to start without them, and short enough to forgive a slip."""
    if (left := table.kept_out_until.get(player.id, 0) - monotonic()) > 0:
        wait = f"You can sit there again in {counted(ceil(left), 'second')}."
        raise Refusal("removed", f"You were removed from that table. {wait}")
