"""One SSH session, as the wire under a Connection."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_tui.transport.connection import Connection, Login
from bertha_tui.transport.ssh.throttle import Throttle

_LONGEST_VARIABLE = 100


class ChannelWire(asyncssh.SSHServerSession[bytes]):
    """Subsystems, SFTP among them, are refused by asyncssh's default."""

    def __init__(
        self,
        visitor: Visitor,
        limits: Limits,
        throttle: Throttle,
        serve: Callable[[Connection], None],
        set_in_use: Callable[["ChannelWire", bool], None],
    ) -> None:
        self._visitor, self._limits, self._throttle = visitor, limits, throttle
        self._serve, self._set_in_use = serve, set_in_use
        self._connection: Connection | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._chan, self._conn = chan, chan.get_connection()

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        chan = self._chan
        self._throttle.count_session()
        env = {
            name.decode(): value[:_LONGEST_VARIABLE].decode(errors="replace")
            for name, value in chan.get_environment_bytes().items()
        }
        user = chan.get_extra_info("username")
        login = Login(self._visitor, user, chan.get_command() or "", chan.get_terminal_type(), env)
        self._connection = Connection(self, login, self._limits)
        self._connection.resize(*chan.get_terminal_size()[:2])
        self._set_in_use(self, True)
        self._serve(self._connection)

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
        self._set_in_use(self, False)

    def write(self, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._chan.write(data)

    def write_error(self, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._chan.write_stderr(data)

    def backlog(self) -> int:
        return self._chan.get_write_buffer_size() + self._throttle.backlog()

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._chan.resume_reading()
        else:
            self._chan.pause_reading()

    def finish(self, status: int) -> None:
        self._chan.exit(status)
        # Now, because the channel closes only when the client agrees.
        self._set_in_use(self, False)

    def abort(self) -> None:
        self._conn.abort()
