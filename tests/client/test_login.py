"""The flows by which everyone gets in, and back in."""

import re

import pytest

from bertha_core.client.client import Client
from bertha_core.client.login import LoginTarget, log_in, login_target
from bertha_core.client.outcomes import Ask, Choose, Copy, Done, Qr
from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players.family import Family
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import codes
from bertha_core.protocol import requests as ask
from tests.client.people import act, catch_up, connect

WEB = PublicAddress("cards.test", 2222, "SHA256:test", url="https://cards.test/game")


async def arrive(club, user="play", code=None, name=None, **device):
    """A client, and the question that it has come to."""
    club.sessions.append(session := club.hub.connect(Visitor("192.0.2.1", **device)))
    client = Client(session, WEB, "page" if "browser" in device else "screen")
    outcome = await log_in(client, login_target(user, code))
    if name:
        outcome = await outcome.answer(name)
    await client.catch_up()
    return client, outcome


async def pick(dialog, words):
    (choice,) = [each for each in dialog.choices if words in each.label]
    return await choice.run()


def shown(dialog, kind):
    return [part.text for part in dialog.parts if isinstance(part, kind)]


async def test_a_player_with_a_key_has_a_way_back_that_can_remember_a_new_one(club):
    ann, _ = await arrive(club, name="Ann", key="old")
    _, line = shown(await act(ann, "way_back"), Copy)
    assert line == ann.own_command and ann.command_to_keep is None

    for answer in ("Not now", "Remember"):
        laptop, offer = await arrive(club, name=line, key="new")
        assert laptop.name == "Ann" and club.hub.roster.by_key("new") is None
        await pick(offer, answer)
    laptop, outcome = await arrive(club, codes.token_in(line), key="new")
    assert (laptop.name, outcome) == ("Ann", Done())


async def test_remembering_a_key_does_not_hide_that_the_table_was_not_found(club):
    ann, _ = await arrive(club, name="Ann", key="old")
    _, offer = await arrive(club, name=f"{ann.own_command} 7TRH6J", key="new")
    assert "7TRH6J" in (await pick(offer, "Remember")).message
    assert club.hub.roster.by_key("new").name == "Ann"


async def test_a_second_device_can_come_to_the_lobby_and_leave_the_seat_alone(club):
    terminal, _ = await arrive(club, name="Ann", key="ann")
    await terminal.request(ask.Create())
    other = connect(club, "ann")
    await log_in(other, LoginTarget(resume=False))
    await catch_up(terminal, other)
    assert terminal.view and other.view is None


async def test_a_taken_name_asks_an_organiser_or_says_whom_to_ask(club):
    ann, _ = await arrive(club, name="Ann", browser="old")
    await ann.request(ask.Create(slow=True, pace=0))
    await ann.request(ask.Start())
    await ann.catch_up()
    hand = ann.hand
    phone, question = await arrive(club, name="ann", browser="new", agent="Safari on iPhone")
    assert question.question == "Are you Ann?"
    assert "bertha admin invite Ann" in (await pick(question, "Yes")).parts[0].text
    link = (await club.hub.admin_players.invite("Mum", organiser=True)).link
    assert (await pick(question, "Yes")).title == "Ask Mum for your own link"

    mum, _ = await arrive(club, link)
    for answer in ("vote_no", "vote_yes"):
        assert not phone.is_attending
        waiting = await pick(question, "Yes")
        assert waiting.title == "Asking Mum" and (await mum.catch_up()).ring
        assert "(Safari on iPhone) asks to be Ann, who is connected" in mum.situation().sentence
        await act(mum, answer)
        await phone.catch_up()
    assert (phone.name, phone.hand, waiting.stands()) == ("Ann", hand, False)
    assert mum.situation().kind == "lobby"
    assert (await arrive(club, browser="new"))[0].name == "Ann"


async def test_an_empty_name_and_a_wrong_code_are_errors(club):
    _, question = await arrive(club)
    with pytest.raises(Refusal, match="Type your name"):
        await question.answer(" ")
    with pytest.raises(Refusal, match="has a slip in it"):
        await (await question.other.run()).answer("NANA-7KQ4M9XD")
    assert "has a slip in it" in (await arrive(club, "NANA-7KQ4M9XD"))[1].error
    assert not len(club.hub.roster)


async def test_an_invitation_stands_for_the_phrase_until_that_changes(club):
    club.hub.auth.family = Family("blue nose")
    ann, question = await arrive(club, name="Blue nose")
    await question.answer("Ann")
    await ann.request(ask.Create())
    await ann.catch_up()
    invitation = await act(ann, "invite")
    sentence, command = shown(invitation, Copy)
    assert "SHA256" not in sentence + command and "blue" not in (sentence + command).lower()
    assert shown(await pick(invitation, "fingerprint"), Copy) == [WEB.fingerprint]
    await arrive(club, code=sentence, name="Bob", browser="bob")
    user = command.split()[-1].partition("@")[0]
    cy, _ = await arrive(club, user, name="Cy")
    assert cy.view.names[:3] == ("Ann", "Bob", "Cy")
    club.hub.auth.family = Family("red nose")
    assert "out of date" in (await arrive(club, user))[1].error


@pytest.mark.parametrize("name", ["MARY-MARGARET", "SOPHIE", "Thatch"])
async def test_a_name_that_only_looks_like_a_code_is_a_name(club, name):
    client, question = await arrive(club, name)
    assert await question.answer("") == Done()
    await client.catch_up()
    assert client.name == name


async def test_a_mistyped_code_never_silently_makes_a_player(club):
    nana, _ = await arrive(club, name="Nana")
    token = codes.token_in(nana.own_command)
    for typed in (token[:-1], token.lower() + "x", token[:-1] + "O", token[5:], token[:-2] + "33"):
        for user, name in ((typed, " "), ("play", typed)):
            client, question = await arrive(club, user)
            try:
                if question.offered or name.strip():
                    question = await question.answer(name)
            except Refusal as refusal:
                assert "each letter" in refusal.message
                continue
            if isinstance(question, Choose):
                question = await pick(question, "type it again")
            assert isinstance(question, Ask) and "each letter" in question.about + question.error
    await question.answer(token.lower())
    await client.catch_up()
    assert client.name == "Nana" and len(club.hub.roster) == 1


async def test_a_name_very_like_a_code_is_asked_about_and_then_taken(club):
    client, question = await arrive(club, name="Jo-Schmidtt")
    await pick(question, "My name")
    await client.catch_up()
    assert client.name == "Jo-Schmidtt"


async def test_an_invitation_pasted_for_a_name_leads_to_its_table(club):
    ann, _ = await arrive(club, name="Ann")
    table = (await ann.request(ask.Create())).table
    await ann.catch_up()
    invitation = await act(ann, "invite")
    assert shown(invitation, Qr) == [f"https://cards.test/game/t/{table}"]
    bob, question = await arrive(club, name=shown(invitation, Copy)[0])
    await question.answer("Bob")
    await bob.catch_up()
    assert bob.view.names[:2] == ("Ann", "Bob")


async def test_a_personal_code_will_do_for_the_phrase(club):
    club.hub.auth.family = Family("blue nose")
    ann, question = await arrive(club, name="Blue nose")
    await question.answer("Ann")
    back, _ = await arrive(club, name=ann.own_command)
    assert back.name == "Ann"


async def test_a_scanned_link_moves_a_player_to_a_phone_which_they_can_remove(club):
    ann, _ = await arrive(club, name="Ann", key="ann")
    way_back = await act(ann, "way_back")
    link, _ = shown(way_back, Qr)
    assert re.fullmatch(r"https://cards.test/game/#\w{24}", link)
    phone, _ = await arrive(club, code=link, browser="phone", agent="Safari on iPhone")
    assert phone.name == "Ann"
    devices = await pick(way_back, "Your devices")
    await (await pick(devices, "Safari on iPhone, last used")).yes()
    assert [each.code for each in (await phone.catch_up()).messages] == ["device_removed"]
    assert len((await pick(way_back, "Your devices")).choices) == 1


async def test_with_only_a_key_list_an_invitation_works_once_and_an_own_link_always(club):
    club.hub.auth.family = Family(None, {"ann"}.__contains__)
    ann, _ = await arrive(club, name="Ann", key="ann")
    await ann.request(ask.Create())
    await ann.catch_up()
    (link,) = shown(await act(ann, "invite"), Qr)
    nana, _ = await arrive(club, code=link, name="Nana", browser="tablet")
    assert nana.view.names[:2] == ("Ann", "Nana")
    with pytest.raises(Refusal, match="has been used"):
        await arrive(club, code=link, browser="cleared")
    for way_in in shown(await act(nana, "way_back"), Copy):
        back, _ = await arrive(club, code=way_in)
        assert (back.name, back.view.you) == ("Nana", 1)
