import asyncio
from time import monotonic

import pytest

from bertha_core.protocol import codes
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell
from tests.engine.playing import refused
from tests.hub.club import Person, until


async def test_a_guests_code_brings_them_back_in_any_case_after_a_restart(club):
    zoe = await club.person("Zoë")
    assert zoe.token.startswith("ZOE-") and codes.is_token(zoe.token)
    await zoe.do(ask.SetPrefs({"bell": False}))
    await club.open()
    back = await Person(club, None).connect(token=zoe.token.lower())
    assert (back.hello.name, back.session.player.prefs.bell) == ("Zoë", False)


async def test_a_key_is_an_identity_and_a_name_is_not(club):
    ann = await club.person("Ann", "SHA256:ann")
    await ann.do(ask.Create())
    assert ann.hello.token is None
    for name in ("Ann", "ANN", "A\u200bnn", "Ａnn"):
        with refused("name_taken"):
            await Person(club, name).connect(exact=True)
    other = await club.person("Ann", "SHA256:other")
    assert (other.hello.name, other.view) == ("Ann 2", None)
    assert (await club.person("Someone", "SHA256:ann")).view.names[0] == "Ann"


async def test_many_of_one_name_all_get_their_own(club):
    names = [(await club.person("Digby")).hello.name for _ in range(40)]
    assert names[:2] == ["Digby 2", "Digby 3"]
    assert len(set(names)) == 40


async def test_two_first_visits_at_once_with_one_key_make_one_player(club):
    await asyncio.gather(*(club.person(name, "SHA256:ann") for name in ("Ann", "Annie")))
    assert len(club.hub.roster) == 1


async def test_a_link_code_adds_one_device_once(club):
    (ann,) = await club.table("Ann", start=False)
    code = (await ann.do(ask.GetLinkCode())).code
    with refused("no_key"):
        await Person(club, None).connect(token=code)
    await Person(club, None, "SHA256:phone").connect(token=code)
    with refused("bad_token"):
        await Person(club, None, "SHA256:thief").connect(token=code)
    await club.open()
    assert (await club.person(None, "SHA256:phone")).view.names[0] == "Ann"


async def test_a_link_code_ends_when_it_is_replaced_or_old(club):
    ann = await club.person("Ann")
    codes_ = [(await ann.do(ask.GetLinkCode())).code for _ in range(2)]
    with refused("bad_token"):
        await Person(club, None, "SHA256:phone").connect(token=codes_[0])
    await club.open(link=0)
    code = (await (await ann.connect()).do(ask.GetLinkCode())).code
    with refused("bad_token"):
        await Person(club, None, "SHA256:phone").connect(token=code)


async def test_linking_never_strands_a_seat(club):
    ann, bob = await club.person("Ann"), await club.person("Bob", "SHA256:bob")
    await bob.do(ask.Create())
    code = (await ann.do(ask.GetLinkCode())).code
    with refused("key_in_use"):
        await bob.connect(token=code)


@pytest.mark.parametrize("kind", ["personal", "link", "table"])
async def test_after_a_few_wrong_guesses_even_the_right_one_is_refused_there(club, kind):
    await club.open({"guesses_per_ten_minutes": 3})
    (ann,) = await club.table("Ann", private=True, start=False)
    link = (await ann.do(ask.GetLinkCode())).code
    right = {"personal": ann.token, "link": link, "table": ann.view.table}[kind]

    async def guess(code, address):
        person = Person(club, "Di", f"SHA256:{address}", address)
        if kind == "table":
            await (await person.connect()).do(ask.Watch(code))
        else:
            await person.connect(token=code)

    for _ in range(3):
        with refused("no_such_table" if kind == "table" else "bad_token"):
            await guess(right + "X", "192.0.2.66")
    with refused("rate_limited"):
        await guess(right, "192.0.2.66")
    await guess(right, "192.0.2.7")


async def test_a_visitor_who_is_turned_away_is_slowed_and_in_the_end_dismissed(club):
    await club.open({"max_sessions": 1, "welcome_seconds": 0.01})
    await club.person("Ann")
    late = Person(club, "Late")
    started = monotonic()
    with refused("full"):
        await late.connect()
    for _ in range(3):
        with refused("full"):
            await late.do(ask.Hello("Late"))
    assert monotonic() - started > 0.5
    assert [each.code for each in await until(lambda: late.heard(Farewell))] == ["full"]
