"""The host's commands for players' names and devices."""

import logging
import sqlite3
from dataclasses import dataclass
from datetime import datetime

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.admin import AdminRow
from bertha_core.hub.members import Members
from bertha_core.hub.players.account import Accounts
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.devices import HOST, Device, devices_of
from bertha_core.hub.players.roster import Roster
from bertha_core.protocol.sanitize import unaccented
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
    _members: Members

    async def players(self) -> list[AdminRow]:
        finished, unfinished = await self._journal.browse(_games_by_player)
        return [
            {
                "name": player.name,
                "last seen": _local_time(player.last_seen) if player.last_seen else None,
                "games": finished.get(player.id, 0),
                "unfinished": unfinished.get(player.id, 0),
                "devices": [device.id for device in devices_of(player)],
                "organiser": "yes" if player.organiser else "no",
            }
            for player in sorted(self._roster, key=lambda player: unaccented(player.name))
        ]

    def refused_keys(self) -> list[AdminRow]:
        return [
            {"key": each.key, "address": each.address, "at": _local_time(each.at)}
            for each in self._auth.keys.refused
            if not self._auth.welcomes_key(each.key)
        ]

    async def rename(self, name: str, new_name: str) -> str:
        player = self._roster.find(name)
        renamed = await self._members.rename(player, new_name)
        log.info("admin renamed %r to %r", player.name, renamed.name)
        return f"{player.name} is now {renamed.name}."

    async def invite(self, name: str, organiser: bool | None) -> Player:
        """With `organiser` None, they stay as they are."""
        player = await self._members.invite(name, None)
        if organiser is None:
            return player
        return await self._roster.update(player.id, organiser=organiser)

    async def code_for(self, name: str) -> tuple[Player, str]:
        """A code that lets one device in as this player, once."""
        player = await self._members.invite(self._roster.find(name).name, None)
        return player, self._auth.links.for_player(player.id, HOST)

    async def new_code(self, name: str) -> Player:
        return await self._members.new_link(self._roster.find(name), None)

    async def forget(self, name: str) -> str:
        await self._members.forget(player := self._roster.find(name))
        return f"Deleted {player.name}. Earlier backups and logs still have the name."

    async def add_key(self, name: str, key: str) -> str:
        player, owner = self._roster.find(name), self._roster.by_key(key)
        if owner and owner.id != player.id:
            raise Refusal("key_in_use", f"That key is {owner.name}'s. Remove it from them first.")
        # A listed key needs no sponsor, and must not outlast its line in the list.
        sponsor = None if self._auth.family.lists(key) else HOST
        player = await self._roster.give_device(player.id, Device("key", key), sponsor)
        await self._roster.update(player.id, own_keys=tuple({*player.own_keys, key}))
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
        lines.append("If the device was lost, it may know their link: see new-code.")
        return "\n".join(lines)

    def code_for_newcomer(self) -> str | None:
        log.info("admin made a link for someone new")
        family = self._auth.family
        return self._auth.links.for_newcomer(HOST) if family.keys_only else family.invitation


def _games_by_player(db: sqlite3.Connection) -> tuple[dict[str, int], dict[str, int]]:
    finished = db.execute("SELECT player, count(*) FROM results GROUP BY player")
    unfinished = db.execute("SELECT player, count(*) FROM open_seats GROUP BY player")
    return dict(finished), dict(unfinished)


def _local_time(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(" ", timespec="minutes")
