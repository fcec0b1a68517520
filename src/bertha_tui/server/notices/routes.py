"""The routes that the settings ask for. Each one's library is loaded only if it is wanted."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices.contact import mail_address, new_topic
from bertha_core.hub.notices.sender import Notice, Sender, SendError
from bertha_core.protocol.views import Route
from bertha_tui.server.setting_values import sender_in
from bertha_tui.server.settings import Settings

_R = TypeVar("_R")


def senders(settings: Settings, address: PublicAddress) -> dict[Route, Sender]:
    found: dict[Route, Sender] = {}
    if settings.ntfy_server:
        from bertha_tui.server.notices.ntfy import NtfySender

        found["ntfy"] = NtfySender(settings.ntfy_server, settings.ntfy_token, address)
    if settings.smtp_url and settings.mail_from:
        from bertha_tui.server.notices.mail import MailSender

        found["mail"] = MailSender(settings.smtp_url, settings.mail_from, address)
    return found


def check_ntfy(settings: Settings) -> str:
    """For `bertha doctor`: post to a topic that no player has."""
    from bertha_tui.server.notices.ntfy import NtfySender

    sender = NtfySender(settings.ntfy_server or "", settings.ntfy_token, None)
    _run(sender.send(new_topic(), Notice("Big Bertha", "A test by bertha doctor.")))
    return f"{settings.ntfy_server} took a test notice"


def check_mail(settings: Settings, to: str | None = None) -> str:
    """For `bertha doctor`: send a test, since some servers refuse only once they have the text."""
    from bertha_tui.server.notices.mail import MailSender

    sender = MailSender(settings.smtp_url or "", settings.mail_from or "", None)
    recipient = mail_address(to or sender_in(settings.mail_from or "").addr_spec)
    security = "over TLS" if _run(sender.check(recipient)) else "without TLS"
    return f"the mail server took a test from {settings.mail_from} to {recipient}, {security}"


def _run(attempt: Coroutine[Any, Any, _R]) -> _R:
    try:
        return asyncio.run(attempt)
    except SendError as error:
        raise Refusal("notices", f"Notices cannot be sent: {error}.") from None
