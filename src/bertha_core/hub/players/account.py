"""What a player can ask about themselves, and what becomes of a device that is theirs no more."""

from contextlib import suppress
from typing import TYPE_CHECKING

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.players.device import Device, devices_of
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.views import DeviceView, Profile
from bertha_core.store.saved import Player

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub
    from bertha_core.hub.session import Session

# The key list is a file that the host edits, so nothing says when it has changed.
_SPONSOR_CHECK_SECONDS = 2


def profile(player: Player) -> Profile:
    return Profile(player.name, not player.keys, player.prefs, player.last_rules)


async def answer(session: "Session", player: Player, request: ask.PlayerRequest) -> replies.Reply:
    hub, visitor = session.hub, session.visitor
    auth = hub.auth
    match request:
        case ask.SetPrefs(changes):
            return replies.PrefsReply((await hub.roster.set_prefs(player.id, changes or {})).prefs)
        case ask.GetWayBack():
            needs_phrase = auth.family.phrase is not None and not player.admitted
            new_key = visitor.key is not None and hub.roster.by_key(visitor.key) is None
            return replies.WayBackReply(player.token, auth.family.keys_only, needs_phrase, new_key)
        case ask.GetLinkCode():
            sponsor = _sponsor(session, player)
            admits = sponsor is not None or not auth.family.keys_only
            return replies.LinkCodeReply(auth.links.for_player(player.id, sponsor), admits)
        case ask.GetInviteCode():
            sponsor = _sponsor(session, player)
            code = auth.links.for_newcomer(sponsor) if sponsor and auth.family.keys_only else None
            return replies.InviteCodeReply(code, auth.family.keys_only)
        case ask.RememberKey():
            await auth.remember_key(visitor, player)
            return replies.Reply()
        case ask.GetDevices():
            return replies.DevicesReply(
                tuple(
                    DeviceView(each.id, each.kind, player.used.get(each.id), each == visitor.device)
                    for each in devices_of(player)
                )
            )
        case ask.RemoveDevice(wanted):
            device = next((each for each in devices_of(player) if each.id == wanted.strip()), None)
            if device is None:
                raise Refusal("no_such_device", f"You have no device {quoted(wanted, 60)}.")
            await remove_device(hub, player, device)
            return replies.Reply()
        case ask.Rename(name):
            if await hub.journal.open_tables(player.id):
                raise Refusal("seated", "Finish or leave your games before you change your name.")
            return replies.RenameReply((await hub.roster.rename(player.id, name)).name)


async def welcome(session: "Session", player: Player, table: str | None) -> replies.HelloReply:
    """The answer to a hello that has been accepted."""
    hub, visitor = session.hub, session.visitor
    await note_visit(session)
    if hub.auth.is_sponsored(visitor.device):
        hub.tasks.start(_watch_sponsor(session))
    token = None if visitor.key in player.keys else player.token
    return replies.HelloReply(replies.PROTOCOL, player.name, table, token)


async def note_visit(session: "Session") -> None:
    if session.player_id:
        with suppress(Refusal):  # A full disk keeps nobody out.
            await session.hub.roster.note_visit(session.player_id, session.visitor.device)


async def remove_device(hub: "Hub", player: Player, device: Device) -> None:
    """Forget the device and those that it sponsored, and end their connections and link codes."""
    gone = await hub.roster.remove_device(player.id, device)
    hub.auth.links.withdraw(player=player.id, sponsor=device.id)
    for session in list(hub.sessions):
        if session.player_id and session.visitor.device in gone:
            _dismiss(session, "This device has been removed. Your games are saved.")


def _sponsor(session: "Session", player: Player) -> str | None:
    """The connection's key, if it is the player's own and on the key list."""
    key = session.visitor.key
    return key if key in player.keys and session.hub.auth.family.lists(key) else None


async def _watch_sponsor(session: "Session") -> None:
    auth, visitor = session.hub.auth, session.visitor
    while session in session.hub.sessions and (player := session.player):
        if not (auth.is_sponsored(visitor.device) or auth.family.lists(visitor.key)):
            if auth.family.lists_key and not (auth.family.phrase and player.admitted):
                _dismiss(session, "The key that let this device in has left the family's list.")
            return
        await session.hub.clock.sleep(_SPONSOR_CHECK_SECONDS)


def _dismiss(session: "Session", message: str) -> None:
    session.close()  # At once: a request may be waiting behind the farewell.
    session.inbox.put(Farewell("device_removed", message))
