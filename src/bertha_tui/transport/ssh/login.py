"""Logging in. Any key is accepted and is an identity; no key at all makes a guest."""

import logging
from collections.abc import Callable

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Auth, Visitor
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.ssh.channel import Channel, FrugalChannel
from bertha_tui.transport.ssh.client_keys import KeyChooser
from bertha_tui.transport.ssh.connections import Connections
from bertha_tui.transport.ssh.filler import send_no_filler
from bertha_tui.transport.ssh.leniency import allow_repeated_service_requests, discard_passwords
from bertha_tui.transport.ssh.meter import Meter
from bertha_tui.transport.ssh.offer import Offer

log = logging.getLogger("bertha")


class Client(asyncssh.SSHServer):
    """One SSH connection. What is not overridden here, forwarding included, asyncssh refuses."""

    def __init__(
        self,
        connections: Connections,
        auth: Auth,
        limits: Limits,
        serve: Callable[[Connection], None],
    ) -> None:
        self._connections, self._auth = connections, auth
        self._limits, self._serve = limits, serve
        self._as_guest = False
        self._channels: set[Channel] = set()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self._visitor = Visitor((conn.get_extra_info("peername") or ("unknown",))[0])
        self._meter = Meter(conn, self._visitor.address, self._limits)
        self._offer = Offer(conn)
        self._keys = KeyChooser(conn, self._auth, self._visitor.address)
        allow_repeated_service_requests(conn)
        discard_passwords(conn)
        send_no_filler(conn)
        self._connections.add(conn, self._visitor)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.remove(self._conn)
        self._offer.cancel()
        self._keys.report_refused()
        if isinstance(exc, asyncssh.ConnectionLost) and "keepalive" in exc.reason:
            log.info("dropped %s: it has stopped answering", self._visitor.address)

    def begin_auth(self, username: str) -> bool:
        # `ssh -o BatchMode=yes` with no key tries no method at all, so `guest` needs none.
        self._as_guest = username.lower() == "guest"
        return not self._as_guest

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        return self._keys.consider(key.get_fingerprint())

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
        key = self._keys.finish()
        self._visitor = Visitor(self._visitor.address, None if self._as_guest else key)

    def session_requested(self) -> tuple[FrugalChannel, Channel]:
        if len(self._channels) >= self._limits.max_channels:
            raise asyncssh.ChannelOpenError(
                asyncssh.OPEN_RESOURCE_SHORTAGE,
                f"One connection can have at most {self._limits.max_channels} sessions.",
            )
        channel = Channel(self._visitor, self._limits, self._meter, self._changed, self._serve)
        self._channels.add(channel)
        return FrugalChannel(self._conn), channel

    def _changed(self, channel: Channel) -> None:
        if channel.closed:
            self._channels.discard(channel)
        if any(each.in_use for each in self._channels):
            self._connections.mark_busy(self._conn)
        else:
            self._connections.mark_idle(self._conn)
