"""The `notify` request: a player chooses a route, and proves that a mail address is theirs."""

import asyncio
import hashlib
import hmac
import re
import secrets
import unicodedata

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.clock import Clock
from bertha_core.hub.notices.notices import Notices
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.rate import Allowance
from bertha_core.protocol import codes
from bertha_core.protocol.replies import NotifyReply
from bertha_core.protocol.requests import Notify
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Route
from bertha_core.store.outbox import Quota
from bertha_core.store.saved import Contact, Player, Unconfirmed

_HOUR, _DAY = 3600, 86_400
_SERVER_QUOTA = Quota("server", 20, _HOUR)
_TOPIC_LENGTH = 20
# No quoting, comments or routing: nothing that could make one address into two.
_ADDRESS = re.compile(r"[\w'+-]+(\.[\w'+-]+)*@([a-z0-9-]+\.)+[a-z0-9-]+", re.ASCII)


class Contacts:
    def __init__(self, notices: Notices, roster: Roster, clock: Clock) -> None:
        self._notices, self._roster, self._clock = notices, roster, clock
        self._changing = asyncio.Lock()
        self._guesses = Allowance(5, _HOUR, "Too many wrong codes. Try again later.", clock)
        self._tests = Allowance(5, _HOUR, "That is enough tests for now. Try again later.", clock)

    async def answer(self, player: Player, request: Notify) -> NotifyReply:
        # One at a time, or two devices at once would each be shown a different topic.
        async with self._changing:
            player = self._roster.get(player.id) or player
            return self._describe(await self._change(player, request))

    async def _change(self, player: Player, request: Notify) -> Player:
        by = request.by
        if by is None and (request.address or request.code):
            by = "mail"
        if by == "none":
            player = await self._roster.update(player.id, contact=None, unconfirmed=None)
            self._notices.wake()
        elif by and by not in self._notices.senders:
            raise Refusal("no_route", f"The host has not set up notices by {by}.")
        elif by == "ntfy":
            self._tests.spend(player.id)
            topic = _address_by("ntfy", player) or new_topic()
            player = await self._turn_on(player, Contact("ntfy", topic))
        elif by == "mail" and request.code is not None:
            player = await self._confirm(player, request.code, request.address)
        elif by == "mail":
            player = await self._mail_code(player, mail_address(request.address or ""))
        return player

    async def _turn_on(self, player: Player, contact: Contact) -> Player:
        player = await self._roster.update(player.id, contact=contact, unconfirmed=None)
        await self._notices.queue(player.id, "test")
        return player

    async def _mail_code(self, player: Player, address: str) -> Player:
        if address == _address_by("mail", player):
            self._tests.spend(player.id)
            return await self._turn_on(player, Contact("mail", address))
        await self._count_code(player, address)
        waiting = self._unconfirmed(player)
        # Asked for again, the code stays the same: the first mail may only be slow.
        code = waiting.code if waiting and waiting.address == address else _new_code()
        unconfirmed = Unconfirmed(address, code, self._clock.unix() + _HOUR)
        player = await self._roster.update(player.id, unconfirmed=unconfirmed)
        await self._notices.queue(player.id, "confirm")
        return player

    async def _count_code(self, player: Player, address: str) -> None:
        quotas = [Quota(_mailbox(address), 3, _DAY), Quota(player.id, 5, _DAY), _SERVER_QUOTA]
        used_up = await self._notices.spend(quotas)
        if used_up == _SERVER_QUOTA:
            raise Refusal("rate_limited", "The server has mailed many codes. Try again in an hour.")
        if used_up:
            raise Refusal("rate_limited", "That is enough codes for one day. Try again tomorrow.")

    async def _confirm(self, player: Player, typed: str, address: str | None) -> Player:
        waiting = self._unconfirmed(player)
        if waiting is None or (address and mail_address(address) != waiting.address):
            raise Refusal("bad_code", "No code is waiting for that address. Ask for a new one.")
        self._guesses.check(player.id)
        digits = re.sub(r"[^0-9]", "", codes.tidy(typed))
        if not hmac.compare_digest(digits, waiting.code):
            self._guesses.spend(player.id)
            raise Refusal("bad_code", "That is not the code in the mail. Check each digit.")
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
            failing=self._notices.are_failing(player.id),
        )


def mail_address(typed: str) -> str:
    """One plain address, from what people type or paste: `Nana <nana@example.org>` will do."""
    text = unicodedata.normalize("NFKC", inert(typed[:400])).strip(" .,;")
    if not text:
        raise Refusal("bad_address", "Give a mail address, such as nana@example.org.")
    if pasted := re.fullmatch(r"[^<>@]*<([^<>]*)>", text):
        text = pasted[1].strip()
    name, _, domain = text.lower().replace("\u2019", "'").removeprefix("mailto:").rpartition("@")
    try:
        address = f"{name}@{domain.encode('idna').decode()}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        message = f"{quoted(typed, 60)} is not one mail address, such as nana@example.org."
        raise Refusal("bad_address", message)
    return address


def _mailbox(address: str) -> str:
    """A hash that is the same for all the spellings of an address that reach one person."""
    name, _, domain = address.partition("@")
    plainest = f"{name.partition('+')[0].replace('.', '')}@{domain}"
    return hashlib.sha256(plainest.encode()).hexdigest()


def _new_code() -> str:
    """Six digits, which a phone offers to fill in from the mail."""
    return str(100_000 + secrets.randbelow(900_000))


def _address_by(route: Route, player: Player) -> str | None:
    return player.contact.address if player.contact and player.contact.route == route else None


def new_topic() -> str:
    """A random ntfy topic. It is as good as a password, and is typed on a phone."""
    return f"bertha-{codes.new_code(_TOPIC_LENGTH).lower()}"
