"""What `bertha doctor` tries of each route. No player is sent anything."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices.contact import new_topic
from bertha_core.hub.notices.sender import Letter, SendError
from bertha_tui.server.settings import Settings

_R = TypeVar("_R")


def check_ntfy(settings: Settings) -> str:
    from bertha_tui.server.notices.ntfy import NtfySender

    sender = NtfySender(settings.ntfy_server or "", settings.ntfy_token, None)
    _run(sender.send(new_topic(), Letter("Big Bertha", "A test by bertha doctor.")))
    return f"{settings.ntfy_server} took a test notice"


def check_mail(settings: Settings) -> str:
    from bertha_tui.server.notices.mail import MailSender

    sender = MailSender(settings.smtp_url or "", settings.mail_from or "", None)
    security = "over TLS" if _run(sender.check()) else "without TLS"
    return f"the mail server takes mail from {settings.mail_from}, {security}"


def _run(attempt: Coroutine[Any, Any, _R]) -> _R:
    try:
        return asyncio.run(attempt)
    except SendError as error:
        raise Refusal("notices", f"Notices cannot be sent: {error}.") from None
