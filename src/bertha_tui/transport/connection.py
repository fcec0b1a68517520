"""One person's connection, over SSH, a WebSocket, the sshd relay or the local terminal."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Protocol

from bertha_core.cpu.share import Share
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.rate import Bucket

log = logging.getLogger("bertha")

# Past this many waiting bytes, in either direction, the faster side waits for the slower.
_HIGH_WATER = 32_768
_CHUNK = 1024
_DEFAULT_SIZE = (80, 24)
# Input that comes this close together is kept as one piece, with one time.
_SAME_MOMENT_SECONDS = 0.005


class Wire(Protocol):
    """The transport under a Connection. `backlog` is the bytes of output not yet sent."""

    def write(self, data: bytes) -> None: ...
    def write_error(self, data: bytes) -> None: ...
    def backlog(self) -> int: ...
    def set_reading(self, reading: bool) -> None: ...
    def finish(self, status: int) -> None: ...
    def abort(self) -> None: ...


@dataclass(frozen=True)
class Login:
    """What the client asked for. `term` is None when it has no terminal."""

    visitor: Visitor
    user: str = ""
    command: str = ""
    term: str | None = None
    env: Mapping[str, str] = field(default_factory=dict)


class Connection:
    """Input to read and output to write, with the limits that keep one client from the rest."""

    def __init__(self, wire: Wire, login: Login, limits: Limits) -> None:
        self.login, self.limits = login, limits
        self.size = _DEFAULT_SIZE
        self.on_resize: Callable[[], None] | None = None
        self.lost = False
        self.share = Share()
        # When the bytes that `read` last gave reached the server, by `time.monotonic()`.
        self.arrival_time = 0.0
        self._wire = wire
        self._input: deque[tuple[float, bytearray]] = deque()
        self._unread = 0
        self._readable = asyncio.Event()
        self._ended = False
        self._reading = True
        self._written = 0
        self._commands = Bucket(2 * limits.requests_per_second, limits.requests_per_second)
        self._stall: asyncio.TimerHandle | None = None

    # The transport calls these.

    def feed(self, data: bytes) -> None:
        if not data:
            return
        now = monotonic()
        if not self._input or now - self._input[-1][0] > _SAME_MOMENT_SECONDS:
            self._input.append((now, bytearray()))
        self._input[-1][1].extend(data)
        self._unread += len(data)
        self._readable.set()
        self._set_reading(self._unread < _HIGH_WATER)

    def feed_eof(self) -> None:
        self._ended = True
        self._readable.set()

    def lose(self) -> None:
        """The client has gone: unread input is dropped, and output goes nowhere."""
        self.lost = True
        if self._stall:
            self._stall.cancel()
        self._input.clear()
        self._unread = 0
        self.feed_eof()

    def resize(self, columns: int, rows: int) -> None:
        """Zero means unknown, which is ordinary from a script."""
        self.size = (
            min(columns or _DEFAULT_SIZE[0], self.limits.max_columns),
            min(rows or _DEFAULT_SIZE[1], self.limits.max_rows),
        )
        if self.on_resize:
            self.on_resize()

    # The front end calls these.

    async def read(self) -> bytes:
        """The next piece of input, or no bytes once the input has ended."""
        if self._input:
            await asyncio.sleep(0)  # One client's flood must not keep the others waiting.
        await self.wait_for_input()
        if self._input:
            await self.share.rest()
        if not self._input:  # The connection may have been lost meanwhile.
            return b""
        self.arrival_time, piece = self._input[0]
        data = bytes(piece[:_CHUNK])
        del piece[:_CHUNK]
        if not piece:
            self._input.popleft()
        self._unread -= len(data)
        self._set_reading(self._unread < _HIGH_WATER)
        return data

    @property
    def unread(self) -> int:
        return self._unread

    async def wait_for_input(self) -> None:
        """Wait until there is something to read, or never will be."""
        while not (self._input or self._ended):
            self._readable.clear()
            await self._readable.wait()

    async def pace(self) -> None:
        """Call before each command, to slow a flood of them to the rate that requests may have."""
        await self._commands.wait()

    def write(self, text: str) -> None:
        if self.lost:
            return
        if self._wire.backlog() > self.limits.output_bytes:
            self._drop()
            return
        data = text.encode(errors="replace")
        self._written += len(data)
        self._wire.write(data)
        if not self._stall:
            self._watch_for_stall(None)

    def complain(self, message: str) -> None:
        """Write one line where the client shows errors."""
        if not self.lost:
            newline = "\n" if self.login.term is None else "\r\n"
            self._wire.write_error((message + newline).encode(errors="replace"))

    @property
    def congested(self) -> bool:
        return not self.lost and self._wire.backlog() > _HIGH_WATER

    async def drain(self) -> None:
        """Wait until the client can take more, and is within its share of the CPU."""
        await self.share.rest()
        # Polled, because a backlog has several layers, and not all of them say when they empty.
        while self.congested:
            await asyncio.sleep(0.1)

    def finish(self, status: int) -> None:
        if not self.lost:
            self.lose()
            self._wire.finish(status)

    def _watch_for_stall(self, taken_before: int | None) -> None:
        """Drop a client that has taken none of its backlog for `stall_seconds`."""
        self._stall = None
        if not self.congested:
            return
        taken = self._written - self._wire.backlog()
        if taken_before is not None and taken <= taken_before:
            self._drop()
        else:
            self._stall = asyncio.get_running_loop().call_later(
                self.limits.stall_seconds, self._watch_for_stall, taken
            )

    def _drop(self) -> None:
        log.warning("dropped %s: it does not read its output", self.login.visitor.address)
        self.lose()
        self._wire.abort()

    def _set_reading(self, reading: bool) -> None:
        if reading != self._reading and not self.lost:
            self._reading = reading
            self._wire.set_reading(reading)
