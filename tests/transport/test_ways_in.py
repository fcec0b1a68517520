"""Real clients get in whatever the order of their keys, their methods or their host key types."""

import json
import shlex
import socket
import subprocess

import pytest

from bertha_tui.transport.keys import SECOND_HOST_KEY, host_key_files
from tests.server.helpers import admin, failed_start
from tests.support.json_client import JsonClient, asyncssh, connect, new_key
from tests.support.terminal import need, ssh
from tests.transport.test_login import Borrowed

PHRASE = "Blueberry grunt"
MSG_SERVICE_ACCEPT = 6
BATCH = ["-oBatchMode=yes"]


class Key:
    """One key, in the form that each client wants."""

    def __init__(self, path, algorithm="ssh-ed25519"):
        self.path, self.key = path, asyncssh.generate_private_key(algorithm)
        path.touch(mode=0o600)
        self.key.write_private_key(path)
        self.line, self.fingerprint = self.key.export_public_key(), self.key.get_fingerprint()

    def converted(self, client):
        to = self.path.with_suffix(f".{client}")
        if client == "plink":
            command = [need("puttygen"), self.path, "-o", to]
        else:
            command = [need("dropbearconvert"), "openssh", "dropbear", self.path, to]
        subprocess.run(command, check=True, capture_output=True, env={"HOME": str(to.parent)})
        return to


@pytest.fixture
def keys(tmp_path):
    """Two keys that the list at `tmp_path/keys` lacks, and one that it has."""
    made = Key(tmp_path / "rsa", "ssh-rsa"), Key(tmp_path / "other"), Key(tmp_path / "listed")
    (tmp_path / "keys").write_bytes(made[2].line)
    return made


def command(client, server, *keys, flags=()):
    port, where = str(server.port), "play@127.0.0.1"
    if client == "ssh":
        offered = [f"-oIdentityFile={key.path}" for key in keys]
        return ssh(port, "play", "json", flags=[*flags, *offered])
    offered = [word for key in keys for word in ("-i", key.converted(client))]
    if client == "plink":
        known = ["-hostkey", server.fingerprint]
        return [need("plink"), "-batch", "-noagent", *known, *offered, "-P", port, where, "json"]
    return [need("dbclient"), "-y", "-y", *offered, "-p", port, where, "json"]


def hello(line, env=None, **fields):
    said = json.dumps({"do": "hello"} | fields) + "\n"
    env = {"HOME": "/nonexistent"} | (env or {})
    done = subprocess.run(line, input=said, capture_output=True, text=True, env=env, timeout=60)
    assert done.stdout, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("gate", [[], ["--phrase", PHRASE]], ids=["list", "list and phrase"])
async def test_a_listed_key_gets_in_wherever_it_comes(serve, tmp_path, keys, gate):
    rsa, other, listed = keys
    server = serve("--authorized-keys", tmp_path / "keys", *gate)
    await JsonClient.greeted(server.port, "Nana", "play", listed.key)
    for order in ([rsa, listed], [rsa, other, listed], [other, listed, rsa]):
        for client, flags in (("ssh", ()), ("ssh", BATCH), ("dbclient", ())):
            reply = hello(command(client, server, *order, flags=flags))
            assert reply.get("name") == "Nana" and "token" not in reply, (client, reply)
    assert "unlisted" not in server.log


def test_putty_is_passed_on_through_the_keys_in_its_agent(serve, tmp_path, keys):
    server = serve("--authorized-keys", tmp_path / "keys")
    plink = [word for word in command("plink", server) if word != "-noagent"]
    add = shlex.join([need("ssh-add"), *(str(key.path) for key in keys)])
    line = [need("ssh-agent"), "/bin/sh", "-c", f"{add} && {shlex.join(plink)}"]
    assert hello(line, name="Nana")["ok"]


def test_a_first_key_that_cannot_sign_gives_way_to_the_next(serve, tmp_path, keys):
    server = serve("--authorized-keys", tmp_path / "keys", "--phrase", PHRASE)
    locked, other, _ = keys
    lock = [need("ssh-keygen"), "-p", "-N", "forgotten", "-f", locked.path]
    subprocess.run(lock, check=True, capture_output=True)
    assert hello(command("ssh", server, locked, other, flags=BATCH), name="Di", phrase=PHRASE)["ok"]
    assert hello(command("ssh", server, other))["name"] == "Di"


async def library(server, *keys, **options):
    offered = [each.key for each in keys]
    options |= {"known_hosts": None, "agent_path": None, "config": None}
    conn = await asyncssh.connect("127.0.0.1", server.port, client_keys=offered, **options)
    return JsonClient(conn, await conn.create_process("json", encoding=None))


async def test_a_library_is_passed_on_to_its_listed_key_even_while_a_link_waits(
    serve, tmp_path, keys
):
    server = serve("--authorized-keys", tmp_path / "keys")
    nana = await library(server, *keys)
    await nana.do("hello", name="Nana")
    link = (await nana.do("link_code"))["code"]
    assert (await (await library(server, *keys)).do("hello"))["name"] == "Nana"
    phone = await library(server, Key(tmp_path / "phone"))
    assert (await phone.do("hello", token=link))["name"] == "Nana"


async def test_a_library_may_ask_for_the_login_service_before_each_key(serve, tmp_path, keys):
    server, offered = serve("--authorized-keys", tmp_path / "keys"), iter(keys)

    class LikeParamiko(asyncssh.SSHClient):
        def connection_made(self, conn):
            self.conn = conn

        def public_key_auth_requested(self):
            ignore_acceptance = {MSG_SERVICE_ACCEPT: lambda *_: None}
            self.conn._packet_handlers = self.conn._packet_handlers | ignore_acceptance
            self.conn.send_service_request(b"ssh-userauth")
            return next(offered).key

    nana = await JsonClient.open(server.port, "play", client_factory=LikeParamiko)
    assert (await nana.do("hello", name="Nana"))["name"] == "Nana"


async def test_a_library_with_no_listed_key_is_told_what_to_do(serve, tmp_path, keys):
    server, banners = serve("--authorized-keys", tmp_path / "keys"), []

    class Reader(asyncssh.SSHClient):
        def auth_banner_received(self, text, language):
            banners.append(text)

    with pytest.raises(asyncssh.PermissionDenied):
        await library(server, keys[1], client_factory=Reader)
    assert keys[1].fingerprint in "".join(banners)
    persistent = await library(server, keys[1], password="anything")
    assert (await persistent.ask("hello", name="Cousin"))["error"] == "not_family"


def test_an_unlisted_key_is_told_what_to_do_and_is_logged(serve, tmp_path, keys):
    server = serve("--authorized-keys", tmp_path / "keys")
    rsa, other, _ = keys
    for client, offered in (("ssh", [rsa, other]), ("dbclient", [rsa, other]), ("plink", [rsa])):
        reply = hello(command(client, server, *offered, flags=BATCH), name="Cousin")
        assert reply["error"] == "not_family" and rsa.fingerprint in reply["message"]
    assert server.log.count(f"unlisted key from 127.0.0.1: {rsa.fingerprint}") == 3


async def test_a_key_that_came_in_by_the_phrase_stays_its_own_player(serve, tmp_path, keys):
    server = serve("--authorized-keys", tmp_path / "keys", "--phrase", PHRASE)
    rsa, other, listed = keys
    await JsonClient.greeted(server.port, "Nana", "play", listed.key)
    assert hello(command("ssh", server, rsa, other, flags=BATCH), name="Rob", phrase=PHRASE)["ok"]
    assert hello(command("ssh", server, rsa, listed))["name"] == "Rob"
    assert hello(command("plink", server, other), name="Di", phrase=PHRASE)["ok"]
    assert hello(command("ssh", server, other, listed))["name"] == "Di"


@pytest.mark.parametrize("client", ["ssh", "plink", "dbclient"])
async def test_a_link_from_a_listed_key_lets_a_new_laptop_in(serve, tmp_path, keys, client):
    server = serve("--authorized-keys", tmp_path / "keys")
    _, laptop, listed = keys
    nana = await JsonClient.greeted(server.port, "Nana", "play", listed.key)
    line = command(client, server, laptop)
    assert hello(line, token=(await nana.do("way_back"))["token"])["error"] == "not_family"
    assert hello(line, token=(await nana.do("link_code"))["code"])["name"] == "Nana"
    assert hello(line)["name"] == "Nana"
    (tmp_path / "keys").write_text("")
    assert hello(line)["error"] == "not_family"


@pytest.mark.parametrize("slip", [b"", "🃏\x1b[D".encode(), "é".encode("latin-1")])
def test_any_password_makes_a_guest_and_is_kept_nowhere(server, tmp_path, slip):
    (typist := tmp_path / "askpass").write_bytes(b"#!/bin/sh\necho 'my-real-password%b'\n" % slip)
    typist.chmod(0o700)
    line = command("ssh", server, flags=["-oPreferredAuthentications=password"])
    env = {"SSH_ASKPASS": str(typist), "SSH_ASKPASS_REQUIRE": "force"}
    assert "token" in hello(line, env, name="Phone")
    for path in server.folder.rglob("*"):
        assert not (path.is_file() and b"my-real-password" in path.read_bytes())


async def test_a_key_list_alone_asks_nobody_for_a_password(serve, tmp_path, keys):
    server = serve("--authorized-keys", tmp_path / "keys")
    with pytest.raises(asyncssh.PermissionDenied):
        await connect(server.port, "play", password="x", preferred_auth="password")


async def test_a_password_after_an_unsigned_key_is_nobody(server):
    key = new_key()
    await JsonClient.greeted(server.port, "Nana", "play", key)
    borrower = Borrowed(key.convert_to_public(), "password")
    options = {"password": "x", "kbdint_auth": False, "client_factory": lambda: borrower}
    visitor = await JsonClient.open(server.port, "play", **options)
    assert borrower.accepted and (await visitor.ask("hello"))["error"] == "name_needed"


def test_a_client_without_ed25519_sees_the_second_host_key(server, tmp_path):
    def key_seen(algorithms):
        known = tmp_path / "known"
        known.write_text("")
        # Exchanging keys again, at once, must show the same one.
        flags = [f"-oUserKnownHostsFile={known}", f"-oHostKeyAlgorithms={algorithms}"]
        line = command("ssh", server, flags=[*flags, "-oRekeyLimit=16"])
        assert hello(line, name="Visitor")["ok"]
        return asyncssh.import_public_key(known.read_text().split(" ", 1)[1]).get_fingerprint()

    assert key_seen("ssh-ed25519,ecdsa-sha2-nistp256") == server.fingerprint
    second = key_seen("rsa-sha2-512,ecdsa-sha2-nistp256")
    files = host_key_files(server.hostkeys)
    kept = [asyncssh.read_private_key(path).get_fingerprint() for path in files]
    assert kept == [server.fingerprint, second]

    server.stop()
    (server.hostkeys / SECOND_HOST_KEY).write_text("damaged")
    assert f"{SECOND_HOST_KEY} is missing, damaged" in failed_start(server).stderr
    admin(server, "accept-host-key", "--yes")
    server.start()
    assert key_seen("ssh-ed25519") == kept[0] and "clients without Ed25519" in server.log


@pytest.mark.parametrize(
    ("wanted", "agreed"),
    [
        ("ecdsa-sha2-nistp256,ssh-ed25519", "ssh-ed25519"),
        ("rsa-sha2-512,ecdsa-sha2-nistp256", "ecdsa-sha2-nistp256"),
    ],
)
async def test_a_library_gets_ed25519_if_it_has_it_even_through_a_rekey(server, wanted, agreed):
    visitor = await JsonClient.open(server.port, server_host_key_algs=wanted, rekey_bytes=100)
    await visitor.do("hello", name="Visitor")
    await visitor.do("ping")
    assert visitor.conn.get_server_host_key().get_algorithm() == agreed


def test_a_client_that_waits_for_the_server_to_go_first_is_offered_ed25519(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as raw:
        raw.sendall(b"SSH-2.0-patient\r\n")
        reader = raw.makefile("rb")
        reader.readline()
        offer = reader.read(int.from_bytes(reader.read(4)))
    assert b"\0\0\0\x0bssh-ed25519" in offer


@pytest.mark.parametrize(
    "cipher", ["chacha20-poly1305@openssh.com", "aes128-gcm@openssh.com", "aes256-ctr"]
)
def test_each_usual_cipher_works(server, cipher):
    flags = ["-c", cipher, "-oRekeyLimit=16"]
    assert hello(command("ssh", server, flags=flags), name="Visitor")["ok"]


def test_an_rsa_key_is_the_same_player_when_an_old_client_signs_with_sha1(server, keys):
    assert hello(command("ssh", server, keys[0]), name="Nana")["ok"]
    old = command("ssh", server, keys[0], flags=["-oPubkeyAcceptedAlgorithms=ssh-rsa"])
    assert hello(old).get("name") == "Nana"


async def test_a_listed_key_gets_in_after_a_dozen_others(serve, tmp_path, keys):
    server = serve("--authorized-keys", tmp_path / "keys")
    ring = [*(Key(tmp_path / f"key{number}") for number in range(12)), keys[2]]
    await (await library(server, *ring)).do("hello", name="Nana")
    assert hello(command("ssh", server, *ring))["name"] == "Nana"
