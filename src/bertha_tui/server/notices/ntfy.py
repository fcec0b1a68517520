"""Sends a notice through ntfy, in its JSON form: https://docs.ntfy.sh/publish/#publish-as-json"""

from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from time import time

import aiohttp

from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.notices.sender import Notice, RejectedError, SendError, UnansweredError
from bertha_tui.server.notices.wording import TIMEOUT_SECONDS, cause_of, way_in

# When a 429 does not say how long to wait. ntfy's own does not.
_RATE_LIMIT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 86_400


class NtfySender:
    def __init__(self, server: str, token: str | None, address: PublicAddress | None) -> None:
        self._server, self._address = server.rstrip("/"), address
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def subscription_url(self, recipient: str) -> str:
        return f"{self._server}/{recipient}"

    async def send(self, recipient: str, notice: Notice) -> None:
        message = {"topic": recipient, "title": notice.title, "message": notice.text}
        if self._address and (link := self._address.link(notice.table)):
            message["click"] = link
        elif self._address:
            message["message"] += f"\n{way_in(self._address, notice.table)}"
        timeout = aiohttp.ClientTimeout(connect=TIMEOUT_SECONDS, sock_read=TIMEOUT_SECONDS)
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout) as http,
                # A redirect would take the topic to a server that the host did not name.
                http.post(
                    self._server, json=message, headers=self._headers, allow_redirects=False
                ) as response,
            ):
                _check(response.status, response.headers.get("Retry-After", ""))
        except aiohttp.SocketTimeoutError:
            raise UnansweredError("the ntfy server did not answer in time") from None
        except (aiohttp.ClientError, OSError) as error:
            raise SendError(f"the ntfy server {cause_of(error)}") from None


def _check(status: int, retry_after: str) -> None:
    if 200 <= status < 300:
        return
    answered = f"the ntfy server answered {status}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = _seconds_until(retry_after) or _RATE_LIMIT_SECONDS
        raise SendError(f"{answered}: too many notices", wait)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise SendError(f"{answered}: check ntfy_token, which must be allowed to write bertha-*")
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
        raise RejectedError(f"{answered}: it will not take the notice")
    if status < 500:
        raise SendError(f"{answered}: check that ntfy_server is its own address, with no topic")
    raise SendError(answered, _seconds_until(retry_after))


def _seconds_until(retry_after: str) -> float:
    """HTTP gives either a number of seconds or a date."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if retry_after.strip().isdigit():
            seconds = float(retry_after)
        else:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time()
    return min(max(seconds, 0), _LONGEST_WAIT_SECONDS)
