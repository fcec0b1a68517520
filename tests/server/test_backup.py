import errno
import os
import shutil
import signal
import sqlite3
import subprocess
import tracemalloc
import zipfile
from contextlib import closing

import pytest

from bertha_tui.server.backup import restoring
from bertha_tui.server.settings import load
from tests.server.helpers import (
    VERSION_1,
    admin,
    cli,
    eventually,
    line_for,
    listed,
    seated,
    with_version_1_games,
)
from tests.support.json_client import PATIENCE, JsonClient, new_key
from tests.support.server import BERTHA, NO_SETTINGS, Server

KEY = "ssh_host_ed25519_key"
OTHER_KEY = new_key().export_private_key()


@pytest.mark.parametrize("running", [True, False])
async def test_a_backup_carries_the_games_and_the_fingerprint(serve, tmp_path, running):
    old, file = serve(), tmp_path / "games.zip"
    nana = await seated(old, "Nana")
    await nana.do(**nana.next_request())
    if not running:
        old.stop(signal.SIGKILL)  # The last moves are then only in SQLite's log.
    admin(old, "backup", file)
    assert file.stat().st_mode & 0o777 == 0o600

    admin(Server(tmp_path / "new"), "restore", file)
    new = serve(folder="new")

    assert new.fingerprint == old.fingerprint
    back = await JsonClient.greeted(new.port, token=nana.hello["token"])
    assert (back.view["table"], back.view["hand"]) == (nana.view["table"], nana.view["hand"])
    assert cli("doctor", "--data", new.data, "--hostkeys", new.hostkeys).exit_code == 0


async def test_a_restore_destroys_nothing(server, tmp_path):
    file = tmp_path / "games.zip"
    early = await JsonClient.greeted(server.port, "Early")
    admin(server, "backup", file)
    late = await JsonClient.greeted(server.port, "Late")
    assert "in use" in admin(server, "restore", "--replace", file, ok=False)
    server.stop(signal.SIGKILL)
    assert "--replace" in admin(server, "restore", file, ok=False)

    whole = file.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    with zipfile.ZipFile(tmp_path / "wrong.zip", "w") as wrong:
        wrong.writestr("bertha.sqlite3", b"not a database" * 100)
        wrong.writestr("ssh_host_ed25519_key", b"")
    before = sorted(server.data.iterdir())
    for name, said in (("cut.zip", "not a whole"), ("wrong.zip", "damaged"), ("none", "Cannot")):
        assert said in admin(server, "restore", "--replace", tmp_path / name, ok=False)
    assert sorted(server.data.iterdir()) == before
    assert "not a backup" in admin(server, "backup", server.data / "bertha.sqlite3", ok=False)

    assert "Set aside" in admin(server, "restore", "--replace", file)
    assert any(b"Late" in path.read_bytes() for path in server.data.glob("before-*"))
    visitor = await JsonClient.open(server.start().port)
    assert (await visitor.ask("hello", token=late.hello["token"]))["error"] == "bad_token"
    await visitor.do("hello", token=early.hello["token"])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_restores_for_the_service_is_the_services(server, tmp_path):
    admin(server, "backup", tmp_path / "games.zip")
    (state := tmp_path / "state").mkdir()
    os.chown(state, 4321, 4321)
    cli("admin", "--data", state, "--hostkeys", state / "keys", "restore", tmp_path / "games.zip")
    assert {path.stat().st_uid for path in state.rglob("*")} == {4321}


@pytest.fixture
def games(tmp_path):
    """A stopped server's folders, and its backup."""
    server = with_version_1_games(Server(tmp_path / "old"))
    (server.folder / "family").write_text(line_for(new_key()))
    (config := server.folder / "settings.toml").write_text(
        'phrase = "râpure \\"pie\\""\nauthorized_keys = "family"\nmax_sessions = 9\nport = 22'
    )
    server.options = ("--config", config)
    admin(server, *server.options, "backup", tmp_path / "games.zip")
    return server


def execute(server, statement):
    with closing(sqlite3.connect(server.data / "bertha.sqlite3")) as db, db:
        db.execute(statement)


def corrupt(server):
    with (server.data / "bertha.sqlite3").open("r+b") as file:
        file.seek(8192)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (corrupt, "is damaged"),
        (lambda server: (server.data / "bertha.sqlite3").write_bytes(b""), "is empty"),
        (lambda server: os.truncate(server.data / "bertha.sqlite3", 9000), "malformed"),
        (lambda server: (server.hostkeys / KEY).write_text("torn"), "No sound host key"),
        (lambda server: (server.hostkeys / KEY).write_bytes(OTHER_KEY), "another host key"),
        (lambda server: execute(server, "DELETE FROM players"), "that this server lacks"),
        (lambda server: execute(server, "DELETE FROM games"), "that this server lacks"),
        (lambda server: execute(server, "DELETE FROM steps WHERE number > 2"), "server lacks"),
        (lambda server: (server.folder / "family").unlink(), "it has a key list"),
    ],
)
def test_a_good_backup_is_never_replaced_by_a_worse(games, tmp_path, spoil, said):
    file = tmp_path / "games.zip"
    admin(games, *games.options, "backup", file)  # An equal one may replace it.
    before = file.read_bytes()
    spoil(games)
    assert said in admin(games, *games.options, "backup", file, ok=False)
    assert file.read_bytes() == before and not list(tmp_path.glob(".partial-*"))


def test_another_archive_is_not_replaced(games, tmp_path):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as photos:
        photos.writestr("nana.jpg", b"1947")
    assert "not a backup" in admin(games, "backup", tmp_path / "photos.zip", ok=False)
    assert zipfile.ZipFile(tmp_path / "photos.zip").namelist() == ["nana.jpg"]
    assert "is a folder. Name a file" in admin(games, "backup", tmp_path, ok=False)
    assert "is a folder. Name a file" in admin(games, "backup", f"{tmp_path}/usb/", ok=False)
    assert not (tmp_path / "usb").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
async def test_a_command_that_is_ended_leaves_no_scratch(tmp_path, number):
    data = tmp_path / "data"
    where = ("--data", data, "--hostkeys", tmp_path / "hostkeys")
    with subprocess.Popen(
        [*BERTHA, "admin", *where, "restore", "-"],
        stdin=subprocess.PIPE,
        env=os.environ | NO_SETTINGS,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # The tests may run under nohup.
    ) as waiting_for_input:
        await eventually(lambda: list(data.glob(".partial-*/*")))
        waiting_for_input.send_signal(number)
        assert waiting_for_input.wait(PATIENCE) == 128 + number
    assert not list(data.glob(".partial-*"))


def handed_back(form, file, folder):
    (inner := folder / "From Dad" / "games").mkdir(parents=True)
    if form in ("zip in a folder", "zip in a zip"):
        shutil.copy(file, inner)
    else:
        shutil.unpack_archive(file, inner)
    (folder / "__MACOSX").mkdir()
    (folder / "__MACOSX" / "bertha.sqlite3").write_text("A Mac's shadow of the file.")
    if form == "saved on Windows":
        for name in (KEY, "settings.toml", "authorized_keys"):
            (inner / name).write_text((inner / name).read_text(), "utf-16", newline="\r\n")
    if form in ("zipped again", "zip in a zip"):
        return shutil.make_archive(folder, "zip", folder)
    return {"unzipped": inner, "its database": inner / "bertha.sqlite3"}.get(form, folder)


@pytest.mark.parametrize(
    "form",
    [
        "unzipped", "its database", "in a folder", "zipped again", "zip in a folder",
        "zip in a zip", "saved on Windows",
    ],
)  # fmt: skip
def test_a_backup_is_restored_as_people_hand_it_back(games, tmp_path, form):
    new = Server(tmp_path / "new")
    said = admin(new, "restore", handed_back(form, tmp_path / "games.zip", tmp_path / "back"))
    assert "were not restored: port" in said
    settings = load({"config": os.devnull, "data": str(new.data)})
    assert (settings.phrase, settings.max_sessions, settings.port) == ('râpure "pie"', 9, 2222)
    assert settings.authorized_keys == new.data / "authorized_keys"
    assert settings.authorized_keys.read_text() == (games.folder / "family").read_text()
    assert (new.hostkeys / KEY).read_bytes() == (games.hostkeys / KEY).read_bytes()
    assert listed(new, "players") == listed(games, "players") != []


def test_a_version_1_backup_is_restored_with_a_warning(games, tmp_path):
    with zipfile.ZipFile(tmp_path / "one.zip", "w") as one:
        one.write(VERSION_1, "bertha.sqlite3")
        one.write(games.hostkeys / KEY, KEY)
    new = Server(tmp_path / "new")
    assert "no phrase and no key list" in admin(new, "restore", tmp_path / "one.zip")
    assert len(listed(new, "tables")) == 2


def test_a_folder_of_backups_is_not_guessed_at(games, tmp_path):
    (folder := tmp_path / "usb").mkdir()
    for name in ("monday.zip", "tuesday.zip"):
        shutil.copy(tmp_path / "games.zip", folder / name)
    said = admin(Server(tmp_path / "new"), "restore", folder, ok=False)
    assert "Name one of them: tuesday.zip, monday.zip" in said


def test_a_restore_that_fails_half_way_puts_everything_back(games, tmp_path, monkeypatch):
    def contents():
        files = [*games.data.glob("*"), *games.hostkeys.glob("*")]
        return {path: path.read_bytes() for path in files if path.suffix != ".lock"}

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    execute(games, "DELETE FROM players")
    before = contents()
    monkeypatch.setattr(restoring, "move_into_place", no_room)
    assert "disk is full" in admin(games, "restore", "--replace", tmp_path / "games.zip", ok=False)
    assert contents() == before


async def test_through_a_pipe_with_a_phrase_that_only_the_server_was_given(serve, tmp_path):
    old, new = serve("--phrase", "hodge podge"), Server(tmp_path / "new")
    made = cli("admin", "--data", old.data, "backup", "-")
    where = ["--data", new.data, "--hostkeys", new.hostkeys]
    assert cli("admin", *where, "restore", "-", input=made.stdout_bytes).exit_code == 0
    assert load({"config": os.devnull, "data": str(new.data)}).phrase == "hodge podge"
    assert (new.hostkeys / "ssh_host_ecdsa_key").exists()


def test_a_large_database_is_never_held_in_memory(games, tmp_path):
    execute(games, "CREATE TABLE filler AS SELECT zeroblob(20000000)")
    tracemalloc.start()
    try:
        admin(games, *games.options, "backup", tmp_path / "games.zip")
        admin(Server(tmp_path / "new"), "restore", tmp_path / "games.zip")
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_an_unzipped_backup_that_was_edited_is_understood_or_the_cause_is_named(games, tmp_path):
    shutil.unpack_archive(tmp_path / "games.zip", folder := tmp_path / "unzipped")
    key, new = (folder / KEY).read_text(), Server(tmp_path / "new")
    (folder / KEY).write_text(key.replace("\n", " \n").rstrip())
    (folder / "settings.toml").write_text("phrase = hodge podge")
    assert f"settings.toml in {folder} is not TOML" in admin(new, "restore", folder, ok=False)
    (folder / "settings.toml").write_text('Phrase = "hodge podge"')
    assert "Restored the phrase" in admin(new, "restore", folder)
    assert (new.hostkeys / KEY).read_text() == key
