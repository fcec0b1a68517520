"""The outbox and the two senders, when the other server is slow, down, or not who it says."""

import asyncio

import pytest

from bertha_core.client.flows.notices import notices
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices.sender import Notice, SendError
from bertha_core.protocol import requests as ask
from bertha_tui.server.notices.mail import MailSender
from bertha_tui.server.notices.routes import check_mail, check_ntfy
from bertha_tui.server.settings import Settings
from tests.client.people import person
from tests.hub.club import play, until
from tests.server.helpers import eventually
from tests.support.clock import HOUR
from tests.support.json_client import JsonClient
from tests.support.post import Ntfy, Smtp, certificate, code_in
from tests.support.server import free_port

LETTER = Notice("Title", "Zoë ♥")


async def test_the_page_that_says_notices_are_off_goes_once_they_are_on(club, post):
    page = await notices(await person(club, "Ann"))
    assert page.parts[0].text == "Your notices are off." and page.stands()
    topic = await page.choices[0].run()
    assert topic.stands() and not page.stands()


async def test_failures_back_off_and_show_and_a_restart_loses_nothing(club, post, caplog):
    ann = await club.person("Ann")
    post.ntfy.failures = [(500,)] * 4
    topic = (await ann.do(ask.Notify("ntfy"))).topic
    await club.pass_time(36)
    assert post.ntfy.requests == 4  # After 0, 5, 15 and 35 seconds.
    status = (await club.hub.notices.status())["notices by ntfy"]
    assert "FAILING" in status and "500" in status and "1 waiting" in status
    for _ in range(2):
        await post.start()
        await club.pass_time(HOUR)
        assert [each.to for each in post.ntfy.received] == [topic]
    assert caplog.text.count("answered 500") == 1
    assert topic not in caplog.text and post.ntfy.token not in caplog.text


@pytest.mark.parametrize("headers, wait", [({"Retry-After": "300"}, 300), ({}, 60)])
async def test_a_429_holds_everyones_notices(club, post, headers, wait):
    post.ntfy.failures = [(429, headers)]
    for name in ("Ann", "Bob"):
        await (await club.person(name)).do(ask.Notify("ntfy"))
    await club.pass_time(wait - 1)
    assert post.ntfy.requests == 1
    await club.pass_time(2)
    assert len(post.ntfy.received) == 2


async def test_a_redirect_is_not_followed(club, post):
    async with Ntfy() as elsewhere:
        post.ntfy.failures = [(307, {"Location": elsewhere.url})]
        await (await club.person("Ann")).do(ask.Notify("ntfy"))
        await club.quiet()
        assert (post.ntfy.requests, elsewhere.requests) == (1, 0)


async def test_a_hung_route_delays_no_move_and_a_stop_repeats_nothing(club, post):
    first, second, _ = await club.trio(slow=True, start=False)
    post.ntfy.answering.clear()
    await first.do(ask.Notify("ntfy"))
    await until(lambda: post.ntfy.requests)
    await play([first], lambda view: not view.play.your_turn)
    await second.do(ask.Notify("mail", "bob@family.test"))
    await until(lambda: post.smtp.received)

    restart = asyncio.create_task(post.start())
    await asyncio.sleep(0)
    post.ntfy.answering.set()
    await restart
    await club.pass_time(HOUR)
    assert len(post.ntfy.received) == 1


async def test_an_ntfy_server_that_is_slow_to_answer_is_sent_a_notice_once(club, post, monkeypatch):
    monkeypatch.setattr("bertha_tui.server.notices.ntfy.TIMEOUT_SECONDS", 1)
    post.ntfy.answering.clear()
    await (await club.person("Ann")).do(ask.Notify("ntfy"))
    await until(lambda: post.ntfy.requests)
    await club.pass_time(HOUR)
    assert post.ntfy.requests == 1


async def test_a_full_disk_repeats_nothing(club, post):
    post.ntfy.answering.clear()
    await (await club.person("Ann")).do(ask.Notify("ntfy"))
    await until(lambda: post.ntfy.requests)
    with club.read_only_disk():
        post.ntfy.answering.set()
        await club.pass_time(60)
    await club.pass_time(60)
    assert len(post.ntfy.received) == 1


async def test_one_bad_mailbox_holds_up_no_other(club, post, caplog):
    post.smtp.refusals = {"gone@family.test": 550, "busy@family.test": 450}
    for name in ("gone", "busy", "fine"):
        await (await club.person(name)).do(ask.Notify("mail", f"{name}@family.test"))
    await club.quiet()
    assert [each.to for each in post.smtp.received] == ["fine@family.test"]
    post.smtp.refusals.clear()
    await club.pass_time(60)
    assert [each.to for each in post.smtp.received[1:]] == ["busy@family.test"]
    assert "550" in caplog.text and "family.test" not in caplog.text


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
async def test_mail_needs_a_trusted_certificate(tmp_path, monkeypatch, scheme):
    tls, trusted = certificate(tmp_path)
    async with Smtp(tls, scheme, "p@ss/word") as smtp:
        url = smtp.url.replace("//", "//cards:p%40ss%2Fword@")
        with pytest.raises(SendError, match="not trusted"):
            await MailSender(url, "a@b.test", None).send("c@d.test", LETTER)
        monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
        with pytest.raises(SendError, match="not trusted"):
            await MailSender(url.replace("127.0.0.1", "localhost"), "a@b.test", None).check(
                "c@d.test"
            )
        assert not smtp.logins
        await MailSender(url, "a@b.test", None).send("c@d.test", LETTER)
        assert smtp.received[0].text.startswith("Zoë ♥")


async def test_a_password_goes_in_the_clear_only_if_the_url_says_so():
    async with Smtp(password="secret") as smtp:
        place = f"://cards:secret@127.0.0.1:{smtp.port}"
        with pytest.raises(SendError, match="offers no TLS"):
            await MailSender(f"smtp{place}", "a@b.test", None).send("c@d.test", LETTER)
        assert not smtp.logins
        await MailSender(f"smtp+plain{place}", "a@b.test", None).send("c@d.test", LETTER)
        assert len(smtp.received) == 1


async def test_the_doctors_checks_name_the_cause(tmp_path):
    async def check(which, **values):
        settings = Settings(data=tmp_path, hostkeys=tmp_path, mail_from="a@b.test", **values)
        try:
            return await asyncio.to_thread(which, settings)
        except Refusal as refusal:
            return refusal.message

    async with Ntfy("tk_right") as ntfy, Smtp(password="right") as smtp:
        assert "took" in await check(check_ntfy, ntfy_server=ntfy.url, ntfy_token="tk_right")
        assert "ntfy_token" in await check(check_ntfy, ntfy_server=ntfy.url)
        assert "no topic" in await check(check_ntfy, ntfy_server=f"{ntfy.url}/topic")
        assert "without TLS" in await check(check_mail, smtp_url=smtp.url)
        assert [mail.to for mail in smtp.received] == ["a@b.test"]
        smtp.refusals["a@b.test"] = 550
        assert "cannot be sent" in await check(check_mail, smtp_url=smtp.url)
        wrong = f"smtp+plain://cards:wrong@127.0.0.1:{smtp.port}"
        assert "user and password" in await check(check_mail, smtp_url=wrong)
        nobody = f"smtp://127.0.0.1:{free_port()}"
        assert "refused the connection" in await check(check_mail, smtp_url=nobody)
        assert len(smtp.received) == 1


async def test_a_real_server_tells_an_absent_player_by_both_routes(serve):
    async with Ntfy() as ntfy, Smtp() as smtp:
        flags = ["--ntfy-server", ntfy.url, "--smtp-url", smtp.url, "--mail-from", "a@b.test"]
        server = serve(*flags)
        ann, bob = [await JsonClient.greeted(server.port, name) for name in ("Ann", "Bob")]
        topic = (await ann.do("notify", by="ntfy"))["topic"]
        await bob.do("notify", by="mail", address="bob@family.test")
        await eventually(lambda: smtp.received)
        await bob.do("notify", by="mail", address="bob@family.test", code=code_in(*smtp.received))
        table = (await ann.do("create", seats=3, slow=True))["table"]
        await bob.do("join", table=table)
        for player in (ann, bob):
            await player.do("step_out")
            await player.close()
        await (await JsonClient.greeted(server.port, "Cy")).do("join", table=table)
        for route in (ntfy, smtp):
            await eventually(lambda got=route.received: got and "has started" in got[-1].text)
            assert f"ssh -p {server.port} {table}@127.0.0.1" in route.received[-1].text
        assert topic not in server.log and "family.test" not in server.log
