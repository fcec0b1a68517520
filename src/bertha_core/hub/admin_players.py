"""The host's commands for players' names and devices."""

import logging
import sqlite3
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.admin import AdminRow
from bertha_core.hub.players.account import Accounts
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.devices import HOST, Device, devices_of
from bertha_core.hub.players.roster import Roster, unaccented
from bertha_core.hub.tables.directory import Directory
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")


@dataclass
class PlayersAdmin:
    """The host's commands for one player's name, devices and links."""

    _journal: Journal
    _roster: Roster
    _auth: Auth
    _accounts: Accounts
    _directory: Directory

    async def players(self) -> list[AdminRow]:
        finished, unfinished = await self._journal.browse(_games_by_player)
        return [
            {
                "name": player.name,
                "last seen": _local_time(player.last_seen) if player.last_seen else None,
                "games": finished.get(player.id, 0),
                "unfinished": unfinished.get(player.id, 0),
                "devices": [device.id for device in devices_of(player)],
            }
            for player in sorted(self._roster, key=lambda player: unaccented(player.name))
        ]

    def refused_keys(self) -> list[AdminRow]:
        return [
            {"key": each.key, "address": each.address, "at": _local_time(each.at)}
            for each in self._auth.refused_keys
            if not self._auth.welcomes_key(each.key)
        ]

    async def rename(self, name: str, new_name: str) -> str:
        """Rename a player, at unfinished tables too. Finished games keep the old name."""
        player = self._roster.find(name)
        renamed = await self._roster.rename(player.id, new_name)
        for listed in await self._journal.open_tables(player.id):
            async with self._directory.locked(listed.code) as table:
                if table:
                    state = table.state
                    for index, seat in state.humans.items():
                        if seat.player == player.id:
                            state = state.with_seat(index, replace(seat, name=renamed.name))
                    await table.commit(state)
        log.info("admin renamed %r to %r", player.name, renamed.name)
        return f"{player.name} is now {renamed.name}."

    async def add_key(self, name: str, key: str) -> str:
        player, owner = self._roster.find(name), self._roster.by_key(key)
        if owner and owner.id != player.id:
            raise Refusal("key_in_use", f"That key is {owner.name}'s. Remove it from them first.")
        # A listed key needs no sponsor, and must not outlast its line in the list.
        sponsor = None if self._auth.family.lists(key) else HOST
        await self._roster.give_device(player.id, Device("key", key), sponsor)
        log.info("admin gave %r the key %s", player.name, key)
        return f"The key {key} now logs in as {player.name}."

    async def remove_key(self, name: str, device_id: str) -> str:
        """Remove a key or a browser, by the id that `players` shows."""
        player = self._roster.find(name)
        device = next((each for each in devices_of(player) if each.id == device_id), None)
        if device is None:
            raise Refusal("no_such_device", f"{player.name} has no device {quoted(device_id, 60)}.")
        await self._accounts.remove_device(player, device)
        log.info("admin removed %s from %r", device.id, player.name)
        lines = [f"{device.id} is no longer {player.name}'s."]
        if self._auth.family.lists(device.id):
            lines.append("It is still in the key list, so it can come in as someone new.")
        lines.append("If the device was lost, it may know their personal code: see new-code.")
        return "\n".join(lines)

    def link_for(self, name: str) -> tuple[Player, str]:
        player = self._roster.find(name)
        log.info("admin made a link for %r", player.name)
        return player, self._auth.links.for_player(player.id, HOST)

    def link_for_newcomer(self) -> str:
        log.info("admin made a link for someone new")
        return self._auth.links.for_newcomer(HOST)


def _games_by_player(db: sqlite3.Connection) -> tuple[dict[str, int], dict[str, int]]:
    finished = db.execute("SELECT player, count(*) FROM results GROUP BY player")
    unfinished = db.execute("SELECT player, count(*) FROM open_seats GROUP BY player")
    return dict(finished), dict(unfinished)


def _local_time(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(" ", timespec="minutes")
