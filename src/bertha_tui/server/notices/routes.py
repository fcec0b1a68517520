"""The routes that the settings ask for. Each one's library is loaded only if it is wanted."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices.contact import new_topic
from bertha_core.hub.notices.sender import Notice, Sender, SendError
from bertha_core.protocol.views import Route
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


def check_mail(settings: Settings) -> str:
    """For `bertha doctor`: log in and name the sender, but send nothing."""
    from bertha_tui.server.notices.mail import MailSender

    sender = MailSender(settings.smtp_url or "", settings.mail_from or "", None)
    security = "over TLS" if _run(sender.check()) else "without TLS"
    return f"the mail server takes mail from {settings.mail_from}, {security}"


def _run(attempt: Coroutine[Any, Any, _R]) -> _R:
    try:
        return asyncio.run(attempt)
    except SendError as error:
        raise Refusal("notices", f"Notices cannot be sent: {error}.") from None
