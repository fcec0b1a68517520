"""`bertha setup` in a temporary home, with real Caddy and stand-ins for systemd and Tailscale."""

import json
import os
import signal
import subprocess
import sys
import tomllib
from contextlib import suppress
from functools import partial
from urllib.request import ProxyHandler, build_opener

import pytest

from bertha_tui.server.setup import proxies
from tests.support.server import Server, bertha, free_port
from tests.support.terminal import need
from tests.web.visitor import wait_for_port

# It runs the unit's own command, and returns once that is ready, as for Type=notify.
SYSTEMCTL = """
import os, re, shlex, signal, subprocess, sys, time
from pathlib import Path
home = Path(os.environ["HOME"])
pid = int((home / "pid").read_text()) if (home / "pid").exists() else 0
if "show" in sys.argv:
    print(pid)
if "restart" in sys.argv:
    if pid:
        os.kill(pid, signal.SIGTERM)
        while (home / "data/admin.sock").exists():
            time.sleep(0.05)
    unit = (home / "config/systemd/user/big-bertha.service").read_text()
    command = shlex.split(re.search("ExecStart=(.*)", unit)[1])
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log)
    (home / "pid").write_text(str(server.pid))
    while "SHA256:" not in (home / "log").read_text():
        if server.poll() is not None:
            sys.exit((home / "log").read_text())
        time.sleep(0.05)
"""
TAILSCALE = """
import json, os, sys
from pathlib import Path
file, words = Path(os.environ["HOME"], "funnel.json"), sys.argv[1:]
served = json.loads(file.read_text()) if file.exists() else {}
if words == ["status", "--json"]:
    print(json.dumps({"BackendState": "Running", "Self": {"DNSName": "pi.tail1.ts.net."}}))
elif words == ["funnel", "status", "--json"]:
    print(json.dumps(served))
else:
    port = next(word for word in words if word.startswith("--https="))[8:]
    site = f"pi.tail1.ts.net:{port}"
    if words[-1] == "off":
        del served["TCP"][port], served["Web"][site]
    else:
        assert words[:2] == ["funnel", "--bg"]
        served.setdefault("TCP", {})[port] = {"HTTPS": True}
        served.setdefault("Web", {})[site] = {"Handlers": {"/": {"Proxy": words[-1]}}}
    file.write_text(json.dumps(served))
"""


class Home:
    def __init__(self, folder):
        self.folder, self.web_port = folder, free_port()
        self.file, self.caddyfile = folder / "config/big-bertha.toml", folder / "Caddyfile"
        for name in ("bin", "config"):
            (folder / name).mkdir()
        for name, text in {"systemctl": SYSTEMCTL, "tailscale": TAILSCALE, "loginctl": ""}.items():
            (folder / "bin" / name).write_text(f"#!{sys.executable}\n{text}")
            (folder / "bin" / name).chmod(0o755)
        self.file.write_text(
            f'host = "127.0.0.1"\nport = {free_port()}\nweb_port = {self.web_port}\n'
            f'data = "{folder}/data"\nhostkeys = "{folder}/hostkeys"\n'
        )
        self.env = {"HOME": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}"}
        self.env |= {"XDG_CONFIG_HOME": str(folder / "config"), "XDG_DATA_HOME": str(folder)}

    def setup(self, *flags, typed=""):
        flags = "--user", "--caddyfile", self.caddyfile, *flags
        return bertha("setup", *flags, env=self.env, input=typed)


@pytest.fixture
def home(tmp_path):
    yield Home(tmp_path)
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)


@pytest.fixture
def other_site(home):
    """The port of a site that a real Caddy serves already."""
    port = free_port()
    home.caddyfile.write_text(
        f"{{\n\tadmin 127.0.0.1:{free_port()}\n\tdefault_bind 127.0.0.1\n}}\n"
        f'http://127.0.0.1:{port} {{\n\trespond "photos"\n}}\n'
    )
    command = [need("caddy"), "run", "--adapter", "caddyfile", "--config", home.caddyfile]
    with subprocess.Popen(command, env=os.environ | home.env, stderr=subprocess.DEVNULL) as caddy:
        wait_for_port(port, caddy)
        yield port
        caddy.kill()


def test_from_an_earlier_server_to_a_domain_and_back_to_the_house(home, other_site):
    before, url = home.caddyfile.read_text(), f"http://127.0.0.1:{free_port()}"
    with Server(home.folder) as earlier:
        assert "Stop it with Ctrl+C" in home.setup("--name=Nan", "--yes").stderr
    answers = f"Nan\nDomain\n{url}\n{home.folder}/usb\n"
    assert "Add http://127.0.0.1" in home.setup("--dry-run", typed=answers).stdout
    assert home.caddyfile.read_text() == before and not (home.folder / "usb").exists()

    done = home.setup(typed=f"{answers}\n")
    assert "The page and its socket both work" in done.stdout, done.stderr
    assert f"{url}/#" in done.stdout and "█" in done.stdout
    assert earlier.fingerprint in (home.folder / "log").read_text()
    assert build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{other_site}").read() == b"photos"
    doctor = bertha("doctor", "--config", home.file, env=home.env)
    assert doctor.returncode == 0 and "its socket reach this server" in doctor.stdout

    assert "both work" in home.setup("--reach=house", "--yes").stdout
    assert home.caddyfile.read_text() == before
    assert "public_url" not in tomllib.loads(home.file.read_text())


def test_another_site_is_left_alone_and_a_missing_disk_is_named(home, other_site):
    before = home.caddyfile.read_text(), home.file.read_text()
    taken = home.setup("--name=Nan", f"--domain=http://127.0.0.1:{other_site}", "--yes")
    assert "leaves it alone" in taken.stderr
    unplugged = home.setup("--name=Nan", f"--backups={home.folder}/usb/bertha", "--yes")
    assert "plugged in" in unplugged.stderr
    assert (home.caddyfile.read_text(), home.file.read_text()) == before


def test_funnel_takes_a_port_that_no_other_site_has_and_gives_it_back(home, monkeypatch):
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    photos = {"pi.tail1.ts.net:443": {"Handlers": {"/": {"Proxy": "http://127.0.0.1:3000"}}}}
    before = {"TCP": {"443": {"HTTPS": True}}, "Web": photos}
    (home.folder / "funnel.json").write_text(json.dumps(before))
    for _ in range(2):
        url, (change,) = proxies.through_funnel(home.web_port)
        change.make()
        assert url == "https://pi.tail1.ts.net:8443"
    shown = home.setup("--name=Nan", "--reach=tailscale", "--yes", "--dry-run").stdout
    assert f"public_url = {url}" in shown
    (change,) = proxies.without_funnel(home.web_port)
    change.make()
    assert json.loads((home.folder / "funnel.json").read_text()) == before


def test_doctor_fails_a_link_where_nothing_or_another_server_answers(tmp_path):
    port = free_port()
    flags = "--web-port", str(free_port()), "--public-url", f"http://127.0.0.1:{port}"
    with Server(tmp_path / "ours", *flags) as ours:
        doctor = partial(bertha, "doctor", "--data", ours.data, "--hostkeys", ours.hostkeys)
        assert "FAULT  link        The link fails at the connection" in doctor().stdout
        with Server(tmp_path / "theirs", "--web-port", str(port)):
            assert "it is not this server" in doctor().stdout
