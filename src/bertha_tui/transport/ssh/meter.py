"""Stands between a socket and asyncssh, which answers all that it is sent, at once and without end.

asyncssh has no public way to do this, so its private names are used.
"""

import asyncio
import logging
import socket
from typing import cast

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.rate import Bucket

log = logging.getLogger("bertha")

# Input is handed over this much at a time, with a turn for everyone else in between.
_SLICE = 4096
_MOST_DEFERRED = 1000
_PACKETS_A_SESSION = 100
_SOCKET_BUFFER = 65_536


class Meter(asyncio.Protocol):
    """Slows a client that sends too many packets, and drops one that lets the answers pile up."""

    def __init__(self, conn: asyncssh.SSHServerConnection, address: str, limits: Limits) -> None:
        self._conn, self._address, self._limits = conn, address, limits
        self._packets = Bucket(limits.packets_per_second, limits.packets_per_second)
        self._counted = 0
        self._waiting = bytearray()
        self._transport = cast(asyncio.Transport, conn._transport)
        self._transport.set_protocol(self)
        # Left alone, the system would hold megabytes for a stopped reader, and hide them from us.
        raw = self._transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER)

    def data_received(self, data: bytes) -> None:
        self._waiting += data
        self._hand_over()

    def eof_received(self) -> None:
        self._conn.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._waiting.clear()
        self._conn.connection_lost(exc)

    def backlog(self) -> int:
        """Output beyond the channels: in the socket's buffer, or held for a key exchange."""
        if self._gone:
            return 0
        held = sum(len(part) for _, parts in self._conn._deferred_packets for part in parts)
        return self._transport.get_write_buffer_size() + held

    def count_session(self) -> None:
        """It takes a client three packets to start one, and the server a whole screen."""
        self._packets.charge(_PACKETS_A_SESSION)

    def _drop(self, why: str) -> None:
        log.warning("dropped %s: %s", self._address, why)
        self.abort()

    def abort(self) -> None:
        self._conn.abort()

    @property
    def _gone(self) -> bool:
        return self._conn._transport is None or self._transport.is_closing()

    def _hand_over(self) -> None:
        if self._gone:
            return
        conn, piece = self._conn, bytes(self._waiting[:_SLICE])
        del self._waiting[:_SLICE]
        if piece:
            conn.data_received(piece)
        # The count starts again at each key exchange.
        packets = conn._recv_seq - (self._counted if conn._recv_seq >= self._counted else 0)
        self._counted = conn._recv_seq
        delay = self._packets.charge(packets + len(piece) / _SLICE)
        if self._gone:
            return
        if len(conn._deferred_packets) > _MOST_DEFERRED:
            self._drop("it does not finish its key exchange")
        elif self.backlog() > 2 * self._limits.output_bytes:
            self._drop("it does not read its output")
        elif self._waiting or delay:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(delay, self._hand_over)
        else:
            self._transport.resume_reading()
