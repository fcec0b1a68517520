"""What each admin command does, on a running server or on the games of a stopped one."""

import asyncio
import os
from importlib.metadata import version
from pathlib import Path
from time import monotonic

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.hub import Hub, open_hub
from bertha_core.hub.players.family import Family
from bertha_core.store.database import check_not_emptied
from bertha_core.store.saved import Player
from bertha_tui.server import data_folder
from bertha_tui.server.access import family_of
from bertha_tui.server.admin_protocol import AdminReply, AdminRequest, AdminRow
from bertha_tui.server.backup import history, making
from bertha_tui.server.backup.automatic import AutomaticBackups, back_up_before_upgrade
from bertha_tui.server.files import acting_as
from bertha_tui.server.folders import DATABASE
from bertha_tui.server.invitations import Addresses, page_url
from bertha_tui.server.settings import TYPES, Settings, as_served

_LISTINGS = ("tables", "players", "bans")
_CHANGES = (
    "ban",
    "unban",
    "close",
    "new-code",
    "rename",
    "add-key",
    "remove-key",
    "forget",
    "invite",
)
_NEED_THE_KEY_LIST = ("add-key", "remove-key", "invite", "new-code")
# These need no running server.
WHILE_STOPPED = (*_LISTINGS, *_CHANGES, "settings")


class RunningAdmin:
    def __init__(
        self, hub: Hub, addresses: Addresses, backups: AutomaticBackups, run_id: str
    ) -> None:
        self._run_id = run_id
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
            case "link" if not request.subject:
                return AdminReply(_invitation(hub, self._addresses.for_players))
        return await _about_games(hub, self._addresses.for_players, request)

    async def _status(self) -> AdminRow:
        hub, addresses = self._hub, self._addresses
        row: AdminRow = {"version": version("big-bertha"), "pid": os.getpid()}
        row["run"] = self._run_id
        row["minutes up"] = int(monotonic() - self._started) // 60
        row["port"] = addresses.port
        if link := addresses.direct.link():
            row["link"] = link
        row["fingerprint"] = addresses.direct.fingerprint
        row["access"] = "open" if hub.auth.family.is_open else "family only"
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
            player = await hub.admin_players.new_code(subject)
            ended = "The old code and link no longer work, nor any device that they let in."
            if player.keys:
                ended += f" These keys came without them, and stay: {', '.join(player.keys)}."
            return _own_link(hub, address, player, ended)
        case "invite":
            player = await hub.admin_players.invite(subject, request.organiser)
            role = f"{player.name} is an organiser." if player.organiser else ""
            return _own_link(hub, address, player, role)
        case "link":
            player, code = await hub.admin_players.code_for(subject)
            ways = filter(None, (address.command(code), address.link(code=code)))
            advice = f"Give {player.name} this. It works once, within a day:"
            return AdminReply("\n".join([advice, *ways]))
        case "rename":
            return AdminReply(await hub.admin_players.rename(subject, request.value))
        case "add-key":
            return AdminReply(await hub.admin_players.add_key(subject, request.value))
        case "remove-key":
            return AdminReply(await hub.admin_players.remove_key(subject, request.value))
        case "forget":
            return AdminReply(await hub.admin_players.forget(subject))
    raise AssertionError(request.verb)


def _own_link(hub: Hub, address: PublicAddress, player: Player, remark: str) -> AdminReply:
    way = hub.accounts.way_back(None, player)
    link, command = address.link(code=way.secret), address.command(way.code)
    advice = f"Give {player.name} this, and nobody else. It gets them in until it is replaced:"
    lines = [f"{remark} {advice}".strip(), *filter(None, (link, command))]
    row: AdminRow = {"name": player.name, "link": link, "ssh": command}
    return AdminReply("\n".join(lines), [row | {"organiser": player.organiser}])


def _invitation(hub: Hub, address: PublicAddress) -> str:
    """For someone new. Past a key list that stands alone, it lets in one browser."""
    if hub.auth.family.keys_only and not address.link():
        raise Refusal("no_web", "That link is for a browser, so set web_port first.")
    code = hub.admin_players.code_for_newcomer()
    link = address.link(code=code)
    if hub.auth.family.keys_only:
        return f"Send this to one new player. It works once, within a day:\n{link}"
    return "\n".join(filter(None, ["Send this to anyone new:", link, address.command(code)]))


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
    served = as_served(settings)
    if request.verb in _LISTINGS:
        # From a copy, so that looking neither upgrades the database nor needs room beside it.
        with making.failing_as(f"Cannot read {data}"), making.scratch_in(None) as scratch:
            copy = making.copy_of_games(data, scratch)
            return asyncio.run(_with_hub(copy, served, Family(), request))
    family = family_of(served) if request.verb in _NEED_THE_KEY_LIST else Family()
    with acting_as(data.stat().st_uid), data_folder.held(data):
        back_up_before_upgrade(served)
        return asyncio.run(_with_hub(data / DATABASE, served, family, request))


async def _with_hub(
    database: Path, settings: Settings, family: Family, request: AdminRequest
) -> AdminReply:
    address = Addresses(
        settings, settings.port, "", page_url(settings, settings.web_port)
    ).for_players
    async with open_hub(database, settings.limits, family, running=False) as hub:
        return await _about_games(hub, address, request)
