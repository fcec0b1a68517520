"""The listening socket, and the ways in which it departs from asyncssh's defaults."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

import asyncssh
from asyncssh.kex import get_default_kex_algs

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Auth
from bertha_tui.transport.binding import listen_refusal
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.ssh.connections import Connections
from bertha_tui.transport.ssh.login import Client

# A dead connection is found after one interval more than this. TCP repeats a lost probe itself,
# so one with a long wait does as well as several, and wakes an idle server less often.
KEEPALIVE_COUNT = 1
_HANG_UP_SECONDS = 0.3
# Dropbear's client fails unless curve25519 is first. Big groups and RSA are left out, because
# a stranger could ask for them again and again, and each holds up every table.
_KEY_EXCHANGES = ("curve25519-sha256", "mlkem", "ecdh-sha2-nistp", "diffie-hellman-group14-sha256")


@asynccontextmanager
async def listening(
    hosts: Sequence[str],
    port: int,
    keys: Sequence[asyncssh.SSHKey],
    auth: Auth,
    limits: Limits,
    serve: Callable[[Connection], None],
) -> AsyncIterator[int]:
    """Accept logins, and give the port that was bound. An empty host means IPv4 and IPv6."""
    connections, acceptors = Connections(limits), []
    known = [name.decode() for name in get_default_kex_algs()]
    try:
        for host in hosts:
            try:
                acceptor = await asyncssh.listen(
                    host,
                    port,
                    server_factory=lambda: Client(connections, auth, limits, serve),
                    server_host_keys=keys,
                    kex_algs=[n for kind in _KEY_EXCHANGES for n in known if n.startswith(kind)],
                    compression_algs=None,
                    gss_host=None,
                    agent_forwarding=False,
                    x11_forwarding=False,
                    line_editor=False,
                    encoding=None,
                    login_timeout=0,  # Connections times the whole way to a session.
                    keepalive_interval=limits.keepalive_seconds,
                    keepalive_count_max=KEEPALIVE_COUNT,
                    reuse_address=True,
                    backlog=512,
                )
            except OSError as error:
                raise listen_refusal(error, host, port) from None
            acceptors.append(acceptor)
            port = acceptor.get_addresses()[0][1]
        yield port
    finally:
        for acceptor in acceptors:
            acceptor.close()
        # A client that is told to disconnect drops what it has not shown yet, so let it go first.
        with suppress(TimeoutError):
            await asyncio.wait_for(connections.empty.wait(), _HANG_UP_SECONDS)
        for conn in list(connections.open):
            conn.close()
