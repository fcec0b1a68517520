"""Who gets in, and as whom."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import Clock
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.players.devices import HOST, Device, LinkCode, LinkCodes
from bertha_core.hub.players.family import Family
from bertha_core.hub.players.offered_keys import OfferedKeys
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.rate import Allowance
from bertha_core.protocol import codes
from bertha_core.protocol.replies import PeekReply
from bertha_core.protocol.requests import Hello, NameTaken
from bertha_core.protocol.sanitize import inert
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")


class _Admission(NamedTuple):
    """What a visitor's way in leaves behind: they got past the phrase, or have a sponsor."""

    past_phrase: bool = False
    sponsor: str | None = None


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
        self.keys = OfferedKeys(clock)
        self._journal, self._roster, self.family = journal, roster, family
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

    def is_worth_trying(self, key: str, user: str) -> bool:
        """Whether to log in with an unlisted key, for a client that gives up after its last one.

        It is if the phrase or a link could let it in, and no better key is known to follow.
        """
        if (follower := self.keys.followers.get(key)) and self.welcomes_key(follower):
            return False
        return not self.family.keys_only or self.links.expects_a_device or codes.is_link(user)

    # Sponsors: the host, or a listed key, can let a device past the key list.

    def is_sponsored(self, device: Device | None) -> bool:
        if device is None:
            return False
        owners = [self._roster.by_device(device), *self._roster.sharing(device.proof)]
        return any(owner and self._can_sponsor(owner.sponsors.get(device.id)) for owner in owners)

    def sponsor_of(self, player: Player) -> str | None:
        """Whatever admitted the player, if it still can. Their own link lasts as long."""
        candidates = (*player.keys, player.sponsor, *player.sponsors.values())
        return next(filter(self._can_sponsor, candidates), None)

    def _can_sponsor(self, sponsor: str | None) -> bool:
        if sponsor == HOST:
            return True
        owner = self._roster.by_key(sponsor)
        return bool(owner and not owner.banned and self.family.lists(sponsor))

    def needs_phrase(self, player: Player) -> bool:
        """Whether their code would be asked for it: they came while the server was open."""
        family = self.family
        is_known = player.admitted or family.made_up or self.sponsor_of(player)
        return family.phrase is not None and not is_known

    # Saying hello.

    def peek(self, visitor: Visitor, token: str | None) -> PeekReply:
        """Whom the code names, and who plays on this device. It changes nothing."""
        if visitor.household in self.bans:
            raise _banned(visitor)
        named = self._named_by(visitor, token) if token else None
        if token and not named and not self._is_invitation(visitor, token):
            raise _unknown_code(_code_in(token))
        current = self._roster.by_device(visitor.device)
        others = sorted(player.name for player in self._roster.sharing(visitor.browser))
        return PeekReply(
            named.name if named else None, current.name if current else None, tuple(others)
        )

    async def recognise(
        self, visitor: Visitor, hello: Hello, vouched_for: Player | None = None
    ) -> Player | None:
        """The player that the visitor proves to be, or None for a newcomer who may enter.

        `vouched_for` is the player whom an organiser has agreed that they are.
        """
        player = self._roster.by_device(visitor.device)
        if visitor.household in self.bans or (player and player.banned):
            raise _banned(visitor)
        named = vouched_for or self._sharer(visitor, hello.name)
        wrong_code = None
        if hello.token is not None and not self._is_invitation(visitor, hello.token):
            named = self._named_by(visitor, hello.token)
            wrong_code = None if named else _unknown_code(_code_in(hello.token))
        player = None if wrong_code else (named or player)
        link = self._link_in(visitor, hello.token, hello.invite)
        admission = self._admit(visitor, hello, player, link, is_vouched=bool(vouched_for))
        if wrong_code:
            raise wrong_code
        if player is None:
            return None
        if player.banned:
            raise _banned(visitor)
        await self._remember(visitor, player, link, admission.sponsor)
        admitted = player.admitted or admission.past_phrase
        return await self._roster.update(player.id, admitted=admitted)

    async def enrol(self, visitor: Visitor, hello: Hello) -> Player:
        if hello.name is None:
            raise Refusal("name_needed", "You are new here, so give a name.")
        # One at a time, or a crowd would all pass the check before any of them was counted.
        async with self._enrolling:
            self._newcomers.check(visitor.household)
            link = self._link_in(visitor, hello.token, hello.invite)
            admission = self._admit(visitor, hello, None, link)  # Its code may have been used.
            if hello.exact and (holder := self._roster.by_name(inert(hello.name[:200]))):
                raise NameTaken(holder.name)
            with self._spending(link):
                player = await self._roster.enrol(
                    hello.name,
                    visitor.device,
                    exact=hello.exact,
                    admitted=admission.past_phrase,
                    sponsor=admission.sponsor,
                )
            self._newcomers.spend(visitor.household)
        return player

    async def remember_key(self, visitor: Visitor, player: Player) -> None:
        if visitor.key is None:
            raise Refusal("no_key", "This device has no key to remember.")
        await self.give_device(visitor, player, self.sponsor_of(player))

    async def give_device(self, visitor: Visitor, player: Player, sponsor: str | None) -> None:
        """Make the visitor's device log in as this player, if they have one."""
        if not (device := visitor.device):
            return
        former = self._roster.by_key(visitor.key)
        if former and former.id != player.id and await self._journal.open_tables(former.id):
            raise Refusal(
                "key_in_use", f"This device has a game going as {former.name}. Leave it first."
            )
        # A listed key needs no sponsor, and with one it would outlast its place on the list.
        sponsor = None if self.family.lists(visitor.key) else sponsor
        await self._roster.give_device(player.id, device, sponsor)

    async def _remember(
        self, visitor: Visitor, player: Player, link: LinkCode | None, sponsor: str | None
    ) -> None:
        """A one-use code makes any device the player's. Any other code does so for a browser."""
        if link and visitor.device is None:
            message = "This device has no key to link. Use your own command on it instead."
            raise Refusal("no_key", message)
        if link and (link.player or not self.is_sponsored(visitor.device)):
            with self._spending(link):
                await self.give_device(visitor, player, link.sponsor)
        elif visitor.browser and (sponsor or visitor.browser not in player.browsers):
            await self.give_device(visitor, player, sponsor)

    def _named_by(self, visitor: Visitor, token: str) -> Player | None:
        """The player whose code or link this is. If it is nobody's, it counts as a guess."""
        if self._is_invitation(visitor, token):
            return None
        self.check_guess(visitor, "personal code")
        link = self._link_in(visitor, token)
        player = self._roster.get(link.player) if link else self._roster.by_token(_code_in(token))
        if player is None:
            self.wrong_guess(visitor, "personal code")
        return player

    def _sharer(self, visitor: Visitor, name: str | None) -> Player | None:
        """The player of this name, if they can switch back to the visitor's browser."""
        player = self._roster.by_name(inert(name[:200])) if name else None
        return player if player and visitor.browser in player.shared else None

    def _is_invitation(self, visitor: Visitor, token: str) -> bool:
        if link := self._link_in(visitor, token):
            return link.player is None
        code = _code_in(token)
        return codes.is_invitation(code) and not self._roster.by_token(code)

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

    def _admit(
        self,
        visitor: Visitor,
        hello: Hello,
        player: Player | None,
        link: LinkCode | None,
        *,
        is_vouched: bool = False,
    ) -> _Admission:
        """Find the visitor's way in, or refuse them."""
        family = self.family
        if family.is_open:
            return _Admission()
        if family.phrase is not None and self._passes_phrase(visitor, hello, player):
            return _Admission(past_phrase=True)
        if family.lists(visitor.key):
            return _Admission()
        if link and self._can_sponsor(link.sponsor):
            return _Admission(sponsor=link.sponsor)
        code = _code_in(hello.token or "")
        # A personal code is short, so it does not pass a key list that stands alone.
        is_enough = codes.is_link(code) or (bool(code) and not family.keys_only)
        is_proved = is_vouched or (is_enough and self._roster.by_token(code) == player)
        if player and is_proved and (sponsor := self.sponsor_of(player)):
            return _Admission(sponsor=sponsor)
        if self.is_sponsored(visitor.device):
            return _Admission(sponsor=None if player else self._sponsor_of_browser(visitor))
        if hello.invite is not None and link is None and family.keys_only:
            self.wrong_guess(visitor, "personal code")
        raise self._refusal(visitor, hello)

    def _sponsor_of_browser(self, visitor: Visitor) -> str | None:
        """Someone new on a shared tablet is let in by whatever let the tablet in."""
        sharers = self._roster.sharing(visitor.browser)
        return next(filter(None, map(self.sponsor_of, sharers)), None)

    def _passes_phrase(self, visitor: Visitor, hello: Hello, player: Player | None) -> bool:
        family = self.family
        known = [player, *self._roster.sharing(visitor.browser)]
        if any(each and (each.admitted or family.made_up) for each in known):
            return True
        if family.one_house and visitor.in_house:
            return True
        if not (given := _phrases_in(hello)):
            return False
        self.check_guess(visitor, "phrase")
        if any(map(family.is_phrase, given)):
            return True
        self.wrong_guess(visitor, "phrase")
        return False

    def _refusal(self, visitor: Visitor, hello: Hello) -> Refusal:
        if self.family.keys_only:
            if visitor.key:
                self.keys.note_refused(visitor.key, visitor.address)
            else:
                log.warning("unlisted key from %s: it has none", visitor.address)
            return _not_family(visitor.device)
        if hello.phrase is None:
            return Refusal("phrase_needed", "This server is private. Give the join phrase.")
        return Refusal("wrong_phrase", "That is not the join phrase. Ask the host for it.")


def _code_in(token: str) -> str:
    return codes.token_in(token) or token


def _phrases_in(hello: Hello) -> list[str]:
    """The phrase that was typed, and any invitation's code."""
    tokens = (_code_in(each) for each in (hello.token, hello.invite) if each)
    typed = [] if hello.phrase is None else [hello.phrase]
    return [*typed, *filter(codes.is_invitation, tokens)]


def _banned(visitor: Visitor) -> Refusal:
    log.warning("banned visitor from %s", visitor.address)
    return Refusal("banned", "The host has barred you from this server.")


def _unknown_code(code: str) -> Refusal:
    if codes.is_link_code(code):
        return Refusal("bad_token", "That link has been used, or is too old. Get a fresh one.")
    if codes.is_token(code):
        return Refusal(
            "bad_token", "That code has a slip in it, or has been replaced. Check each letter."
        )
    return Refusal(
        "bad_token", "That link was replaced, or is cut short. Ask an organiser for yours."
    )


def _not_family(device: Device | None) -> Refusal:
    if device is None:
        way_in = "Ask its host to add your key. If you have none, ssh-keygen makes one."
    elif device.kind == "browser":
        way_in = "Open your own link, or ask someone who plays here for an invitation."
    else:
        way_in = f"Ask its host to add your key, {device.id}, or for a link to your player."
    return Refusal("not_family", f"This server is private. {way_in}")
