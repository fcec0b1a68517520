"""Connections with no session, before their first or after their last: how many, and how long."""

import asyncio
import logging
from typing import NamedTuple

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor

log = logging.getLogger("bertha")


class _Wait(NamedTuple):
    household: str
    timer: asyncio.TimerHandle
    has_played: bool


class Crowd:
    def __init__(self, limits: Limits) -> None:
        self.connections: dict[asyncssh.SSHServerConnection, Visitor] = {}
        self.empty = asyncio.Event()
        self.empty.set()
        self._limits = limits
        self._pending: dict[asyncssh.SSHServerConnection, _Wait] = {}

    def enter(self, conn: asyncssh.SSHServerConnection, visitor: Visitor) -> None:
        self.connections[conn] = visitor
        self.empty.clear()
        self._wait(conn, "The login took too long.", has_played=False)

    def settle(self, conn: asyncssh.SSHServerConnection) -> None:
        if waiting := self._pending.pop(conn, None):
            waiting.timer.cancel()

    def idle(self, conn: asyncssh.SSHServerConnection) -> None:
        if conn not in self._pending and conn in self.connections and not conn.is_closed():
            self._wait(conn, "The connection was left idle.", has_played=True)

    def leave(self, conn: asyncssh.SSHServerConnection) -> None:
        self.settle(conn)
        self.connections.pop(conn, None)
        if not self.connections:
            self.empty.set()

    def _wait(self, conn: asyncssh.SSHServerConnection, late: str, *, has_played: bool) -> None:
        """At a limit the longest wait is ended, so hanging logins cannot lock a player out."""
        limits, home = self._limits, self.connections[conn].household
        timer = asyncio.get_running_loop().call_later(
            limits.login_seconds, self._turn_away, conn, late
        )
        self._pending[conn] = _Wait(home, timer, has_played)
        queue = sorted(self._pending, key=lambda each: not self._pending[each].has_played)
        alike = [each for each in queue if self._pending[each].household == home]
        if len(alike) > limits.max_pending_per_address:
            self._turn_away(alike[0], "Too many logins at once from your address.")
        elif len(queue) > limits.max_pending:
            self._turn_away(queue[0], "Too many logins at once.")

    def _turn_away(self, conn: asyncssh.SSHServerConnection, why: str) -> None:
        log.warning("login dropped from %s: %s", self.connections[conn].address, why)
        self.leave(conn)
        conn.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, why)
