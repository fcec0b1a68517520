"""At seeded points of a whole visit the line drops, and the screen must be as if it had not."""

import re
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from bertha_core.bots.levels import choose
from bertha_core.engine.view import view
from bertha_core.hub.players.family import Family
from bertha_core.hub.tables.actions import act
from bertha_core.protocol import requests as ask
from tests.app.scenes import HANDS, STOCK
from tests.hub.club import until
from tests.support.screen import Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, RIGHT

SIZE = 130, 44


def on_show(screen):
    """Its words, less the two bottom lines and the marks that follow the cursor."""
    words = re.findall(r"[\w‹›♣♦♥♠]+", "\n".join(screen.text.splitlines()[:-2]))
    return " ".join(word for word in words if word != "fits")


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_whole_visit_with_breaks(hub, seed):
    luck, session = Random(seed), await greeted(hub, "Nana", "key")
    await session.request(ask.SetPrefs({"motion": False}))
    session.close()
    me = Screen(hub, "key", SIZE)

    async def come_back():
        nonlocal me
        await me.settle()
        stayed = on_show(me)
        me.connection.lose()
        await me.task
        me = Screen(hub, "key", SIZE)
        await me.settle()
        with suppress(AssertionError):
            await me.until(lambda _: on_show(me) == stayed)
        assert on_show(me) == stayed

    await me.press("l" + ENTER, "step 2")
    await come_back()
    await me.press("qp" + DOWN + RIGHT, "‹ 1 contract ›")
    await come_back()
    await me.press(ENTER, "deal 1")
    (table,) = hub.tables
    await table.commit(replace(table.state, pace=0))
    await me.until("Your turn")
    await me.until("away|You have it")
    await me.press("/Half a thou", "Half a thou")
    await come_back()
    await me.press("ght" + ENTER, "Nana: Half a thought")
    while not (await me.until("Your turn|The game is over"))[0].endswith("over"):
        if luck.random() < 0.3:
            await me.until("away|You have it|to go|can go")
            await come_back()
        while (play := view(table.game, 0)).your_turn:
            async with table.lock:
                await act(table, hub.roster.by_name("Nana"), choose("normal", play, 0))
        await until(lambda: view(table.game, 0).your_turn or table.game.winners)
        await me.settle()
    await come_back()
    await me.press("h", "Replay the game")
    await me.choose_row("Replay the game")
    await me.until("(?s)Move 0.*chance of making")
    await me.press("tt", "Move")
    await come_back()
    await me.press("qr", "deal 1.*table (?!" + table.state.code + ")")


async def back_again(hub, me, key="key"):
    """The old line is left hanging, as the server cannot tell at once that it was cut."""
    await me.settle()
    back = Screen(hub, key, SIZE)
    await back.settle()
    assert on_show(back) == on_show(me)
    me.connection.lose()
    return back


async def test_typing_at_the_door_is_kept_for_the_same_key_alone(hub):
    await greeted(hub, "Nana")
    hub.auth.family = Family("blue nose")
    me = Screen(hub, "key", SIZE)
    await me.press("blue no", "blue no_")
    me = await back_again(hub, me)
    await me.press("se" + ENTER + "Nan", "Nan_")
    keyless = Screen(hub, None, SIZE)
    await keyless.press("blue", "blue_")
    for other in (Screen(hub, "other", SIZE), Screen(hub, None, SIZE)):
        await other.until("join phrase")
        await other.settle()
        assert "blue" not in other.text and "Nan" not in other.text
    me = await back_again(hub, me)
    await me.press("a" + ENTER, "Are you Nana")
    me = await back_again(hub, me)
    await me.press("2Flo" + ENTER, "Lobby · Flo")


async def test_a_ladder_is_written_and_mended_through_breaks(hub):
    await greeted(hub, "Nana", "key")
    me = Screen(hub, "key", SIZE)
    await me.press("o", "Write your own")
    await me.choose_row("Write your own")
    await me.choose_row("Name", ENTER + "Gra")
    me = await back_again(hub, me)
    await me.press("n" + ENTER, "Name +.?.?Gran")
    await me.choose_row("Ladder", ENTER + "2 sets of 3" + ENTER + "ron of 7" + ENTER)
    await me.press("set o", "set o_")
    me = await back_again(hub, me)
    await me.press("f 40" + ENTER, "Contract 3")
    await me.press("done" + ENTER, "Contract 2.*not understood(.*\n)*.*Mend 3 too")
    await me.choose_row("Mend the ladder")
    await me.press("2run of", "run of_")
    me = await back_again(hub, me)
    await me.press(" 7" + ENTER, "Check them")
    await me.choose_row("Mend the ladder")
    await me.press("3remove" + ENTER, "2 lines")
    await me.choose_row("Check them")
    await me.until("2. a run of 7")
    me = await back_again(hub, me)
    await me.press(ESC, "2 lines")
    await me.choose_row("Check them")
    await me.press("1", "Gran is saved")


async def test_the_cursor_and_the_picked_cards_come_back(hub):
    await stacked_table(hub, HANDS, STOCK)
    me = Screen(hub, "Nana")
    await me.press("d", "You drew")
    await me.settle()
    await me.press(me.pick("9♣", "9♦", "9♥") + me.to("K♦"), "3 cards picked")
    await me.settle()
    marked, back = me.place_of("▼"), Screen(hub, "Nana")
    await back.until("3 cards picked")
    await back.settle()
    assert back.place_of("▼") == marked


async def test_a_pasted_ladder_ends_with_its_last_line(hub):
    await greeted(hub, "Nana", "key")
    me = Screen(hub, "key", SIZE)
    await me.choose_row("Your family's rules")
    await me.choose_row("Ladder", "\x1b[200~2 sets of 3\r\nrun of 7\r\n\x1b[201~")
    await me.press("done" + ENTER, "2 lines")
    assert "not understood" not in me.text


async def test_coming_back_does_nothing_twice(hub):
    await greeted(hub, "Nana", "key")
    me = Screen(hub, "key", SIZE)
    await me.press("w2", "Replace it\\?")
    token = hub.roster.by_name("Nana").token
    await me.press("y", "Your devices")
    replaced = hub.roster.by_name("Nana").token
    await back_again(hub, me)
    assert token != replaced == hub.roster.by_name("Nana").token
