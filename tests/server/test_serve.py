"""Starting and stopping."""

import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.helpers import eventually, listed
from tests.support.json_client import JsonClient, asyncssh
from tests.support.server import SEEDED, bertha
from tests.support.terminal import Terminal, ssh


def test_the_first_run_prints_the_way_in_and_makes_a_key_that_is_kept(serve):
    first = serve()
    key = first.hostkeys / "ssh_host_ed25519_key"
    assert f"  ssh -p {first.port} play@127.0.0.1\n" in first.banner
    assert key.stat().st_mode & 0o777 == 0o600
    assert first.fingerprint == asyncssh.read_private_key(key).get_fingerprint()
    assert (first.stop(), first.log) == (0, "")

    second = serve("--public-address", "cards.example:22")
    assert second.fingerprint == first.fingerprint
    assert re.search(r"  ssh JOIN-\w{8}@cards.example\n", second.banner)


def test_what_stops_a_start_is_one_line(server, tmp_path):
    (tmp_path / "file").touch()
    usual = {"--host": "127.0.0.1", "--port": 0, "--data": tmp_path, "--hostkeys": tmp_path}
    new = {"--data": tmp_path / "new"}
    for change, said in (
        ({"--port": server.port}, f"Port {server.port} is in use"),
        ({"--data": tmp_path / "file" / "data"}, "Cannot write to the data folder"),
        ({"--hostkeys": tmp_path / "none"}, "but no host key in"),
        (new | {"--hostkeys": tmp_path / "file" / "keys"}, "Cannot keep the host key"),
        ({"--data": server.data}, "in use by another"),
    ):
        done = bertha("serve", *(word for pair in (usual | change).items() for word in pair))
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
        assert said in done.stderr
    assert listed(server, "status")["pid"] == server.process.pid


async def test_ipv4_and_ipv6_at_once(serve):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    server = serve("--host", "127.0.0.1, ::1")
    await JsonClient.greeted(server.port, "Four")
    conn = await asyncssh.connect(
        "::1", server.port, username="guest", known_hosts=None, config=None
    )
    await JsonClient(conn, await conn.create_process("json", encoding=None)).do("hello", name="Six")
    assert [row["address"] for row in listed(server, "who")] == ["127.0.0.1", "::1"]


def test_a_data_folder_too_deep_for_a_socket_path_still_has_its_admin(serve):
    server = serve(folder="/".join(["a-rather-long-name-for-a-folder"] * 6))
    assert listed(server, "status")["port"] == server.port
    server.stop(signal.SIGKILL)
    assert listed(server.start(), "status")["pid"] == server.process.pid


def group_members(group):
    """The living processes of a process group."""
    members = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, their_group = path.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        members += [path.parent.name] if int(their_group) == group and state != "Z" else []
    return members


def is_waking_worker(pid):
    """Whether it has got as far as Python's own handling of SIGINT."""
    masks = re.findall(r"Sig(?:Cgt|Ign):\s+(\w+)", Path(f"/proc/{pid}/status").read_text())
    handles = any(int(mask, 16) >> (signal.SIGINT - 1) & 1 for mask in masks)
    return handles and b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_stopping_says_goodbye_restores_terminals_and_leaves_nothing(serve, how):
    # The tests may themselves be running with this signal ignored, as under nohup.
    server = serve(start_new_session=True, preexec_fn=lambda: signal.signal(how, signal.SIG_DFL))
    group = server.process.pid
    with (
        Terminal(ssh(server.port, "ann")) as screen,
        Terminal(ssh(server.port, "bo", "text")) as text,
    ):
        screen.wait_for("What is your name")
        screen.type("\r")
        screen.wait_for(lambda shown: "What is your name" not in shown)
        text.wait_for("What is your name")
        player = await JsonClient.greeted(server.port, "Nana")
        table = (await player.do("create", pace=0))["table"]
        await player.do("add_bot", level="expert")
        await player.do("start")
        player.process.stdin.write(b'{"do": "hint"}\n')
        # A worker is still importing, which is the worst moment for a signal.
        await eventually(lambda: any(map(is_waking_worker, group_members(group))))

        # A terminal signals every process of the group, and systemd the first alone.
        (os.kill if how == signal.SIGTERM else os.killpg)(group, how)

        assert "saved" in (await player.event("farewell"))["message"]
        for terminal in (screen, text):
            assert terminal.wait_for_exit() == 0
            assert "Your game is saved" in terminal.text
    assert server.process.wait(20) == 0
    for mode in (b"?1049", b"?1000", b"?2004"):
        assert screen.received.rindex(mode + b"l") > screen.received.rindex(mode + b"h")
    assert not screen.screen.cursor.hidden
    await eventually(lambda: not group_members(group))
    assert {line.split()[1] for line in server.log.splitlines()} <= {
        "login",
        "logout",
        "game",
    }
    assert not (server.data / "admin.sock").exists()

    back = await JsonClient.greeted(server.start().port, token=player.hello["token"])
    assert back.hello["table"] == table


async def test_under_nohup_a_hangup_does_not_stop_it(serve):
    server = serve(bertha=["nohup", *SEEDED], stdin=subprocess.DEVNULL)
    server.process.send_signal(signal.SIGHUP)
    await (await JsonClient.greeted(server.port, "Nana")).do("tables")


@pytest.mark.parametrize("words", ["--help", "serve --help", "relay --help", "solve --help"])
def test_light_commands_load_neither_screens_nor_ssh(words):
    command = [sys.executable, "-X", "importtime", "-m", "bertha_tui", *words.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " click\n" in imports
    assert " textual\n" not in imports and " asyncssh\n" not in imports
