"""What the host can see and do. Nothing here reads a game's cards."""

import logging
from dataclasses import dataclass
from ipaddress import ip_network
from time import time

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.clock import Clock
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.online import Online, Visit
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.players.visitor import household
from bertha_core.hub.tables.directory import Directory
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell, Message
from bertha_core.protocol.sanitize import cleaned
from bertha_core.store.journal import Journal

log = logging.getLogger("bertha")

# One line of a command's output, by column.
AdminRow = dict[str, str | bool | int | float | list[str] | None]


@dataclass
class Admin:
    """The host's commands for connections, tables and bans."""

    _journal: Journal
    _roster: Roster
    _auth: Auth
    _online: Online
    _directory: Directory
    _limits: Limits
    _clock: Clock

    async def status(self) -> AdminRow:
        return {
            "connected": len(self._online.visits),
            "tables": len(await self._journal.open_tables()),
            "players": len(self._roster),
        }

    def who(self) -> list[AdminRow]:
        return [
            {
                "name": player.name if (player := self._roster.get(visit.player_id)) else "",
                "address": visit.visitor.address,
                "login": "key" if visit.visitor.key else "guest",
                "table": visit.inbox.table or "",
                "minutes": int(time() - visit.since) // 60,
            }
            for visit in sorted(self._online.visits, key=lambda visit: visit.since)
        ]

    async def tables(self) -> list[AdminRow]:
        """Every unfinished table, in memory or not."""
        connected = {
            table.state.code: len(table.presence.inboxes) for table in self._directory.loaded
        }
        return [
            {
                "table": state.code,
                "stage": "adjourned" if state.adjourned else state.stage,
                "listed": "private" if state.private else "public",
                "connected": connected.get(state.code, 0),
                "minutes idle": max(0, int(self._clock.unix() - state.updated)) // 60,
                "players": ", ".join(state.names),
                "speed": "slow" if state.slow else "live",
            }
            for state in await self._journal.open_tables()
        ]

    def bans(self) -> list[AdminRow]:
        names = sorted(player.name for player in self._roster if player.banned)
        return [
            {"kind": kind, "banned": each}
            for kind, banned in (("player", names), ("address", sorted(self._auth.bans)))
            for each in banned
        ]

    def kick(self, subject: str, *, address: bool) -> str:
        name, visits = self._connections(subject, address=address)
        if not visits:
            raise Refusal("not_connected", f"{name} is not connected.")
        self._dismiss(
            visits, Farewell("kicked", "The host has disconnected you. Your game is saved.")
        )
        log.info("admin kicked %r", name)
        return f"Disconnected {name}."

    async def ban(self, subject: str, *, address: bool) -> str:
        await self._set_ban(subject, address=address, banned=True)
        name, visits = self._connections(subject, address=address)
        self._dismiss(visits, Farewell("banned", "The host has barred you from this server."))
        log.info("admin banned %r", name)
        return f"Banned {name}."

    async def unban(self, subject: str, *, address: bool) -> str:
        name = _household(subject) if address else self._roster.find(subject).name
        if not (name in self._auth.bans if address else self._roster.find(subject).banned):
            raise Refusal("not_banned", f"{name} is not banned.")
        await self._set_ban(subject, address=address, banned=False)
        log.info("admin unbanned %r", name)
        return f"{name} can come back."

    async def close_table(self, code: str) -> str:
        async with self._directory.locked(code) as table:
            if table is None:
                raise Refusal(
                    "no_such_table", f"There is no table {quoted(codes.tidy(code))} here."
                )
            await table.delete(Message("closed", "The host has closed this table."))
        log.info("admin closed game %s", table.state.game)
        return f"Closed table {table.state.code}."

    def announce(self, text: str) -> str:
        line = cleaned(text, "message", self._limits.chat_length)
        # Not to those who have yet to get in: on a family's server they are shown nothing.
        inside = [visit for visit in self._online.visits if visit.player_id]
        for visit in inside:
            visit.inbox.put(Message("announcement", f"From the host: {line}"))
        log.info("admin made an announcement")
        return f"Connections told: {len(inside)}."

    async def _set_ban(self, subject: str, *, address: bool, banned: bool) -> None:
        if not address:
            await self._roster.update(self._roster.find(subject).id, banned=banned)
            return
        one = {_household(subject)}
        addresses = self._auth.bans | one if banned else self._auth.bans - one
        await self._journal.save_bans(addresses)
        self._auth.bans = addresses

    def _connections(self, subject: str, *, address: bool) -> tuple[str, list[Visit]]:
        if address:
            home = _household(subject)
            return home, [visit for visit in self._online.visits if visit.household == home]
        player = self._roster.find(subject)
        return player.name, self._online.visits_of(player.id)

    def _dismiss(self, visits: list[Visit], farewell: Farewell) -> None:
        for visit in visits:
            self._directory.step_out(visit)
            visit.inbox.put(farewell)


def _household(text: str) -> str:
    try:
        network = ip_network(text.strip().partition("%")[0], strict=False)
    except ValueError:
        raise Refusal("bad_address", f"{quoted(text, 50)} is not an IP address.") from None
    if network.prefixlen < (32 if network.version == 4 else 64):
        raise Refusal("bad_address", "Give one IPv4 address, or an IPv6 address or its /64.")
    return household(str(network.network_address))
