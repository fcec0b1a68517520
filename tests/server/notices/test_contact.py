"""Turning notices on and off."""

import asyncio

import pytest

from bertha_core.client.outcomes import Copy, Qr
from bertha_core.hub.notices.contact import mail_address
from bertha_core.protocol import requests as ask
from tests.client.people import act, person
from tests.client.test_login import pick, shown
from tests.engine.playing import refused
from tests.support.clock import HOUR
from tests.support.post import code_in

NAME = "=?utf-8?q?x?= <b>"


async def test_a_route_is_there_only_if_the_host_has_set_it_up(club):
    ann = await club.person("Ann")
    assert (await ann.do(ask.Notify())).routes == ()
    for by in ("ntfy", "mail"):
        with refused("no_route"):
            await ann.do(ask.Notify(by, "ann@family.test"))


async def test_settings_lead_to_a_topic_or_a_confirmed_address(club, post):
    ann = await person(club, NAME)

    async def notices():
        return await pick(await act(ann, "settings"), "Notices")

    by_ntfy = await pick(await notices(), "ntfy")
    (topic,) = shown(by_ntfy, Copy)
    await club.quiet()
    assert shown(by_ntfy, Qr) == [f"ntfy{post.ntfy.url[4:]}/{topic}?secure=false"]
    assert shown(await pick(await notices(), "topic"), Copy) == [topic]
    await club.quiet()
    assert [each.to for each in post.ntfy.received] == [topic]

    await (await pick(await notices(), "mail")).answer(" Nana <Nana@Family.test>")
    await club.quiet()
    (mail,) = post.smtp.received
    assert NAME not in mail.text + str(mail.whole) and "cards.test/" not in mail.text
    assert (await ann.request(ask.Notify())).by == "ntfy"
    question = await pick(await notices(), "code")
    with refused("bad_code"):
        await question.answer("123456")
    await question.answer(f" {code_in(mail).lower()} ")
    await club.quiet()
    assert [each.to for each in post.smtp.received] == ["nana@family.test"] * 2
    assert all("To stop these mails" in each.text for each in post.smtp.received)

    await pick(await notices(), "off")
    assert (await ann.request(ask.Notify("ntfy"))).topic != topic


async def test_two_devices_at_once_are_shown_one_topic(club, post):
    ann = await club.person("Ann")
    answers = [club.hub.contacts.answer(ann.session.player, ask.Notify("ntfy")) for _ in range(2)]
    phone, laptop = await asyncio.gather(*answers)
    assert phone.topic == laptop.topic == (await ann.do(ask.Notify())).topic


async def test_a_code_is_for_one_address_for_an_hour_and_cannot_be_guessed(club, post):
    ann = await club.person("Ann")
    await ann.do(ask.Notify("mail", "ann@family.test"))
    await club.quiet()
    code = code_in(post.smtp.received[0])
    for address, guess in [("victim@family.test", code)] + [(None, "WRONG")] * 5:
        with refused("bad_code"):
            await ann.do(ask.Notify("mail", address, guess))
    with refused("rate_limited"):
        await ann.do(ask.Notify("mail", None, code))
    await club.pass_time(HOUR + 1)
    with refused("bad_code"):
        await ann.do(ask.Notify("mail", None, code))


async def test_codes_are_limited_for_each_recipient_and_for_the_server(club, post):
    async def mail_code(address):
        await (await club.person("Visitor")).do(ask.Notify("mail", address))

    for address in ("di@family.test", "DI+1@family.test", "d.i@family.test"):
        await mail_code(address)
    await club.quiet()
    await post.start()
    with refused("rate_limited"):
        await mail_code("di+2@family.test")
    for number in range(17):
        await mail_code(f"cousin{number}@family.test")
    await club.quiet()
    await post.start()
    with refused("rate_limited"):
        await mail_code("late@family.test")
    await club.quiet()
    assert len(post.smtp.received) == 20

    await club.pass_time(23 * HOUR)
    await mail_code("late@family.test")
    with refused("rate_limited"):
        await mail_code("di@family.test")
    await club.pass_time(HOUR + 1)
    await mail_code("di@family.test")


@pytest.mark.parametrize("form", ["Your code is {}{}", " {} {}\r\n", "{}-{}"])
async def test_the_right_code_is_taken_as_it_is_pasted_however_many_tests_went_before(
    club, post, form
):
    ann = await club.person("Ann")
    for _ in range(5):
        await ann.do(ask.Notify("ntfy"))
    await ann.do(ask.Notify(address="ann@family.test"))
    await club.quiet()
    code = code_in(post.smtp.received[0])
    assert (await ann.do(ask.Notify(code=form.format(code[:3], code[3:])))).by == "mail"


@pytest.mark.parametrize(
    "typed",
    ["", "nana", "a@b.test, c@d.test", "a@b.test\r\nBcc: c@d.test", '"a b"@c.test', "a%b@c.test"],
)
def test_only_one_plain_address_is_taken(typed):
    with refused("bad_address"):
        mail_address(typed)


def test_an_address_is_taken_as_people_paste_it():
    assert mail_address("mailto:O'Neil+cards@Bücher.test\n") == "o'neil+cards@xn--bcher-kva.test"
    for typed in ("O\u2019Neil@family.test.", "\ufeffPat < o'neil\uff20family.test >;"):
        assert mail_address(typed) == "o'neil@family.test"


async def test_forgetting_a_player_leaves_no_address_on_the_disk(club, post):
    ann = await club.person("Ann")
    await post.turn_on(ann, "mail")
    await club.hub.admin_players.forget("Ann")
    for path in club.path.parent.glob("bertha.sqlite3*"):
        assert b"family.test" not in path.read_bytes()
