"""Who a request is from, and whether the page that sent it is ours."""

import hashlib
import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network
from urllib.parse import urlsplit

from aiohttp import hdrs, web

from bertha_core.hub.players.visitor import is_home_network, parsed_address

_COOKIE = "bertha"
_COOKIE_FORM = re.compile(r"[A-Za-z0-9_-]{43}")
_COOKIE_SECONDS = 400 * 86_400  # The longest that a browser will keep one.
_HOST_FORM = re.compile(r"([A-Za-z0-9.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?")
_PROXY_HEADER = re.compile(
    r"forwarded|via$|x-forwarded-|x-real-ip|x-original-|(x|true)-client-ip|cf-|cdn-loop|tailscale-"
)
_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Guards:
    """Reads a request's address, origin and cookie, allowing for the host's proxies."""

    public_url: str | None
    proxies: Sequence[IPv4Network | IPv6Network]

    def is_proxy(self, peer: str) -> bool:
        address = parsed_address(peer)
        return address is not None and any(address in network for network in self.proxies)

    def is_in_house(self, request: web.BaseRequest) -> bool:
        """Whether it comes directly from a home network, and calls the server by its own name.

        Another site can point its name at this machine, and a visitor's browser will follow it.
        """
        peer, names = request.remote or "", (name.lower() for name in request.headers)
        if self.is_proxy(peer) or any(map(_PROXY_HEADER.match, names)):
            return False
        called = _origin(f"http://{request.headers.get(hdrs.HOST, '')}")
        if not (called and is_home_network(peer) and request.transport):
            return False
        own_address = parsed_address(request.transport.get_extra_info("sockname")[0])
        own = socket.gethostname().lower()
        own_names = ("localhost", own, f"{own.partition('.')[0]}.local")
        return called[1].rstrip(".") in own_names or parsed_address(called[1]) == own_address

    def address(self, request: web.BaseRequest) -> str:
        """The visitor's address: the last one on the way here that is not a trusted proxy's."""
        address, hops = request.remote or "", _forwarded(request)
        while hops and self.is_proxy(address):
            # Some proxies write a port too: 192.0.2.7:4711, or [2001:db8::1]:4711.
            hop = re.sub(r"^\[(.*)\](:\w*)?$|^([\d.]+):\w*$", r"\1\3", hops.pop().strip(' \t"'))
            if not (parsed := parsed_address(hop.partition("%")[0])):
                break
            address = str(parsed)
        return address

    def is_own_origin(self, request: web.BaseRequest) -> bool:
        """Whether the request comes from this server's own page.

        Cookies reach every port of a host, so the port must match too.
        A browser always names its origin. A request with none is a program's own.
        """
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is None:
            return True
        if not (theirs := _origin(origin)):
            return False
        scheme = "https" if self._is_https(request) else theirs[0]
        return theirs in (_origin(f"{scheme}://{request.host}"), _origin(self.public_url or ""))

    def cookie(self, request: web.BaseRequest) -> str:
        """The browser's own, or a new one. It means nothing until its browser has logged in."""
        sent = request.cookies.get(_COOKIE, "")
        return sent if _COOKIE_FORM.fullmatch(sent) else secrets.token_urlsafe(32)

    def set_cookie(
        self, request: web.BaseRequest, response: web.StreamResponse, value: str
    ) -> None:
        """Lax, since a Strict cookie is not sent when a link is followed from another site."""
        path = urlsplit(self.public_url or "").path if self._is_at_public_url(request) else ""
        response.set_cookie(
            _COOKIE,
            value,
            max_age=_COOKIE_SECONDS,
            path=f"{path}/",
            secure=self._is_https(request) or None,
            httponly=True,
            samesite="Lax",
        )

    def _is_https(self, request: web.BaseRequest) -> bool:
        if self._is_at_public_url(request) and (self.public_url or "").startswith("https:"):
            return True
        claimed = request.headers.get(hdrs.X_FORWARDED_PROTO, "").lower().partition(",")[0]
        return self.is_proxy(request.remote or "") and claimed == "https"

    def _is_at_public_url(self, request: web.BaseRequest) -> bool:
        public = _origin(self.public_url or "")
        return public is not None and public == _origin(f"{public[0]}://{request.host}")


def _forwarded(request: web.BaseRequest) -> list[str]:
    """The addresses that proxies have written, the visitor's end first."""
    if listed := request.headers.getall(hdrs.X_FORWARDED_FOR, []):
        return ",".join(listed).split(",")
    hops = [each.get("for", "") for each in request.forwarded]
    return hops or request.headers.getall("X-Real-IP", [])


def browser_id(cookie: str) -> str:
    """The hash that is stored for a cookie, so that a stolen database opens no seat."""
    return hashlib.sha256(cookie.encode()).hexdigest()


async def add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    # Older Safari does not count a WebSocket as 'self'.
    host = request.host
    sockets = f" ws://{host} wss://{host}" if _HOST_FORM.fullmatch(host) and "[" not in host else ""
    headers = {
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
        f"img-src 'self'; manifest-src 'self'; connect-src 'self'{sockets}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Server": "Big Bertha",
    }
    response.headers.update(headers)


def _origin(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url)
        if parts.scheme not in _PORTS or not parts.hostname:
            return None
        return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        return None
