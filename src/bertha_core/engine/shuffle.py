"""Shuffles that anyone who learns the secret can repeat, in any version and any language.

docs/reference/records.md specifies the algorithm. Saved games depend on it, so it can never change.
"""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

from bertha_core.engine.cards import Card

SECRET_BYTES = 32


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


class Shuffler(Struct, frozen=True):
    secret: bytes
    cuts: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return "Shuffler(...)"

    def first_dealer(self, seats: int) -> int:
        return below(seats, self._numbers("dealer"))

    def shuffled(self, cards: Sequence[Card], deal: int, reshuffle: int = 0) -> tuple[Card, ...]:
        """Fisher-Yates, from the last card down."""
        numbers = self._numbers(f"deal {deal} shuffle {reshuffle}")
        order = list(cards)
        for last in range(len(order) - 1, 0, -1):
            other = below(last + 1, numbers)
            order[last], order[other] = order[other], order[last]
        return tuple(order)

    def _numbers(self, purpose: str) -> Iterator[int]:
        cuts = b"".join(hashlib.sha256(cut.encode()).digest() for cut in self.cuts)
        key = hmac.digest(self.secret, cuts, "sha256")
        for block in count():
            yield from struct.unpack(
                ">8I", hmac.digest(key, f"{purpose} {block}".encode(), "sha256")
            )


def below(bound: int, numbers: Iterator[int]) -> int:
    """A number under the bound. Skipping the uneven top of the 32-bit range avoids any bias."""
    limit = 2**32 - 2**32 % bound
    return next(number % bound for number in numbers if number < limit)
