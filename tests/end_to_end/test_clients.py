"""Each common SSH client enters the full-screen game and takes a turn."""

import re
import shlex
import subprocess

import pytest

from tests.support.json_client import JsonClient
from tests.support.terminal import ENTER, Terminal, key_file, need, ssh


def openssh(server, user, key):
    if key and not key.exists():
        key_file(key)
    return ssh(server.port, user, key=key)


def plink(server, user, key):
    if key and not key.exists():
        keygen = [need("puttygen"), "-t", "ed25519", "--new-passphrase", "/dev/null", "-o", key]
        subprocess.run(keygen, check=True, env={"HOME": str(key.parent)})
    fingerprint = re.search(r"SHA256:\S+", server.banner)[0]
    line = [need("plink"), "-t", "-noagent", "-no-antispoof", "-hostkey", fingerprint]
    return [*line, *(["-i", key] if key else []), "-P", str(server.port), f"{user}@127.0.0.1"]


def dbclient(server, user, key):
    if key and not key.exists():
        keygen = [need("dropbearkey"), "-t", "ed25519", "-f", key]
        subprocess.run(keygen, check=True, capture_output=True)
    line = [need("dbclient"), "-y", "-y", "-p", str(server.port)]
    return [*line, *(["-i", key] if key else []), f"{user}@127.0.0.1"]


@pytest.fixture
async def host(server):
    """The creator of a table where nobody can go out before everyone has had a turn."""
    client = await JsonClient.greeted(server.port, "Host")
    await client.do("create", seats=3, rules={"preset": "mother"}, pace=0)
    yield client
    await client.close()


async def take_a_turn(terminal, host):
    """Give a name, then draw and discard. The host hands their seat to a bot, and watches."""
    code = host.view["table"]
    terminal.wait_for("What is your name")
    terminal.type("Nana" + ENTER)
    await host.until(lambda view: view["seats"][1]["name"] == "Nana")
    await host.do("start")
    await host.do("leave")
    await host.do("watch", table=code)

    terminal.wait_for(r"Your turn\. Draw from the stock")
    terminal.type("d")
    terminal.wait_for("You drew")
    terminal.type("xy")  # The y matters only if the card is a risky one.

    def moves(view):
        return [each["do"] for each in view["log"] if each["seat"] == 1 and each["do"] != "turn_up"]

    assert moves(await host.until(lambda view: len(moves(view)) > 1)) == ["draw", "discard"]


@pytest.mark.parametrize("keyed", [True, False], ids=["keyed", "keyless"])
@pytest.mark.parametrize("client", [openssh, plink, dbclient])
async def test_a_client_takes_a_turn(server, host, tmp_path, client, keyed):
    key = tmp_path / "key" if keyed else None
    env = {"HOME": str(tmp_path), "SSH_AUTH_SOCK": ""}
    with Terminal(client(server, host.view["table"], key), env=env) as terminal:
        await take_a_turn(terminal, host)
        assert "password" not in terminal.received.decode(errors="replace").lower()
    await host.until(lambda view: not view["seats"][1]["connected"])

    with Terminal(client(server, "play", key), env=env) as terminal:
        if keyed:
            await host.until(lambda view: view["seats"][1]["connected"])
        else:
            terminal.wait_for("What is your name")


async def test_a_turn_inside_tmux(server, host, tmp_path):
    # A relative socket, because a socket's whole path must be short.
    tmux = ["env", "-C", tmp_path, need("tmux"), "-S", "socket", "-f", "/dev/null", "-u"]
    inside = shlex.join(ssh(server.port, host.view["table"]))
    try:
        with Terminal([*tmux, "new-session", inside], (80, 25)) as terminal:
            await take_a_turn(terminal, host)
            assert re.search("[♣♦♥♠]", terminal.text)
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True)
