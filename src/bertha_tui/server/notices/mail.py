"""Sends a notice through the host's SMTP server."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

import aiosmtplib

from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.notices.sender import Notice, RecipientBusyError, RejectedError, SendError
from bertha_tui.server.notices.wording import TIMEOUT_SECONDS, cause_of, way_in
from bertha_tui.server.setting_values import sender_in

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_TO_STOP = (
    "To stop these mails, open Settings in the game, then Notices, and turn them off. "
    "Or ask the game's host."
)
_IF_UNASKED = "If you did not ask for this, ignore it: without the code, no notices are sent."
_QUIT_SECONDS = 1
# These come with codes that mean "never", but are about the sender, and they pass or get mended.
_QUOTA = re.compile(r"\b5\.4\.5\b|\b(daily|hourly|sending|rate)\b.*\b(quota|limit)", re.I)
_NO_RELAY = re.compile(r"\brelay(ing)?\b|\bsender address\b", re.I)
_QUOTA_SECONDS = 3600


class MailSender:
    def __init__(self, url: str, sender: str, address: PublicAddress | None) -> None:
        self._url, self._from, self._address = urlsplit(url), sender_in(sender), address
        self._return_path = self._from.addr_spec

    def subscription_url(self, recipient: str) -> None:
        return None

    async def send(self, recipient: str, notice: Notice) -> None:
        message = self._message(recipient, notice)
        async with self._connection() as smtp:
            await smtp.send_message(message, sender=self._return_path, recipients=[recipient])

    async def check(self, recipient: str) -> bool:
        """Send a test. Gives whether TLS was used."""
        message = self._message(recipient, Notice("Big Bertha", "A test by bertha doctor."))
        async with self._connection() as smtp:
            await smtp.send_message(message, sender=self._return_path, recipients=[recipient])
            return smtp.get_transport_info("sslcontext") is not None

    def _message(self, recipient: str, notice: Notice) -> EmailMessage:
        paragraphs = [notice.text]
        if notice.is_confirmation:
            paragraphs.append(_IF_UNASKED)
        elif self._address:
            paragraphs.append(way_in(self._address, notice.table))
        message = EmailMessage(SMTP.clone(cte_type="7bit"))
        message["From"], message["To"], message["Subject"] = self._from, recipient, notice.title
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._return_path.rpartition("@")[2])
        message["Auto-Submitted"] = "auto-generated"  # No holiday replies, please.
        message.set_content("\n\n".join([*paragraphs, _TO_STOP]))
        return message

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[aiosmtplib.SMTP]:
        url = self._url
        smtp = aiosmtplib.SMTP(
            hostname=url.hostname,
            port=url.port or _PORTS[url.scheme],
            use_tls=url.scheme == "smtps",
            start_tls=False,
            timeout=TIMEOUT_SECONDS,
        )
        try:
            async with asyncio.timeout(3 * TIMEOUT_SECONDS):
                await smtp.connect()
                await self._secure(smtp)
                if url.username:
                    await smtp.login(unquote(url.username), unquote(url.password or ""))
                yield smtp
            with suppress(aiosmtplib.SMTPException, OSError):  # The mail has been taken.
                await smtp.quit(timeout=_QUIT_SECONDS)
        except (aiosmtplib.SMTPException, OSError) as error:
            raise _send_error(error) from None
        finally:
            smtp.close()

    async def _secure(self, smtp: aiosmtplib.SMTP) -> None:
        if self._url.scheme != "smtp":
            return
        await smtp.ehlo()
        if smtp.supports_extension("starttls"):
            await smtp.starttls()
        elif self._url.username or not _is_this_machine(self._url.hostname or ""):
            raise SendError("the mail server offers no TLS; smtp+plain:// would send without it")


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _send_error(error: Exception) -> SendError:
    """The server's own words are left out, since they often repeat the recipient's address."""
    if isinstance(error, aiosmtplib.SMTPRecipientsRefused):
        error = error.recipients[0]
    if not isinstance(error, aiosmtplib.SMTPResponseException):
        return SendError(f"the mail server {cause_of(error)}")
    answered = f"the mail server answered {error.code}"
    if isinstance(error, aiosmtplib.SMTPAuthenticationError) or error.code == 530:
        return SendError(f"{answered}: check the user and password in smtp_url")
    if _QUOTA.search(error.message):
        return SendError(f"{answered}: its sending limit has been reached", _QUOTA_SECONDS)
    if _NO_RELAY.search(error.message):
        return SendError(f"{answered}: it does not pass on mail for this sender or this machine")
    if isinstance(error, aiosmtplib.SMTPSenderRefused):
        return SendError(f"{answered}: check mail_from")
    if isinstance(error, aiosmtplib.SMTPRecipientRefused | aiosmtplib.SMTPDataError):
        kind = RejectedError if error.code >= 500 else RecipientBusyError
        return kind(f"{answered} to a notice")
    return SendError(answered)
