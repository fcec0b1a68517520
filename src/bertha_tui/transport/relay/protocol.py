"""What crosses the relay socket: frames of a kind, a length and a payload."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct

_HEADER = struct.Struct("!BH")
_LONGEST = 65_535
SIZE = struct.Struct("!HH")


class FrameType(IntEnum):
    GREETING = 1
    DATA = 2
    RESIZE = 3
    END = 4
    ERROR = 5
    EXIT = 6


class Greeting(Struct, frozen=True):
    """The first frame: what sshd knows of the login. `port` is the one that sshd answered on."""

    address: str
    port: int
    key: str | None
    command: str
    term: str | None
    size: tuple[int, int]
    env: dict[str, str]


def framed(kind: FrameType, payload: bytes = b"") -> bytes:
    pieces = [payload[at : at + _LONGEST] for at in range(0, len(payload), _LONGEST)] or [b""]
    return b"".join(_HEADER.pack(kind, len(piece)) + piece for piece in pieces)


class FrameReader:
    """Cuts a stream of bytes into frames."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """The frames that these bytes complete."""
        pending = self._pending
        pending += data
        while len(pending) >= _HEADER.size:
            kind, length = _HEADER.unpack_from(pending)
            if len(pending) < (end := _HEADER.size + length):
                return
            payload = bytes(pending[_HEADER.size : end])
            del pending[:end]
            yield kind, payload
