import asyncio

import pytest

from bertha_core.engine.rules import PRESETS
from tests.support.json_client import JsonClient


@pytest.mark.parametrize("preset", PRESETS)
async def test_a_whole_game_over_json_lines(server, preset):
    players = [await JsonClient.greeted(server.port, name) for name in ("North", "East", "West")]
    code = (await players[0].do("create", seats=4, rules={"preset": preset}, pace=0))["table"]
    for player in players[1:]:
        await player.do("join", table=code)
    await players[0].do("start")

    views = await asyncio.gather(*(player.play() for player in players))

    last, seats = PRESETS[preset].contracts[-1], views[0]["seats"]
    finishers = [n for n, seat in enumerate(seats) if seat["down"] and seat["contract"] == last]
    best = min(seats[n]["score"] for n in finishers)
    for you, view in enumerate(views):
        assert view["winners"] == [n for n in finishers if seats[n]["score"] == best]
        assert sorted(view["hand"]) == sorted(seats[you]["left"])
    winner = views[0]["winners"][0]
    made = [row[winner]["contract"] for row in views[0]["sheet"] if row[winner]["down"]]
    assert made == list(PRESETS[preset].contracts)
