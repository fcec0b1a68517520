"""The client's dialogs as lines, and what happens when the table moves on under one."""

import re

from bertha_core.client import client as client_module
from bertha_core.client.action import Action
from bertha_core.client.outcomes import Chart, Copy, Grid, Qr, Show
from bertha_core.protocol import requests as ask
from bertha_tui.qr import qr_grid, qr_lines
from tests.text.listener import Listener, dealt, friend, newcomer

HAND = "4h 5h 2c 9c 9d 9s 9h Jc Js 3d 6s 8c Qh"
DOWN = [(0, "set", "8c 8d 8s"), (1, "run", "Ts Js Qs"), (2, "set", "9c 9d 9h")]


def number_of(label, heard):
    return re.findall(rf"(\d+)\. {label}", heard)[-1]


async def waiting_room(hub, **login):
    """Ann hosts, in text mode, and Bob has joined her."""
    ann, bob = await newcomer(hub, "Ann", **login), await friend(hub, "Bob")
    await ann.do("create 3", "Type start")
    await bob.request(ask.Join(ann.find(r"at table (\w+)")))
    await ann.hears("You and Bob")
    return ann, bob


async def test_a_new_action_needs_nothing_of_text_mode(hub, monkeypatch):
    async def tea(client):
        grid = Grid(("Pot", "Cups"), (("brown", "4"),))
        return Show("Tea", (Copy("a  b"), grid, Chart("Heat", (1, 0), "It cools."), Qr("tea")))

    gather, new = client_module.all_actions, Action("make_tea", "Put the kettle on", flow=tea)
    monkeypatch.setattr(client_module, "all_actions", lambda *state: [*gather(*state), new])
    ann = await newcomer(hub, "Ann")
    await ann.do("Make tea", "Tea.\na  b\nPot brown: cups 4.\nHeat.\nIt cools.\n1. Draw the QR")
    assert "█" not in ann.heard
    await ann.do("qr", "█")
    await ann.do("help make tea", "make tea: Put the kettle on.")
    menu = await ann.do("menu", "or cancel")
    await ann.do(number_of(r"Put the kettle on \(make tea\)", menu), "Tea.")


def test_a_qr_code_has_every_module_in_its_place():
    modules = qr_grid("tea", margin=2)
    lines = qr_lines("tea", light_ink=True, only_ascii=False)
    drawn = [[int(c not in lit) for c in line] for line in lines for lit in ("█▀", "█▄")]
    assert drawn[:-1] == modules
    plain = qr_lines("tea", light_ink=True, only_ascii=True)
    assert [[int(c == " ") for c in line[::2]] for line in plain] == modules


async def test_a_turn_can_be_played_with_numbers_alone(hub):
    ann, bob, _ = await dealt(hub, HAND)
    await ann.do("в", "type 0 for the menu")
    await ann.do(
        number_of("What must", await ann.do("0", "or cancel")), "discard: Draw a card first."
    )
    await ann.do(number_of("Sort", await ann.do("0", "or cancel")), "You hold 13 cards: 3♦ 4♥")
    for label, news in (
        ("Draw from", "You drew"),
        ("Best lay", "Lay the tray"),
        ("Lay the", "down!"),
    ):
        await ann.do(number_of(label, await ann.do("0", "or cancel")), news)
    cards = await ann.do(number_of("Discard", await ann.do("0", "or cancel")), "or cancel")
    await ann.do(number_of("Discard K♦", cards), "You threw K♦.")
    assert bob.view().play.your_turn


async def test_a_form_is_changed_a_line_at_a_time(hub):
    ann, bob = await waiting_room(hub)
    form = await ann.do("change table", "or cancel")
    assert "Aces" not in form
    form += await ann.do("more", "Winner")
    await ann.do(number_of("Aces", form), "and one of: low or high, or high only.")
    await ann.do("aces high only", "Aces: high only.")
    await ann.do(f"{number_of('Players', form)} nine", "not a choice for Players")
    await ann.do("dnoe", "Type done")
    assert "Aces" not in await ann.do("contracts 2 one", "Contracts: 1 2.")
    assert bob.view().rules.ace_low
    await ann.do("done", "Changed: Aces are high only.")
    assert bob.view().rules.contracts == (1, 2)

    await ann.do("leave\nsettings", "Any other command")
    await ann.do("cards in words on", "Cards in words: on.")
    await ann.do("name", "What should the others call you?")
    await ann.do("Nana", "You are now Nana.")


async def test_a_number_stays_with_the_player_it_was_read_out_for(hub):
    ann, bob = await waiting_room(hub)
    menu, code = await ann.do("menu", "or cancel"), bob.view().table
    await bob.request(ask.Leave())
    cy = await friend(hub, "Cy")
    await cy.request(ask.Join(code))
    await ann.hears("You and Cy")
    await ann.do(number_of("Remove Bob", menu), "nothing was done")
    assert cy.view().names[1] == "Cy"


async def test_the_rest_of_a_cut_is_no_command_when_the_game_starts_under_it(hub):
    bob = await friend(hub, "Bob")
    code = (await bob.request(ask.Create(seats=3, pace=3600))).table
    ann = Listener(hub, code, term="xterm")
    await ann.do("Ann", "Waiting for Bob")
    await ann.do("cut", "Or type cancel.")
    ann.press("lea")
    await ann.hears("lea")
    await bob.request(ask.Start())
    await ann.hears("that question is gone")
    assert "for good" not in await ann.do("ve", "nothing was done")
    await ann.do("hand", "You hold 13 cards")


async def test_a_yes_for_a_question_that_is_gone_is_no_vote(hub):
    ann, bob = await waiting_room(hub)
    await ann.do("start", "Deal 1.")
    await ann.do("leave", "A bot takes over")
    await bob.request(ask.Leave())
    await ann.hears("that question is gone")
    await ann.do("yes", "nothing was done")
    await ann.do("leave", "the game ends")


async def test_an_answer_goes_to_the_question_that_was_put(hub):
    ann, bob, _ = await dealt(hub, HAND, term="xterm")
    await ann.do("draw", "You drew")
    await ann.do("discard 2c", "Type yes or no.")
    await bob.request(ask.Propose("adjourn"))
    await ann.hears("\a")
    await ann.do("no", "Do you agree?")
    assert 0 in bob.view().question.awaiting


async def test_a_vote_that_comes_under_a_typist_is_not_cast(hub):
    ann, bob, _ = await dealt(hub, HAND, term="xterm")
    ann.press("ye")
    await ann.hears("\nye")
    await bob.request(ask.Propose("finish"))
    await ann.hears("Do you agree?")
    await ann.do("s", "that is no vote")
    assert 0 in bob.view().question.awaiting
    await ann.do("yes", "Waiting for Cy.")


async def test_a_double_enter_does_not_end_an_absence(hub):
    ann, bob, _ = await dealt(hub, HAND, term="xterm")
    ann.press("standin me\r\r")
    await ann.hears("threw")
    assert bob.view().chairs[0].stand_in


async def test_a_command_that_fails_half_way_lays_nothing(hub):
    ann, bob, _ = await dealt(hub, "8h 9s 4d 5d 6d 3c Jd", melds=DOWN)
    await ann.do("draw", "You drew")
    await ann.do("add 8h 3c", "3♣ fits no meld")
    await ann.do("meld 4d 5d 6d; 3c jd kd", "You can")
    await ann.do("add 8h 9s", "Where does 9♠ go?")
    await ann.do("cancel", "Nothing was done.")
    await ann.do("meld 5d", "1. Run 4♦ 5♦ 6♦.")
    await ann.do("cancel", "Nothing was done.")
    assert "In your tray" not in await ann.do("hand", "You hold 8 cards")
    assert bob.view().play.seats[0].cards == 8


async def test_a_ladder_outlasts_help_a_cancelled_question_and_a_cut_line(hub):
    ann = await newcomer(hub, "Ann", key="key", term="dumb")
    await ann.do("rulebook", "Type done")
    await ann.do("name Gran", "Change more")
    await ann.do("help", "Type done")
    await ann.do("ladder", "Line 1?")
    await ann.do("ron of 7", "is not understood")
    ann.press("2 sets o")
    await ann.hears("2 sets o")
    ann = Listener(hub, key="key", term="dumb")
    await ann.hears("2 sets o")
    await ann.do("f 3", "Line 3?")
    await ann.do("done", "Mend the ladder")
    await ann.do("mend", "Which line?")
    await ann.do("cancel", "Change more")
    await ann.do("mend", "Which line?")
    await ann.do("1", "Contract 1?")
    await ann.do("run of 7", "Change more")
    assert "1. a run of 7" in await ann.do("done", "2. two sets of 3")
