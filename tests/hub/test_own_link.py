"""Each player's lasting link, organisers, shared browsers, and secrets that must not slip out."""

import pytest

from bertha_core.hub.players.family import Family
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import Person, until
from tests.hub.test_devices import browser, farewell, name_of


async def link_of(person):
    return (await person.do(ask.GetWayBack())).secret


async def organiser(club, name="Mum"):
    link = (await club.hub.admin_players.invite(name, organiser=True)).link
    return await browser(club, cookie=name).connect(token=link)


async def test_it_works_in_any_browser_past_the_phrase_and_across_restarts(club):
    club.hub.auth.family = Family("blue nose")
    link = await link_of(await browser(club, "Nana").connect(phrase="blue nose"))
    for cookie in ("one", "two"):
        await club.open()
        club.hub.auth.family = Family("another phrase")
        assert await name_of(await browser(club, cookie=cookie).connect(token=link)) == "Nana"


async def test_one_from_an_open_server_does_not_pass_a_phrase_that_the_host_sets_later(club):
    link = await link_of(await club.person("Stranger"))
    club.hub.auth.family = Family("blue nose")
    with refused("phrase_needed"):
        await browser(club).connect(token=link)


async def test_with_only_a_key_list_it_lasts_as_long_as_what_admitted_the_player(club):
    keys = {"SHA256:ann"}
    club.hub.auth.family = Family(None, keys.__contains__)
    ann = await club.person("Ann", "SHA256:ann")
    await club.hub.admin_players.invite("Ann", organiser=True)
    links = [await link_of(ann), (await ann.do(ask.Invite("Nana"))).secret]
    by_the_host = (await club.hub.admin_players.invite("Rob", None)).link
    for link in links:
        await browser(club, cookie=link).connect(token=link)
    keys.clear()
    for link in links:
        for cookie in (link, "fresh"):
            with refused("not_family"):
                await browser(club, cookie=cookie).connect(token=link)
    assert (await browser(club).connect(token=by_the_host)).hello.name == "Rob"


@pytest.mark.parametrize("by", ["host", "organiser", "player"])
async def test_replacing_it_ends_all_that_the_old_link_and_code_let_in(club, by):
    ann, mum = await club.person("Ann", "SHA256:ann"), await organiser(club)
    old = await ann.do(ask.GetWayBack())
    by_key = await Person(club, None, "SHA256:thief").connect(token=old.token)
    await by_key.do(ask.RememberKey())
    by_browser = await browser(club, cookie="thief").connect(token=old.secret)
    by_nothing = await Person(club, None).connect(token=old.token)
    hiding = await browser(club, cookie="hiding").connect(token=old.secret)
    await hiding.do(ask.SignOut())
    spare = (await by_key.do(ask.GetLinkCode())).code

    if by == "host":
        await club.hub.admin_players.new_code("Ann")
    else:
        await (mum.do(ask.Invite("Ann", True)) if by == "organiser" else ann.do(ask.NewLink()))
    for thief in (by_key, by_browser, by_nothing):
        assert await farewell(thief) == "new_code"
        with refused("disconnected"):
            await thief.do(ask.GetWayBack())
        with refused("name_needed"):
            await name_of(thief)
    with refused("name_taken"):
        await hiding.connect(name="Ann", token=None, exact=True)
    for code in (old.token, old.secret, spare):
        with refused("bad_token"):
            await browser(club).connect(token=code)
    assert await name_of(await browser(club).connect(token=await link_of(ann))) == "Ann"


async def test_only_an_organiser_looks_after_others_and_they_are_told_each_time(club):
    nana, mum = await club.person("Nana"), await organiser(club)
    for request in (ask.Invite("Mum"), ask.GetMembers(), ask.RemoveMember("Mum")):
        with refused("not_organiser"):
            await nana.do(request)
    link = await link_of(nana)
    nana.drop()
    assert [(await mum.do(ask.Invite("nana"))).secret for _ in range(2)] == [link, link]
    await nana.connect()
    assert nana.told() == 2 * ["Mum looked up your own link, which lets anyone play as you."]
    with refused("is_organiser"):
        await mum.do(ask.RemoveMember("Mum"))
    await mum.do(ask.RemoveMember("Nana"))
    assert await farewell(nana) == "forgotten"
    assert [each.name for each in (await mum.do(ask.GetMembers())).members] == ["Mum"]


async def test_a_claim_needs_the_phrase_and_outlasts_a_locked_phone(club):
    club.hub.auth.family = Family("blue nose")
    mum = await organiser(club)
    nana = await browser(club, "Nana", "old").connect(phrase="blue nose")
    session = club.hub.connect(Visitor("192.0.2.1", browser="new"))
    with refused("phrase_needed"):
        await session.request(ask.Claim("Nana"))
    assert (await session.request(ask.Claim("Nana", "blue nose"))).asked == ("Mum",)
    session.close()
    await mum.do(ask.Vouch(number := club.hub.claims.oldest().number, True))
    with refused("changed"):
        await mum.do(ask.Vouch(number, False))
    assert await name_of(browser(club, cookie="new")) == "Nana"
    await until(lambda: "device_added" in nana.notices())


async def test_a_shared_browser_switches_between_its_players_and_shows_one_at_a_time(club):
    club.hub.auth.family = Family("blue nose")
    nana = await browser(club, "Nana", "tablet").connect(phrase="blue nose")
    await nana.do(ask.Create())
    await nana.do(ask.SignOut())
    grandad = await browser(club, "Grandad", "tablet").connect(exact=True)
    assert grandad.view is None and (await grandad.do(ask.Peek())).others == ("Nana",)
    await nana.connect(token=None, exact=True)
    assert nana.seat == 0 and await farewell(grandad) == "switched"
    with refused("name_taken"):
        await browser(club, "Nana", "another").connect(phrase="blue nose", exact=True)


async def test_no_code_or_link_becomes_a_name_or_a_line_that_others_read(club):
    ann, bob = await club.table("Ann", "Bob", start=False)
    link, spaced = await link_of(bob), " ".join(ann.token.lower())
    for secret in (ann.token, bob.token.lower(), f"ssh {bob.token}@host", f"http://a.b/#{link}"):
        for request in (ask.Rename(secret), ask.Chat(f"Try {secret} now"), ask.Cut(secret)):
            with refused("secret"):
                await ann.do(request)
    with refused("secret"):
        await ann.do(ask.Chat(spaced))
    with refused("secret"):
        await club.person(bob.token)
    await ann.do(ask.Chat("Mary-Margaret won CHRISTMAS-2026. Come: http://a.b/#JOIN-7KQ4M9XD"))
    await ann.do(ask.Rename("Annie"))
    assert bob.view.names[0] == "Annie"


async def test_whoever_enters_by_the_link_does_not_take_the_players_warning(club):
    nana, mum = await browser(club, "Nana", "phone").connect(), await organiser(club)
    nana.drop()
    link = (await mum.do(ask.Invite("Nana"))).secret
    assert (await browser(club, cookie="mum's laptop").connect(token=link)).told() == []
    await nana.connect(token=None)
    assert nana.notices() == ["link_seen"]
