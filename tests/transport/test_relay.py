"""A real OpenSSH server on loopback, with the lines that `bertha service --sshd` prints."""

import getpass
import json
import os
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from bertha_tui.transport.relay.protocol import FrameReader, FrameType, Greeting, framed
from bertha_tui.transport.sockets import connected_socket
from tests.server.helpers import cli, eventually, listed, seated
from tests.support.json_client import asyncssh, connect, new_key
from tests.support.server import bertha, free_port
from tests.support.terminal import Terminal, key_file, need, ssh

# The tests make no user, so whoever runs them stands in for `play`.
USER = getpass.getuser()


@pytest.fixture
def game(serve, tmp_path):
    return serve("--open", "--relay-user", USER, "--relay-socket", tmp_path / "relay.sock")


@pytest.fixture
def sshd(tmp_path):
    """The port of an sshd with its own settings and key."""
    port, settings = free_port(), tmp_path / "sshd_config"
    lines = cli(
        "service", "--sshd", "--relay-user", USER, "--relay-socket", tmp_path / "relay.sock"
    )
    settings.write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {key_file(tmp_path / 'sshd_key')}\n"
        f"PidFile none\nAllowUsers {USER}\nPrintLastLog no\nSubsystem sftp internal-sftp\n"
        + lines.output
    )
    command = [need("sshd"), "-D", "-e", "-f", str(settings)]
    if os.geteuid() == 0 and not Path("/run/sshd").exists():
        # Root's sshd needs this folder. It gets one that only it can see.
        script = 'mount -t tmpfs tmpfs /run && mkdir -m 755 /run/sshd && exec "$@"'
        command = [need("unshare"), "--mount", "sh", "-c", script, "sh", *command]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline()
            assert "Server listening" in said, said
            yield port
        finally:
            process.terminate()


def widest(terminal):
    """The last column that anything has been drawn in."""
    return max(len(line.rstrip()) for line in terminal.screen.display)


async def test_the_game_with_a_resize_and_the_same_seat_afterwards(game, sshd, tmp_path):
    command = ssh(sshd, USER, key=key_file(tmp_path / "key"))
    with Terminal(command) as first:
        first.wait_for("What is your name")
        first.type("Nana\r")
        first.wait_for(lambda text: "What is your name" not in text)
        first.type("p\r")
        first.wait_for("Digby")
        [table] = listed(game, "tables")
        first.resize(160, 48)
        first.wait_for(lambda _: widest(first) > 120)
    await eventually(lambda: listed(game, "who") == [])

    with Terminal(command) as second:
        second.wait_for(table["table"])
        [who] = listed(game, "who")
        assert (who["name"], who["login"], who["table"]) == ("Nana", "key", table["table"])
        game.stop()
        assert second.wait_for_exit() == 0
        assert "Your game is saved" in second.text and not second.screen.cursor.hidden


async def test_a_key_is_one_player_by_either_door_and_invitations_work(game, sshd, tmp_path):
    key = key_file(tmp_path / "key")
    nana = await seated(game, "Nana", "play", asyncssh.read_private_key(key))
    done = subprocess.run(
        ssh(sshd, USER, "json", key=key), input=b'{"do":"hello"}\n', capture_output=True
    )
    view, hello = map(json.loads, done.stdout.splitlines()[:2])
    assert (hello["name"], view["view"]["hand"]) == ("Nana", nana.view["hand"])

    table = (await nana.do("create"))["table"]
    cousin = ssh(sshd, USER, table, key=key_file(tmp_path / "other"), flags=["-t"])
    with Terminal(cousin) as screen:
        screen.wait_for("What is your name")
        screen.type("Cousin\r")
        await nana.until(lambda view: view["seats"][1]["name"] == "Cousin")
        screen.wait_for(f"ssh -t -p {sshd} play@127.0.0.1 {table}")


async def test_the_user_can_do_nothing_else(game, sshd, tmp_path):
    mark = tmp_path / "ran"
    with pytest.raises(asyncssh.PermissionDenied):
        await connect(sshd, USER)
    with socket.create_server(("127.0.0.1", 0)) as target:
        async with connect(sshd, USER, new_key()) as conn:
            done = await conn.run(f"touch {mark}", env={"PYTHONINSPECT": "1"})
            assert done.exit_status == 1 and "runs no programs" in done.stderr
            with pytest.raises((asyncssh.SFTPError, BrokenPipeError)):
                await conn.start_sftp_client()
            with pytest.raises(asyncssh.ChannelOpenError):
                await conn.open_connection(*target.getsockname())
            # With this, anyone could tell the game that they hold any key.
            with pytest.raises(asyncssh.ChannelOpenError):
                await conn.open_unix_connection(str(tmp_path / "relay.sock"))
            with pytest.raises(asyncssh.ChannelListenError):
                await conn.forward_remote_port("127.0.0.1", 0, *target.getsockname())
            game.stop(signal.SIGKILL)
            assert "is not running" in (await conn.run("json")).stderr
    assert not mark.exists()


@pytest.mark.parametrize("trusted", [USER, "nobody"])
async def test_only_the_relay_user_is_believed_about_keys(serve, tmp_path, trusted):
    server = serve("--relay-user", trusted, "--relay-socket", tmp_path / "relay.sock")
    key = new_key()
    await seated(server, "Nana", "play", key)
    claim = Greeting("127.0.0.1", 22, key.get_fingerprint(), "json", None, (0, 0), {})
    sent = framed(FrameType.GREETING, msgspec.json.encode(claim))
    sent += framed(FrameType.DATA, b'{"do": "hello"}\n') + framed(FrameType.END)

    with connected_socket(tmp_path / "relay.sock") as local:
        with suppress(BrokenPipeError):
            local.sendall(sent)
        answer = b"".join(payload for _, payload in FrameReader().feed(local.recv(65_536)))

    assert (b'"Nana"' in answer) == (trusted == USER)
    assert ("relay refused for uid" in server.log) == (trusted != USER)


def test_run_by_hand_it_says_what_it_is_for(tmp_path):
    done = bertha("relay", "--socket", tmp_path / "none", env={"SSH_USER_AUTH": ""})
    assert done.returncode == 1 and "for sshd to run" in done.stderr
