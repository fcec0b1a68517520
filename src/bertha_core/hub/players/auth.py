"""Who gets in, and as whom."""

import asyncio
import hmac
import logging
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network
from time import monotonic

from msgspec import Struct

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.rate import Allowance
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Hello
from bertha_core.protocol.sanitize import folded
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")


class Visitor(Struct, frozen=True):
    """`key` is the fingerprint of a key whose private half the visitor has proved to hold."""

    address: str
    key: str | None = None

    @property
    def household(self) -> str:
        return household(self.address)


def household(address: str) -> str:
    """The unit that limits and bans count by: an IPv4 address, or the /64 of an IPv6 one."""
    try:
        parsed = ip_address(address.partition("%")[0])
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
    return str(parsed)


class Family(Struct, frozen=True):
    """Who may play. With neither a phrase nor a list of keys, anyone; with both, either will do."""

    phrase: str | None = None
    lists_key: Callable[[str], bool] | None = None


class Auth:
    def __init__(
        self, journal: Journal, roster: Roster, family: Family, limits: Limits, timing: Timing
    ) -> None:
        self.bans: set[str] = set()
        self._journal, self._roster, self._family, self._timing = journal, roster, family, timing
        self._links: dict[str, tuple[str, float]] = {}
        self._enrolling = asyncio.Lock()
        self._newcomers = Allowance(
            limits.new_players_per_hour,
            3600,
            "Too many new players have come from your address. Try again in a few minutes.",
        )
        self._guesses = Allowance(
            limits.guesses_per_ten_minutes, 600, "Too many wrong tries. Wait a minute, then retry."
        )

    def check_guess(self, visitor: Visitor, kind: str) -> None:
        """Called before a guess is looked at, so that a refusal tells nothing about it."""
        self._guesses.check(f"{kind} {visitor.household}")

    def wrong_guess(self, visitor: Visitor, kind: str) -> None:
        log.warning("wrong %s from %s", kind, visitor.address)
        self._guesses.spend(f"{kind} {visitor.household}")

    def link_code(self, player: Player) -> str:
        """A code that, used once from another device, adds that device's key to the player."""
        self._links = {
            code: link
            for code, link in self._links.items()
            if link[0] != player.id and link[1] > monotonic()
        }
        code = codes.new_token("link")
        self._links[codes.tidy(code)] = (player.id, monotonic() + self._timing.link)
        return code

    async def recognise(self, visitor: Visitor, hello: Hello) -> Player | None:
        """The player that the visitor proves to be, or None for a newcomer who may enter."""
        player = self._roster.by_key(visitor.key)
        if visitor.household in self.bans or (player and player.banned):
            raise _banned(visitor)
        linking = None
        if hello.token is not None:
            self.check_guess(visitor, "personal code")
            owner, expires = self._links.get(codes.tidy(hello.token), (None, 0))
            linking = self._roster.get(owner) if expires > monotonic() else None
            player = self._roster.by_token(hello.token)
            if not (player or linking):
                self.wrong_guess(visitor, "personal code")
        self._check_family(visitor, hello, player)
        if linking:
            player = await self._link(visitor, linking, hello.token or "")
        if player is None and hello.token is not None:
            raise Refusal("bad_token", "That personal code is not known here. Check each letter.")
        if player and player.banned:
            raise _banned(visitor)
        if player and self._knows_phrase(hello):
            player = await self._roster.update(player.id, admitted=True)
        return player

    async def enrol(self, visitor: Visitor, hello: Hello) -> Player:
        if hello.name is None:
            raise Refusal("name_needed", "You are new here, so give a name.")
        # One at a time, or a crowd would all pass the check before any of them was counted.
        async with self._enrolling:
            self._newcomers.check(visitor.household)
            player = await self._roster.enrol(
                hello.name, visitor.key, exact=hello.exact, admitted=self._knows_phrase(hello)
            )
            self._newcomers.spend(visitor.household)
        return player

    def _check_family(self, visitor: Visitor, hello: Hello, player: Player | None) -> None:
        phrase, lists_key = self._family.phrase, self._family.lists_key
        if lists_key and visitor.key and lists_key(visitor.key):
            return
        if phrase is None:
            if lists_key:
                log.warning("unlisted key from %s", visitor.address)
                raise Refusal("not_family", "This server is private. Ask its host to add your key.")
        elif not (player and player.admitted):
            if hello.phrase is None:
                raise Refusal("phrase_needed", "This server is private. Give the join phrase.")
            self.check_guess(visitor, "phrase")
            if not self._knows_phrase(hello):
                self.wrong_guess(visitor, "phrase")
                raise Refusal("wrong_phrase", "That is not the join phrase. Ask the host for it.")

    def _knows_phrase(self, hello: Hello) -> bool:
        if self._family.phrase is None or hello.phrase is None:
            return False
        return hmac.compare_digest(
            folded(hello.phrase).encode(), folded(self._family.phrase).encode()
        )

    async def _link(self, visitor: Visitor, player: Player, code: str) -> Player:
        if visitor.key is None:
            raise Refusal(
                "no_key", "This device has no key to link. Use your personal command on it instead."
            )
        former = self._roster.by_key(visitor.key)
        if former and former.id != player.id and await self._journal.open_tables(former.id):
            raise Refusal(
                "key_in_use", f"This device has a game going as {former.name}. Leave it first."
            )
        if not self._links.pop(codes.tidy(code), None):
            raise Refusal("bad_token", "That code has just been used.")
        return await self._roster.give_key(player, visitor.key)


def _banned(visitor: Visitor) -> Refusal:
    log.warning("banned visitor from %s", visitor.address)
    return Refusal("banned", "The host has barred you from this server.")
