import os
import re
import shutil
import socket
import subprocess

from bertha_tui.server import folders
from tests.server.helpers import cli
from tests.support.server import Server


def doctor(server, *flags):
    """The faults, by topic."""
    where = ["--data", server.data, "--hostkeys", server.hostkeys]
    done = cli("doctor", "--host", "127.0.0.1", "--port", server.port, *where, *flags)
    faults = dict(re.findall(r"^FAULT  (.+?)  +(.*)", done.output, re.M))
    assert done.exit_code == bool(faults) and len(done.output.splitlines()) == 8, done.output
    return faults


def test_a_new_machine_is_well_and_is_left_as_it_was(tmp_path):
    server = Server(tmp_path / "new")
    assert doctor(server) == {}
    assert list(server.folder.iterdir()) == []


def test_each_fault_is_found_and_its_fix_works(server, tmp_path):
    assert doctor(server) == {}  # The port is in use, but by the game itself.
    server.stop()
    database, settings = server.data / "bertha.sqlite3", tmp_path / "our settings.toml"
    settings.write_text('phrase = "hodge podge"')
    for path in (database, settings, server.hostkeys / "ssh_host_ed25519_key"):
        path.chmod(0o644)

    faults = doctor(server, "--config", settings)

    assert set(faults) == {"settings", "host key", "database"}
    for fault in faults.values():
        subprocess.run(fault.partition("Run: ")[2], shell=True, check=True)
    assert doctor(server, "--config", settings) == {}

    with socket.create_server(("127.0.0.1", server.port)):
        assert "choose another with --port" in doctor(server)["port"]
    assert "is a file" in doctor(server, "--data", settings / "data")["data"]
    assert "line 1" in doctor(server, "--authorized-keys", settings)["access"]
    assert "useradd" in doctor(server, "--relay-user", "no-such-user")["access"]
    with database.open("r+b") as file:
        file.seek(8192)
        file.write(b"\xff" * 8192)
    (server.hostkeys / "ssh_host_ed25519_key").write_text("torn")
    faults = doctor(server)
    assert "bertha admin restore" in faults["database"] and "backup" in faults["host key"]


def test_a_nearly_full_disk(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=3_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "Only 3 MB is free" in doctor(Server(tmp_path))["free space"]


def test_it_says_whose_rights_it_checked_with(tmp_path, monkeypatch):
    owner = tmp_path.stat().st_uid
    monkeypatch.setattr(os, "geteuid", lambda: owner + 1)
    said = cli("doctor", "--host", "127.0.0.1", "--port", 0, "--data", tmp_path).output
    assert re.search(f"^note   data .* sudo -u '#{owner}' bertha doctor$", said, re.M)


def test_a_system_file_that_names_other_games_than_the_services(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "SERVICE_UNIT", tmp_path / "big-bertha.service")
    monkeypatch.setattr(folders, "SERVICE_SETTINGS", tmp_path / "system.toml")
    folders.SERVICE_UNIT.touch()
    folders.SERVICE_SETTINGS.write_text('data = "elsewhere"\nhost = "127.0.0.1"\nport = 0')
    assert "not the service's games" in cli("doctor", "--config", folders.SERVICE_SETTINGS).output


def test_a_route_for_notices_that_does_not_answer_is_a_fault(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        flags = ["--ntfy-server", f"http://{address}", "--mail-from", "b@example.org"]
        flags += ["--smtp-url", f"smtp+plain://me:s3cret@{address}", "--data", tmp_path]
        said = cli("doctor", "--host", "127.0.0.1", "--port", 0, *flags).output
    assert "FAULT  ntfy" in said and "FAULT  mail" in said and "s3cret" not in said


def test_a_running_server_is_described_as_it_is(serve):
    private, public = serve("--phrase", "hodge podge"), serve("--open", folder="public")
    said = cli("doctor", "--data", private.data).output
    assert "Family only" in said and "pen to anyone" not in said
    (private.data / "last-start.json").unlink()  # Version 1 keeps none.
    assert "would let anyone in" in cli("doctor", "--data", private.data, "--open").output
    assert "still open" in doctor(public, "--phrase", "hodge podge")["access"]
