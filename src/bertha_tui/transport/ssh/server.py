"""Logging in over SSH. Any key is accepted and is an identity; no key at all makes a guest."""

import asyncio
import logging
from collections.abc import Callable

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.visitor import Visitor, is_home_network
from bertha_core.hub.tasks import log_fault
from bertha_tui.transport.agents import ssh_agent
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.pending import Pending
from bertha_tui.transport.ssh.channel import ChannelWire
from bertha_tui.transport.ssh.client_keys import KeyChooser
from bertha_tui.transport.ssh.throttle import Throttle
from bertha_tui.transport.ssh.undocumented import (
    allow_repeated_service_requests,
    discard_passwords,
    prefer_ed25519,
)

log = logging.getLogger("bertha")

# How a connection ends when the network fails, or when a client sends nonsense.
_NOT_OUR_FAULT = (asyncssh.Error, OSError, ValueError)


class OpenConnections:
    """Every SSH connection. Those with no session are limited in number and in time."""

    def __init__(self, limits: Limits) -> None:
        self._visitors: dict[asyncssh.SSHServerConnection, Visitor] = {}
        self._pending = Pending(limits, limits.login_seconds, self._turn_away)

    def add(self, conn: asyncssh.SSHServerConnection, visitor: Visitor) -> None:
        self._visitors[conn] = visitor
        self._pending.add(conn, visitor.household, was_served=False)

    def mark_busy(self, conn: asyncssh.SSHServerConnection) -> None:
        self._pending.discard(conn)

    def mark_idle(self, conn: asyncssh.SSHServerConnection) -> None:
        if conn not in self._pending and conn in self._visitors and not conn.is_closed():
            self._pending.add(conn, self._visitors[conn].household, was_served=True)

    def remove(self, conn: asyncssh.SSHServerConnection) -> None:
        self._pending.discard(conn)
        self._visitors.pop(conn, None)

    async def close(self, patience: float) -> None:
        """A client that is told to disconnect drops what it has not shown, so let it go first."""
        closing = [asyncio.create_task(conn.wait_closed()) for conn in self._visitors]
        if closing:
            await asyncio.wait(closing, timeout=patience)
        for conn in list(self._visitors):
            conn.close()

    def _turn_away(self, conn: asyncssh.SSHServerConnection, why: str) -> None:
        log.warning("login dropped from %s: %s", self._visitors[conn].address, why)
        self.remove(conn)
        conn.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, why)


class SshServer(asyncssh.SSHServer):
    """Serves one connection. What is not overridden here, forwarding included, asyncssh refuses."""

    def __init__(
        self,
        connections: OpenConnections,
        auth: Auth,
        limits: Limits,
        serve: Callable[[Connection], None],
    ) -> None:
        self._connections, self._auth = connections, auth
        self._limits, self._serve = limits, serve
        self._as_guest = False
        self._channels_in_use: set[ChannelWire] = set()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self._visitor = Visitor((conn.get_extra_info("peername") or ("unknown",))[0])
        self._throttle = Throttle(conn, self._visitor.address, self._limits)
        self._keys = KeyChooser(conn, self._auth, self._visitor.address)
        prefer_ed25519(conn)
        allow_repeated_service_requests(conn)
        discard_passwords(conn)
        self._connections.add(conn, self._visitor)

    def connection_lost(self, exc: Exception | None) -> None:
        if isinstance(exc, asyncssh.ConnectionLost) and "keepalive" in exc.reason:
            log.info("dropped %s: it has stopped answering", self._visitor.address)
        elif exc and not isinstance(exc, _NOT_OUR_FAULT):
            log_fault("an SSH connection", exc)  # asyncssh itself would only hang up.
        self._connections.remove(self._conn)
        self._keys.report_refused()

    def begin_auth(self, username: str) -> bool:
        # `ssh -o BatchMode=yes` with no key tries no method at all, so `guest` needs none.
        self._as_guest = username.lower() == "guest"
        return not self._as_guest

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        return self._keys.consider(key.get_fingerprint(), username)

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        return True  # In, with no prompt.

    def password_auth_supported(self) -> bool:
        # Dropbear would ask for a password before trying the method that needs none.
        is_dropbear = "dropbear" in self._conn.get_extra_info("client_version", "")
        return not (self._auth.family.keys_only or is_dropbear)

    def validate_password(self, username: str, password: str) -> bool:
        return True  # It is not looked at: people type their real passwords here.

    def auth_completed(self) -> None:
        key, address = self._keys.finish(), self._visitor.address
        self._visitor = Visitor(
            address,
            None if self._as_guest else key,
            in_house=is_home_network(address),
            agent=ssh_agent(self._conn.get_extra_info("client_version", "")),
        )

    def session_requested(self) -> ChannelWire:
        return ChannelWire(
            self._visitor, self._limits, self._throttle, self._serve, self._set_in_use
        )

    def _set_in_use(self, channel: ChannelWire, in_use: bool) -> None:
        if in_use:
            self._channels_in_use.add(channel)
            self._connections.mark_busy(self._conn)
            return
        self._channels_in_use.discard(channel)
        if not self._channels_in_use:
            self._connections.mark_idle(self._conn)
