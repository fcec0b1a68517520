"""The routes that the settings ask for. Each one's library is loaded only if it is wanted."""

from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.notices.sender import Sender
from bertha_core.protocol.views import Route
from bertha_tui.server.settings import Settings


def senders(settings: Settings, address: PublicAddress) -> dict[Route, Sender]:
    found: dict[Route, Sender] = {}
    if settings.ntfy_server:
        from bertha_tui.server.notices.ntfy import NtfySender

        found["ntfy"] = NtfySender(settings.ntfy_server, settings.ntfy_token, address)
    if settings.smtp_url and settings.mail_from:
        from bertha_tui.server.notices.mail import MailSender

        found["mail"] = MailSender(settings.smtp_url, settings.mail_from, address)
    return found
