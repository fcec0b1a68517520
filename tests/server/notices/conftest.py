"""A hub on a fake clock, whose notices go through the real senders to real local servers."""

import pytest

from bertha_core.client.public_address import PublicAddress
from bertha_core.protocol import requests as ask
from bertha_tui.server.notices.mail import MailSender
from bertha_tui.server.notices.ntfy import NtfySender
from tests.hub.conftest import club, pool  # noqa: F401
from tests.support.clock import FakeClock
from tests.support.post import Ntfy, Smtp, code_in

ADDRESS = PublicAddress("cards.test", 2222, "SHA256:test", url="https://cards.test")


class Post:
    def __init__(self, club, ntfy, smtp):  # noqa: F811
        self.club, self.ntfy, self.smtp, self.addresses = club, ntfy, smtp, {}

    async def start(self):
        """Start the hub again, with both routes."""
        await self.club.open()
        senders = {
            "ntfy": NtfySender(self.ntfy.url, self.ntfy.token, ADDRESS),
            "mail": MailSender(self.smtp.url, "Big Bertha <cards@cards.test>", ADDRESS),
        }
        await self.club.stack.enter_async_context(self.club.hub.notices.sending(senders))

    async def turn_on(self, person, by="ntfy"):
        if by == "ntfy":
            self.addresses[person] = (await person.do(ask.Notify("ntfy"))).topic
        else:
            address = self.addresses[person] = f"player{len(self.addresses)}@family.test"
            await person.do(ask.Notify("mail", address))
            await self.club.quiet()
            await person.do(ask.Notify("mail", address, code_in(*self.take(person))))
        await self.club.quiet()
        assert self.titles(person) == ["Big Bertha's notices work"]

    def take(self, person):
        """What has come for this person since the last look."""
        found = []
        for server in (self.ntfy, self.smtp):
            found += [each for each in server.received if each.to == self.addresses[person]]
            server.received = [each for each in server.received if each not in found]
        return found

    def titles(self, person):
        return [each.title for each in self.take(person)]


@pytest.fixture
async def post(club):  # noqa: F811
    club.clock = FakeClock()
    async with Ntfy("tk_secret") as ntfy, Smtp() as smtp:
        await (post := Post(club, ntfy, smtp)).start()
        yield post
        await club.close()
