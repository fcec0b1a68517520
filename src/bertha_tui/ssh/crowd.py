"""Connections that have not started a session yet: how many may wait, and for how long."""

import asyncio
import logging

import asyncssh

from bertha_core.hub.door import Visitor
from bertha_core.hub.limits import Limits

log = logging.getLogger("bertha")


class Crowd:
    def __init__(self, limits: Limits) -> None:
        self.connections: set[asyncssh.SSHServerConnection] = set()
        self._limits = limits
        self._pending: dict[asyncssh.SSHServerConnection, tuple[Visitor, asyncio.TimerHandle]] = {}

    def enter(self, conn: asyncssh.SSHServerConnection, visitor: Visitor) -> None:
        """At a limit the longest wait is ended, so hanging logins cannot lock a player out."""
        limits = self._limits
        alike = [c for c, (who, _) in self._pending.items() if who.household == visitor.household]
        if len(alike) >= limits.max_pending_per_address:
            self._turn_away(alike[0], "Too many logins at once from your address.")
        elif len(self._pending) >= limits.max_pending:
            self._turn_away(next(iter(self._pending)), "Too many logins at once.")
        timer = asyncio.get_running_loop().call_later(
            limits.login_seconds, self._turn_away, conn, "The login took too long."
        )
        self._pending[conn] = (visitor, timer)
        self.connections.add(conn)

    def settle(self, conn: asyncssh.SSHServerConnection) -> None:
        if waiting := self._pending.pop(conn, None):
            waiting[1].cancel()

    def leave(self, conn: asyncssh.SSHServerConnection) -> None:
        self.settle(conn)
        self.connections.discard(conn)

    def _turn_away(self, conn: asyncssh.SSHServerConnection, why: str) -> None:
        log.warning("login dropped from %s: %s", self._pending[conn][0].address, why)
        self.settle(conn)
        conn.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, why)
