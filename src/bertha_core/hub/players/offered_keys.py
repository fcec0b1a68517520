"""What is remembered of the SSH keys that the key list lacked."""

import logging
from collections.abc import Iterable

from msgspec import Struct

from bertha_core.hub.clock import Clock

log = logging.getLogger("bertha")

_REFUSED_KEYS_KEPT = 20
_FOLLOWERS_KEPT = 1000


class RefusedKey(Struct, frozen=True):
    """A key that the key list lacked. `at` is Unix time."""

    key: str
    address: str
    at: float


class OfferedKeys:
    def __init__(self, clock: Clock) -> None:
        self.refused: list[RefusedKey] = []  # The latest first.
        # For an unlisted key, the better one that its client offered after it.
        self.followers: dict[str, str] = {}
        self._clock = clock

    def note_passed_over(self, unlisted: Iterable[str], follower: str) -> None:
        if len(self.followers) > _FOLLOWERS_KEPT:
            self.followers.clear()
        self.followers.update(dict.fromkeys(unlisted, follower))

    def note_refused(self, key: str, address: str) -> None:
        log.warning("unlisted key from %s: %s", address, key)
        earlier = [each for each in self.refused if each.key != key]
        self.refused = [RefusedKey(key, address, self._clock.unix()), *earlier][:_REFUSED_KEYS_KEPT]
