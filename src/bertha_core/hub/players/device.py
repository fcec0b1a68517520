"""A player's devices: SSH keys, and browsers known by their cookies."""

import hashlib
from typing import Literal, NamedTuple

from msgspec.structs import replace

from bertha_core.store.saved import Player

# The sponsor of a device that the host let in. Any other sponsor is a listed key's fingerprint.
HOST = "host"


class Device(NamedTuple):
    """`proof` is a key's fingerprint, or the hash of a browser's cookie."""

    kind: Literal["key", "browser"]
    proof: str

    @property
    def id(self) -> str:
        """What a player sees and names it by."""
        if self.kind == "key":
            return self.proof
        return "browser-" + hashlib.sha256(self.proof.encode()).hexdigest()[:12]


def devices_of(player: Player) -> list[Device]:
    keys = [Device("key", key) for key in player.keys]
    return keys + [Device("browser", browser) for browser in player.browsers]


def with_device(player: Player, device: Device, sponsor: str | None) -> Player:
    """A device that the player has already keeps its sponsor, unless it is given another."""
    if sponsor:
        player = replace(player, sponsors=player.sponsors | {device.id: sponsor})
    if device in devices_of(player):
        return player
    if device.kind == "key":
        return replace(player, keys=(*player.keys, device.proof))
    return replace(player, browsers=(*player.browsers, device.proof))


def without_devices(player: Player, *gone: Device) -> Player:
    kept = [device for device in devices_of(player) if device not in gone]
    ids = {device.id for device in kept}
    return replace(
        player,
        keys=tuple(device.proof for device in kept if device.kind == "key"),
        browsers=tuple(device.proof for device in kept if device.kind == "browser"),
        sponsors={id: sponsor for id, sponsor in player.sponsors.items() if id in ids},
        used={id: at for id, at in player.used.items() if id in ids},
    )
