"""A running server, from its first printed line to its last goodbye."""

import asyncio
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bertha_core.hub.hub import open_hub
from bertha_core.hub.limits import Limits
from bertha_tui.reception import receive
from bertha_tui.ssh.hostkey import host_key
from bertha_tui.ssh.listener import listening
from bertha_tui.terminal.connection import Connection
from bertha_tui.venue import Venue

DATABASE = "bertha.sqlite3"
_GOODBYE_SECONDS = 1.2


async def serve(
    host: str, port: int, data: Path, hostkeys: Path, limits: Limits, ready: Callable[[Venue], None]
) -> None:
    """Run until SIGINT or SIGTERM."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    visits: set[asyncio.Task[None]] = set()

    def visit(connection: Connection) -> None:
        task = hub.tasks.start(receive(hub, venue, connection))
        visits.add(task)
        task.add_done_callback(visits.discard)

    async with open_hub(data / DATABASE, limits) as hub:
        key = host_key(hostkeys)
        async with listening(host, port, key, limits, visit) as bound:
            venue = Venue(_address(host), bound, key.get_fingerprint())
            ready(venue)
            await stop.wait()
            hub.say_goodbye()
            if visits:
                await asyncio.wait(visits, timeout=_GOODBYE_SECONDS)


def _address(host: str) -> str:
    """The address to give to friends: the one bound, or else this machine's on the LAN."""
    if host not in ("", "0.0.0.0", "::"):
        return host
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a datagram socket sends nothing. It only asks the system for a route.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()
