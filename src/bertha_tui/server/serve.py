"""A running server: the parts that start, in order, and stop in the reverse order."""

import asyncio
import gc
import logging
import resource
import secrets
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

import uvloop
from msgspec.structs import replace

from bertha_core.cpu.share import charge_tasks
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.hub import Hub, open_hub
from bertha_core.hub.players.family import new_phrase
from bertha_tui import web
from bertha_tui.server import data_folder, host_keys, startup, systemd
from bertha_tui.server.access import family_of
from bertha_tui.server.admin_commands import RunningAdmin
from bertha_tui.server.admin_server import admin_socket
from bertha_tui.server.backup.automatic import AutomaticBackups, back_up_before_upgrade
from bertha_tui.server.dispatch import receive
from bertha_tui.server.folders import DATABASE
from bertha_tui.server.invitations import Addresses, banner, page_url
from bertha_tui.server.logs import log_loop_fault, start_logging
from bertha_tui.server.notices.routes import senders
from bertha_tui.server.settings import Settings
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.relay.server import relaying
from bertha_tui.transport.ssh.listener import listening

log = logging.getLogger("bertha")

_GOODBYE_SECONDS = 1.0
# How long the event loop waits for a thread that has the interpreter. Python's own is 5 ms.
_THREAD_TURN_SECONDS = 0.0005
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run(settings: Settings, load: Callable[[], Settings], say: Callable[[str], None]) -> None:
    """Serve until a signal says to stop. `load` reads the settings again, and `say` prints."""
    start_logging()
    _allow_open_files(2 * (settings.max_sessions + 2 * settings.max_pending) + 100)
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    uvloop.run(_serve(settings, load, say))
    # A second Ctrl+C must not break into the last tidying up.
    for number in (*_STOP_SIGNALS, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)


async def _serve(
    settings: Settings, load: Callable[[], Settings], say: Callable[[str], None]
) -> None:
    loop, stop, limits = asyncio.get_running_loop(), asyncio.Event(), settings.limits
    loop.set_exception_handler(log_loop_fault)
    charge_tasks(loop)
    for number in _STOP_SIGNALS:
        loop.add_signal_handler(number, stop.set)
    settings = replace(settings, made_up_phrase=settings.made_up_phrase or new_phrase())
    family, run_id = family_of(settings), secrets.token_hex(8)

    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        stack.enter_context(data_folder.held(settings.data))
        data_folder.check_games_are_there(settings.data)
        for warning in startup.warnings_for(settings):
            log.warning("warning: %s", warning)
        startup.check_no_key_is_lost(settings)
        keys = await asyncio.to_thread(host_keys.load, settings)
        await asyncio.to_thread(back_up_before_upgrade, settings)
        hub = await enter(open_hub(settings.data / DATABASE, limits, family))
        accept = _Connections(hub)
        port = await enter(
            listening(settings.hosts, settings.port, keys.loaded, hub.auth, limits, accept)
        )
        url = await enter(_serving_web(settings, hub, accept, run_id))
        addresses = Addresses(settings, port, keys.loaded[0].get_fingerprint(), url)
        await enter(hub.notices.sending(senders(settings, addresses.for_players)))
        accept.addresses.set_result(addresses)
        if settings.relay_user:
            await enter(relaying(settings.relay_socket, settings.relay_user, limits, accept))
        backups = stack.enter_context(closing(AutomaticBackups(settings, keys.folder)))
        stack.callback(hub.tasks.start(backups.run()).cancel)
        admin = RunningAdmin(hub, addresses, backups, run_id)
        await enter(admin_socket(settings.data, admin.answer))
        loop.add_signal_handler(signal.SIGHUP, startup.reload, load, hub.auth, backups)
        hub.tasks.start(systemd.report_health(hub.journal.can_save))

        gc.freeze()  # What start-up has made stays for good, so no collection need look at it.
        say(banner(settings, addresses, family, has_organiser=bool(hub.roster.organisers())))
        systemd.notify("READY=1")
        await stop.wait()
        systemd.notify("STOPPING=1")
        await accept.say_goodbye()


@asynccontextmanager
async def _serving_web(
    settings: Settings, hub: Hub, serve: Callable[[Connection], None], run_id: str
) -> AsyncIterator[str | None]:
    """Serve the page, if there is a web port, and give its address as people are told it."""
    if settings.web_port is None:
        yield None
        return
    # Only a server with a web port pays for importing aiohttp.
    from bertha_tui.transport.http.guards import Guards
    from bertha_tui.transport.http.listener import listening
    from bertha_tui.transport.http.site import Site

    guards = Guards(settings.public_url, settings.trusted_networks)
    files = Path(web.__file__).parent / "static"
    site = Site(files, guards, hub.limits, serve, hub.journal.can_save, run_id)
    async with AsyncExitStack() as stack:
        try:
            serving = listening(settings.hosts, settings.web_port, site, guards, hub.limits)
            url = page_url(settings, await stack.enter_async_context(serving))
        except Refusal as refusal:
            if settings.needs_page:
                raise
            log.warning("warning: The page is off. %s", refusal.message)
            url = None
        yield url


class _Connections:
    """Called by each transport with a new connection, which gets a task of its own."""

    def __init__(self, hub: Hub) -> None:
        # Not known until every port is bound, and a player may be quicker than that.
        self.addresses: asyncio.Future[Addresses] = asyncio.Future()
        self._hub = hub
        self._tasks: set[asyncio.Task[None]] = set()

    def __call__(self, connection: Connection, sshd_port: int | None = None) -> None:
        task = self._hub.tasks.start(self._serve(connection, sshd_port), connection.share)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def say_goodbye(self) -> None:
        self._hub.say_goodbye()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_GOODBYE_SECONDS)

    async def _serve(self, connection: Connection, sshd_port: int | None) -> None:
        addresses = await self.addresses
        address = addresses.direct if sshd_port is None else addresses.through_sshd(sshd_port)
        await receive(self._hub, address, connection)


def _allow_open_files(wanted: int) -> None:
    """The usual 1024, or a Mac's 256, would be reached before the limits on connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
