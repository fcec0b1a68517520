"""Coming, going, and everything round the table."""

import re

import pytest

from bertha_core.protocol import requests as ask
from bertha_tui.app.lessons import LESSONS
from tests.app.scenes import HANDS, OPENING, RULES, STOCK
from tests.support.screen import Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, RIGHT


@pytest.mark.parametrize(("user", "name"), [("nana", "Nana"), ("play", "Player")])
async def test_a_newcomer_holds_cards_after_two_enters(hub, user, name):
    me = Screen(hub, user=user)
    await me.press(ENTER * 2, "Hand 1: you need")
    assert len(me.hand) == 13
    assert hub.tables[0].state.names[0] == name


async def test_a_taken_name_is_refused_and_a_personal_code_is_not(hub):
    nana = await greeted(hub, "Nana")
    me = Screen(hub, user="NANA")
    await me.press(ENTER, "taken. If it is yours, type your personal code")
    await me.press(f"\x15ssh {nana.player.token.lower()}@host" + ENTER, "Lobby · Nana")


async def test_a_guest_comes_back_to_the_seat_by_the_command_shown(hub):
    me = Screen(hub, user="nana")
    token = (await me.press(ENTER, r"ssh (NANA-\w{8})@cards"))[1]
    await me.press(ENTER, "Hand 1")
    hand = me.hand
    await me.press("\x03", "keep my seat")
    await me.press(ENTER, f"Your way back in: ssh {token}@")
    assert me.status == 0
    again = Screen(hub, user=token)
    await again.until("Hand 1")
    assert again.hand == hand


async def test_a_code_goes_to_its_table_and_a_wrong_one_to_the_lobby(hub):
    hector = await greeted(hub, "Hector")
    code = (await hector.request(ask.Create(private=True))).table
    await greeted(hub, "Nana", "key")
    await Screen(hub, "key", user="KJ4M7X").until('(?s)Lobby.*no table "KJ4M7X"')
    await Screen(hub, "key", command=code.lower()).until("Nana you")


async def test_the_host_runs_the_waiting_room(hub):
    me = Screen(hub, user="nana")
    code = (await me.press(ENTER + "o" + ENTER, r"Table (\w{6})"))[1]
    hector = await greeted(hub, "Hector")
    await hector.request(ask.Join(code))
    await me.press("b" + DOWN * 2 + ENTER, "Digby expert bot")
    await me.press("x" + ENTER, "2 ○ empty")
    assert hector.view() is None
    await me.press("r" + DOWN * 3 + RIGHT * 2 + "\x1b[H" + ENTER, "rules: cape-breton")
    await me.press("kqueen of hearts" + ENTER, "host, cut")
    await me.press("i", "yes at the first question")
    await me.until(lambda _: me.received.rfind(b"?1000l") > me.received.rfind(b"?1000h"))
    await me.press("q" + ENTER, "Hand 1")
    assert hub.tables[0].state.cuts == ("queen of hearts",)
    await me.press("q" + DOWN + ENTER + "o", "Preset +cape-breton")


async def test_a_bot_stands_in_with_one_key(hub):
    table, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING[:2], RULES)
    me = Screen(hub, "Nana")
    await me.until("Hector is playing")
    hector.close()
    await me.until(r"(?s)away \ds.*Hector is away")
    await me.press("b", "Flora is playing")
    assert "bot plays" in me.text
    assert table.state.seats[1].stand_in


async def test_a_latecomer_takes_a_bots_seat_when_the_table_agrees(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER * 2, "Hand 1")
    late = Screen(hub, user=hub.tables[0].state.code)
    await late.press("Flora" + ENTER, "Spectators see no hands")
    late.type("\t" + ENTER)
    await me.until("Flora asks to take over from the bot Digby")
    me.type("y")
    await late.until("Hand 1: you need|You are down")
    assert hub.tables[0].state.names[1] == "Flora"


async def test_adjourning_finishing_and_a_rematch(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER * 2 + "\t", "At the table")
    me.click("Ask to adjourn")
    await me.until("Adjourned")
    await me.press(ENTER + "\t", "At the table")
    me.click("Ask to finish")
    await me.until("the last")
    first = hub.tables[0]
    await me.press("\t", "Bots' pace")
    me.click("Bots' pace")
    me.click("Bots' pace")
    await me.until("at once")
    await me.press("q", "the last")
    while "rematch" not in me.text:
        await me.until("Press d|rematch")
        if "Press d" in me.text:
            await me.press("d", "Your turn. You drew")
            await me.press("xy", lambda text: "Your turn. You drew" not in text)
    await me.press("r", r"deal 1 · table")
    assert first.state.code not in me.text
    await me.press("q" + DOWN + ENTER, r"past games +(won|lost) \d+[sm] ago")


async def test_giving_up_a_seat_asks_twice(hub):
    table, _ = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.press("q" + DOWN * 2 + ENTER, "Sure")
    assert table.state.seats[0].player
    await me.press(ENTER, "Play now")
    assert table.state.seats[0].bot


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_the_tutorial_shows_every_lesson_whole_and_can_be_finished(hub, size):
    home, end = "\x1b[H", "\x1b[F"

    def at(*places):
        return "".join(home + RIGHT * place + " " for place in places)

    keys = [ENTER] * 3 + ["d", end + "\x1b[Dx", "t", at(6, 7, 8) + "m", at(1, 2, 4, 10) + "m"]
    keys += [ENTER, end + "x", "d", at(3, 4, 5) + "a" + ENTER, end + "x", "d", "l" + ENTER, "x"]
    keys += [ENTER, ENTER, "t", "x", ENTER, ENTER]
    me = Screen(hub, size=size, user="nana")
    me.type(ENTER + "l")
    for step, (lesson, typed) in enumerate(zip(LESSONS, keys, strict=True), 1):
        await me.until(f"step {step} of")
        for sentence in (lesson.text, lesson.cue):
            assert re.search(".*?".join(map(re.escape, sentence.split())), me.text, re.S), me.text
        if step == 4:
            await me.press("t", "That is legal")
        me.type(typed)
    await me.until("Play now")


async def test_a_name_can_be_changed_but_not_to_anothers_nor_in_mid_game(hub):
    await greeted(hub, "Hector")
    me = Screen(hub, user="nnaa")
    await me.press(ENTER + "s\x1b[F" + ENTER + "hector" + ENTER, "hector is taken")
    await me.press("\x15Nana" + ENTER + "q", "Lobby · Nana")
    assert hub.roster.by_name("nnaa") is None
    await me.press("pq" + DOWN + ENTER + "s\x1b[F" + ENTER + "Gran" + ENTER, "Finish or leave")


async def test_an_invited_guest_is_given_a_way_back_and_can_learn_while_waiting(hub):
    hector = await greeted(hub, "Hector")
    code = (await hector.request(ask.Create(coach=False))).table
    me = Screen(hub, user=code)
    await me.press("Gran" + ENTER, r"(?s)way back \(keep it\): ssh GRAN-\w{8}@.*Press l to learn")
    await me.press("l", "(?s)step 1 of.*2 cards away")
    await hector.request(ask.Start())
    await me.until(r"(?s)no coach.*your way back:.*ssh GRAN-")
