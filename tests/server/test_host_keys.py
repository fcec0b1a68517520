"""The host key never changes silently."""

import os
import shutil

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_tui.server import folders, host_keys, last_start
from bertha_tui.server.settings import load
from bertha_tui.transport.ssh.hostkey import host_key
from tests.server.helpers import VERSION_1, admin, cli, failed_start


@pytest.fixture
def start(tmp_path, monkeypatch):
    """The fingerprints that a start would show, from a clone or from an install."""
    data = tmp_path / "data"

    def start(clone=None, **flags):
        monkeypatch.setattr(folders, "default_hostkeys", lambda _: (clone or data) / "hostkeys")
        folder, keys = host_keys.load(load({"config": os.devnull, "data": str(data), **flags}))
        found = host_keys.fingerprints(host_keys.read_keys(folder))
        last_start.write(data, last_start.LastStart(str(folder), found))
        return [key.get_fingerprint() for key in keys]

    data.mkdir()
    return start


def test_from_a_clone_and_then_from_an_install_with_the_clone_gone(start, tmp_path):
    first = start(clone=tmp_path / "clone")
    shutil.rmtree(tmp_path / "clone")
    assert start() == first


def test_from_an_install_and_then_from_a_clone_with_a_key_of_its_own(start, tmp_path, caplog):
    first = start()
    host_key(tmp_path / "clone" / "hostkeys")
    assert start(clone=tmp_path / "clone") == first
    assert "is not used" in caplog.text


def test_naming_an_empty_folder_moves_the_keys_there(start, tmp_path, caplog):
    first = start()
    assert start(hostkeys=str(tmp_path / "keys")) == first
    assert host_key(tmp_path / "keys").get_fingerprint() == first[0]
    assert "keys has no host key, so the one in" in caplog.text


def test_naming_another_key_is_refused(start, tmp_path):
    known = start()[0]
    host_key(tmp_path / "keys")
    with pytest.raises(Refusal, match="not the host key that players know") as refused:
        start(hostkeys=str(tmp_path / "keys"))
    assert known in refused.value.message


def test_version_1_games_wait_for_their_key_or_for_the_hosts_word(start, tmp_path):
    shutil.copy(VERSION_1, tmp_path / "data" / "bertha.sqlite3")
    where = ["--data", tmp_path / "data", "--hostkeys", tmp_path / "none"]
    assert "FAULT  host key" in cli("doctor", "--host", "127.0.0.1", "--port", 0, *where).output
    with pytest.raises(Refusal, match="in the clone that you served from"):
        start()

    known = host_key(tmp_path / "clone" / "hostkeys").get_fingerprint()
    assert start(hostkeys=str(tmp_path / "clone" / "hostkeys"))[0] == known
    assert start()[0] == known

    (tmp_path / "data" / "last-start.json").unlink()
    said = cli("admin", *where, "accept-host-key", "--yes").output
    assert start(hostkeys=str(tmp_path / "none"))[0] in said and known not in said


def test_a_lost_key_stops_the_start_until_the_host_accepts_another(server):
    known = server.fingerprint
    server.stop()
    shutil.rmtree(server.hostkeys)
    assert known in failed_start(server).stderr
    where = ["--data", server.data, "--hostkeys", server.hostkeys]
    assert "FAULT  host key" in cli("doctor", "--host", "127.0.0.1", "--port", 0, *where).output

    said = admin(server, "accept-host-key", "--yes")
    assert server.start().fingerprint in said and server.fingerprint != known
