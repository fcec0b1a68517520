"""One-use codes that let a device in: as a player who is here already, or as a newcomer."""

from typing import NamedTuple

from bertha_core.hub.clock import Clock
from bertha_core.hub.players.device import HOST
from bertha_core.protocol import codes

# For a code that is sent to somebody else, who may not read it until the evening.
SENT_SECONDS = 24 * 3600
_INVITATIONS_PER_SPONSOR = 20


class LinkCode(NamedTuple):
    """With no `player` it admits a newcomer. `sponsor` vouches for the device on a key list."""

    code: str
    player: str | None
    sponsor: str | None
    expires: float


class LinkCodes:
    def __init__(self, seconds: float, clock: Clock) -> None:
        self._seconds, self._now = seconds, clock.monotonic
        self._waiting: dict[str, LinkCode] = {}

    def for_player(self, player: str, sponsor: str | None) -> str:
        """A code that makes a device this player's. It replaces their last one."""
        self.withdraw(player=player)
        seconds = SENT_SECONDS if sponsor == HOST else self._seconds
        return self._add(LinkCode(codes.new_token("link"), player, sponsor, self._now() + seconds))

    def for_newcomer(self, sponsor: str) -> str:
        """A code that lets one browser past the key list."""
        earlier = [link for link in self._live() if link.sponsor == sponsor and not link.player]
        if len(earlier) >= _INVITATIONS_PER_SPONSOR:
            self.take(earlier[0])
        code = codes.new_token("invite")
        return self._add(LinkCode(code, None, sponsor, self._now() + SENT_SECONDS))

    def find(self, code: str) -> LinkCode | None:
        link = self._waiting.get(codes.tidy(code))
        return link if link and link.expires > self._now() else None

    def take(self, link: LinkCode) -> bool:
        """Use the code up. False if somebody else just has."""
        return self._waiting.pop(codes.tidy(link.code), None) is not None

    def put_back(self, link: LinkCode) -> None:
        """What the code was taken for has failed."""
        self._add(link)

    def withdraw(self, *, player: str, sponsor: str | None = None) -> None:
        """End the player's code, and any that the sponsor gave out."""
        for link in self._live():
            if link.player == player or (sponsor and link.sponsor == sponsor):
                self.take(link)

    @property
    def expects_a_device(self) -> bool:
        return any(link.player for link in self._live())

    def _live(self) -> list[LinkCode]:
        now = self._now()
        self._waiting = {code: link for code, link in self._waiting.items() if link.expires > now}
        return list(self._waiting.values())

    def _add(self, link: LinkCode) -> str:
        self._waiting[codes.tidy(link.code)] = link
        return link.code
