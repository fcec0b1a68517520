"""Keys and browsers as a player's devices, on open, phrase and key-list servers."""

import asyncio

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players import account
from bertha_core.hub.players.devices import HOST, Device
from bertha_core.hub.players.family import Family
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell
from tests.engine.playing import refused
from tests.hub.club import Person, until


def browser(club, name=None, cookie="phone"):
    person = Person(club, name)
    person.visitor = Visitor("192.0.2.1", browser=cookie)
    return person


async def name_of(person):
    """Who the device is, when it says nothing else."""
    return (await person.connect(name=None, token=None)).hello.name


async def farewell(person):
    return (await until(lambda: person.heard(Farewell)))[0].code


@pytest.fixture
def listed(club, monkeypatch):
    monkeypatch.setattr(account, "_SPONSOR_CHECK_SECONDS", 0.01)
    keys = {"SHA256:ann"}
    club.hub.auth.family = Family(None, keys.__contains__)
    return keys


async def test_a_personal_code_from_a_new_key_can_remember_it(club):
    ann = await club.person("Ann", "SHA256:old")
    way_back = await ann.do(ask.GetWayBack())
    laptop = await Person(club, None, "SHA256:new").connect(token=way_back.token)
    assert not way_back.new_key and (await laptop.do(ask.GetWayBack())).new_key
    assert club.hub.roster.by_key("SHA256:new") is None
    await laptop.do(ask.RememberKey())
    await club.open()
    assert await name_of(laptop) == await name_of(ann) == "Ann"


async def test_remembering_a_key_never_strands_a_seat(club):
    ann, bob = await club.person("Ann"), await club.person("Bob", "SHA256:bob")
    await bob.do(ask.Create())
    await bob.connect(token=ann.token)
    assert not (await bob.do(ask.GetWayBack())).new_key
    with refused("key_in_use"):
        await bob.do(ask.RememberKey())
    with refused("no_key"):
        await ann.do(ask.RememberKey())


async def test_a_removed_device_is_put_out_and_forgotten(club):
    ann, bob = await club.person("Ann", "SHA256:ann"), await club.person("Bob", "SHA256:bob")
    phone = await browser(club).connect(token=(await ann.do(ask.GetLinkCode())).code)
    spare = (await phone.do(ask.GetLinkCode())).code
    key, other = (await ann.do(ask.GetDevices())).devices
    assert (key.device, key.current) == ("SHA256:ann", True) and key.used
    assert (other.kind, other.current) == ("browser", False) and "phone" not in other.device
    with refused("no_such_device"):
        await bob.do(ask.RemoveDevice(other.device))

    await ann.do(ask.RemoveDevice(other.device))
    assert await farewell(phone) == "device_removed" and not ann.heard(Farewell)
    with pytest.raises(Refusal, match="has closed"):
        await phone.do(ask.GetWayBack())
    with refused("name_needed"):
        await name_of(phone)
    with refused("bad_token"):
        await phone.connect(token=spare)


async def test_a_browser_is_remembered_but_its_player_stays_a_guest(club):
    (ann,) = await club.table("Ann", start=False)
    nana = await browser(club, "Nana").connect()
    await nana.do(ask.Join(ann.view.table))
    await ann.do(ask.Start())
    assert not nana.session.player.keys
    await club.open()
    assert await name_of(nana) == "Nana"
    cleared = await browser(club, cookie="fresh").connect(token=nana.token)
    assert await name_of(cleared) == "Nana" and cleared.seat == 1

    await club.hub.roster.new_code(cleared.session.player_id)
    with refused("name_needed"):
        await name_of(cleared)


async def test_cookies_cleared_again_and_again_lock_nobody_out(club):
    nana = await club.person("Nana")
    for number in range(25):
        latest = await browser(club, cookie=str(number)).connect(token=nana.token)
    assert await name_of(latest) == "Nana" and len(latest.session.player.browsers) == 20


async def test_the_phrase_and_bans_hold_for_a_browser(club):
    club.hub.auth.family = Family("Chéticamp râpure")
    nana = browser(club, "Nana")
    with refused("phrase_needed"):
        await nana.connect()
    with refused("wrong_phrase"):
        await nana.connect(phrase="cheticamp rupure")
    await nana.connect(phrase="cheticamp rapure")
    assert await name_of(nana) == "Nana"
    await club.hub.roster.update(nana.session.player_id, banned=True)
    with refused("banned"):
        await name_of(nana)


@pytest.mark.parametrize("removed_from", ["list", "player"])
async def test_removing_a_key_ends_the_browsers_that_it_admitted(club, listed, removed_from):
    ann = await club.person("Ann", "SHA256:ann")
    with refused("not_family"):
        await browser(club).connect(token=(await ann.do(ask.GetWayBack())).token)
    phone = await browser(club).connect(token=(await ann.do(ask.GetLinkCode())).code)
    invitation, unused = [(await ann.do(ask.GetInviteCode())).code for _ in range(2)]
    nana = await browser(club, "Nana", "tablet").connect(token=invitation)
    assert (await name_of(phone), await name_of(nana)) == ("Ann", "Nana")

    if removed_from == "list":
        listed.clear()
    else:
        await club.hub.accounts.remove_device(ann.session.player, Device("key", "SHA256:ann"))
        await club.person("Ann again", "SHA256:ann")
    for person in (phone, nana):
        assert await farewell(person) == "device_removed"
        with refused("not_family"):
            await name_of(person)
    with refused("not_family"):
        await browser(club, "Late", "late").connect(token=unused)


async def test_only_a_listed_key_or_the_host_can_let_a_browser_in(club, listed):
    ann = await club.person("Ann", "SHA256:ann")
    phone = await browser(club).connect(token=(await ann.do(ask.GetLinkCode())).code)
    link, invitation = await phone.do(ask.GetLinkCode()), await phone.do(ask.GetInviteCode())
    assert (link.admits, invitation.code, invitation.needed) == (False, None, True)
    with refused("not_family"):
        await browser(club, cookie="tablet").connect(token=link.code)

    code = club.hub.auth.links.for_player(ann.session.player_id, HOST)
    tablet = await browser(club, cookie="tablet").connect(token=code)
    listed.clear()
    assert await name_of(tablet) == "Ann"


async def test_a_link_does_not_keep_a_key_that_has_left_the_list(club, listed):
    listed.add("SHA256:laptop")
    ann, laptop = await club.person("Ann", "SHA256:ann"), Person(club, None, "SHA256:laptop")
    await laptop.connect(token=(await ann.do(ask.GetLinkCode())).code)
    listed.remove("SHA256:laptop")
    with refused("not_family"):
        await name_of(laptop)


async def test_a_browser_that_is_in_already_does_not_use_up_an_invitation(club, listed):
    ann = await club.person("Ann", "SHA256:ann")
    phone = await browser(club).connect(token=(await ann.do(ask.GetLinkCode())).code)
    code = (await ann.do(ask.GetInviteCode())).code
    assert (await phone.connect(token=code)).hello.name == "Ann"
    assert (await browser(club, "Nana", "tablet").connect(token=code)).hello.name == "Nana"


async def test_an_invitation_admits_one_browser_and_survives_a_taken_name(club, listed):
    code = (await (await club.person("Ann", "SHA256:ann")).do(ask.GetInviteCode())).code
    with refused("not_family"):
        await Person(club, "Rob", "SHA256:rob").connect(token=code)
    with refused("name_taken"):
        await browser(club, "Ann").connect(token=code, exact=True)
    rush = [browser(club, name, name).connect(token=code) for name in ("Bo", "Cy", "Di")]
    results = await asyncio.gather(*rush, return_exceptions=True)
    assert sum(isinstance(each, Person) for each in results) == 1 == len(club.hub.roster) - 1


async def test_the_host_can_find_and_admit_a_key_that_was_refused(club, listed):
    rob = Person(club, "Rob", "SHA256:rob")
    for _ in range(2):
        with refused("not_family"):
            await rob.connect()
    (latest,) = club.hub.auth.keys.refused
    await club.hub.roster.enrol("Robert", Device("key", latest.key), exact=True, sponsor=HOST)
    assert await name_of(rob) == "Robert"


async def test_the_host_finds_a_name_without_its_accents(club):
    for name in ("Zoë", "Zoé", "Renée", "Søren", "Rene", "René"):
        assert (await club.person(name)).hello.name == name
    roster = club.hub.roster
    found = [roster.find(typed).name for typed in ("renee", "SOREN", "rene", "rené", "Zoe\u0308")]
    assert found == ["Renée", "Søren", "Rene", "René", "Zoë"]
    with refused("ambiguous_name"):
        roster.find("zoe")
    with refused("no_such_player"):
        roster.find("Zed")
