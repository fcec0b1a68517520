"""Logging in. Any key is accepted and is an identity; no key at all makes a guest."""

import asyncio
import logging
from collections.abc import Callable

import asyncssh

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.ssh.channel import Channel, FrugalChannel
from bertha_tui.transport.ssh.meter import Meter
from bertha_tui.transport.ssh.pending import Crowd

log = logging.getLogger("bertha")

_WINDOW = 65_536
_PACKET = 32_768


class Client(asyncssh.SSHServer):
    """One SSH connection. What is not overridden here, forwarding included, asyncssh refuses."""

    def __init__(self, crowd: Crowd, limits: Limits, serve: Callable[[Connection], None]) -> None:
        self._crowd, self._limits, self._serve = crowd, limits, serve
        self._offered: str | None = None
        self._keyless = False
        self._channels: set[Channel] = set()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self._visitor = Visitor((conn.get_extra_info("peername") or ("unknown",))[0])
        self._meter = Meter(conn, self._visitor.address, self._limits)
        self._crowd.enter(conn, self._visitor)

    def connection_lost(self, exc: Exception | None) -> None:
        self._crowd.leave(self._conn)
        if isinstance(exc, asyncssh.ConnectionLost) and "keepalive" in exc.reason:
            log.info("dropped %s: it has stopped answering", self._visitor.address)

    def begin_auth(self, username: str) -> bool:
        # `ssh -o BatchMode=yes` with no key tries no method at all, so `guest` needs none.
        guest = username.lower() == "guest"
        self._keyless |= guest
        return not guest

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # Also called for a key that is only offered, unsigned: it proves nothing yet.
        self._offered = key.get_fingerprint()
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._keyless = True
        return True  # In, with no prompt.

    def auth_completed(self) -> None:
        # With no keyless way taken, only a signature by the last key offered can have got here.
        self._visitor = Visitor(self._visitor.address, None if self._keyless else self._offered)

    def session_requested(self) -> tuple[FrugalChannel, Channel]:
        if len(self._channels) >= self._limits.max_channels:
            raise asyncssh.ChannelOpenError(
                asyncssh.OPEN_RESOURCE_SHORTAGE,
                f"One connection can have at most {self._limits.max_channels} sessions.",
            )
        channel = Channel(self._visitor, self._limits, self._meter, self._changed, self._serve)
        self._channels.add(channel)
        loop = asyncio.get_running_loop()
        carrier = FrugalChannel(
            self._conn, loop, True, False, False, 0, 0, None, "", _WINDOW, _PACKET
        )
        return carrier, channel

    def _changed(self, channel: Channel) -> None:
        if channel.closed:
            self._channels.discard(channel)
        if any(each.in_use for each in self._channels):
            self._crowd.settle(self._conn)
        else:
            self._crowd.idle(self._conn)
