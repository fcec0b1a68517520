"""The game's end of the relay. It believes what one user says about keys, and no other user."""

import asyncio
import logging
import pwd
import socket
import struct
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import cast

import msgspec

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_tui.transport.connection import Connection, Login
from bertha_tui.transport.relay.protocol import SIZE, FrameReader, FrameType, Greeting, framed
from bertha_tui.transport.sockets import listening_socket

log = logging.getLogger("bertha")

# Given the connection, and the port on which sshd took it.
Serve = Callable[[Connection, int], None]

_CREDENTIALS = struct.Struct("iII")


def relay_uid(user: str) -> int:
    if not hasattr(socket, "SO_PEERCRED"):
        raise Refusal("relay", "relay_user works only on Linux. Remove that setting.")
    try:
        return pwd.getpwnam(user).pw_uid
    except KeyError:
        message = f"relay_user: this machine has no user {quoted(user)}. Add it with useradd."
        raise Refusal("relay", message) from None


@asynccontextmanager
async def relaying(path: Path, user: str, limits: Limits, serve: Serve) -> AsyncIterator[None]:
    uid = relay_uid(user)
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # Open to all, because the kernel says who has connected.
            listener = stack.enter_context(listening_socket(path, 0o666))
        except OSError as error:
            message = f"Cannot open the relay socket {path}: {error.strerror or error}."
            raise Refusal("relay", message) from None
        server = await asyncio.get_running_loop().create_unix_server(
            lambda: _RelayWire(uid, limits, serve), sock=listener
        )
        with closing(server):
            yield


class _RelayWire(asyncio.Protocol):
    """One relayed login, as the wire under a Connection."""

    def __init__(self, uid: int, limits: Limits, serve: Serve) -> None:
        self._uid, self._limits, self._serve = uid, limits, serve
        self._frames = FrameReader()
        self._connection: Connection | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._deadline = self._abort_later()
        peer = transport.get_extra_info("socket")
        credentials = peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
        _, uid, _ = _CREDENTIALS.unpack(credentials)
        if uid != self._uid:
            log.warning("relay refused for uid %d", uid)
            self.write_error(b"Only the game's relay_user may relay logins.\r\n")
            self.finish(1)

    def data_received(self, data: bytes) -> None:
        try:
            for kind, payload in self._frames.feed(data):
                if not self._transport.is_closing():
                    self._take(kind, payload)
        except (ValueError, msgspec.DecodeError, struct.error):
            log.warning("relay dropped: it is not this version's")
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        if self._connection:
            self._connection.lose()
        self._connection = None

    def _take(self, kind: int, payload: bytes) -> None:
        if self._connection is None:
            said = msgspec.json.decode(payload, type=Greeting)
            self._deadline.cancel()
            visitor = Visitor(said.address, said.key)
            # Everyone comes in as the one user, so its name says nothing about the player.
            login = Login(visitor, "play", said.command, said.term, said.env)
            self._connection = Connection(self, login, self._limits)
            self._connection.resize(*said.size)
            self._serve(self._connection, said.port)
        elif kind == FrameType.DATA:
            self._connection.feed(payload)
        elif kind == FrameType.RESIZE:
            self._connection.resize(*SIZE.unpack(payload))
        elif kind == FrameType.END:
            self._connection.feed_eof()
        else:
            raise ValueError(kind)

    def write(self, data: bytes) -> None:
        self._send(FrameType.DATA, data)

    def write_error(self, data: bytes) -> None:
        self._send(FrameType.ERROR, data)

    def backlog(self) -> int:
        return self._transport.get_write_buffer_size()

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._transport.resume_reading()
        else:
            self._transport.pause_reading()

    def finish(self, status: int) -> None:
        self._send(FrameType.EXIT, bytes([status]))
        self._transport.close()
        self._deadline.cancel()
        self._deadline = self._abort_later()  # Closing waits for a reader, who may never read.

    def abort(self) -> None:
        self._transport.abort()

    def _abort_later(self) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(self._limits.login_seconds, self.abort)

    def _send(self, kind: FrameType, payload: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(framed(kind, payload))
