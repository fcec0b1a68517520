"""A player's devices (SSH keys and browsers), and the codes that let a new one in once."""

import hashlib
from typing import Literal, NamedTuple

from msgspec.structs import replace

from bertha_core.hub.clock import Clock
from bertha_core.protocol import codes
from bertha_core.store.saved import Player

# The sponsor of a device that the host let in. Any other sponsor is a listed key's fingerprint.
HOST = "host"
# For a code that is sent to somebody else, who may not read it until the evening.
SENT_SECONDS = 24 * 3600
_INVITATIONS_PER_SPONSOR = 20


class Device(NamedTuple):
    """A key or a browser. `proof` is the key's fingerprint, or the hash of the cookie."""

    kind: Literal["key", "browser"]
    proof: str

    @property
    def id(self) -> str:
        """What a player sees and names it by."""
        if self.kind == "key":
            return self.proof
        return "browser-" + hashlib.sha256(self.proof.encode()).hexdigest()[:12]


def devices_of(player: Player) -> list[Device]:
    """Every device from which one can play as them, a browser that they share included."""
    keys = [Device("key", key) for key in player.keys]
    return keys + [Device("browser", browser) for browser in (*player.browsers, *player.shared)]


def with_device(player: Player, device: Device, sponsor: str | None) -> Player:
    """A device that the player has already keeps its sponsor, unless it is given another."""
    if sponsor:
        player = replace(player, sponsors=player.sponsors | {device.id: sponsor})
    if device.proof in (*player.keys, *player.browsers):
        return player
    if device.kind == "key":
        return replace(player, keys=(*player.keys, device.proof))
    shared = tuple(each for each in player.shared if each != device.proof)
    return replace(player, browsers=(*player.browsers, device.proof), shared=shared)


def handed_over(player: Player, device: Device) -> Player:
    """Someone else is to play on the device. A key goes, but a browser can be switched back."""
    if device.kind == "key":
        return without_devices(player, device)
    browsers = tuple(each for each in player.browsers if each != device.proof)
    return replace(player, browsers=browsers, shared=(*player.shared, device.proof))


def without_devices(player: Player, *gone: Device) -> Player:
    proofs, ids = {device.proof for device in gone}, {device.id for device in gone}
    return replace(
        player,
        keys=tuple(each for each in player.keys if each not in proofs),
        browsers=tuple(each for each in player.browsers if each not in proofs),
        shared=tuple(each for each in player.shared if each not in proofs),
        own_keys=tuple(each for each in player.own_keys if each not in proofs),
        sponsors={id: each for id, each in player.sponsors.items() if id not in ids},
        used={id: each for id, each in player.used.items() if id not in ids},
        agents={id: each for id, each in player.agents.items() if id not in ids},
    )


class LinkCode(NamedTuple):
    """A one-use code for `player`, or with none for a newcomer.

    On a server with a key list, `sponsor` is who vouches for the device that uses it.
    """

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
