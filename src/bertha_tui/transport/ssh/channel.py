"""An SSH session channel, as the wire under a Connection."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress

import asyncssh
from asyncssh.packet import SSHPacket

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor
from bertha_tui.transport.connection import Connection, Login
from bertha_tui.transport.ssh.meter import Meter
from bertha_tui.transport.variables import TERMINAL_VARIABLES

_WINDOW = 65_536
_PACKET = 32_768


class FrugalChannel(asyncssh.SSHServerChannel[bytes]):
    """asyncssh keeps a client's variables whole. This keeps a little of the terminal's own."""

    def __init__(self, conn: asyncssh.SSHServerConnection) -> None:
        super().__init__(
            conn,
            asyncio.get_running_loop(),
            allow_pty=True,
            accept_env=(),
            set_env={},
            line_editor=False,
            line_echo=False,
            line_history=0,
            max_line_length=0,
            encoding=None,
            errors="",
            window=_WINDOW,
            max_pktsize=_PACKET,
        )

    def _process_env_request(self, packet: SSHPacket) -> bool:
        name, value = packet.get_string(), packet.get_string()
        if name.decode(errors="replace") in TERMINAL_VARIABLES:
            self._env[name] = value[:100]
        return True


class Channel(asyncssh.SSHServerSession[bytes]):
    """Subsystems, SFTP among them, are refused by asyncssh's default."""

    def __init__(
        self,
        visitor: Visitor,
        limits: Limits,
        meter: Meter,
        changed: Callable[["Channel"], None],
        serve: Callable[[Connection], None],
    ) -> None:
        self.in_use = self.closed = False
        self._visitor, self._limits, self._meter = visitor, limits, meter
        self._changed, self._serve = changed, serve
        self._connection: Connection | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._chan = chan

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
        self._meter.count_session()
        sent = chan.get_environment_bytes()
        env = {name.decode(): value.decode(errors="replace") for name, value in sent.items()}
        user = chan.get_extra_info("username")
        login = Login(self._visitor, user, chan.get_command() or "", chan.get_terminal_type(), env)
        self._connection = Connection(self, login, self._limits)
        self._connection.resize(*chan.get_terminal_size()[:2])
        self._set_in_use(True)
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
        self.closed = True
        self._set_in_use(False)

    def write(self, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._chan.write(data)

    def write_error(self, data: bytes) -> None:
        with suppress(BrokenPipeError):
            self._chan.write_stderr(data)

    def backlog(self) -> int:
        return self._chan.get_write_buffer_size() + self._meter.backlog()

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._chan.resume_reading()
        else:
            self._chan.pause_reading()

    def finish(self, status: int) -> None:
        self._chan.exit(status)
        # Now, because the channel closes only when the client agrees.
        self._set_in_use(False)

    def abort(self) -> None:
        self._meter.abort()

    def _set_in_use(self, in_use: bool) -> None:
        self.in_use = in_use
        self._changed(self)
