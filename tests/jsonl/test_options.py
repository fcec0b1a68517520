"""A program that knows no rule can play from `options` alone."""

from random import Random

import msgspec
import pytest

from bertha_core.engine.laying import after_lay
from bertha_core.engine.moves import Lay
from bertha_core.engine.rules import PRESETS
from bertha_core.engine.view import View


async def offered(player, **fields):
    return (await player.do("options", **fields))["actions"]


def requests(actions, *ids):
    return [each["request"] for each in actions if each["id"] in ids and "request" in each]


async def own_lay(player, actions, random):
    """Pick cards at random and build on whatever is offered, checking each whole lay on the way."""
    position, tray = msgspec.convert(player.view, View).position, {}
    for card in random.sample(player.view["hand"], 3):
        reply = await player.ask("options", picked=[card], tray=tray)
        if not reply["ok"]:
            assert reply["error"] == "not_in_hand"  # It has gone into the tray.
            continue
        actions = reply["actions"]
        for request in requests(actions, "lay", "meld", "add", "swap"):
            after_lay(position, msgspec.convert(request, Lay))
        steps = [each for each in actions if each["id"] in ("meld", "add", "swap")]
        tray = random.choice(steps)["tray"] if steps else tray
    return requests(actions, "lay", "meld", "add", "swap")


@pytest.mark.parametrize("preset", PRESETS)
async def test_a_game_played_only_from_options(greet, preset):
    random, player = Random(preset), await greet()
    await player.do("create", seats=3, rules={"preset": preset, "contracts": [1, 2]}, pace=0)
    await player.do("start")
    sent = set()
    while (await player.until(lambda v: v["winners"] or player.next_request()))["winners"] == []:
        actions, view = await offered(player), player.view
        moves = requests(actions, "draw_stock", "draw_discard", "discard", "ready")
        if view["phase"] == "draw":
            assert [move["from"] for move in moves] == ["stock", "discard"]
        elif view["phase"] == "play":
            assert sorted(move["card"] for move in moves) == sorted(set(view["hand"]))
            lays = await own_lay(player, actions, random) if len(view["hand"]) > 2 else []
            moves = lays or requests(actions, "lay_best") or moves
        else:
            assert moves == [{"do": "ready"}]
        await player.do(**(move := random.choice(moves)))
        sent.add(move["do"])
    assert sent >= {"draw", "discard", "ready"}


async def test_options_changes_nothing_and_refuses_cards_that_are_not_held(players):
    await players[0].do("start")
    mover = players[players[0].view["turn"]]
    await mover.do("draw", **{"from": "stock"})
    before = (await mover.do("view"))["view"]
    reply = await mover.do("options", picked=before["hand"][0].upper())
    assert [each["card"] for each in requests(reply["actions"], "discard")] == before["hand"][:1]
    assert (await mover.ask("options", picked=before["hand"][:1] * 3))["error"] == "not_in_hand"
    assert (await mover.do("view"))["view"] == before
    assert {event["event"] for event in mover.events} <= {"notice"}


async def test_prefs_is_a_patch_that_reaches_a_device_that_follows_it(greet):
    ann = await greet()
    other = await greet(token=ann.hello["token"])
    await other.do("follow", events=["profile"])
    await other.do("prefs", set={"bell": False})
    prefs = (await ann.do("prefs", set={"theme": "light"}))["prefs"]
    assert (prefs["bell"], prefs["theme"], prefs["sort"]) == (False, "light", "rank")
    while other.events[-1]["profile"]["prefs"] != prefs:
        await other.read()
    for bad in ({"bel": True}, {"theme": "pink"}):
        assert (await ann.ask("prefs", set=bad))["error"] == "bad_request"
    assert (await ann.do("prefs"))["prefs"] == prefs


async def test_an_act_or_an_answer_sent_twice_is_done_once(players):
    await players[0].do("start")
    mover = players[players[0].view["turn"]]
    await mover.do("prefs", set={"confirm": "always"})
    await mover.do("guide")
    draw = mover.events[-1]["actions"][0]
    await mover.do("act", action=draw["id"], basis=draw["basis"])
    assert (await mover.ask("act", action=draw["id"], basis=draw["basis"]))["error"] == "changed"
    card = (await mover.do("view"))["view"]["hand"][0]
    dialog = (await mover.do("act", action="discard", picked=[card]))["dialog"]
    await mover.do("answer", dialog=dialog["number"])
    assert (await mover.ask("answer", dialog=dialog["number"]))["error"] == "changed"
    assert len((await mover.do("view"))["view"]["hand"]) == 13


async def test_a_form_is_filled_in_by_places(greet):
    ann = await greet()
    number = (await ann.do("act", action="open_table"))["dialog"]["number"]
    await ann.do("answer", dialog=number, key="preset", value=3)
    await ann.do("answer", dialog=number, key="contracts", value=0)
    assert (await ann.ask("answer", dialog=number, key="seats", value=9))["error"] == "bad_request"
    await ann.do("answer", dialog=number)
    assert ann.view["rules"]["contracts"] == [2, 3]
