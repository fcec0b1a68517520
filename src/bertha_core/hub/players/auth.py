"""Who gets in, and as whom."""

import asyncio
import hmac
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, ip_address, ip_network

from msgspec import Struct

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import Clock
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.players.devices import HOST, Device, LinkCode, LinkCodes
from bertha_core.hub.players.roster import Roster, unaccented
from bertha_core.hub.rate import Allowance
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Hello
from bertha_core.protocol.sanitize import inert
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")

_REFUSED_KEYS_KEPT = 20
_FOLLOWERS_KEPT = 1000


class Visitor(Struct, frozen=True):
    """Where a connection comes from, and the device that it has proved to be.

    `key` is the fingerprint of an SSH key that it has signed with. `browser` is the hash of a
    browser's random cookie: that is remembered as a key is, but its player stays a guest.
    `in_house` is true of one who came directly, and not by a proxy, from a private network.
    `agent` says what the device is, such as "Safari on iPhone".
    """

    address: str
    key: str | None = None
    browser: str | None = None
    in_house: bool = False
    agent: str = ""

    @property
    def household(self) -> str:
        return household(self.address)

    @property
    def device(self) -> Device | None:
        if self.key:
            return Device("key", self.key)
        return Device("browser", self.browser) if self.browser else None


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
    """Who may play. With neither a phrase nor a list of keys, anyone; with both, either will do.

    A phrase that the server `made_up` is not asked of known players, nor, while the server is for
    `one_house`, of a visitor in that house.
    """

    phrase: str | None = None
    lists_key: Callable[[str], bool] | None = None
    made_up: bool = False
    one_house: bool = False

    @property
    def keys_only(self) -> bool:
        return self.lists_key is not None and self.phrase is None

    def lists(self, key: str | None) -> bool:
        return bool(key and self.lists_key and self.lists_key(key))


class RefusedKey(Struct, frozen=True):
    """A key that the key list lacked. `at` is Unix time."""

    key: str
    address: str
    at: float


class Auth:
    def __init__(
        self,
        journal: Journal,
        roster: Roster,
        family: Family,
        limits: Limits,
        timing: Timing,
        clock: Clock,
    ) -> None:
        self.bans: set[str] = set()
        self.links = LinkCodes(timing.link, clock)
        self.refused_keys: list[RefusedKey] = []  # The latest first.
        self._journal, self._roster, self.family = journal, roster, family
        self._clock = clock
        self._followers: dict[str, str] = {}
        self._enrolling = asyncio.Lock()
        self._newcomers = Allowance(
            limits.new_players_per_hour,
            3600,
            "Too many new players have come from your address. Try again in a few minutes.",
            clock,
        )
        self._guesses = Allowance(
            limits.guesses_per_ten_minutes,
            600,
            "Too many wrong tries. Wait a minute, then retry.",
            clock,
        )

    def check_guess(self, visitor: Visitor, kind: str) -> None:
        """Called before a guess is looked at, so that a refusal tells nothing about it."""
        self._guesses.check(f"{kind} {visitor.household}")

    def wrong_guess(self, visitor: Visitor, kind: str) -> None:
        log.warning("wrong %s from %s", kind, visitor.address)
        self._guesses.spend(f"{kind} {visitor.household}")

    # Keys, before the login.

    def welcomes_key(self, key: str) -> bool:
        """Whether to log in with this key, rather than hope for a listed one after it."""
        family, device = self.family, Device("key", key)
        if family.lists_key is None or family.lists(key) or self.is_sponsored(device):
            return True
        return family.phrase is not None and self._roster.by_device(device) is not None

    def is_worth_trying(self, key: str) -> bool:
        """Whether to log in with an unlisted key, for a client that gives up after its last one.

        It is if the phrase or a link code could let it in, and no better key is known to follow.
        """
        if (follower := self._followers.get(key)) and self.welcomes_key(follower):
            return False
        return not self.family.keys_only or self.links.expects_a_device

    def note_passed_over(self, unlisted: Iterable[str], follower: str) -> None:
        """A client offered these keys, and then logged in with a better one."""
        if len(self._followers) > _FOLLOWERS_KEPT:
            self._followers.clear()
        self._followers.update(dict.fromkeys(unlisted, follower))

    def note_refused(self, key: str, address: str) -> None:
        log.warning("unlisted key from %s: %s", address, key)
        earlier = [each for each in self.refused_keys if each.key != key]
        latest = RefusedKey(key, address, self._clock.unix())
        self.refused_keys = [latest, *earlier][:_REFUSED_KEYS_KEPT]

    def is_sponsored(self, device: Device | None) -> bool:
        """Whether the host, or a key that is still on the list, let this device in."""
        owner = self._roster.by_device(device)
        return bool(device and owner and self._can_sponsor(owner.sponsors.get(device.id)))

    # Saying hello.

    async def recognise(self, visitor: Visitor, hello: Hello) -> Player | None:
        """The player that the visitor proves to be, or None for a newcomer who may enter."""
        player = self._roster.by_device(visitor.device)
        if visitor.household in self.bans or (player and player.banned):
            raise _banned(visitor)
        link, is_wrong = self._link_in(visitor, hello.token, hello.invite), False
        if hello.token is not None or hello.invite is not None:
            self.check_guess(visitor, "personal code")
            if link and link.player:
                player = self._roster.get(link.player)
                is_wrong = player is None
            elif hello.token is not None and not self._link_in(visitor, hello.token):
                player = self._roster.by_token(_code_in(hello.token))
                is_wrong = player is None
            if is_wrong or (hello.invite is not None and link is None):
                self.wrong_guess(visitor, "personal code")
        self._check_family(visitor, hello, player, link)
        if is_wrong:
            raise _unknown_code(_code_in(hello.token or ""))
        if player is None:
            return None
        if player.banned:
            raise _banned(visitor)
        if link and visitor.device and link.player:
            await self._check_free(visitor.device, player)
        player = await self._remember(visitor, player, link)
        if self._knows_phrase(hello):
            player = await self._roster.update(player.id, admitted=True)
        return player

    async def enrol(self, visitor: Visitor, hello: Hello) -> Player:
        if hello.name is None:
            raise Refusal("name_needed", "You are new here, so give a name.")
        # One at a time, or a crowd would all pass the check before any of them was counted.
        async with self._enrolling:
            self._newcomers.check(visitor.household)
            link = self._link_in(visitor, hello.token, hello.invite)
            self._check_family(visitor, hello, None, link)  # Its code may have been used since.
            if hello.exact and (holder := self._roster.by_name(inert(hello.name[:200]))):
                raise _name_taken(holder.name, keys_only=self.family.keys_only)
            with self._spending(link):
                player = await self._roster.enrol(
                    hello.name,
                    visitor.device,
                    exact=hello.exact,
                    admitted=self._knows_phrase(hello),
                    sponsor=link.sponsor if link else None,
                )
            self._newcomers.spend(visitor.household)
        return player

    async def remember_key(self, visitor: Visitor, player: Player) -> None:
        if visitor.key is None:
            raise Refusal("no_key", "This device has no key to remember.")
        await self._check_free(Device("key", visitor.key), player)
        await self._roster.give_device(player.id, Device("key", visitor.key))

    async def _remember(self, visitor: Visitor, player: Player, link: LinkCode | None) -> Player:
        """A link code makes any device the player's, and a personal code a browser."""
        if visitor.device is None:
            if link:
                message = "This device has no key to link. Use your personal command on it instead."
                raise Refusal("no_key", message)
        elif link and (link.player or not self.is_sponsored(visitor.device)):
            # A listed key needs no sponsor, and with one it would outlast its place on the list.
            sponsor = None if self.family.lists(visitor.key) else link.sponsor
            with self._spending(link):
                return await self._roster.give_device(player.id, visitor.device, sponsor)
        elif visitor.browser and visitor.browser not in player.browsers:
            sponsor = None
            if former := self._roster.by_device(visitor.device):
                sponsor = former.sponsors.get(visitor.device.id)
            return await self._roster.give_device(player.id, visitor.device, sponsor)
        return player

    def _link_in(self, visitor: Visitor, *given: str | None) -> LinkCode | None:
        """The first of these that is a link code which this visitor can use."""
        for text in given:
            link = self.links.find(_code_in(text or ""))
            # Only the host's list lets a new player in over SSH.
            if link and (link.player or visitor.browser):
                return link
        return None

    @contextmanager
    def _spending(self, link: LinkCode | None) -> Iterator[None]:
        if link and not self.links.take(link):
            raise Refusal("bad_token", "That code has just been used.")
        try:
            yield
        except Refusal:
            if link:
                self.links.put_back(link)
            raise

    async def _check_free(self, device: Device, player: Player) -> None:
        former = self._roster.by_device(device)
        if former and former.id != player.id and await self._journal.open_tables(former.id):
            raise Refusal(
                "key_in_use", f"This device has a game going as {former.name}. Leave it first."
            )

    def _check_family(
        self, visitor: Visitor, hello: Hello, player: Player | None, link: LinkCode | None
    ) -> None:
        family = self.family
        if family.lists(visitor.key) or self.is_sponsored(visitor.device):
            return
        if link and self._can_sponsor(link.sponsor):
            return
        if family.keys_only:
            if visitor.key:
                self.note_refused(visitor.key, visitor.address)
            else:
                log.warning("unlisted key from %s: it has none", visitor.address)
            raise _not_family(visitor.device)
        if family.made_up and (player or (family.one_house and visitor.in_house)):
            return
        if family.phrase is not None and not (player and player.admitted):
            if hello.phrase is None:
                raise Refusal("phrase_needed", "This server is private. Give the join phrase.")
            self.check_guess(visitor, "phrase")
            if not self._knows_phrase(hello):
                self.wrong_guess(visitor, "phrase")
                raise Refusal("wrong_phrase", "That is not the join phrase. Ask the host for it.")

    def _can_sponsor(self, sponsor: str | None) -> bool:
        if sponsor == HOST:
            return True
        owner = self._roster.by_key(sponsor)
        return bool(owner and not owner.banned and self.family.lists(sponsor))

    def _knows_phrase(self, hello: Hello) -> bool:
        if self.family.phrase is None or hello.phrase is None:
            return False
        return hmac.compare_digest(
            unaccented(hello.phrase).encode(), unaccented(self.family.phrase).encode()
        )


def _code_in(token: str) -> str:
    return codes.token_in(token) or token


def _banned(visitor: Visitor) -> Refusal:
    log.warning("banned visitor from %s", visitor.address)
    return Refusal("banned", "The host has barred you from this server.")


def _unknown_code(code: str) -> Refusal:
    if codes.is_link_code(code):
        return Refusal("bad_token", "That link has been used, or is too old. Get a fresh one.")
    return Refusal("bad_token", "That personal code is not known here. Check each letter.")


def _name_taken(name: str, *, keys_only: bool) -> Refusal:
    host_gives = "a link" if keys_only else "a new code"
    return Refusal(
        "name_taken",
        f"The name {name} is taken. If it is yours, give your personal code, use Link a device "
        f"on a device that you play on, or ask the host for {host_gives}. "
        "Or choose another name: a guest can then ask their table for their seat back.",
    )


def _not_family(device: Device | None) -> Refusal:
    if device is None:
        way_in = "Ask its host to add your key. If you have none, ssh-keygen makes one."
    elif device.kind == "browser":
        way_in = "Ask its host, or someone who plays here, for a fresh link."
    else:
        way_in = f"Ask its host to add your key, {device.id}, or for a link to your player."
    return Refusal("not_family", f"This server is private. {way_in}")
