"""Coming, going, and everything round the table."""

import re

import pytest

from bertha_core.client.flows.guide import Tutorial
from bertha_core.client.lessons import STEPS
from bertha_core.protocol import requests as ask
from tests.app.scenes import HANDS, OPENING, RULES, STOCK
from tests.support.screen import Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, PAUSE, RIGHT

PLAY_NOW = "p" + ENTER
DEALT = "(?s)deal 1.*←→ move"


async def test_a_newcomer_holds_cards_after_three_keys(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER + PLAY_NOW, DEALT)
    assert len(me.hand) == 13
    assert hub.tables[0].state.names[0] == "Nana"


async def test_a_taken_name_is_refused_and_a_personal_code_is_not(hub):
    nana = await greeted(hub, "Nana")
    me = Screen(hub, user="NANA")
    await me.press(ENTER, "Are you Nana")
    await me.press("2", "Nana is taken")
    await me.press(ENTER, "Type your name first")
    await me.press(DOWN, "Type your personal code")
    await me.press(f"\x15ssh {nana.player.token.lower()}@host" + ENTER, "Lobby · Nana")


async def test_a_guest_comes_back_to_the_seat_by_the_command_shown(hub):
    me = Screen(hub, user="nana")
    token = (await me.press(ENTER, r"ssh (NANA-\w{8})@cards"))[1]
    await me.press(PLAY_NOW, DEALT)
    hand = me.hand
    await me.press("\x03", "keep my seat")
    await me.press(ENTER, f"Your way back in: ssh {token}@")
    assert me.status == 0
    again = Screen(hub, user=token)
    await again.until(DEALT)
    assert again.hand == hand


async def test_a_code_goes_to_its_table_and_a_wrong_one_to_the_lobby(hub):
    hector = await greeted(hub, "Hector")
    code = (await hector.request(ask.Create(private=True))).table
    await greeted(hub, "Nana", "key")
    await Screen(hub, "key", user="KJ4M7X").until('(?s)Lobby.*no table "KJ4M7X"')
    await Screen(hub, "key", command=code.lower()).until("(?s)Nana.*you")


async def test_the_host_runs_the_waiting_room(hub):
    me = Screen(hub, user="nana")
    code = (await me.press(ENTER + "o" + ENTER, r"Table (\w{6})"))[1]
    hector = await greeted(hub, "Hector")
    await hector.request(ask.Join(code))
    await me.press("a3", "(?s)Digby.*expert bot")
    await me.press("x1y", lambda text: "Hector" not in text)
    assert hector.view() is None
    me.type("r")
    await me.choose_row("Rules", RIGHT * 2)
    await me.press(ENTER, "House rules .* cape-breton")
    await me.press("kqueen of hearts" + ENTER, "you, host, cut")
    await me.press("i", "Come and play")
    await me.until(lambda _: me.received.rfind(b"?1000l") > me.received.rfind(b"?1000h"))
    await me.press(ESC + ENTER, DEALT)
    assert hub.tables[0].state.cuts == ("queen of hearts",)
    await me.press("q" + DOWN + ENTER + "o", "‹ cape-breton ›")


async def test_a_bot_stands_in_with_one_key(hub):
    table, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING[:2], RULES)
    me = Screen(hub, "Nana")
    await me.until("Hector is playing")
    hector.close()
    await me.until(r"(?s)away.*Hector is away")
    await me.press("b", "Flora is playing")
    assert "bot plays" in me.text
    assert table.state.seats[1].stand_in


async def test_a_latecomer_takes_a_bots_seat_when_the_table_agrees(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER + PLAY_NOW, DEALT)
    late = Screen(hub, user=hub.tables[0].state.code)
    await late.press("Flora" + ENTER, "You are watching")
    late.type("\tdigby" + ENTER)
    await me.until("Flora asks to take over from the bot Digby")
    me.type("y")
    await late.until(lambda _: late.hand and "watching" not in late.text)
    assert hub.tables[0].state.names[1] == "Flora"


async def test_adjourning_finishing_and_a_rematch(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER + PLAY_NOW + "\tadjourn" + ENTER + "4", "adjourned")
    await me.press(PAUSE + ENTER + "\tfinish" + ENTER + "y", "the last")
    first = hub.tables[0]
    await me.press("\tpace" + ENTER, "Bots' pace")
    me.click("at once")
    await me.press(ENTER, "the last")
    while "rematch" not in me.text:
        await me.until("Press d|rematch")
        if "Press d" in me.text:
            await me.press("d", r"You drew \w+[♣♦♥♠]")
            me.type("xy")
            await me.settle()
    await me.press("r", r"deal 1 · table")
    assert first.state.code not in me.text
    await me.press("q" + DOWN + ENTER + "g", "1 game")


async def test_giving_up_a_seat_asks_twice(hub):
    table, _ = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.press("q" + DOWN * 2 + ENTER, "cannot come back. Leave")
    assert table.state.seats[0].player
    await me.press("y", "Play now")
    assert table.state.seats[0].bot


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
async def test_the_tutorial_shows_every_lesson_whole_to_its_end(hub, size):
    keys = [ENTER, ENTER, "d", "Ax", "t", "9m4m" + ENTER, "Kx", "d", "l" + ENTER, "x", ENTER, ENTER]
    await (await greeted(hub, "Nana", "key")).request(ask.SetPrefs({"motion": False}))
    me = Screen(hub, "key", size)
    me.type("l")
    for step, (lesson, typed) in enumerate(zip(STEPS, keys, strict=True), 1):
        await me.until(f"[Ss]tep {step} ")
        await me.settle()
        for sentence in (lesson.text, Tutorial(step - 1).situation().sentence):
            assert re.search(".*?".join(map(re.escape, sentence.split())), me.text, re.S), me.text
        if step == 1:
            assert any(
                re.fullmatch(" +◆ +◆ +", row.replace("▼", " ")) for row in me.text.split("\n")
            )
        if step == 3:
            await me.press("t", "That is legal")
        if step == len(STEPS):
            assert "You went out!" in me.text
        me.type(typed)
    await me.until("Play now")


async def test_a_name_can_be_changed_but_not_to_anothers_and_in_mid_game_too(hub):
    await greeted(hub, "Hector")
    me = Screen(hub, user="nnaa")

    async def rename(name, then):
        me.type("s")
        await me.choose_row("Change your name")
        await me.press(name + ENTER, then)

    me.type(ENTER)
    await rename("hector", "hector is taken")
    await me.press("\x15Nana" + ENTER, "Lobby · Nana")
    assert hub.roster.by_name("nnaa") is None
    me.type(PLAY_NOW + "q" + DOWN + ENTER)
    await rename("Gran", "You are now Gran")
    assert hub.tables[0].state.names[0] == "Gran"


async def test_an_invited_guest_is_given_a_way_back_and_can_learn_while_waiting(hub):
    hector = await greeted(hub, "Hector")
    code = (await hector.request(ask.Create(coach=False))).table
    me = Screen(hub, user=code)
    await me.press("Gran" + ENTER, "(?s)To invite someone.*Learn to play")
    assert "GRAN-" not in me.text
    await me.press("l", "(?s)step 1 of.*2 cards away")
    await hector.request(ask.Start())
    await me.until(r"(?s)no coach.*way back:.*GRAN-")


async def test_one_who_has_missed_more_than_a_round_is_told(hub):
    steps = (*OPENING, "1 take", "1 discard As", "2 take", "2 discard As")
    await stacked_table(hub, HANDS, STOCK, steps, RULES)
    me = Screen(hub, "Nana")
    await me.until("Since your last move")
    await me.press("v", "(?s)Since your last move.*Hector took A♠")


@pytest.mark.parametrize(
    ("opening", "sign"), [("", "your name"), (f"Nana{ENTER}j", "code"), (f"Nana{ENTER}\t", "Find")]
)
async def test_typing_goes_on_after_the_window_was_too_small(hub, opening, sign):
    me = Screen(hub)
    await me.press(opening, sign)
    await me.press("gra", "gra")
    me.resize(30, 10)
    await me.until("needs a window")
    me.resize(80, 24)
    await me.until("gra")
    await me.press("ndma", "grandma")


async def test_an_organiser_at_a_table_lets_a_player_back_in(hub):
    nana = await greeted(hub, "Nana")
    code = (await nana.request(ask.Create())).table
    await nana.request(ask.Start())
    nana.close()
    mum = Screen(hub, user=(await hub.admin_players.invite("Mum", organiser=True)).token)
    await mum.press(PLAY_NOW, DEALT)
    me = Screen(hub, user="nana")
    await me.press(ENTER, "Are you Nana")
    await me.press("1", "Asking Mum")
    await mum.until("asks to be Nana")
    await mum.press("y", "Nana is in")
    await me.until(f"(?s)table {code}.*←→ move")
