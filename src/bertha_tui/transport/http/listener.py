"""The listening socket, and the limits on requests that are slow, large or many."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import household
from bertha_core.hub.tasks import log_fault
from bertha_tui.transport.http.guards import Guards
from bertha_tui.transport.http.site import Site
from bertha_tui.transport.pending import Pending
from bertha_tui.transport.sockets import listen_refusal

# The time in which a request must arrive whole, and its answer be taken.
_REQUEST_SECONDS = 10
_HEADER_BYTES = 8190
_MOST_HEADERS = 64
_HANG_UP_SECONDS = 0.3

# aiohttp's own log repeats a bad request, which may hold a cookie or a code.
_SILENT = logging.Logger("silent")
_SILENT.disabled = True


class _HttpConnection(web.RequestHandler):
    """One connection, counted as pending: aiohttp alone waits for ever for any number of them."""

    def __init__(self, server: web.Server, pending: Pending[web.RequestHandler]) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            access_log=_SILENT,
            logger=_SILENT,
            max_line_size=_HEADER_BYTES,
            max_field_size=_HEADER_BYTES,
            max_headers=_MOST_HEADERS,
            lingering_time=0,
            auto_decompress=False,
        )
        self._pending = pending

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        peer = transport.get_extra_info("peername")
        self._pending.add(self, household(peer[0]) if peer else "", was_served=False)

    def connection_lost(self, exc: BaseException | None) -> None:
        self._pending.discard(self)
        super().connection_lost(exc)


def _not_pending_while_served(pending: Pending[web.RequestHandler], guards: Guards) -> Middleware:
    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        pending.discard(request.protocol)
        try:
            return await handler(request)
        finally:
            if request.transport:
                pending.add(request.protocol, household(guards.address(request)), was_served=True)

    return middleware


@web.middleware
async def _log_faults(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (ConnectionError, web.HTTPException):
        raise
    except Exception as error:
        log_fault("a web request", error)
        return web.Response(status=500, text="Something went wrong on the server.")


def _hang_up(connection: web.RequestHandler, why: str) -> None:
    if connection.transport:
        connection.transport.abort()


@asynccontextmanager
async def listening(
    hosts: Sequence[str], port: int, site: Site, guards: Guards, limits: Limits
) -> AsyncIterator[int]:
    """Serve the site, and give the port that was bound. An empty host means IPv4 and IPv6."""
    seconds = min(_REQUEST_SECONDS, limits.login_seconds)
    pending = Pending[web.RequestHandler](limits, seconds, _hang_up)
    site.app.middlewares.insert(0, _log_faults)
    site.app.middlewares.insert(0, _not_pending_while_served(pending, guards))
    runner = web.AppRunner(site.app, shutdown_timeout=_HANG_UP_SECONDS)
    await runner.setup()
    assert runner.server
    accept = partial(_HttpConnection, runner.server, pending)
    loop, acceptors = asyncio.get_running_loop(), []
    try:
        for host in hosts:
            try:
                acceptor = await loop.create_server(accept, host or None, port, backlog=512)
            except OSError as error:
                raise listen_refusal(error, host, port, "--web-port") from None
            acceptors.append(acceptor)
            port = acceptor.sockets[0].getsockname()[1]
        yield port
    finally:
        for acceptor in acceptors:
            acceptor.close()
        await runner.cleanup()
