"""Telling systemd that the server is ready, and that it is still alive: see sd_notify(3)."""

import asyncio
import os
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress


def is_under_systemd() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def notify(*lines: str) -> None:
    if not is_under_systemd():
        return
    address = os.environ["NOTIFY_SOCKET"]
    if address.startswith("@"):
        address = "\0" + address[1:]
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.setblocking(False)
        systemd.sendto("\n".join(lines).encode(), address)


async def report_health(can_save: Callable[[], Awaitable[bool]]) -> None:
    """Falls silent if the event loop or the database's thread hangs, and systemd restarts it.

    A full disk is only reported: a restart would not mend it, and would put the players out.
    """
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    is_ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    while is_ours and microseconds.isdecimal() and int(microseconds):
        status = "Serving." if await can_save() else "Cannot save a move. See the log."
        notify("WATCHDOG=1", f"STATUS={status}")
        await asyncio.sleep(int(microseconds) / 3e6)
