"""The same table anew, with each person's seat held for them until they answer."""

from contextlib import suppress

from msgspec import to_builtins
from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.missed import missed_at
from bertha_core.hub.tables import seating
from bertha_core.hub.tables.directory import Directory
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.events import Message
from bertha_core.protocol.requests import Create
from bertha_core.store import players
from bertha_core.store.saved import Player, Seat


async def accept(directory: Directory, player: Player, old: Table) -> str:
    """Gives the code of the rematch's table. The first player to ask opens it."""
    async with old.lock:
        _check_over(old, player)
        old.rematch = rematch = old.rematch or (await _open(directory, player, old)).state
        declined = tuple(who for who in old.state.declined if who != player.id)
        await old.commit(replace(old.state, rematch=rematch.code, declined=declined))
        return rematch.code


async def decline(directory: Directory, player: Player, old: Table) -> None:
    """Say no to this finished table's rematch, whether or not anyone has asked for it yet."""
    async with old.lock:
        _check_over(old, player)
        if old.rematch:
            await release(directory, player, old.rematch.code)
        await old.commit(replace(old.state, declined=tuple({*old.state.declined, player.id})))


async def pass_on(directory: Directory, table: Table, player: Player, line: str) -> None:
    """Until a rematch starts, the players in its room and on the results hear each other."""
    if table.state.stage == "waiting":
        code = table.state.rematch_of
    else:
        code = table.rematch.code if table.rematch and table.rematch.stage == "waiting" else None
    if code and player.id in table.state.people:
        async with directory.locked(code) as other:
            if other:
                await other.say(player, line, other.state.people)


async def decline_by_leaving(directory: Directory, player: Player, table: Table) -> None:
    state = table.state
    if player.id in state.held:
        await release(directory, player, state.code)
    elif state.stage == "over" and state.seat_of(player.id) is not None:
        with suppress(Refusal):  # A full disk must not keep anyone at a finished table.
            await decline(directory, player, table)


async def release(directory: Directory, player: Player, code: str) -> bool:
    """Free the seat held for the player at this table. False if there is none."""
    async with directory.locked(code) as table:
        if not table or (index := table.state.held.get(player.id)) is None:
            return False
        await table.commit(seating.vacated(table.state, index))
        table.presence.tell_all(Message("left", f"{player.name} is not playing the rematch."))
        return True


def _check_over(old: Table, player: Player) -> None:
    if old.state.stage != "over" or old.state.seat_of(player.id) is None:
        raise Refusal("not_over", "A rematch is for the players of a game that has ended.")


async def _open(directory: Directory, player: Player, old: Table) -> Table:
    was = old.state
    same = Create(
        len(was.seats), to_builtins(was.rules), was.private, was.pace, was.coach, was.clock,
        was.slow, was.level,
    )  # fmt: skip
    seats = [_again(old, seat, player) for seat in was.seats]
    table = await directory.create(player, same, seats, was.code)
    missed = [
        replace(missed_at(table.state, who, "seat_held"), people=(player.id,))
        for who in table.state.held
        if who not in old.presence.inboxes
    ]
    with suppress(Refusal):  # Their seats are held, and their lists of tables show it.
        await old.shared.journal.run(players.add_missed, missed)
    old.shared.missed.fetch_soon(each.player for each in missed)
    return table


def _again(old: Table, seat: Seat | None, asker: Player) -> Seat | None:
    if seat is None or seat.bot:
        return seat and Seat(seat.name, bot=seat.bot)
    if asker.id == seat.player:
        return Seat(asker.name, asker.id)
    player = old.shared.roster.get(seat.person)
    if not player or player.id in old.state.declined:
        return None
    return Seat(player.name, held_for=player.id)
