import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.hub import open_hub
from bertha_core.store import schema
from bertha_core.store.database import opened
from bertha_core.store.journal import Journal
from tests.engine.playing import refused
from tests.store.games import table

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.sqlite3"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path / "bertha.sqlite3"))


def test_a_new_database_is_private_and_waits_for_the_disk(tmp_path):
    path = tmp_path / "new" / "bertha.sqlite3"
    with opened(path) as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)
        assert schema.version_of(db) == len(schema.MIGRATIONS)
        assert not any(
            each.stat().st_mode & 0o077 for each in [path.parent, *path.parent.iterdir()]
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "is from a newer Big Bertha .format 99"),
        ("PRAGMA application_id = 7", "is not a Big Bertha database"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_and_untouched(path, change, message):
    with closing(sqlite3.connect(path)) as db:
        db.execute(change)
    before = path.read_bytes()
    with pytest.raises(Refusal, match=message):
        Journal(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_and_untouched(path):
    path.write_text("Buy milk. " * 99)
    with pytest.raises(Refusal, match="file is not a database"):
        Journal(path)
    assert path.read_text() == "Buy milk. " * 99


def test_a_database_in_use_is_refused_and_untouched(path):
    with closing(Journal(path)) as first:
        before = [each.read_bytes() for each in (path, Path(f"{path}-wal"))]
        with refused("in_use", f"{path} is in use by another running Big Bertha."):
            Journal(path)
        assert [each.read_bytes() for each in (path, Path(f"{path}-wal"))] == before
    with closing(Journal(path)) as second:
        assert second.starts == first.starts + 1


FIRST_STARTS = """
import os, pathlib, random, signal, sys, time
from bertha_core.store.journal import Journal

luck = random.Random(1)
for number in range(60):
    path = pathlib.Path(sys.argv[1], f"{number}.sqlite3")
    if not (child := os.fork()):
        Journal(path)
        os._exit(0)
    while not (path.exists() and path.stat().st_size):
        pass
    time.sleep(luck.random() ** 4 / 200)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    Journal(path).close()
"""


def test_a_kill_while_the_database_is_first_made_does_not_spoil_it(tmp_path):
    subprocess.run([sys.executable, "-c", FIRST_STARTS, tmp_path], check=True)


def test_a_folder_that_cannot_be_made_is_named(path):
    with pytest.raises(Refusal, match="Cannot write to the data folder"):
        Journal(path / "below" / "bertha.sqlite3")


async def test_migrations_run_once_in_order_and_keep_the_games(path, monkeypatch):
    more = ["CREATE TABLE notes (note TEXT);", "INSERT INTO notes VALUES ('once');"]
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, *more])
    for _ in range(2):
        with closing(Journal(path)) as journal:
            assert len(await journal.open_tables()) == 2
    with opened(path) as db:
        assert db.execute("SELECT note FROM notes").fetchall() == [("once",)]
        assert schema.version_of(db) == len(schema.MIGRATIONS)


async def test_a_migration_that_fails_leaves_the_version_before_it(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM games; Oops;"])
        with refused("storage"):
            Journal(path)
    with closing(Journal(path)) as journal:
        assert len(await journal.open_tables()) == 2


async def test_starting_does_no_work_for_finished_games(tmp_path, monkeypatch):
    """Work is counted in SQLite's own instructions, so the machine's speed plays no part."""
    path, connect, instructions = tmp_path / "bertha.sqlite3", sqlite3.connect, []

    def counting(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.set_progress_handler(lambda: instructions.append(1), 1)
        return db

    async def work_after(finished):
        with closing(Journal(path)) as journal:
            await journal.save_table(*table(2, moves=9))
            for number in finished:
                await journal.save_table(*table(1, name=f"{number}X"))
        instructions.clear()
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            async with open_hub(path) as hub:
                assert await hub.find("CODE2")
                await hub.journal.open_tables("p0")
                await hub.journal.delete_table("GAME2")
        return len(instructions)

    few = await work_after(range(2))
    assert 0 < await work_after(range(2, 100)) <= few + 10
