"""The same table anew, with each person's seat held for them until they answer."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tables import announcing, joining, seating
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.events import Notice
from bertha_core.protocol.requests import Create
from bertha_core.store import missed
from bertha_core.store.saved import Player, Seat

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub
    from bertha_core.hub.session import Session


async def accept(hub: Hub, session: Session, player: Player, old: Table) -> str:
    """The first to ask opens the table. It starts when the last of them sits down."""
    async with old.lock:
        _check_over(old, player)
        if not old.rematch or not await hub.find(old.rematch):
            old.rematch = (await _open(hub, player, old)).state.code
            old.left_out.clear()
        old.declined.discard(player.id)
        old.publish()
        code = old.rematch
    return await joining.go_to(hub, session, player, code, sit=True, start_if_full=True)


async def decline(hub: Hub, session: Session, player: Player, code: str | None) -> None:
    """Give up the seat held at the table with this code, or else at this table's rematch."""
    if code is not None:
        if not await release(hub, player, code):
            raise Refusal("no_seat_held", "No seat is being held for you at that table.")
        return
    old = session.here()
    async with old.lock:
        _check_over(old, player)
        if old.rematch:
            await release(hub, player, old.rematch)
        old.declined.add(player.id)
        old.publish()


async def decline_by_leaving(hub: Hub, session: Session, player: Player) -> None:
    state = session.here().state
    if player.id in state.held:
        await release(hub, player, state.code)
    elif state.stage == "over" and state.seat_of(player.id) is not None:
        with suppress(Refusal):  # A full disk must not keep anyone at a finished table.
            await decline(hub, session, player, None)


async def release(hub: Hub, player: Player, code: str) -> bool:
    """Free the seat held for the player at this table. False if there is none."""
    async with hub.locked(code) as table:
        if not table or (index := table.state.held.get(player.id)) is None:
            return False
        await table.commit(seating.vacated(table.state, index))
        table.presence.tell_all(Notice("left", f"{player.name} is not playing the rematch."))
        return True


def _check_over(old: Table, player: Player) -> None:
    if old.state.stage != "over" or old.state.seat_of(player.id) is None:
        raise Refusal("not_over", "A rematch is for the players of a game that has ended.")


async def _open(hub: Hub, player: Player, old: Table) -> Table:
    was = old.state
    same = Create(
        len(was.seats), asdict(was.rules), was.private, was.pace, was.coach, was.clock, was.slow
    )
    table = await hub.create(player, same, [_again(old, seat, player) for seat in was.seats])
    news = [
        replace(announcing.news(table.state, who, "seat_held"), people=(player.id,))
        for who in table.state.held
        if who not in old.presence.inboxes
    ]
    with suppress(Refusal):  # Their seats are held, and their lists of tables show it.
        await hub.journal.run(missed.add, news)
    hub.missed.fetch_soon(each.player for each in news)
    return table


def _again(old: Table, seat: Seat | None, asker: Player) -> Seat | None:
    if seat is None or seat.bot:
        return seat and Seat(seat.name, bot=seat.bot)
    if asker.id in seat.people:
        return Seat(asker.name, asker.id)
    player = old.shared.roster.get(seat.people[-1])
    if not player or player.id in old.declined:
        return None
    return Seat(player.name, held_for=player.id)
