"""What a player can ask about themselves, and what becomes of a device that is theirs no more."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.clock import Clock
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.devices import Device, devices_of
from bertha_core.hub.players.online import Online, Visit
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.views import DeviceView
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

# The key list is a file that the host edits, so nothing says when it has changed.
_SPONSOR_CHECK_SECONDS = 2


@dataclass
class Accounts:
    """Answers a player's requests about their preferences, codes and devices."""

    _journal: Journal
    _roster: Roster
    _auth: Auth
    _online: Online
    _tasks: Tasks
    _clock: Clock
    # Takes a connection from its table, if it is at one.
    _step_out: Callable[[Visit], None]

    async def answer(
        self, visit: Visit, player: Player, request: ask.PlayerRequest
    ) -> replies.Reply:
        auth, roster, visitor = self._auth, self._roster, visit.visitor
        match request:
            case ask.SetPrefs(changes):
                return replies.PrefsReply((await roster.set_prefs(player.id, changes or {})).prefs)
            case ask.GetWayBack():
                return self.way_back(visit, player)
            case ask.GetLinkCode():
                sponsor = self._sponsor(visit, player)
                admits = sponsor is not None or not auth.family.keys_only
                return replies.LinkCodeReply(auth.links.for_player(player.id, sponsor), admits)
            case ask.GetInviteCode() if auth.family.keys_only:
                sponsor = self._sponsor(visit, player)
                code = auth.links.for_newcomer(sponsor) if sponsor else None
                return replies.InviteCodeReply(code, needed=True, once=True)
            case ask.GetInviteCode():
                return replies.InviteCodeReply(auth.family.invitation, not auth.family.is_open)
            case ask.RememberKey():
                await auth.remember_key(visitor, player)
                return replies.Reply()
            case ask.GetDevices():
                views = (_device_view(player, each, visitor) for each in devices_of(player))
                return replies.DevicesReply(tuple(views))
            case ask.RemoveDevice(wanted):
                device = next(
                    (each for each in devices_of(player) if each.id == wanted.strip()), None
                )
                if device is None:
                    raise Refusal("no_such_device", f"You have no device {quoted(wanted, 60)}.")
                await self.remove_device(player, device)
                return replies.Reply()
            case ask.SignOut():
                await self._sign_out(visitor, player)
                return replies.Reply()

    def way_back(self, visit: Visit | None, player: Player) -> replies.WayBackReply:
        auth, key = self._auth, visit.visitor.key if visit else None
        return replies.WayBackReply(
            player.token,
            player.link,
            auth.family.keys_only,
            auth.needs_phrase(player),
            new_key=key is not None and self._roster.by_key(key) is None,
            invitation=auth.family.invitation,
        )

    async def welcome(self, visit: Visit, player: Player, table: str | None) -> replies.HelloReply:
        """The answer to a hello that has been accepted."""
        await self.note_visit(visit)
        self.end_others_in_browser(visit.visitor, player.id)
        if self._auth.is_sponsored(visit.visitor.device):
            self._tasks.start(self._watch_sponsor(visit))
        token = None if visit.visitor.key in player.keys else player.token
        return replies.HelloReply(replies.PROTOCOL, player.name, table, token)

    async def note_visit(self, visit: Visit) -> None:
        """Store that the player and their device were seen just now, and where they were."""
        visitor = visit.visitor
        if player := self._roster.get(visit.player_id):
            with suppress(Refusal):  # A full disk keeps nobody out.
                await self._roster.note_visit(player.id, visitor.device, visitor.agent)
                await self._roster.update(player.id, bookmark=self._online.bookmark(player))

    async def remove_device(self, player: Player, device: Device) -> None:
        """Forget the device and those that it sponsored, and end their connections and codes."""
        gone = await self._roster.remove_device(player.id, device)
        self._auth.links.withdraw(player=player.id, sponsor=device.id)
        for visit in list(self._online.visits):
            if (visit.player_id, visit.visitor.device) in gone:
                message = "This device has been removed. Your games are saved."
                self.dismiss(visit, Farewell("device_removed", message))

    async def _sign_out(self, visitor: Visitor, player: Player) -> None:
        if not (visitor.browser and visitor.device):
            raise Refusal("no_browser", "Only a browser can switch between its players.")
        await self._roster.hand_over(player.id, visitor.device)
        self.end_others_in_browser(visitor, None)

    def end_others_in_browser(self, visitor: Visitor, player: str | None) -> None:
        """A browser has one player at a time, so no tab may be left showing another's hand."""
        for visit in list(self._online.visits):
            is_same_browser = visitor.browser and visit.visitor.browser == visitor.browser
            if is_same_browser and visit.player_id not in (None, player):
                self.dismiss(visit, Farewell("switched", "Someone else is playing on this device."))

    def _sponsor(self, visit: Visit, player: Player) -> str | None:
        """The connection's key, if it is the player's own and on the key list."""
        key = visit.visitor.key
        return key if key in player.keys and self._auth.family.lists(key) else None

    async def _watch_sponsor(self, visit: Visit) -> None:
        """End the connection if the key that vouched for its device leaves the key list."""
        auth, visitor = self._auth, visit.visitor
        while visit.is_open and (player := self._roster.get(visit.player_id)):
            if not (auth.is_sponsored(visitor.device) or auth.family.lists(visitor.key)):
                if auth.family.lists_key and not (auth.family.phrase and player.admitted):
                    message = "The key that let this device in has left the family's list."
                    self.dismiss(visit, Farewell("device_removed", message))
                return
            await self._clock.sleep(_SPONSOR_CHECK_SECONDS)

    def dismiss(self, visit: Visit, farewell: Farewell) -> None:
        self._online.close(visit)  # At once: a request may be waiting behind the farewell.
        self._step_out(visit)
        visit.inbox.put(farewell)


def _device_view(player: Player, device: Device, visitor: Visitor) -> DeviceView:
    id, is_current = device.id, device == visitor.device
    return DeviceView(id, device.kind, player.used.get(id), is_current, player.agents.get(id, ""))
