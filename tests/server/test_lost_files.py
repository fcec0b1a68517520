"""The data folder is emptied, deleted or full, before the start or during play."""

import os
import resource
import shutil
import signal
import subprocess

import pytest

from tests.server.helpers import (
    admin,
    eventually,
    failed_start,
    listed,
    seated,
    with_version_1_games,
)  # fmt: skip
from tests.support.json_client import JsonClient
from tests.support.server import Server, bertha


@pytest.mark.parametrize("gone", ["bertha.sqlite3", "bertha.sqlite3-wal", "."])
async def test_no_move_is_acknowledged_into_a_deleted_file(serve, tmp_path, gone):
    server = serve("--backups", tmp_path / "usb")
    nana = await seated(server, "Nana")
    hand, path = nana.view["hand"], server.data / gone
    (shutil.rmtree if path.is_dir() else os.unlink)(path)

    assert (await nana.ask(**nana.next_request()))["error"] == "storage"
    if gone == ".":
        await eventually(lambda: "the database has gone" in server.log)
        [file] = (tmp_path / "usb").glob("rescued-*")
    else:
        assert "cannot save" in admin(server, "health", ok=False)
        admin(server, "backup", file := tmp_path / "games.zip")
    server.stop(signal.SIGKILL)
    admin(server, "restore", "--replace", file)
    back = await JsonClient.greeted(server.start().port, token=nana.hello["token"])
    assert back.view["hand"] == hand


async def test_with_the_lock_file_deleted_a_second_server_is_still_refused(server, tmp_path):
    admin(server, "backup", tmp_path / "games.zip")
    (server.data / "bertha.lock").unlink()
    assert "in use by another" in failed_start(server).stderr
    assert "in use" in admin(server, "restore", "--replace", tmp_path / "games.zip", ok=False)
    await seated(server, "Nana")


async def test_lost_games_do_not_start_as_a_new_server(server):
    await JsonClient.greeted(server.port, "Nana")
    server.stop(signal.SIGKILL)
    database, log = server.data / "bertha.sqlite3", server.data / "bertha.sqlite3-wal"
    database.write_bytes(b"")
    assert "is empty" in failed_start(server).stderr
    assert b"Nana" in log.read_bytes()
    database.unlink()
    log.unlink()
    assert "The games are missing" in failed_start(server).stderr

    (server.data / "last-start.json").unlink()
    assert listed(server.start(), "players") == []


async def test_a_start_on_a_full_disk_is_refused_and_loses_nothing(tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    server = with_version_1_games(Server(tmp_path))
    said = failed_start(server, preexec_fn=fill).stderr
    assert "the disk is full" in said and said.endswith("Make room, and start again.\n")

    with server:
        await seated(server, "Nana")
        assert len(listed(server, "tables")) == 3
    assert len(list((server.data / "backups").glob("before-upgrade-*.zip"))) == 1


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


async def test_a_full_or_read_only_disk_is_backed_up_to_another(small_disk, tmp_path):
    def players_in_a_backup(name):
        admin(server, "backup", tmp_path / f"{name}.zip")
        admin(copy := Server(tmp_path / name), "restore", tmp_path / f"{name}.zip")
        return [row["name"] for row in listed(copy, "players")]

    server = Server(tmp_path / "server", "--backups", "off")
    server.data = small_disk / "data"
    with server:
        await JsonClient.greeted(server.port, "Nana")
        with pytest.raises(OSError, match="No space"):
            (small_disk / "films").write_bytes(bytes(3_000_000))
        assert players_in_a_backup("running") == ["Nana"]
        server.stop(signal.SIGKILL)
    (server.data / "bertha.sqlite3-shm").unlink()
    with pytest.raises(OSError, match="No space"):
        (small_disk / "more films").write_bytes(bytes(3_000_000))
    assert players_in_a_backup("full") == ["Nana"]
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    assert players_in_a_backup("read-only") == ["Nana"]
    assert bertha("admin", "--data", server.data, "players").stdout.count("Nana") == 1
