import asyncio

from bertha_core.engine.rules import Rules
from tests.support.json_client import new_key


async def error(client, do, **fields):
    reply = await client.ask(do, **fields)
    assert reply["ok"] is False
    return reply["error"]


async def started(players):
    """The players in the order of their turns."""
    await players[0].do("start")
    for player in players:
        await player.until(lambda view: view["phase"] == "draw")
    turn = players[0].view["turn"]
    return players[turn:] + players[:turn]


async def test_hello_for_guests_and_keys(greet):
    guest = await greet("Hello")
    token = guest.hello["token"]
    assert guest.hello == {
        "ok": True,
        "protocol": 1,
        "name": "Hello",
        "table": None,
        "token": token,
    }
    assert await error(guest, "hello", name="Again") == "already_greeted"
    assert (await greet("Hello")).hello["name"] == "Hello 2"

    code = (await guest.do("create"))["table"]
    back = await greet(None, token=token)
    assert (back.hello["name"], back.hello["table"], back.view["you"]) == ("Hello", code, 0)
    await guest.event("notice", code="replaced")
    assert (await greet(None, user=token, key=new_key(), resume=False)).hello == guest.hello

    key = new_key()
    assert "token" not in (await greet("Keyed", user="play", key=key)).hello
    assert (await greet(None, user="play", key=key)).hello["name"] == "Keyed"
    assert (await greet("Its bot", user="guest", key=key)).hello["name"] == "Its bot"

    link = (await back.do("link_code"))["code"]
    assert (await greet(None, user="play", key=new_key(), token=link)).hello["name"] == "Hello"


async def test_setting_a_table_up(greet):
    ann, bob = await greet(), await greet("Bob")
    rules = {"preset": "cape-breton", "adjacent_twos": True, "contracts": [2, 5]}
    assert await error(ann, "create", seats=7) == "bad_seats"
    assert await error(ann, "create", rules={"buying": True}) == "bad_rules"
    code = (await ann.do("create", seats=4, rules=rules, pace=3600))["table"]
    assert ann.view["rules"].pop("ladder")[2] == [{"kind": "run", "size": 7}]
    assert ann.view["rules"] == {
        "hand_size": 13, "jokers": False, "suited_runs": True, "wild_limit": "none",
        "extra_melds": True, "points": {"wild": 30, "ace": 25, "high": 10, "low": 5},
        "first_turn_out": True, "adjacent_twos": True, "swap_twos": True, "add_to": "any",
        "ace_low": True, "winner": "first", "contracts": [2, 5],
    }  # fmt: skip
    assert (ann.view["phase"], ann.view["you"], ann.view["hand"]) == ("waiting", 0, [])
    commitment = ann.view["commitment"]

    async def listed():
        tables = (await bob.do("tables"))["tables"]
        return [(each["seats"], each["phase"]) for each in tables if each["table"] == code]

    assert await listed() == [(4, "waiting")]
    await ann.do("configure", private=True)
    assert await listed() == []

    await ann.do("add_bot", level="easy")
    await ann.do("add_bot", level="expert")
    await ann.do("remove", seat=1)
    await bob.do("join", table=code.lower())
    assert bob.view["you"] == 1
    assert await error(bob, "start") == "not_creator"
    await bob.do("cut", text="for luck")
    await ann.do("start")
    assert [seat["level"] for seat in ann.view["seats"]] == [None, None, "expert", "normal"]
    assert [seat["has_cut"] for seat in ann.view["seats"]] == [False, True, False, False]
    assert ann.view["commitment"] == commitment
    assert await error(bob, "cut", text="late") == "already_started"

    await bob.do("step_out")
    assert [each["table"] for each in (await bob.do("tables"))["yours"]] == [code]
    await bob.do("join", table=code)
    await bob.do("leave")
    assert await error(bob, "view") == "no_table"
    await ann.until(lambda view: view["seats"][1]["bot"])


async def test_a_turn_as_each_seat_and_a_spectator_see_it(players, greet):
    first, second, _ = await started(players)
    watcher, before = await greet("Watcher"), first.view
    await watcher.do("watch", table=before["table"])
    assert (before["deal"], before["stock"], len(before["hand"])) == (1, 64, 13)
    assert before["turn"] == (before["dealer"] + 1) % 3
    assert before["log"] == [{"seat": before["dealer"], "do": "turn_up", "card": before["discard"]}]

    await first.do("draw", **{"from": "stock"})
    drawn, seat = first.view["hand"][-1], first.view["you"]
    assert (first.view["phase"], first.view["stock"], first.view["draws"]) == ("play", 63, [drawn])
    await first.do("discard", card=drawn.upper().replace("T", "10"))
    await second.do("draw", **{"from": "discard"})
    seen = await watcher.until(lambda view: len(view["log"]) == 4)
    assert seen["log"][1:] == [
        {"seat": seat, "do": "draw", "from": "stock"},
        {"seat": seat, "do": "discard", "card": drawn},
        {"seat": (seat + 1) % 3, "do": "draw", "from": "discard", "card": drawn},
    ]
    assert (seen["you"], seen["hand"], seen["draws"]) == (None, [], [])
    assert not any("left" in each for each in seen["seats"])
    assert await error(watcher, "discard", card=drawn) == "not_seated"
    assert await error(watcher, "hint") == "no_hand"

    order = sorted(second.view["hand"])
    await second.do("arrange", cards=order)
    assert (await second.do("view"))["view"]["hand"] == order
    await second.do(**(await second.do("hint"))["move"])


async def test_a_refused_move_changes_nothing(players):
    first, second, _ = await started(players)
    card = first.view["hand"][0]
    assert await error(second, "draw", **{"from": "stock"}) == "not_your_turn"
    assert await error(first, "discard", card=card) == "draw_first"
    await first.do("draw", **{"from": "stock"})
    before = first.view
    assert await error(first, "draw", **{"from": "stock"}) == "already_drawn"
    assert await error(first, "lay") == "empty_lay"
    assert await error(first, "lay", melds=[{"kind": "set", "cards": [card] * 3}]) == "not_in_hand"
    assert await error(first, "lay", adds=[{"meld": -1, "card": card}]) == "no_such_meld"
    assert await error(first, "lay", swaps=[{"meld": 0, "card": card}]) == "bad_swap"
    assert await error(first, "ready") == "not_scored"
    assert (await first.do("view"))["view"] == before


async def test_the_others_at_the_table(players):
    first, second, third = await started(players)
    await second.do("chat", text="Who has the twos?")
    for player in players:
        said = {"event": "chat", "from": second.hello["name"], "text": "Who has the twos?"}
        assert await player.event("chat") == said
    await second.do("nudge")
    await first.event("notice", code="nudge")

    await first.do("propose", motion="adjourn")
    await second.do("vote", agree=True)
    assert second.view["question"]["awaiting"] == [third.view["you"]]
    await third.do("vote", agree=True)
    assert await error(first, "draw", **{"from": "stock"}) == "adjourned"
    await third.do("resume")

    await first.do("away")
    await second.do("stand_in", seat=first.view["you"])
    await second.until(lambda view: len(view["log"]) > 2)


async def test_the_end_of_a_game_and_what_is_kept_of_it(players):
    await started(players)
    assert await error(players[0], "export", game=players[0].view["game"]) == "no_such_game"
    views = await asyncio.gather(*(player.play() for player in players))
    view = views[0]
    for seat, own in zip(view["seats"], views, strict=True):
        assert sorted(seat["left"]) == sorted(own["hand"])
        assert seat["points"] == Rules().hand_cost(seat["left"])
    assert [seat["score"] for seat in view["seats"]] == [t["score"] for t in view["sheet"][-1]]
    assert {meld["owner"] for meld in view["melds"]} == {
        number for number, seat in enumerate(view["seats"]) if seat["down"]
    }

    winner = players[view["winners"][0]]
    assert isinstance((await winner.do("review"))["review"], list)
    history = (await winner.do("history"))["history"]
    assert (history["wins"], history["games"][0]["game"]) == (1, view["game"])
    standings = (await winner.do("standings"))["standings"]
    assert {row["name"]: row["wins"] for row in standings}[winner.hello["name"]] == 1
    assert view["commitment"] in (await winner.do("export", game=view["game"]))["record"]

    codes = {(await player.do("rematch"))["table"] for player in players}
    assert codes == {players[-1].view["table"]} != {view["table"]}
    assert players[-1].view["phase"] == "draw"
