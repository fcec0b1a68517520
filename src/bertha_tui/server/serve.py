"""A running server, from its first printed line to its last goodbye."""

import asyncio
import resource
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

import uvloop

from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.hub import open_hub
from bertha_core.hub.players.auth import Family
from bertha_tui.server.address import own_address, split_address
from bertha_tui.server.admin_server import AdminServer
from bertha_tui.server.dispatch import receive
from bertha_tui.server.folders import DATABASE
from bertha_tui.server.gc_tuning import Collector
from bertha_tui.server.key_list import KeyList
from bertha_tui.server.logs import log_loop_fault, start_logging
from bertha_tui.server.settings import Settings
from bertha_tui.server.web import serving_web
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.relay.server import relaying
from bertha_tui.transport.ssh.hostkey import host_keys
from bertha_tui.transport.ssh.listener import listening

_GOODBYE_SECONDS = 1.0
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(settings: Settings, ready: Callable[[PublicAddress], None]) -> None:
    """Serve until a signal says to stop. `ready` is given the way in to tell people."""
    start_logging()
    _allow_open_files(2 * (settings.max_sessions + 2 * settings.max_pending) + 100)
    uvloop.run(_serve(settings, ready))
    for number in _STOP_SIGNALS:  # A second Ctrl+C must not break into the last tidying up.
        signal.signal(number, signal.SIG_IGN)


async def _serve(settings: Settings, ready: Callable[[PublicAddress], None]) -> None:
    loop, stop, limits = asyncio.get_running_loop(), asyncio.Event(), settings.limits
    loop.set_exception_handler(log_loop_fault)
    for number in _STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            loop.add_signal_handler(number, stop.set)
    keys = KeyList(settings.authorized_keys) if settings.authorized_keys else None
    family = Family(settings.phrase, None if keys is None else keys.lists)
    public = settings.public_address
    host, public_port = split_address(public) if public else (own_address(settings.hosts[0]), None)
    visits: set[asyncio.Task[None]] = set()
    collector = Collector()

    def visit(connection: Connection, sshd_port: int | None = None) -> None:
        way = (
            public_address if sshd_port is None else replace(relayed, port=public_port or sshd_port)
        )
        task = hub.tasks.start(receive(hub, way, connection))
        visits.add(task)
        task.add_done_callback(visits.discard)
        task.add_done_callback(lambda _: collector.visit_ended(len(visits)))

    async with AsyncExitStack() as stack:
        hub = await stack.enter_async_context(open_hub(settings.data / DATABASE, limits, family))
        identity = host_keys(settings.hostkeys)
        port = await stack.enter_async_context(
            listening(settings.hosts, settings.port, identity, hub.auth, limits, visit)
        )
        # With a relay, the public port is sshd's, and so is the host key that players see there.
        outside = port if settings.relay_user else public_port or port
        public_address = PublicAddress(host, outside, identity[0].get_fingerprint())
        url = await stack.enter_async_context(serving_web(settings, hub, host, visit))
        public_address = replace(public_address, url=url)
        relayed = PublicAddress(host, public_port or 22, "", relayed=True, url=url)
        if settings.relay_user:
            await stack.enter_async_context(
                relaying(settings.relay_socket, settings.relay_user, limits, visit)
            )
        facts: dict[str, str | int] = {"port": port, "fingerprint": public_address.fingerprint}
        facts["access"] = "open" if family == Family() else "family only"
        office = AdminServer(
            hub, settings, relayed if settings.relay_user else public_address, facts
        )
        await stack.enter_async_context(office.open())
        ready(public_address)
        await stop.wait()
        hub.say_goodbye()
        if visits:
            await asyncio.wait(visits, timeout=_GOODBYE_SECONDS)


def _allow_open_files(wanted: int) -> None:
    """The usual 1024, or a Mac's 256, would be reached before the limits on connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
