"""What each admin command does, on a running server or on the games of a stopped one."""

import asyncio
import os
from importlib.metadata import version
from pathlib import Path
from time import monotonic

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.hub import Hub, open_hub
from bertha_core.hub.players.auth import Family
from bertha_core.store.database import check_not_emptied
from bertha_tui.server import data_folder, last_start
from bertha_tui.server.access import family_of
from bertha_tui.server.admin_protocol import AdminReply, AdminRequest, AdminRow
from bertha_tui.server.backup import history, making
from bertha_tui.server.backup.automatic import AutomaticBackups, back_up_before_upgrade
from bertha_tui.server.files import acting_as
from bertha_tui.server.folders import DATABASE
from bertha_tui.server.invitations import Addresses
from bertha_tui.server.settings import TYPES, Settings

_LISTINGS = ("tables", "players", "bans")
_CHANGES = ("ban", "unban", "close", "new-code", "rename", "add-key", "remove-key", "forget")
# These need no running server.
WHILE_STOPPED = (*_LISTINGS, *_CHANGES, "settings")


class RunningAdmin:
    def __init__(self, hub: Hub, addresses: Addresses, backups: AutomaticBackups) -> None:
        self._hub, self._addresses, self._backups = hub, addresses, backups
        self._started = monotonic()

    async def answer(self, request: AdminRequest) -> AdminReply:
        hub = self._hub
        match request.verb:
            case "status":
                return AdminReply(rows=[await self._status()])
            case "health":
                if not await hub.journal.can_save():
                    raise Refusal("storage", "The server cannot save a move. Look at its log.")
                return AdminReply("The server can save a move.")
            case "settings":
                return _settings(self._backups.settings, "The running server's settings.")
            case "rescue":
                return AdminReply(str(await self._backups.rescue() or ""))
            case "who":
                return AdminReply("Nobody is connected.", hub.admin.who())
            case "refused":
                return AdminReply("No key has been refused.", hub.admin_players.refused_keys())
            case "kick":
                return AdminReply(hub.admin.kick(request.subject, address=request.address))
            case "announce":
                return AdminReply(hub.admin.announce(request.subject))
            case "link":
                return AdminReply(_link(hub, self._addresses.for_players, request.subject))
        return await _about_games(hub, self._addresses.for_players, request)

    async def _status(self) -> AdminRow:
        hub, addresses = self._hub, self._addresses
        row: AdminRow = {"version": version("big-bertha"), "pid": os.getpid()}
        row["minutes up"] = int(monotonic() - self._started) // 60
        row["port"] = addresses.port
        if link := addresses.direct.link():
            row["link"] = link
        row["fingerprint"] = addresses.direct.fingerprint
        row["access"] = "open" if hub.auth.family == Family() else "family only"
        row["can save"] = "yes" if await hub.journal.can_save() else "no"
        row["last backup"] = history.age_in_words(await self._backups.latest_good())
        if self._backups.failure:
            row["backup failure"] = self._backups.failure
        return {**row, **await hub.admin.status(), **await hub.notices.status()}


async def _about_games(hub: Hub, address: PublicAddress, request: AdminRequest) -> AdminReply:
    subject = request.subject
    match request.verb:
        case "tables":
            return AdminReply("There are no tables.", await hub.admin.tables())
        case "players":
            return AdminReply("There are no players.", await hub.admin_players.players())
        case "bans":
            return AdminReply("Nobody is banned.", hub.admin.bans())
        case "ban":
            return AdminReply(await hub.admin.ban(subject, address=request.address))
        case "unban":
            return AdminReply(await hub.admin.unban(subject, address=request.address))
        case "close":
            return AdminReply(await hub.admin.close_table(subject))
        case "new-code":
            player = await hub.admin.new_code(subject)
            command = address.command(player.token)
            return AdminReply(f"The old code no longer works. Give {player.name} this:\n{command}")
        case "rename":
            return AdminReply(await hub.admin_players.rename(subject, request.value))
        case "add-key":
            return AdminReply(await hub.admin_players.add_key(subject, request.value))
        case "remove-key":
            return AdminReply(await hub.admin_players.remove_key(subject, request.value))
        case "forget":
            return AdminReply(await hub.admin.forget(subject))
    raise AssertionError(request.verb)


def _link(hub: Hub, address: PublicAddress, name: str) -> str:
    """With no name, the link admits somebody new, and only a browser can use it."""
    if not name:
        if not address.link():
            raise Refusal("no_web", "That link is for a browser, so set web_port first.")
        link = address.link(code=hub.admin_players.link_for_newcomer())
        return f"Send this to one new player. It works once, within a day:\n{link}"
    player, code = hub.admin_players.link_for(name)
    ways = [way for way in (address.command(code), address.link(code=code)) if way]
    return "\n".join([f"Give {player.name} this. It works once, within a day:", *ways])


def _settings(settings: Settings, heading: str) -> AdminReply:
    origins, file = settings.sources.origins, settings.sources.file
    rows: list[AdminRow] = [
        {"setting": key, "value": settings.shown(key), "from": origins.get(key, "default")}
        for key in sorted(TYPES, key=lambda key: (key not in origins, key))
    ]
    lines = [f"{heading} Settings file: {file or 'none'}."]
    lines += [f"Warning: {warning}" for warning in settings.sources.warnings]
    return AdminReply("\n".join(lines), rows)


def answer_while_stopped(settings: Settings, request: AdminRequest) -> AdminReply:
    data = settings.data
    if request.verb == "settings":
        return _settings(settings, "No server is running. It would start with these.")
    check_not_emptied(data / DATABASE)
    if not (data / DATABASE).is_file():
        raise Refusal("no_games", f"No server is running on {data}, and it has no games.")
    served = last_start.as_served(settings)
    if request.verb in _LISTINGS:
        # From a copy, so that looking neither upgrades the database nor needs room beside it.
        with making.failing_as(f"Cannot read {data}"), making.scratch_in(None) as scratch:
            copy = making.copy_of_games(data, scratch)
            return asyncio.run(_with_hub(copy, served, Family(), request))
    family = family_of(served) if request.verb.endswith("-key") else Family()
    with acting_as(data.stat().st_uid), data_folder.held(data):
        back_up_before_upgrade(served)
        return asyncio.run(_with_hub(data / DATABASE, served, family, request))


async def _with_hub(
    database: Path, settings: Settings, family: Family, request: AdminRequest
) -> AdminReply:
    address = Addresses(settings, settings.port, "", None).for_players
    async with open_hub(database, settings.limits, family, running=False) as hub:
        return await _about_games(hub, address, request)
