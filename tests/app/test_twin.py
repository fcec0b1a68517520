"""At seeded points of a whole visit the line drops, and the screen must be as if it had not."""

import re
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from bertha_core.bots.levels import choose
from bertha_core.engine.view import view
from bertha_core.hub.tables.actions import act
from bertha_core.protocol import requests as ask
from tests.hub.club import until
from tests.support.screen import Screen, greeted
from tests.support.terminal import DOWN, ENTER, RIGHT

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
    await me.press("h", "chance of making")
    await me.press("tt", "Move")
    await come_back()
    await me.press("qr", "deal 1.*table (?!" + table.state.code + ")")
