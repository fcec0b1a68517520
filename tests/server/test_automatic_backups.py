import asyncio
import os
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing, suppress
from datetime import UTC, datetime

import pytest

from bertha_core.store.database import opened
from bertha_tui.server import last_start
from bertha_tui.server.backup import history
from bertha_tui.server.backup.automatic import AutomaticBackups
from bertha_tui.server.settings import load
from bertha_tui.transport.ssh.hostkey import host_key
from tests.server.helpers import admin, cli, eventually, listed, seated, with_version_1_games
from tests.support.json_client import JsonClient
from tests.support.server import Server

DAY = 86_400


def test_seven_days_and_four_weeks_are_kept():
    first, kept = datetime(2026, 1, 1, 3, tzinfo=UTC).timestamp(), []
    for at in range(int(first), int(first) + 90 * DAY, DAY // 2):
        kept.append(history.BackupFile(at, None))
        kept = [each for each in kept if each not in history.outdated(kept)]
    days = [datetime.fromtimestamp(each.at, UTC).strftime("%m-%d") for each in kept]
    assert days[:4] == ["03-08", "03-15", "03-22", "03-24"]
    assert days[4:] == [f"03-{day}" for day in range(25, 32)]


async def test_an_upgrade_is_backed_up_first_and_old_backups_are_thinned(tmp_path):
    usb = tmp_path / "usb"
    server = with_version_1_games(Server(tmp_path, "--backups", str(usb)))
    with server:
        await eventually(lambda: history.automatic(usb))
        assert listed(server, "status")["last backup"] == "a minute ago or less"
    [before] = usb.glob("before-upgrade-from-1-*.zip")
    with closing(
        sqlite3.connect(zipfile.ZipFile(before).extract("bertha.sqlite3", tmp_path))
    ) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        assert db.execute("SELECT count(*) FROM games WHERE status = 'open'").fetchone() == (2,)

    [today], tag, now = history.automatic(usb), last_start.read(server.data).tag, time.time()
    for days in range(3, 60):
        shutil.copy(today.file, usb / history.automatic_name(now - days * DAY, tag))
    another_servers = shutil.copy(today.file, usb / history.automatic_name(now - 99 * DAY, "other"))
    today.file.write_bytes(today.file.read_bytes()[:-30])
    where = ["--data", server.data, "--hostkeys", server.hostkeys]
    said = cli("doctor", "--host", "127.0.0.1", "--port", server.port, *where).output
    assert "Last good one: 3 days ago" in said and "another disk" in said
    assert "Last backup: 3 days ago" in admin(server, "status", ok=False)
    today.file.unlink()

    with server:
        await eventually(lambda: len(history.automatic(usb, tag)) == 11)
    assert another_servers.exists() and list(usb.glob("before-upgrade-*")) == [before]


def in_the_latest(folder, query):
    """The first column of the answer, or None while there is no backup to ask."""
    with suppress(IndexError, FileNotFoundError), closing(sqlite3.connect(":memory:")) as db:
        with zipfile.ZipFile(history.automatic(folder)[0].file) as backup:
            db.deserialize(backup.read("bertha.sqlite3"))
        return db.execute(query).fetchone()[0]
    return None


async def test_a_new_server_backs_up_at_once_for_its_first_player_and_after_play(server):
    folder = server.data / "backups"
    await eventually(lambda: in_the_latest(folder, "SELECT count(*) FROM players") == 0)
    await JsonClient.greeted(server.port, "Early")
    await eventually(lambda: in_the_latest(folder, "SELECT count(*) FROM players") == 1)
    await seated(server, "Nana")
    server.stop()

    server.start()
    await eventually(lambda: in_the_latest(folder, "SELECT count(*) FROM games") == 1)


async def test_a_start_backs_up_only_what_is_new_and_worth_having(tmp_path):
    async def backups_after_a_start(server, **flags):
        given = {"config": os.devnull, "data": str(server.data), "backups": str(usb), **flags}
        with closing(AutomaticBackups(load(given), server.hostkeys)) as backups:
            running = asyncio.create_task(backups.run())
            await asyncio.sleep(0)
            await backups.rescue()  # It waits behind the first look.
            running.cancel()
            assert backups.failure is None
        return [(each.file, each.file.stat().st_ino) for each in history.automatic(usb)]

    usb, old = tmp_path / "usb", with_version_1_games(Server(tmp_path / "old"))
    with closing(sqlite3.connect(old.data / "bertha.sqlite3")) as db, db:
        db.execute("UPDATE games SET updated = 0")
    first = await backups_after_a_start(old)
    assert first and await backups_after_a_start(old) == first
    changed = await backups_after_a_start(old, phrase="hodge podge")
    assert b"hodge podge" in zipfile.ZipFile(changed[0][0]).read("settings.toml")

    empty = Server(tmp_path / "empty")
    host_key(empty.hostkeys)
    with opened(empty.data / "bertha.sqlite3"):
        assert await backups_after_a_start(empty) == changed


async def test_switched_off_there_are_none(tmp_path):
    flags = ("--backups", "off", "--backup-seconds", "0.01")
    with with_version_1_games(Server(tmp_path, *flags)) as server:
        await JsonClient.greeted(server.port, "Nana")
        assert listed(server, "status")["last backup"] == "none"
        admin(server, "backup", tmp_path / "mine.zip")
        assert listed(server, "status")["last backup"] == "a minute ago or less"
    assert [path.name for path in tmp_path.rglob("*.zip")] == ["mine.zip"]


@pytest.mark.parametrize("fault", ["no folder", "a corrupt page"])
async def test_a_backup_that_fails_does_not_stop_an_upgrade(tmp_path, fault):
    (tmp_path / "file").touch()
    flags = ("--backups", str(tmp_path / "file" / "usb")) if fault == "no folder" else ()
    server = with_version_1_games(Server(tmp_path, *flags))
    if fault == "a corrupt page":
        with closing(sqlite3.connect(server.data / "bertha.sqlite3")) as db:
            query = "SELECT rootpage FROM sqlite_master WHERE name = 'results_by_game'"
            [(page,)], [(size,)] = db.execute(query), db.execute("PRAGMA page_size")
        with (server.data / "bertha.sqlite3").open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)
    with server:
        await JsonClient.greeted(server.port, "Nana")
        await eventually(lambda: server.log.count("backup failed") >= 2)
        await eventually(lambda: "backup failure" in listed(server, "status"))
        assert "FAULT  backups" in cli("doctor", "--data", server.data).output
    [kept] = (server.data / "backups").glob("before-upgrade-*[p3]")
    assert kept.stat().st_size and "fault in" not in server.log
