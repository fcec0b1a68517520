"""A visitor says that a taken name is theirs, and an organiser who is there says yes or no."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import Clock, Timer
from bertha_core.hub.members import not_organiser
from bertha_core.hub.missed import MissedMessages
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.online import Online, Visit
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.rate import Allowance
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import LET_IN, Message
from bertha_core.protocol.replies import ClaimReply
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import OpenClaim
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")

_LAPSE_SECONDS = 300


@dataclass
class _Claim:
    visit: Visit
    player: str
    lapse: Timer


class Claims:
    """A device's claim outlasts its connection, since a phone locks while its owner waits."""

    def __init__(
        self, roster: Roster, auth: Auth, online: Online, missed: MissedMessages, clock: Clock
    ) -> None:
        self._roster, self._auth, self._online = roster, auth, online
        self._missed, self._clock = missed, clock
        self._open: dict[int, _Claim] = {}
        self._numbers = count(1)
        self._allowance = Allowance(5, 600, "You have asked several times. Wait a while.", clock)

    async def make(self, visit: Visit, request: ask.Claim) -> ClaimReply:
        """Only a visitor who could have come in as someone new may ask."""
        hello = ask.Hello(phrase=request.phrase, invite=request.invite)
        await self._auth.recognise(visit.visitor, hello)
        player = self._roster.by_name(inert(request.name[:200]))
        if not player or player.banned:
            raise Refusal("no_such_player", "That name cannot be had. Choose another.")
        organisers = self._roster.organisers()
        here = [each for each in organisers if self._online.visits_of(each.id)]
        if here:
            self._allowance.spend(visit.household)
            self.withdraw(visit)
            number = next(self._numbers)
            lapsed = Message("not_agreed", "Nobody answered. Ask again, or ask for your own link.")
            lapse = self._clock.call_later(_LAPSE_SECONDS, lambda: self._end(number, lapsed))
            self._open[number] = _Claim(visit, player.id, lapse)
            self._wake_organisers()
        others = [each for each in organisers if each.id != player.id]
        return ClaimReply(player.name, _names(here), _names(others))

    def withdraw(self, visit: Visit) -> None:
        """The visitor has asked again, or has got in another way."""
        for number, claim in list(self._open.items()):
            if _is_from(claim, visit):
                self._end(number, None)

    def name_claimed_by(self, visit: Visit) -> str | None:
        own = (claim.player for claim in self._open.values() if _is_from(claim, visit))
        return player.name if (player := self._roster.get(next(own, None))) else None

    def oldest(self) -> OpenClaim | None:
        for number, claim in self._open.items():
            if player := self._roster.get(claim.player):
                is_connected = bool(self._online.visits_of(player.id))
                return OpenClaim(number, player.name, claim.visit.visitor.agent, is_connected)
        return None

    async def answer(self, organiser: Player, request: ask.Vouch) -> None:
        if not organiser.organiser:
            raise not_organiser()
        claim = self._open.get(request.number)
        if not claim or not (player := self._roster.get(claim.player)):
            raise Refusal("changed", "That has been answered already, or they have given up.")
        if not request.agree:
            self._end(request.number, Message("not_agreed", f"{organiser.name} said no."))
            return
        self._end(request.number, None)
        if player.id != organiser.id:
            await self._missed.tell(player.id, "device_added", organiser)
        sponsor = self._auth.sponsor_of(player) or self._auth.sponsor_of(organiser)
        with suppress(Refusal):  # Such as a key with too many others. This visit is still let in.
            await self._auth.give_device(claim.visit.visitor, player, sponsor)
        log.info("%r let %s in as %r", organiser.name, claim.visit.visitor.address, player.name)
        for visit in self._visits_from(claim):
            visit.vouched_for = player.id
            visit.inbox.put(LET_IN)

    def _end(self, number: int, message: Message | None) -> None:
        claim = self._open.pop(number)
        claim.lapse.cancel()
        if message:
            for visit in self._visits_from(claim):
                visit.inbox.put(message)
        self._wake_organisers()

    def _visits_from(self, claim: _Claim) -> list[Visit]:
        """The claimant's connections that have yet to log in."""
        return [
            each for each in self._online.visits if _is_from(claim, each) and not each.player_id
        ]

    def _wake_organisers(self) -> None:
        for organiser in self._roster.organisers():
            self._online.player_changed(organiser.id)


def _names(players: list[Player]) -> tuple[str, ...]:
    return tuple(sorted(player.name for player in players))


def _is_from(claim: _Claim, visit: Visit) -> bool:
    device = claim.visit.visitor.device
    return visit is claim.visit or (device is not None and visit.visitor.device == device)
