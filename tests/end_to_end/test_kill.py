"""SIGKILL a real server in the middle of play. BERTHA_KILLS sets how many times."""

import asyncio
import os
import re
import signal
from collections import Counter
from contextlib import closing, suppress
from itertools import accumulate
from random import Random

import msgspec
import pytest

from bertha_core.engine.game import apply
from bertha_core.engine.moves import Move, NextDeal, Play
from bertha_core.engine.notation import read_step
from bertha_core.engine.view import View, view
from bertha_core.store.database import read_only
from bertha_core.store.saved import TableState
from tests.support.json_client import JsonClient, asyncssh, new_key
from tests.support.server import Server

KILLS = int(os.environ.get("BERTHA_KILLS", "20"))
# What Python prints for a bot's process whose server is killed in the instant of starting it.
ORPHAN = re.compile(
    r'Traceback .*\n  File "<string>".*\n(?:    .*\n)*.* in spawn_main\n'
    r"(?:  .*\n)+EOFError: Ran out of input\n"
)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "server") as running:
        yield running
    assert "Traceback" not in ORPHAN.sub("", running.log)
    assert "fault in" not in running.log


class Person:
    """A player, and all that the server has told them, across its lives."""

    def __init__(self, name, key=None):
        self.name, self.key, self.token = name, key, None
        self.client = self.in_flight = None
        self.acknowledged, self.shown = [], []

    async def connect(self, port):
        user = "play" if self.key else "guest"
        self.client = await JsonClient.greeted(port, self.name, user, self.key, token=self.token)
        self.token = self.client.hello.get("token")
        assert self.client.hello["name"] == self.name

    async def play(self, on_reply):
        client = self.client
        with suppress(ConnectionError, asyncssh.Error):
            while client.view["phase"] != "over":
                self.shown.append(client.view)
                if not (request := client.next_request()):
                    await client.read()
                    continue
                move = None if request["do"] == "ready" else msgspec.convert(request, Move)
                self.in_flight = move
                await client.do(**request)
                self.in_flight = None
                self.acknowledged += [move] if move else []
                on_reply()
        self.shown.append(client.view)


async def open_table(people, bots):
    host, *guests = (person.client for person in people)
    rules = {"preset": "cape-breton"}
    code = (await host.do("create", seats=len(people) + bots, rules=rules, pace=0))["table"]
    for guest in guests:
        await guest.do("join", table=code)
    await host.do("start")
    for person in people:
        await person.client.until(lambda seen: seen["table"] == code and seen["deal"])
        person.acknowledged = []


async def play_until_killed(server, people, luck):
    replies, enough = iter(range(luck.randrange(40))), asyncio.Event()

    def on_reply():
        if next(replies, None) is None:
            enough.set()

    playing = asyncio.gather(*(person.play(on_reply) for person in people))
    playing.add_done_callback(lambda _: enough.set())
    await enough.wait()
    # Play goes on meanwhile, so the signal may land anywhere between a request and its reply.
    await asyncio.sleep(luck.uniform(0, 0.02))
    assert server.stop(signal.SIGKILL) == -signal.SIGKILL
    await playing
    for person in people:
        await person.client.close()


def recovered(server, game):
    with closing(read_only(server.data / "bertha.sqlite3")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        (state,) = db.execute("SELECT state FROM games WHERE id = ?", (game,)).fetchone()
        lines = db.execute("SELECT step FROM steps WHERE game = ? ORDER BY number", (game,))
        return msgspec.json.decode(state, type=TableState), [read_step(line) for (line,) in lines]


def moment(seen: View):
    return seen.deal, len(seen.log)


async def check_recovery(server, people, tally):
    """True if the game goes on."""
    state, steps = recovered(server, people[0].shown[-1]["game"])
    games = list(accumulate(steps, apply, initial=state.opening()))
    for seat, person in enumerate(people):
        moves = [step.move for step in steps if isinstance(step, Play) and step.seat == seat]
        assert moves in (person.acknowledged, [*person.acknowledged, person.in_flight])
        tally["kills with a move in flight"] += person.in_flight is not None
        tally["of those, saved but not yet acknowledged"] += moves != person.acknowledged
        history = {moment(seen): seen for seen in (view(game, seat) for game in games)}
        for shown in (msgspec.convert(each, View) for each in person.shown):
            assert history[moment(shown)] == shown
        person.acknowledged, person.in_flight = moves, None

    goes_on = games[-1].phase != "over"
    for seat, person in enumerate(people):
        await person.connect(server.port)
        before, person.shown = person.shown[-1], []
        assert person.client.hello["table"] == (before["table"] if goes_on else None)
        if goes_on:
            now = person.client.view
            assert (now["you"], now["rules"]) == (seat, before["rules"])
            assert [s["name"] for s in now["seats"]] == [s["name"] for s in before["seats"]]
            assert now["seq"] > before["seq"]
            game = games[-1]
            if now["deal"] != game.deal.number:  # Someone who was ready is back, so it was dealt.
                game = apply(game, NextDeal())
            assert tuple(now["hand"]) == game.deal.hands[seat]
    if not goes_on:
        tally["games finished"] += 1
        tally["moves in them"] += sum(isinstance(step, Play) for step in steps)
    return goes_on


@pytest.mark.timeout(60 + 20 * KILLS)
async def test_no_acknowledged_move_is_lost_to_sigkill(server):
    luck, tally = Random(1), Counter()
    people = [Person("North", new_key()), Person("East"), Person("West")]
    for person in people:
        await person.connect(server.port)
    goes_on = False
    for _ in range(KILLS):
        if not goes_on:
            await open_table(people, bots=1 - tally["games finished"] % 2)
        await play_until_killed(server, people, luck)
        server.start()
        goes_on = await check_recovery(server, people, tally)
        tally["kills"] += 1
    for person in people:
        await person.client.close()
    assert "damaged" not in server.log
    print(dict(tally))
