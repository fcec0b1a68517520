"""What is served at each address. No GET seats anyone or uses up a code: chat apps fetch links."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import product
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec
from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor, household
from bertha_core.hub.rate import Allowance
from bertha_core.protocol.events import Farewell
from bertha_tui.transport.agents import browser_agent
from bertha_tui.transport.connection import Connection, Login
from bertha_tui.transport.http.files import File, PageFiles
from bertha_tui.transport.http.guards import Guards, add_security_headers, browser_id
from bertha_tui.transport.http.socket import SocketWire

log = logging.getLogger("bertha")

# A message a little over the limit is refused with a reason. One far over it ends the connection.
_MESSAGES_OF_SLACK = 4
_CLOSE_SECONDS = 1
# It differs at each start, so `bertha doctor` can tell that a link leads to this very server.
RUN_HEADER = "Bertha-Run"
_UPGRADED = Farewell("upgraded", "The server has been upgraded. Load this page again.")


class Site:
    """The page, its files, its WebSocket and the health check, as an aiohttp application."""

    def __init__(
        self,
        folder: Path,
        guards: Guards,
        limits: Limits,
        serve: Callable[[Connection], None],
        can_save: Callable[[], Awaitable[bool]],
        run_id: str = "",
    ) -> None:
        self._run_id = run_id
        self._guards, self._limits, self._serve, self._can_save = guards, limits, serve, can_save
        # A first visit asks for every file at once, and a family may all come in the same minute.
        too_many = "Too many requests from your address. Wait a moment."
        self._requests = Allowance(10 * limits.requests_per_second, 10, too_many)

        files = PageFiles(folder)
        self._build = files.build
        self.app = web.Application(middlewares=[self._limit_requests])
        self.app.on_response_prepare.append(add_security_headers)
        routes: dict[str, Handler] = {
            "/": partial(self._page, files.page("./")),
            "/t/{code}": partial(self._page, files.page("../")),
            "/t/{code}/": partial(self._page, files.page("../../")),
            "/ws": self._socket,
            "/health": self._health,
            **{path: file.serve for path, file in files.by_path.items()},
        }
        add_get, sub_path = self.app.router.add_get, urlsplit(guards.public_url or "").path
        # Some proxies take the public address's path off, and some pass it on.
        for prefix, (path, handler) in product({"", unquote(sub_path)}, routes.items()):
            add_get(prefix + path, handler)
        if sub_path:
            add_get(unquote(sub_path), partial(_redirect, f"{sub_path}/"))
        add_get("/{anything_else:.*}", _not_found)

    @web.middleware
    async def _limit_requests(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._requests.spend(household(self._guards.address(request)))
        except Refusal as refusal:
            return _refused(429, refusal.message)
        if request.body_exists and not request.match_info.http_exception:
            return _refused(413, "A request here has no body.")
        return await handler(request)

    async def _health(self, request: web.Request) -> web.Response:
        status = 200 if await self._can_save() else 503
        return web.Response(status=status, headers={"Cache-Control": "no-store"})

    async def _page(self, page: File, request: web.Request) -> web.Response:
        response = await page.serve(request)
        response.headers["Cache-Control"] = "private, no-cache"
        response.headers[RUN_HEADER] = self._run_id
        self._guards.set_cookie(request, response, self._guards.cookie(request))
        return response

    async def _socket(self, request: web.Request) -> web.StreamResponse:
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
        transport = request.transport
        if not (transport and _is_handshake(request, socket)):
            return _refused(400, "This address takes a WebSocket. Does the proxy pass Upgrade on?")
        cookie = self._guards.cookie(request)
        self._guards.set_cookie(request, socket, cookie)
        await socket.prepare(request)
        if request.query.get("build", self._build) != self._build:
            await socket.send_str(msgspec.json.encode(_UPGRADED).decode())
            await socket.close()
            return socket
        wire = SocketWire(socket, transport)
        visitor = Visitor(
            address,
            browser=browser_id(cookie),
            in_house=self._guards.is_in_house(request),
            agent=browser_agent(request.headers.get(hdrs.USER_AGENT, "")),
        )
        connection = Connection(wire, Login(visitor, command="json"), limits)
        self._serve(connection)
        await wire.carry(connection)
        return socket


def _is_handshake(request: web.Request, socket: web.WebSocketResponse) -> bool:
    try:
        return socket.can_prepare(request).ok
    except ValueError:  # aiohttp raises this at a key or other header that is not ASCII.
        return False


async def _redirect(location: str, request: web.Request) -> web.Response:
    return web.Response(status=308, headers={hdrs.LOCATION: location})


async def _not_found(request: web.Request) -> web.Response:
    return web.Response(status=404, text="There is no such page. Check the link.")


def _refused(status: int, why: str) -> web.Response:
    response = web.Response(status=status, text=why)
    response.force_close()
    return response
