"""The SSH port, and the options in which it departs from asyncssh's defaults."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import asyncssh
from asyncssh.kex import get_default_kex_algs

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Auth
from bertha_tui.transport import TERMINAL_VARIABLES
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.sockets import listen_refusal
from bertha_tui.transport.ssh.server import OpenConnections, SshServer
from bertha_tui.transport.ssh.undocumented import check_asyncssh

# A dead connection is found after one interval more than this. TCP repeats a lost probe itself,
# so one with a long wait does as well as several, and wakes an idle server less often.
KEEPALIVE_COUNT = 1
_HANG_UP_SECONDS = 0.3
# Each unlisted key in a client's agent is one try.
_MOST_AUTH_TRIES = 50
_WINDOW_BYTES = 65_536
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
    check_asyncssh()
    connections, acceptors = OpenConnections(limits), []
    known = [name.decode() for name in get_default_kex_algs()]
    try:
        for host in hosts:
            try:
                acceptor = await asyncssh.listen(
                    host,
                    port,
                    server_factory=lambda: SshServer(connections, auth, limits, serve),
                    server_host_keys=keys,
                    kex_algs=[n for kind in _KEY_EXCHANGES for n in known if n.startswith(kind)],
                    # Older phone apps sign with SHA-1, and would otherwise come in as guests.
                    pubkey_signature_algs="+ssh-rsa",
                    compression_algs=None,
                    gss_host=None,
                    agent_forwarding=False,
                    x11_forwarding=False,
                    line_editor=False,
                    encoding=None,
                    accept_env=TERMINAL_VARIABLES,
                    window=_WINDOW_BYTES,
                    max_sessions=limits.max_channels,
                    max_auth_tries=_MOST_AUTH_TRIES,
                    # OpenConnections does these two jobs. asyncssh stops counting at the login,
                    # and refuses the newest connection, so hanging ones would keep players out.
                    max_startups=None,
                    login_timeout=0,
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
        await connections.close(_HANG_UP_SECONDS)
