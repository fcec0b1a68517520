"""Starting on a full disk: the server says so to whoever asks, until there is room."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NoReturn, TypeVar

import bertha_tui.transport.ssh  # noqa: F401  (imports asyncssh without its warnings)

# isort: split
import asyncssh

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tasks import Tasks
from bertha_tui.server import host_keys, watchdog
from bertha_tui.server.admin_server import admin_socket
from bertha_tui.server.settings import Settings
from bertha_tui.transport.binding import listen_refusal

log = logging.getLogger("bertha")

_R = TypeVar("_R")
_RETRY_SECONDS = 2
_TO_PLAYERS = "The server's disk is full. Nothing is lost: tell the host, then try again."


async def once_there_is_room(
    start: Callable[[], Awaitable[_R]],
    settings: Settings,
    stop: asyncio.Event,
    say: Callable[[str], None],
) -> _R | None:
    """Try `start` until it no longer fails for want of room. None if told to stop first."""
    async with AsyncExitStack() as stack:
        is_waiting = False
        while not stop.is_set():
            try:
                return await start()
            except Refusal as refusal:
                if refusal.code != "disk_full":
                    raise
                if not is_waiting:
                    await stack.enter_async_context(_saying_so(refusal.message, settings, say))
                    is_waiting = True
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _RETRY_SECONDS)
    return None


@asynccontextmanager
async def _saying_so(
    cause: str, settings: Settings, say: Callable[[str], None]
) -> AsyncIterator[None]:
    message = f"{cause} Play begins by itself once there is room."

    async def refuse(_: object) -> NoReturn:
        raise Refusal("disk_full", message)

    async def cannot_save() -> bool:
        return False

    log.error("storage failed: %s", message)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(admin_socket(settings.data, refuse))
        keys = host_keys.sound_keys(host_keys.locate(settings).folder)
        lines = ["Big Bertha is waiting, because the disk is full."]
        if keys:  # A new server may have had no room even for its key.
            identity = [asyncssh.import_private_key(key) for key in keys.values()]
            for host in settings.hosts:
                stack.callback((await _listen(host, settings.port, identity)).close)
            lines.append(f"Host key fingerprint: {identity[0].get_fingerprint()}")
        say("\n".join(lines))
        tasks = Tasks()
        stack.push_async_callback(tasks.stop)
        tasks.start(watchdog.report_health(cannot_save))
        watchdog.notify("READY=1", "STATUS=The disk is full.")
        yield


class _NoLogin(asyncssh.SSHServer):
    def begin_auth(self, username: str) -> bool:
        return False


def _tell_player(process: asyncssh.SSHServerProcess[str]) -> None:
    process.stderr.write(_TO_PLAYERS + ("\r\n" if process.term_type else "\n"))
    process.exit(1)


async def _listen(host: str, port: int, keys: list[asyncssh.SSHKey]) -> asyncssh.SSHAcceptor:
    try:
        return await asyncssh.listen(
            host,
            port,
            server_factory=_NoLogin,
            server_host_keys=keys,
            process_factory=_tell_player,
            gss_host=None,
            agent_forwarding=False,
            line_editor=False,
            reuse_address=True,
        )
    except OSError as error:
        raise listen_refusal(error, host, port) from None
