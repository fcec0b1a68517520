"""Every later version must pass this with the same files."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from bertha_core.engine.rules import PRESETS
from bertha_core.protocol import requests as ask
from bertha_core.store import schema
from bertha_core.store.record_reader import read_record
from tests.hub.club import Person, play, until
from tests.store.games import stand_in_steps

FIXTURES = Path(__file__).parents[1] / "fixtures"


async def test_a_version_1_database_and_record_open(club):
    shown = json.loads((FIXTURES / "version-1.json").read_text())
    await club.close()
    shutil.copy(FIXTURES / "version-1.sqlite3", club.path)
    await club.open()
    nana = await club.person(None, "SHA256:nana")
    zoe = await Person(club, None).connect(token=shown["token"])
    assert (nana.session.player.prefs.theme, zoe.hello.name) == ("light", "Zoë")

    assert await club.hub.journal.run(schema.version_of) == len(schema.MIGRATIONS) > 1
    assert await stand_in_steps(club.hub.journal, zoe.view.game) == frozenset()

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
    assert read_record((await zoe.do(ask.Export(shown["finished"]))).record) == record
    assert [game.game for game in (await zoe.do(ask.History())).history.games] == [record.game]


def rows(path):
    queries = (
        "SELECT id, json_remove(data, '$.link', '$.own_keys') FROM players",
        "SELECT * FROM bans",
        "SELECT * FROM games",
        "SELECT game, number, step FROM steps",
        "SELECT * FROM open_seats",
        "SELECT game, player, won, score, tries FROM results",
    )
    with closing(sqlite3.connect(path)) as db:
        return [db.execute(query).fetchall() for query in queries]


def test_the_migrations_keep_every_row_and_end_at_a_new_databases_schema(tmp_path):
    old, new = shutil.copy(FIXTURES / "version-1.sqlite3", tmp_path), tmp_path / "new"
    before, schemas = rows(old), []
    for path in (old, new):
        with closing(sqlite3.connect(path)) as db:
            schema.migrate(db)
            assert not db.execute("PRAGMA foreign_key_check").fetchall()
            schemas.append(db.execute("SELECT name, sql FROM sqlite_master ORDER BY 1").fetchall())
    assert (rows(old), schemas[0]) == (before, schemas[1])


def in_memory(club):
    return [table.state.code for table in club.hub.tables]


async def test_a_version_1_game_is_loaded_once_and_then_listed_without_loading(club):
    shown = json.loads((FIXTURES / "version-1.json").read_text())
    await club.close()
    shutil.copy(FIXTURES / "version-1.sqlite3", club.path)
    await club.open(linger=0)
    await until(lambda: shown["running"] not in in_memory(club))
    await club.open()
    zoe = await Person(club, None).connect(token=shown["token"], resume=False)
    (own,) = [each for each in (await zoe.do(ask.Tables())).yours if each.phase == "playing"]
    assert (own.deal, own.your_turn, own.table in in_memory(club)) == (2, True, False)
