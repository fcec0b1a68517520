"""The listening socket, and the ways in which it departs from asyncssh's defaults."""

import errno
import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import asyncssh

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_tui.ssh.crowd import Crowd
from bertha_tui.ssh.login import Client
from bertha_tui.terminal.connection import Connection

# A dead connection is found after (count + 1) intervals.
KEEPALIVE_SECONDS = 12
KEEPALIVE_COUNT = 3


@asynccontextmanager
async def listening(
    host: str,
    port: int,
    key: asyncssh.SSHKey,
    limits: Limits,
    serve: Callable[[Connection], None],
) -> AsyncIterator[int]:
    """Accept logins, and give the port that was bound. An empty host means IPv4 and IPv6."""
    crowd = Crowd(limits)
    try:
        acceptor = await asyncssh.listen(
            host,
            port,
            server_factory=lambda: Client(crowd, limits, serve),
            server_host_keys=[key],
            # Dropbear's client fails unless this is first in the server's list.
            kex_algs="^curve25519-sha256",
            compression_algs=None,
            gss_host=None,
            agent_forwarding=False,
            x11_forwarding=False,
            line_editor=False,
            encoding=None,
            window=65_536,
            login_timeout=0,  # The crowd times the whole way to a session.
            keepalive_interval=KEEPALIVE_SECONDS,
            keepalive_count_max=KEEPALIVE_COUNT,
            reuse_address=True,
            backlog=512,
        )
    except OSError as error:
        raise Refusal("cannot_listen", _why(error, host, port)) from None
    try:
        yield acceptor.get_port()
    finally:
        acceptor.close()
        for conn in list(crowd.connections):
            conn.close()


def _why(error: OSError, host: str, port: int) -> str:
    if isinstance(error, socket.gaierror):
        return f"Cannot listen on {host}: there is no such address."
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is in use. Stop what is using it, or choose another with --port."
    if error.errno == errno.EACCES:
        return f"Port {port} needs privileges. Use one above 1023, or see `bertha service`."
    cause = os.strerror(error.errno) if error.errno else "it is not an address of this machine"
    return f"Cannot listen on {host or 'any address'}, port {port}: {cause}."
