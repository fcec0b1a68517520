import re
import shlex
import subprocess
import sys

from tests.server.helpers import cli
from tests.support.server import Server
from tests.support.terminal import need


def analyzed(tmp_path, unit, *words):
    (file := tmp_path / "big-bertha.service").write_text(unit)
    command = [need("systemd-analyze"), *words, str(file)]
    return subprocess.run(command, capture_output=True, text=True)


def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    unit = cli("service", "--port", 22).output
    assert re.search(r"^ExecStart=.* --port 22$", unit, re.M)
    verified = analyzed(tmp_path, unit, "verify")
    assert verified.returncode == 0 and "big-bertha" not in verified.stderr, verified.stderr
    rated = analyzed(tmp_path, unit, "security", "--offline=true")
    assert float(re.search(r"Overall exposure level.*?(\d+\.\d)", rated.stdout)[1]) < 2


def test_the_units_command_starts_this_install(tmp_path):
    start = shlex.split(re.search(r"^ExecStart=(.*)", cli("service").output, re.M)[1])
    bertha, flags = start[: start.index("serve")], start[start.index("serve") + 1 :]
    assert flags == ["--data", "/var/lib/big-bertha", "--hostkeys", "/var/lib/big-bertha/hostkeys"]
    with Server(tmp_path, bertha=bertha) as server:
        assert "ready" in server.banner


def test_an_install_in_a_home_folder_is_shown_through_whatever_its_name(tmp_path, monkeypatch):
    (python := tmp_path / "100% Nana's" / "python").parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(sys, "prefix", "/home/nana jo/venv")
    unit = cli("service").output
    assert 'BindReadOnlyPaths="/home/nana jo/venv"\n' in unit and "100%% Nana" in unit


def test_systemd_accepts_the_users_unit(tmp_path):
    (file := tmp_path / "settings.toml").write_text('data = "games"')
    unit = cli("service", "--user", "--config", file, "--web-port", 8080).output
    assert f" serve --data {tmp_path}/games --config {file} --web-port 8080\n" in unit
    assert "User=" not in unit and "WantedBy=default.target" in unit
    verified = analyzed(tmp_path, unit, "verify")
    assert verified.returncode == 0 and "big-bertha" not in verified.stderr, verified.stderr


def test_the_unit_may_write_to_the_folders_that_the_settings_name(tmp_path):
    (file := tmp_path / "settings.toml").write_text('backups = "/mnt/my usb"\nhostkeys = "/srv/k"')
    unit = cli("service", "--config", file).output
    assert 'ReadWritePaths="-/mnt/my usb"\n' in unit and "ReadWritePaths=-/srv/k\n" in unit
    assert " --hostkeys /srv/k\n" in unit
    verified = analyzed(tmp_path, unit, "verify")
    assert verified.returncode == 0 and "big-bertha" not in verified.stderr, verified.stderr
