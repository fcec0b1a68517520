"""An SSH session channel, as the wire under a Connection."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import asyncssh

from bertha_core.hub.door import Visitor
from bertha_core.hub.limits import Limits
from bertha_tui.terminal.connection import Connection, Login
from bertha_tui.terminal.look import TERMINAL_VARIABLES


class Channel(asyncssh.SSHServerSession[bytes]):
    """Subsystems, SFTP among them, are refused by asyncssh's default."""

    def __init__(
        self,
        visitor: Visitor,
        limits: Limits,
        started: Callable[[Connection], None],
        closed: Callable[["Channel"], None],
    ) -> None:
        self._visitor, self._limits, self._started, self._closed = visitor, limits, started, closed
        self._connection: Connection | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._chan = chan
        self._conn = chan.get_connection()

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        chan, sent = self._chan, self._chan.get_environment_bytes()
        env = {
            name: sent[name.encode()][:100].decode(errors="replace")
            for name in TERMINAL_VARIABLES
            if name.encode() in sent
        }
        user = chan.get_extra_info("username")
        login = Login(self._visitor, user, chan.get_command() or "", chan.get_terminal_type(), env)
        self._connection = Connection(self, login, self._limits)
        self._connection.resize(*chan.get_terminal_size()[:2])
        self._started(self._connection)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._connection:
            self._connection.resize(width, height)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._connection:
            self._connection.feed(data)

    def eof_received(self) -> bool:
        if self._connection:
            self._connection.feed_eof()
        return True  # Stay open: replies to the last lines are still to be written.

    def connection_lost(self, exc: Exception | None) -> None:
        if self._connection:
            self._connection.lose()
        self._connection = None
        self._closed(self)

    def write(self, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._chan.write(data)

    def write_error(self, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._chan.write_stderr(data)

    def backlog(self) -> int:
        # A client can grant a huge SSH window and then not read, which fills the socket's buffer.
        transport = self._conn._transport
        queued = transport.get_write_buffer_size() if transport else 0
        return self._chan.get_write_buffer_size() + queued

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._chan.resume_reading()
        else:
            self._chan.pause_reading()

    def finish(self, status: int) -> None:
        self._chan.exit(status)

    def abort(self) -> None:
        self._conn.abort()
