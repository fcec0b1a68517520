"""What the host can see and do. Nothing here reads a game's cards."""

import logging
from ipaddress import ip_network
from time import time

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.hub import Hub
from bertha_core.hub.players.auth import household
from bertha_core.hub.players.online import Visit
from bertha_core.hub.tables import actions, rematch
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell, Notice
from bertha_core.protocol.sanitize import cleaned
from bertha_core.store import games
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")

# One line of a command's output, by column.
AdminRow = dict[str, str | int | float | list[str] | None]


async def status(hub: Hub) -> AdminRow:
    return {
        "connected": len(hub.online.visits),
        "tables": len(await hub.journal.open_tables()),
        "players": len(hub.roster),
    }


def who(hub: Hub) -> list[AdminRow]:
    return [
        {
            "name": player.name if (player := hub.roster.get(visit.player_id)) else "",
            "address": visit.visitor.address,
            "login": "key" if visit.visitor.key else "guest",
            "table": visit.inbox.table or "",
            "minutes": int(time() - visit.since) // 60,
        }
        for visit in sorted(hub.online.visits, key=lambda visit: visit.since)
    ]


async def tables(hub: Hub) -> list[AdminRow]:
    """Every unfinished table, in memory or not."""
    connected = {table.state.code: len(table.presence.inboxes) for table in hub.directory.loaded}
    return [
        {
            "table": state.code,
            "stage": "adjourned" if state.adjourned else state.stage,
            "listed": "private" if state.private else "public",
            "connected": connected.get(state.code, 0),
            "minutes idle": max(0, int(hub.clock.unix() - state.updated)) // 60,
            "players": ", ".join(state.names),
            "speed": "slow" if state.slow else "live",
        }
        for state in await hub.journal.open_tables()
    ]


def bans(hub: Hub) -> list[AdminRow]:
    names = sorted(player.name for player in hub.roster if player.banned)
    return [
        {"kind": kind, "banned": each}
        for kind, banned in (("player", names), ("address", sorted(hub.auth.bans)))
        for each in banned
    ]


def kick(hub: Hub, subject: str, *, address: bool) -> str:
    name, visits = _connections(hub, subject, address=address)
    if not visits:
        raise Refusal("not_connected", f"{name} is not connected.")
    _dismiss(hub, visits, Farewell("kicked", "The host has disconnected you. Your game is saved."))
    log.info("admin kicked %r", name)
    return f"Disconnected {name}."


async def ban(hub: Hub, subject: str, *, address: bool) -> str:
    await _set_ban(hub, subject, address=address, banned=True)
    name, visits = _connections(hub, subject, address=address)
    _dismiss(hub, visits, Farewell("banned", "The host has barred you from this server."))
    log.info("admin banned %r", name)
    return f"Banned {name}."


async def unban(hub: Hub, subject: str, *, address: bool) -> str:
    name = _household(subject) if address else hub.roster.find(subject).name
    if not (name in hub.auth.bans if address else hub.roster.find(subject).banned):
        raise Refusal("not_banned", f"{name} is not banned.")
    await _set_ban(hub, subject, address=address, banned=False)
    log.info("admin unbanned %r", name)
    return f"{name} can come back."


async def close_table(hub: Hub, code: str) -> str:
    async with hub.directory.locked(code) as table:
        if table is None:
            raise Refusal("no_such_table", f"There is no table {quoted(codes.tidy(code))} here.")
        await table.delete(Notice("closed", "The host has closed this table."))
    log.info("admin closed game %s", table.state.game)
    return f"Closed table {table.state.code}."


def announce(hub: Hub, text: str) -> str:
    line = cleaned(text, "message", hub.limits.chat_length)
    # Not to those who have yet to get in: on a family's server they are shown nothing.
    inside = [visit for visit in hub.online.visits if visit.player_id]
    for visit in inside:
        visit.inbox.put(Notice("announcement", f"From the host: {line}"))
    log.info("admin made an announcement")
    return f"Connections told: {len(inside)}."


async def new_code(hub: Hub, name: str) -> Player:
    """Give a new personal code. Whoever came in on the old is put out, as it may be stolen."""
    player = hub.roster.find(name)
    player = await hub.roster.new_code(player.id)
    _, visits = _connections(hub, player.name, address=False)
    by_code = [visit for visit in visits if visit.visitor.key not in player.keys]
    _dismiss(
        hub, by_code, Farewell("new_code", "Your personal code has changed. Ask the host for it.")
    )
    log.info("admin gave %r a new code", player.name)
    return player


async def forget(hub: Hub, name: str) -> str:
    """Delete a player. Bots take their seats, and finished games lose only the name."""
    player = hub.roster.find(name)
    # Barred first, so that they cannot sit down somewhere while this is under way.
    await hub.roster.update(player.id, banned=True)
    _, visits = _connections(hub, player.name, address=False)
    _dismiss(hub, visits, Farewell("forgotten", "The host has deleted your data."))
    await _forget_at_tables(hub, player)
    await hub.roster.forget(player)
    log.info("admin deleted a player")
    return f"Deleted {player.name}. Earlier backups and logs still have the name."


async def _set_ban(hub: Hub, subject: str, *, address: bool, banned: bool) -> None:
    if not address:
        await hub.roster.update(hub.roster.find(subject).id, banned=banned)
        return
    one = {_household(subject)}
    addresses = hub.auth.bans | one if banned else hub.auth.bans - one
    await hub.journal.save_bans(addresses)
    hub.auth.bans = addresses


def _connections(hub: Hub, subject: str, *, address: bool) -> tuple[str, list[Visit]]:
    if address:
        home = _household(subject)
        return home, [visit for visit in hub.online.visits if visit.household == home]
    player = hub.roster.find(subject)
    return player.name, hub.online.visits_of(player.id)


def _dismiss(hub: Hub, visits: list[Visit], farewell: Farewell) -> None:
    for visit in visits:
        hub.directory.step_out(visit)
        visit.inbox.put(farewell)


def _household(text: str) -> str:
    try:
        network = ip_network(text.strip().partition("%")[0], strict=False)
    except ValueError:
        raise Refusal("bad_address", f"{quoted(text, 50)} is not an IP address.") from None
    if network.prefixlen < (32 if network.version == 4 else 64):
        raise Refusal("bad_address", "Give one IPv4 address, or an IPv6 address or its /64.")
    return household(str(network.network_address))


async def _forget_at_tables(hub: Hub, player: Player) -> None:
    """Give up every seat of the player's, and take their lines out of the chat in memory."""
    for state in await hub.journal.tables_of(player.id):
        await rematch.release(hub.directory, player, state.code)
        async with hub.directory.locked(state.code) as table:
            if table:
                await actions.leave(table, player.id)
    await hub.journal.run(games.remove_chat_by, player.id)
    for table in hub.directory.loaded:
        table.chat.forget(player.id)
