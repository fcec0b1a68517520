"""Following a link as a relative's browser would, and saying which hop fails."""

import asyncio
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import aiohttp

from bertha_core.engine.refusal import Refusal
from bertha_tui.server.notices.wording import cause_of
from bertha_tui.transport.http.site import RUN_HEADER

_SECONDS = 10
_FROM_OUTSIDE = "Open it on a phone with Wi-Fi off."


def check_link(url: str, run_id: str) -> str | None:
    """Refuse unless the page and its socket are this run's. Gives what it could not tell."""
    host = urlsplit(url).hostname or ""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise _fault("name", f"{host} cannot be found. Check its DNS record.") from None
    is_outside = any(ip_address(each[4][0]).is_global for each in found)
    asyncio.run(_follow(url.rstrip("/"), run_id, is_outside=is_outside))
    if is_outside:
        return None
    return f"Here {host} is a private address, so this cannot tell who else gets through."


async def _follow(url: str, run_id: str, *, is_outside: bool) -> None:
    parts = urlsplit(url)
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_SECONDS)) as http:
        try:
            async with http.get(f"{url}/", allow_redirects=False) as page:
                _check_page(page, url, run_id)
        except aiohttp.ClientSSLError as error:
            advice = "A new certificate can take a minute, and needs ports 80 and 443."
            raise _fault("certificate", f"{parts.netloc} {cause_of(error)}. {advice}") from None
        except (aiohttp.ClientError, OSError) as error:
            advice = "Is the proxy running, and on that port?"
            if is_outside:
                advice = (
                    "Either the port is not forwarded, or the router does not loop back, and "
                    f"this cannot tell which. {_FROM_OUTSIDE}"
                )
            raise _fault("connection", f"{parts.netloc} {cause_of(error)}. {advice}") from None
        try:
            async with http.ws_connect(
                f"{url}/ws", origin=f"{parts.scheme}://{parts.netloc}"
            ) as ws:
                await ws.send_json({"do": "ping"})
                await ws.receive_json(timeout=_SECONDS)
        except (aiohttp.ClientError, OSError, TypeError, ValueError):
            advice = "The proxy must pass the Upgrade and Connection headers on."
            raise _fault(
                "socket", f"The page loads, but {url}/ws does not open. {advice}"
            ) from None


def _check_page(page: aiohttp.ClientResponse, url: str, run_id: str) -> None:
    if page.status in (502, 503, 504):
        why = f"The proxy answers {page.status}: it does not reach the game. Check its port."
        raise _fault("proxy", why)
    if page.headers.get(RUN_HEADER) != run_id:
        raise _fault("page", f"{url}/ answers {page.status}, and it is not this server.")


def _fault(hop: str, why: str) -> Refusal:
    return Refusal(f"link_{hop}", f"The link fails at the {hop}. {why}")
