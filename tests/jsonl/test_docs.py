"""docs/reference/protocol.md says what the server does."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from bertha_core.protocol.guidance import GuidanceRequest
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.requests import Request
from tests.support.terminal import ssh

PAGE = (Path(__file__).parents[2] / "docs/reference/protocol.md").read_text(encoding="utf-8")


def first_column(heading, named=None):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    if named:
        section = "\n".join(re.findall(rf"(?m)^\| `{named}` \|.*\n(?:\|.*\n)+", section))
    cells = re.findall(r"(?m)^\| (`[^|]+)\|.*\n(?!\|-)", section)
    return {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}


BOTS = {
    "as printed": re.search(r"(?s)```python\n(.*?)```", PAGE)[1],
    "of version 1": (Path(__file__).parents[1] / "fixtures/version-1-bot.txt").read_text("utf-8"),
}


@pytest.fixture(params=BOTS)
def bot(request, server, tmp_path):
    (path := tmp_path / "bot.py").write_text(BOTS[request.param])
    running = []

    def start(table):
        command = [sys.executable, "-I", "-S", path, table, *ssh(server.port, "guest")[1:]]
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return running[-1]

    yield start
    for process in running:
        process.kill()
        process.communicate()


def test_every_request_is_listed():
    kinds = get_args(Request | GuidanceRequest)
    assert first_column("Requests", "do") == {kind.__struct_config__.tag for kind in kinds}


def test_every_preference_is_listed():
    assert first_column("Preferences") == set(Prefs.__struct_fields__)


async def test_every_field_of_the_view_is_listed(players):
    waiting = players[0].view
    await players[0].do("start")
    over, *_ = await asyncio.gather(*(player.play() for player in players))
    assert waiting.keys() == over.keys()
    assert first_column("The view") == over.keys() | over["seats"][0].keys()


def test_the_bot_plays_a_game_of_its_own(bot):
    process = bot("new")
    assert process.stdout.read().startswith("Won by ")
    assert process.wait() == 0


async def test_the_bot_makes_sets_and_runs_to_win(bot, greet):
    """The host never lays a card, so the game can end only if a bot makes both contracts."""
    host = await greet("Host")
    code = (await host.do("create", seats=3, rules={"contracts": [1, 2]}))["table"]
    bots = [bot(code), bot(code)]
    await host.until(lambda view: all(seat["name"] for seat in view["seats"]))
    await host.do("start")
    while (await host.until(lambda v: v["phase"] == "over" or host.next_request()))[
        "winners"
    ] == []:
        if host.view["phase"] == "scored":
            await host.do("ready")
        else:
            await host.do("draw", **{"from": "stock"})
            await host.do("discard", card=host.view["hand"][0])

    winners = [host.view["seats"][seat] for seat in host.view["winners"]]
    assert all(seat["down"] and seat["contract"] == 2 for seat in winners)
    for process in bots:
        assert winners[0]["name"] in process.stdout.read()
        assert process.wait() == 0
