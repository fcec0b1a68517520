"""What is served at each address. No GET seats anyone or uses up a code: chat apps fetch links."""

import logging
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor, household
from bertha_core.hub.rate import Allowance
from bertha_tui.transport.connection import Connection, Login
from bertha_tui.transport.http.files import File, read_files, read_page
from bertha_tui.transport.http.guards import Guards, browser_id, security_headers
from bertha_tui.transport.http.socket import SocketWire

log = logging.getLogger("bertha")

_TABLE = re.compile(r"/t/([^/]{1,60})(/?)")
# A message a little over the limit is refused with a reason. One far over it ends the connection.
_MESSAGES_OF_SLACK = 4
_CLOSE_SECONDS = 1


class Site:
    def __init__(
        self,
        folder: Path,
        guards: Guards,
        limits: Limits,
        serve: Callable[[Connection], None],
        can_save: Callable[[], Awaitable[bool]],
    ) -> None:
        self._guards, self._limits, self._serve, self._can_save = guards, limits, serve, can_save
        self._files = read_files(folder)
        self._pages = {root: read_page(folder, root) for root in ("./", "../", "../../")}
        # A first visit asks for every file at once, and a family may all come in the same minute.
        too_many = "Too many requests from your address. Wait a moment."
        self._requests = Allowance(10 * limits.requests_per_second, 10, too_many)

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        response = await self._routed(request)
        if not response.prepared:
            response.headers.update(security_headers(request))
        return response

    async def _routed(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            self._requests.spend(household(self._guards.address(request)))
        except Refusal as refusal:
            return _refused(429, refusal.message)
        if request.method not in ("GET", "HEAD"):
            response = _refused(405, "Only GET is served here.")
            response.headers["Allow"] = "GET, HEAD"
            return response
        if request.body_exists:
            return _refused(413, "A request here has no body.")
        path = request.path
        if path == "/ws":
            return await self._socket(request)
        if path == "/health":
            status = 200 if await self._can_save() else 503
            return web.Response(status=status, headers={"Cache-Control": "no-store"})
        if path == "/":
            return self._page(request, self._pages["./"])
        if table := _TABLE.fullmatch(request.rel_url.raw_path):
            return self._page(request, self._pages["../../" if table[2] else "../"])
        if file := self._files.get(path):
            return file.response(request)
        return web.Response(status=404, text="There is no such page. Check the link.")

    def _page(self, request: web.BaseRequest, page: File) -> web.Response:
        response = page.response(request)
        response.headers["Cache-Control"] = "private, no-cache"
        self._guards.set_cookie(request, response, self._guards.cookie(request))
        return response

    async def _socket(self, request: web.BaseRequest) -> web.StreamResponse:
        limits, address = self._limits, self._guards.address(request)
        if not self._guards.is_own_origin(request):
            log.warning("a WebSocket from %s was opened by another site's page", address)
            return _refused(403, "That page is not this server's own. Is public_url right?")
        socket = web.WebSocketResponse(
            timeout=_CLOSE_SECONDS,
            heartbeat=limits.keepalive_seconds,
            compress=False,  # It would nearly quadruple the memory that a connection takes.
            max_msg_size=_MESSAGES_OF_SLACK * limits.line_bytes,
        )
        if not socket.can_prepare(request) or not (transport := request.transport):
            return _refused(400, "This address takes a WebSocket. Does the proxy pass Upgrade on?")
        cookie = self._guards.cookie(request)
        self._guards.set_cookie(request, socket, cookie)
        socket.headers.update(security_headers(request))
        await socket.prepare(request)
        wire = SocketWire(socket, transport)
        visitor = Visitor(address, browser=browser_id(cookie))
        connection = Connection(wire, Login(visitor, command="json"), limits)
        self._serve(connection)
        await wire.carry(connection)
        return socket


def _refused(status: int, why: str) -> web.Response:
    response = web.Response(status=status, text=why)
    response.force_close()
    return response
