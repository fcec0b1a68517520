"""The wheel, installed away from the checkout, has all that a host and their players need."""

import http.client
import json
import os
import re
import zipfile
from contextlib import closing
from urllib.parse import urljoin

import pytest

from tests.server.helpers import VERSION_1, with_version_1_games
from tests.server.installing import ROOT, install, run, wheel_of_this_tree
from tests.support.server import NO_SETTINGS, Server, free_port
from tests.support.terminal import Terminal, ssh

KEY = "ssh_host_ed25519_key"


def fetch(port, path):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.status == 200
        return response.getheader("Content-Type"), response.read()


@pytest.fixture
def bertha(tmp_path, monkeypatch):
    """The installed command, for a user whose home is empty."""
    (home := tmp_path / "home").mkdir()
    wheel = wheel_of_this_tree(tmp_path)
    programs = install(tmp_path / "venv", "install", "--no-deps", wheel, cwd=home)
    [site] = (tmp_path / "venv").glob("lib/*/site-packages")
    where = "import bertha_core as a, bertha_tui as b; print(*a.__path__, *b.__path__)"
    found = run(programs / "python", "-c", where, cwd=home)
    assert found == f"{site}/bertha_core {site}/bertha_tui"  # Only the libraries are borrowed.
    monkeypatch.chdir(home)
    for name, value in (NO_SETTINGS | {"HOME": home, "XDG_DATA_HOME": home}).items():
        monkeypatch.setenv(name, os.fspath(value))
    return str(programs / "bertha")


def check_the_first_screens(bertha, home):
    port, web_port = free_port(), free_port()
    serve = [bertha, "serve", "--host", "127.0.0.1", "--port", str(port)]
    with (
        Terminal([*serve, "--web-port", str(web_port)]) as server,
        Terminal([bertha, "play"]) as alone,
    ):
        server.wait_for("SHA256:")
        with Terminal(ssh(port)) as visitor:
            for screen in (visitor, alone):
                screen.wait_for("What is your name")
        kind, page = fetch(web_port, "/")
        assert kind.startswith("text/html")
        path = re.search(r'src="([^"]+/js/main\.js)"', page.decode())[1]
        kind, script = fetch(web_port, urljoin("/", path))
        assert "javascript" in kind
        assert script == (ROOT / "src/bertha_tui/web/static/js/main.js").read_bytes()
    assert list(home.glob(f"**/big-bertha/hostkeys/{KEY}"))


def check_version_1_files(bertha, folder):
    def admin(server, *words):
        where = ["--data", server.data, "--hostkeys", server.hostkeys]
        return run(bertha, "admin", *where, *words, cwd=folder)

    def stages(server):
        return sorted(table["stage"] for table in json.loads(admin(server, "tables", "--json")))

    old = with_version_1_games(Server(folder / "old", bertha=[bertha]))
    with zipfile.ZipFile(folder / "games.zip", "w") as backup:
        backup.write(VERSION_1, "bertha.sqlite3")
        backup.write(old.hostkeys / KEY, KEY)
    new = Server(folder / "new", bertha=[bertha])
    assert "no key list. Unless you set one" in admin(new, "restore", "games.zip")
    with old, new:
        assert stages(old) == stages(new) == ["playing", "waiting"]
        assert new.fingerprint == old.fingerprint


def test_it_serves_terminals_and_browsers_and_opens_version_1_files(bertha, tmp_path):
    """One test, because building and installing cost more than all the rest of it."""
    check_the_first_screens(bertha, tmp_path / "home")
    check_version_1_files(bertha, tmp_path)
