"""Every later version must pass this with the same files."""

import json
import shutil
from pathlib import Path

from bertha_core.engine.rules import PRESETS
from bertha_core.protocol import requests as ask
from bertha_core.store.record_reader import read_record
from tests.hub.club import Person, play

FIXTURES = Path(__file__).parents[1] / "fixtures"


async def test_a_version_1_database_and_record_open(club):
    shown = json.loads((FIXTURES / "version-1.json").read_text())
    await club.close()
    shutil.copy(FIXTURES / "version-1.sqlite3", club.path)
    await club.open()
    nana = await club.person(None, "SHA256:nana")
    zoe = await Person(club, None).connect(token=shown["token"])
    assert (nana.session.player.prefs.theme, zoe.hello.name) == ("light", "Zoë")

    view = zoe.view
    assert (view.table, view.you, view.phase, view.play.deal) == (shown["running"], 1, "play", 2)
    assert list(view.order) == sorted(view.play.hand) == shown["hand"].split()
    assert [seat.score for seat in view.play.seats] == shown["scores"]
    await play([zoe, nana], lambda view: view.play.deal == 3)

    await zoe.do(ask.Join(shown["waiting"]))
    assert (zoe.view.phase, zoe.view.rules, zoe.view.private) == (
        "waiting",
        PRESETS["mother"],
        True,
    )
    assert [chair.level for chair in zoe.view.chairs] == [None, None, "expert", None, None]

    record = read_record((FIXTURES / "version-1.txt").read_text("utf-8"))
    assert await zoe.session.record(shown["finished"]) == record
    assert [game.game for game in (await zoe.do(ask.History())).history.games] == [record.game]
