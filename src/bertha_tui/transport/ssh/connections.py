"""The open SSH connections. Those with no session are limited in number and in time."""

import asyncio
import logging

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor
from bertha_tui.transport.pending import Pending

log = logging.getLogger("bertha")


class Connections:
    def __init__(self, limits: Limits) -> None:
        self.open: dict[asyncssh.SSHServerConnection, Visitor] = {}
        self.empty = asyncio.Event()
        self.empty.set()
        self._pending = Pending(limits, limits.login_seconds, self._turn_away)

    def add(self, conn: asyncssh.SSHServerConnection, visitor: Visitor) -> None:
        self.open[conn] = visitor
        self.empty.clear()
        self._pending.add(conn, visitor.household, was_served=False)

    def mark_busy(self, conn: asyncssh.SSHServerConnection) -> None:
        self._pending.discard(conn)

    def mark_idle(self, conn: asyncssh.SSHServerConnection) -> None:
        if conn not in self._pending and conn in self.open and not conn.is_closed():
            self._pending.add(conn, self.open[conn].household, was_served=True)

    def remove(self, conn: asyncssh.SSHServerConnection) -> None:
        self._pending.discard(conn)
        self.open.pop(conn, None)
        if not self.open:
            self.empty.set()

    def _turn_away(self, conn: asyncssh.SSHServerConnection, why: str) -> None:
        log.warning("login dropped from %s: %s", self.open[conn].address, why)
        self.remove(conn)
        conn.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, why)
