"""This process's own terminal, as the wire under a Connection."""

import asyncio
import os
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_tui.transport.connection import Connection, Login


class _TerminalWire:
    def __init__(self) -> None:
        self.connection: Connection | None = None

    def write(self, data: bytes) -> None:
        with suppress(OSError):  # The window has been closed.
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()

    def write_error(self, data: bytes) -> None:
        os.write(sys.stderr.fileno(), data)

    def backlog(self) -> int:
        return 0

    def set_reading(self, reading: bool) -> None:
        loop = asyncio.get_running_loop()
        if not reading:
            loop.remove_reader(0)
            return
        try:
            loop.add_reader(0, self._read)
        except PermissionError:  # A plain file cannot be waited on, and never needs to be.
            loop.call_soon(self._read_file)

    def finish(self, status: int) -> None:
        self.set_reading(False)

    def abort(self) -> None:
        self.set_reading(False)

    def _read(self) -> bool:
        assert self.connection
        try:
            data = os.read(0, 4096)
        except OSError:
            data = b""
        if data:
            self.connection.feed(data)
        else:
            self.set_reading(False)
            self.connection.feed_eof()
        return bool(data)

    def _read_file(self) -> None:
        while self._read():
            pass


@contextmanager
def local_connection(user: str, limits: Limits) -> Iterator[Connection]:
    """The terminal is raw within, and as it was found after."""
    interactive = os.isatty(0) and os.isatty(1)
    term = os.environ.get("TERM", "xterm") if interactive else None
    wire = _TerminalWire()
    login = Login(Visitor("local", "local"), user, "", term, os.environ)
    wire.connection = connection = Connection(wire, login, limits)
    wire.set_reading(True)
    if not interactive:
        yield connection
        return
    loop, found = asyncio.get_running_loop(), termios.tcgetattr(0)
    connection.resize(*os.get_terminal_size())
    loop.add_signal_handler(signal.SIGWINCH, lambda: connection.resize(*os.get_terminal_size()))
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        loop.add_signal_handler(number, connection.feed_eof)
    tty.setraw(0)
    try:
        yield connection
    finally:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSADRAIN, found)
