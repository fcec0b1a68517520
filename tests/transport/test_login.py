"""Who a login makes you, and all that SSH could offer that this server does not."""

import asyncio
import subprocess

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_tui.transport.ssh.listener import listening
from tests.server.helpers import eventually
from tests.support.json_client import JsonClient, asyncssh, connect, new_key
from tests.support.terminal import key_file, need, ssh

HELLO = '{"do": "hello", "name": "Visitor"}\n'


class Borrowed(asyncssh.SSHClient):
    """Offers a public key and hears that it would do, but has no private half to sign with."""

    def __init__(self, public, then):
        self.public, self.then, self.accepted = public, then, False

    def connection_made(self, conn):
        self.conn = conn

    def public_key_auth_requested(self):
        if self.accepted:
            return None
        [pair] = asyncssh.load_keypairs([new_key()])
        pair.public_data = self.public.public_data
        send = self.conn.send_userauth_request

        async def instead_of_signing(method, *args, key=None, **options):
            if key is None:
                return await send(method, *args, **options)
            self.accepted = True
            if self.then == "guest":
                self.conn._username = "guest"
                return await send(b"none")
            if self.then == "sign with another key":
                return await send(method, *args, key=key, **options)
            return self.conn.try_next_auth(next_method=True)

        self.conn.send_userauth_request = instead_of_signing
        return pair

    def kbdint_auth_requested(self):
        return ""


@pytest.mark.parametrize("then", ["keyboard-interactive", "guest", "sign with another key"])
async def test_a_public_key_without_its_private_half_is_nobody(server, then):
    key = new_key()
    owner = await JsonClient.greeted(server.port, "Nana", "play", key)
    table = (await owner.do("create"))["table"]
    borrower = Borrowed(key.convert_to_public(), then)

    visitor = await JsonClient.open(server.port, "play", client_factory=lambda: borrower)

    assert borrower.accepted
    assert (await visitor.ask("hello"))["error"] == "name_needed"
    hello = await visitor.do("hello", name="Visitor")
    assert hello["table"] is None and "token" in hello
    again = await JsonClient.greeted(server.port, None, "play", key)
    assert (again.hello["name"], again.hello["table"]) == ("Nana", table)


def test_openssh_putty_and_dropbear_get_in_with_no_key_and_no_prompt(server, tmp_path):
    port, where = str(server.port), "play@127.0.0.1"
    for command in (
        ssh(port, "play", "json"),
        ssh(port, "guest", "json", flags=["-oBatchMode=yes"]),
        [need("plink"), "-batch", "-hostkey", server.fingerprint, "-P", port, where, "json"],
        [need("dbclient"), "-y", "-y", "-p", port, where, "json"],
    ):
        env = {"HOME": str(tmp_path)}
        done = subprocess.run(command, input=HELLO, capture_output=True, text=True, env=env)
        assert '"token"' in done.stdout, (command, done.stderr)


def test_a_key_is_the_same_player_each_time(server, tmp_path):
    command = ssh(server.port, "play", "json", key=key_file(tmp_path / "key"))
    for hello in (HELLO, '{"do": "hello"}\n'):
        said = subprocess.run(command, input=hello, capture_output=True, text=True).stdout
        assert '"name":"Visitor"' in said and "token" not in said


def bare_server():
    """The SSH port with no hub behind it, so that a key's login meets a fault."""
    return listening(["127.0.0.1"], 0, [new_key()], None, Limits(), print)


async def test_a_fault_in_a_login_is_logged(caplog):
    async with bare_server() as port:
        with pytest.raises((asyncssh.Error, ConnectionError)):
            await connect(port, "play", new_key())
        await eventually(lambda: "fault in an SSH connection: AttributeError" in caplog.text)


async def test_an_asyncssh_that_has_changed_is_refused_at_the_start(monkeypatch):
    monkeypatch.setattr(asyncssh.SSHServerConnection, "validate_public_key", lambda self, key: True)
    with pytest.raises(Refusal, match="validate_public_key has changed"):
        async with bare_server():
            pass


async def test_no_program_is_run(server, tmp_path):
    mark = tmp_path / "ran"
    async with connect(server.port) as conn:
        for command in (f"touch {mark}", f"json; touch {mark}", "sh", f"scp -t {mark}"):
            done = await conn.run(command)
            assert done.exit_status == 1 and "runs no programs" in done.stderr
        shell = await conn.run(input=f"touch {mark}\n")
        assert "Big Bertha" in shell.stdout
    assert not mark.exists()


async def test_there_is_no_sftp_and_no_forwarding(server, tmp_path):
    reached = []
    target = await asyncio.start_server(lambda *_: reached.append("port"), "127.0.0.1", 0)
    path = str(tmp_path / "target")
    local = await asyncio.start_unix_server(lambda *_: reached.append("socket"), path)
    async with target, local, connect(server.port) as conn:
        with pytest.raises(asyncssh.ChannelOpenError):
            await conn.start_sftp_client()
        with pytest.raises(asyncssh.ChannelOpenError):
            await conn.open_connection(*target.sockets[0].getsockname())
        with pytest.raises(asyncssh.ChannelOpenError):
            await conn.open_unix_connection(path)
        with pytest.raises(asyncssh.ChannelListenError):
            await conn.forward_remote_port("127.0.0.1", 0, *target.sockets[0].getsockname())
        with pytest.raises(asyncssh.ChannelListenError):
            await conn.forward_remote_path(str(tmp_path / "new"), path)
        channel = (await conn.create_process("json")).channel
        assert not await channel._make_request(b"auth-agent-req@openssh.com")
        x11 = b"\0" + b"\0\0\0\1x" + b"\0\0\0\2ab" + b"\0\0\0\0"
        assert not await channel._make_request(b"x11-req", x11)
    assert not reached and not (tmp_path / "new").exists()
