"""Slows an SSH client that sends too many packets, and drops one that lets the answers pile up."""

import asyncio
import logging
import socket

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.rate import Bucket
from bertha_tui.transport.ssh.undocumented import held_packet_sizes, packets_received, transport_of

log = logging.getLogger("bertha")

# asyncssh is given this much input at a time, so that other connections are served in between.
_SLICE_BYTES = 4096
_MOST_HELD_PACKETS = 1000
_PACKETS_A_SESSION = 100
_SOCKET_BUFFER_BYTES = 65_536


class Throttle(asyncio.Protocol):
    """Takes asyncssh's place as the protocol of a socket, and passes the input on to it."""

    def __init__(self, conn: asyncssh.SSHServerConnection, address: str, limits: Limits) -> None:
        self._conn, self._address, self._limits = conn, address, limits
        self._packets = Bucket(limits.packets_per_second, limits.packets_per_second)
        self._counted = 0
        self._input = bytearray()
        self._transport = transport_of(conn)
        self._transport.set_protocol(self)
        # Left alone, the system would hold megabytes for a stopped reader, and hide them from us.
        raw = self._transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER_BYTES)

    def data_received(self, data: bytes) -> None:
        self._input += data
        self._pass_on_a_slice()

    def eof_received(self) -> None:
        self._conn.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._input.clear()
        self._conn.connection_lost(exc)

    def backlog(self) -> int:
        """Bytes of output that have left their channels, but not yet this process."""
        if self._transport.is_closing():
            return 0
        return self._transport.get_write_buffer_size() + sum(held_packet_sizes(self._conn))

    def count_session(self) -> None:
        """Starting a session takes a client three packets, and the server a whole screen."""
        self._packets.charge(_PACKETS_A_SESSION)

    def _pass_on_a_slice(self) -> None:
        if self._transport.is_closing():
            return
        piece = bytes(self._input[:_SLICE_BYTES])
        del self._input[:_SLICE_BYTES]
        if piece:
            self._conn.data_received(piece)
        delay = self._packets.charge(self._count_new_packets() + len(piece) / _SLICE_BYTES)
        if self._transport.is_closing():
            return
        if len(held_packet_sizes(self._conn)) > _MOST_HELD_PACKETS:
            self._drop("it does not finish its key exchange")
        elif self.backlog() > 2 * self._limits.output_bytes:
            self._drop("it does not read its output")
        elif self._input or delay:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(delay, self._pass_on_a_slice)
        else:
            self._transport.resume_reading()

    def _count_new_packets(self) -> int:
        before, self._counted = self._counted, packets_received(self._conn)
        return self._counted - before if self._counted >= before else self._counted

    def _drop(self, why: str) -> None:
        log.warning("dropped %s: %s", self._address, why)
        self._conn.abort()
