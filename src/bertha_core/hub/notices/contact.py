"""The `notify` request: a player chooses a route, and proves that a mail address is theirs."""

import hmac
import re

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.clock import Clock
from bertha_core.hub.notices.notices import Notices
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.rate import Allowance
from bertha_core.protocol import codes
from bertha_core.protocol.replies import NotifyReply
from bertha_core.protocol.requests import Notify
from bertha_core.protocol.views import Route
from bertha_core.store.saved import Contact, Player, Unconfirmed

_HOUR, _DAY = 3600, 86_400
_CODE_LENGTH = 6
_TOPIC_LENGTH = 20
# No quoting, comments or routing: nothing that could make one address into two.
_ADDRESS = re.compile(r"[\w'+-]+(\.[\w'+-]+)*@([a-z0-9-]+\.)+[a-z0-9-]+", re.ASCII)


class Contacts:
    def __init__(self, notices: Notices, roster: Roster, clock: Clock) -> None:
        self._notices, self._roster, self._clock = notices, roster, clock
        tomorrow = "That is enough codes for one day. Try again tomorrow."
        self._to_recipient = Allowance(3, _DAY, tomorrow, clock)
        self._from_player = Allowance(5, _DAY, tomorrow, clock)
        later = "The server has mailed many codes lately. Try again later."
        self._from_server = Allowance(20, _HOUR, later, clock)
        self._guesses = Allowance(5, _HOUR, "Too many wrong codes. Try again later.", clock)
        self._tests = Allowance(5, _HOUR, "That is enough tests for now. Try again later.", clock)

    async def answer(self, player: Player, request: Notify) -> NotifyReply:
        if request.by == "none":
            player = await self._roster.update(player.id, contact=None, unconfirmed=None)
            self._notices.wake()
        elif request.by and request.by not in self._notices.senders:
            raise Refusal("no_route", f"The host has not set up notices by {request.by}.")
        elif request.by == "ntfy":
            topic = _address_by("ntfy", player) or new_topic()
            player = await self._turn_on(player, Contact("ntfy", topic))
        elif request.by == "mail" and request.code is not None:
            player = await self._confirm(player, request.code, request.address)
        elif request.by == "mail":
            player = await self._mail_code(player, mail_address(request.address or ""))
        return self._describe(player)

    async def _turn_on(self, player: Player, contact: Contact) -> Player:
        self._tests.spend(player.id)
        player = await self._roster.update(player.id, contact=contact, unconfirmed=None)
        await self._notices.call(player.id, "test")
        return player

    async def _mail_code(self, player: Player, address: str) -> Player:
        if address == _address_by("mail", player):
            return await self._turn_on(player, Contact("mail", address))
        limits = {
            self._to_recipient: _mailbox(address),
            self._from_player: player.id,
            self._from_server: "",
        }
        for allowance, subject in limits.items():
            allowance.check(subject)
        for allowance, subject in limits.items():
            allowance.spend(subject)
        waiting = self._unconfirmed(player)
        # Asked for again, the code stays the same: the first mail may only be slow.
        is_repeat = waiting is not None and waiting.address == address
        code = waiting.code if waiting and is_repeat else codes.new_code(_CODE_LENGTH)
        unconfirmed = Unconfirmed(address, code, self._clock.unix() + _HOUR)
        player = await self._roster.update(player.id, unconfirmed=unconfirmed)
        await self._notices.call(player.id, "confirm")
        return player

    async def _confirm(self, player: Player, code: str, address: str | None) -> Player:
        waiting = self._unconfirmed(player)
        if waiting is None or (address and mail_address(address) != waiting.address):
            raise Refusal("bad_code", "No code is waiting for that address. Ask for a new one.")
        self._guesses.check(player.id)
        if not hmac.compare_digest(codes.tidy(code).encode(), waiting.code.encode()):
            self._guesses.spend(player.id)
            raise Refusal("bad_code", "That is not the code in the mail. Check each letter.")
        return await self._turn_on(player, Contact("mail", waiting.address))

    def _unconfirmed(self, player: Player) -> Unconfirmed | None:
        waiting = player.unconfirmed
        return waiting if waiting and waiting.expires > self._clock.unix() else None

    def _describe(self, player: Player) -> NotifyReply:
        senders, waiting = self._notices.senders, self._unconfirmed(player)
        topic = _address_by("ntfy", player)
        return NotifyReply(
            by=player.contact.route if player.contact else "none",
            routes=tuple(senders),
            topic=topic,
            url=senders["ntfy"].subscription_url(topic) if topic and "ntfy" in senders else None,
            address=_address_by("mail", player),
            unconfirmed=waiting.address if waiting else None,
        )


def mail_address(typed: str) -> str:
    """One plain address, from what people type or paste: `Nana <nana@example.org>` will do."""
    text = typed[:400].strip()
    if pasted := re.fullmatch(r"[^<>@\r\n]*<([^<>]*)>", text):
        text = pasted[1]
    name, _, domain = text.lower().removeprefix("mailto:").rpartition("@")
    try:
        address = f"{name}@{domain.encode('idna').decode()}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        message = f"{quoted(typed, 60)} is not one mail address, such as nana@example.org."
        raise Refusal("bad_address", message)
    return address


def _mailbox(address: str) -> str:
    """The same for all the spellings that commonly reach one person."""
    name, _, domain = address.partition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"


def _address_by(route: Route, player: Player) -> str | None:
    return player.contact.address if player.contact and player.contact.route == route else None


def new_topic() -> str:
    """A topic is as good as a password, and is typed on a phone."""
    return f"bertha-{codes.new_code(_TOPIC_LENGTH).lower()}"
