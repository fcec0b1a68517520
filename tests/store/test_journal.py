import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from msgspec import ValidationError
from msgspec.structs import replace

from bertha_core.engine.game import replayed
from bertha_core.hub.hub import open_hub
from bertha_core.protocol.prefs import Prefs
from bertha_core.store import finished
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player
from tests.engine.playing import refused
from tests.store.games import finished_game, table
from tests.support.stored import stored_table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bertha.sqlite3"


@pytest.fixture
def journal(path):
    with closing(Journal(path)) as opened:
        yield opened


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


async def test_a_table_comes_back_as_it_was_saved_a_few_steps_at_a_time(journal):
    state, steps, _ = table(1, moves=9)
    await journal.save_table(replace(state, steps=4), steps[:4])
    await journal.save_table(state, steps[4:])
    assert await stored_table(journal, "CODE1") == (state, replayed(state.opening(), steps))
    assert await journal.open_tables("p1") == await journal.open_tables() == [state]
    assert await finished_game(journal, "GAME1") is None


async def ended(journal):
    def read(db):
        return [finished.how_it_ended(db, game) for game, _, _ in finished.in_order(db)]

    return list(filter(None, await journal.browse(read)))


async def test_a_finished_game_keeps_its_code_and_gives_up_its_seats(journal):
    await journal.save_table(*table(1, moves=9))
    state, steps, results = table(1)
    await journal.save_table(state, steps, results)
    assert await finished_game(journal, "GAME1") == (state, list(steps))
    assert (await stored_table(journal, "CODE1"))[0] == state
    assert await journal.open_tables("p0") == []
    assert [list(game.results.values()) for game in await ended(journal)] == [list(results)]


async def test_deleting_a_table_leaves_nothing_of_it(journal, path):
    await journal.save_table(*table(1, moves=9))
    await journal.delete_table("GAME1")
    for name in ("games", "steps", "open_seats"):
        assert sql(path, f"SELECT * FROM {name}") == []


async def test_a_forgotten_player_leaves_their_games_but_not_their_name(journal):
    await journal.save_players(Player("p0", "Nana", "NANA-1"))
    await journal.save_table(*table(1))
    await journal.forget_player("p0")
    assert (await finished_game(journal, "GAME1"))[0].names[:2] == ("Former player", "Zoë")
    assert await journal.players() == []
    assert [game.results for game in await ended(journal)] == [{}]


async def test_what_could_not_be_read_back_is_never_written(journal):
    with pytest.raises(ValidationError):
        await journal.save_table(replace(table(1, moves=0)[0], pace=float("nan")))
    with pytest.raises(ValidationError):
        await journal.save_players(Player("p", "Nana", "NANA-1", prefs=Prefs(theme="pink")))
    assert await journal.open_tables() == await journal.players() == []


DAMAGE = {
    "not JSON": "UPDATE games SET state = x'ff00' WHERE id = ?",
    "another's state": "UPDATE games SET state = json_set(state, '$.game', 'GAME1') WHERE id = ?",
    "a seat gone": "UPDATE games SET state = json_set(state, '$.seats[1]', null) WHERE id = ?",
    "a short secret": "UPDATE games SET state = json_set(state, '$.secret', 'AAAA') WHERE id = ?",
    "no stage": "UPDATE games SET state = json_remove(state, '$.stage') WHERE id = ?",
    "the last move lost": "DELETE FROM steps WHERE game = ? AND number = 8",
    "a garbled move": "UPDATE steps SET step = x'ff' WHERE game = ? AND number = 3",
    "an illegal move": "UPDATE steps SET step = 'deal' WHERE game = ? AND number = 3",
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_one_damaged_game_is_set_aside_and_the_others_load(journal, path, damage, caplog):
    for seed in (1, 2, 3):
        await journal.save_table(*table(seed, moves=9))
    sql(path, DAMAGE[damage], "GAME2")
    assert [bool(await stored_table(journal, f"CODE{n}")) for n in (1, 2, 3)] == [True, False, True]
    assert [state.game for state in await journal.open_tables("p0")] == ["GAME3", "GAME1"]
    assert sql(path, "SELECT id FROM games WHERE status = 'damaged'") == [("GAME2",)]
    assert caplog.text.count("game GAME2 is damaged and was set aside") == 1


async def test_a_damaged_finished_game_or_player_spoils_no_other(journal, path):
    await journal.save_players(Player("p0", "Nana", "NANA-1"), Player("p1", "Sam", "SAM-1"))
    for seed in (1, 2, 3):
        await journal.save_table(*table(seed))
    sql(path, "UPDATE results SET tries = '[' WHERE game = 'GAME1'")
    sql(path, "UPDATE games SET state = '{' WHERE id = 'GAME2'")
    sql(path, "UPDATE players SET data = '{' WHERE id = 'p0'")
    assert await finished_game(journal, "GAME2") is None
    assert [game.game for game in await ended(journal)] == ["GAME3"]
    assert [player.name for player in await journal.players()] == ["Sam"]


async def with_a_corrupt_page(path, marker):
    """Forty running games, with the page that holds the marker overwritten."""
    with closing(Journal(path)) as journal:
        await journal.save_players(Player("p0", "Nana", "NANA-1"))
        for number in range(10, 50):
            await journal.save_table(*table(1, moves=40, name=str(number)))
    data = bytearray(path.read_bytes())
    for page in range(4096, len(data), 4096):
        if marker in data[page : page + 4096] and data[page] in (0x0A, 0x0D):  # A leaf page.
            data[page : page + 4096] = b"\xa5" * 4096
    path.write_bytes(data)


@pytest.mark.parametrize("marker", [b'"game":"GAME30"', b"GAME30\x14"], ids=["table", "moves"])
async def test_a_corrupt_page_costs_only_the_games_on_it(path, marker, caplog):
    await with_a_corrupt_page(path, marker)
    async with open_hub(path) as hub:
        lost = [number for number in range(10, 50) if not await hub.find(f"CODE{number}")]
    assert 30 in lost
    assert len(lost) < 12
    assert "a page of the database is corrupt" in caplog.text


async def test_corruption_beyond_one_game_is_not_blamed_on_a_full_disk(path):
    await with_a_corrupt_page(path, b"NANA-1")
    with refused("damaged", "The server's database is damaged. The host should restore a backup."):
        async with open_hub(path):
            pass


async def test_a_database_held_by_another_program_is_named_as_such(journal, path):
    journal._db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Exception, match="Another program is holding the server's database"):
            await journal.save_table(*table(1, moves=0))
    await journal.save_table(*table(1, moves=0))


async def test_a_full_disk_stores_no_part_of_a_change_and_is_logged_once(journal, caplog):
    journal._db.execute("PRAGMA max_page_count = 1")
    for _ in range(3):
        with pytest.raises(Exception, match="The server's disk is full or read-only"):
            await journal.save_table(replace(table(1)[0], cuts=("x" * 9999,)), table(1)[1])
    assert await finished_game(journal, "GAME1") is None
    assert caplog.text.count("storage failed") == 1


async def test_a_slow_look_at_the_past_holds_up_no_move(journal):
    release = threading.Event()
    journal._past.set_progress_handler(lambda: not release.wait(), 1)
    standings = asyncio.ensure_future(ended(journal))
    try:
        async with asyncio.timeout(30):
            await journal.save_table(*table(1, moves=9))
        assert not standings.done()
    finally:
        release.set()
    await standings
