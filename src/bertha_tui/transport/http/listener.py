"""The listening socket, and the limits on requests that are slow, large or many."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import household
from bertha_core.hub.tasks import log_fault
from bertha_tui.transport.binding import listen_refusal
from bertha_tui.transport.http.guards import Guards
from bertha_tui.transport.http.site import Site
from bertha_tui.transport.pending import Pending

# The time in which a request must arrive whole, and its answer be taken.
_REQUEST_SECONDS = 10
_HEADER_BYTES = 8190
_MOST_HEADERS = 64
_HANG_UP_SECONDS = 0.3

# aiohttp's own log repeats a bad request, which may hold a cookie or a code.
_SILENT = logging.Logger("silent")
_SILENT.disabled = True


class _Server(web.Server):
    """aiohttp waits for a request's head for ever, and for any number of them."""

    def __init__(self, site: Site, guards: Guards, limits: Limits) -> None:
        options: dict[str, Any] = {
            "access_log": None,
            "logger": _SILENT,
            "max_line_size": _HEADER_BYTES,
            "max_field_size": _HEADER_BYTES,
            "max_headers": _MOST_HEADERS,
            "lingering_time": 0,
            "auto_decompress": False,
        }
        super().__init__(self._answer, **options)
        self._site, self._guards = site, guards
        seconds = min(_REQUEST_SECONDS, limits.login_seconds)
        self._pending = Pending[web.RequestHandler](limits, seconds, _hang_up)

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        peer = transport.get_extra_info("peername")
        self._pending.add(handler, household(peer[0]) if peer else "", was_served=False)

    def connection_lost(
        self, handler: web.RequestHandler, exc: BaseException | None = None
    ) -> None:
        self._pending.discard(handler)
        super().connection_lost(handler, exc)

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        self._pending.discard(request.protocol)
        try:
            return await self._site.answer(request)
        except ConnectionError:
            raise
        except Exception as error:
            log_fault("a web request", error)
            return web.Response(status=500, text="Something went wrong on the server.")
        finally:
            if request.transport:
                home = household(self._guards.address(request))
                self._pending.add(request.protocol, home, was_served=True)


def _hang_up(handler: web.RequestHandler, why: str) -> None:
    if handler.transport:
        handler.transport.abort()


@asynccontextmanager
async def listening(
    hosts: Sequence[str], port: int, site: Site, guards: Guards, limits: Limits
) -> AsyncIterator[int]:
    """Serve the site, and give the port that was bound. An empty host means IPv4 and IPv6."""
    loop, server, acceptors = asyncio.get_running_loop(), _Server(site, guards, limits), []
    try:
        for host in hosts:
            try:
                acceptor = await loop.create_server(server, host or None, port, backlog=512)
            except OSError as error:
                raise listen_refusal(error, host, port, "--web-port") from None
            acceptors.append(acceptor)
            port = acceptor.sockets[0].getsockname()[1]
        yield port
    finally:
        for acceptor in acceptors:
            acceptor.close()
        server.pre_shutdown()
        await server.shutdown(_HANG_UP_SECONDS)
