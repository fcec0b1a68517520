"""With nothing set the server is private, and no slip opens it or loses a backup."""

import json
import re
import shutil
import signal
import socket
import time

import aiohttp
import pytest

from bertha_core.hub.players.visitor import is_home_network
from bertha_tui.server import last_start
from bertha_tui.server.backup import history
from tests.server.helpers import (
    admin,
    cli,
    eventually,
    failed_start,
    gets_in,
    line_for,
    listed,
    seated,
)
from tests.support.json_client import JsonClient, new_key
from tests.support.server import Server, free_port
from tests.transport.http.test_site import ask

PUBLIC = "--public-address", "cards.example"


def phrase_of(server):
    return re.search("Join phrase: (.*)", server.banner)[1]


def restart(server, *flags):
    server.stop()
    server.flags = tuple(map(str, flags))
    return server.start()


async def test_a_made_up_phrase_is_kept_and_spares_the_house_and_known_players(server, tmp_path):
    phrase, key = phrase_of(server), new_key()
    assert await gets_in(server, key) and "--organiser" in server.banner
    admin(server, "backup", tmp_path / "games.zip")
    restart(server, *PUBLIC)
    assert phrase_of(server) == phrase and phrase not in server.log
    assert await gets_in(server, key) and not await gets_in(server, new_key())
    assert await gets_in(server, new_key(), phrase=phrase.upper())
    await JsonClient.greeted(
        server.port, "Cy", re.search(r"(JOIN-\w+)@", server.banner)[1], new_key()
    )
    new = Server(tmp_path / "new")
    admin(new, "restore", tmp_path / "games.zip")
    with new:
        assert phrase_of(new) == phrase


@pytest.mark.parametrize("address", ["127.0.0.1", "::ffff:192.168.1.9", "fe80::1%eth0", "fd00::5"])
def test_a_home_network_is_told_from_the_internet(address):
    assert is_home_network(address)
    assert not any(map(is_home_network, ("192.0.2.1", "100.64.0.1", "2001:db8::1", "unknown")))


async def test_a_page_through_a_proxy_or_under_another_name_is_asked(serve):
    port = free_port()
    serve("--web-port", port)

    async def error(**headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        async with (
            aiohttp.ClientSession() as browser,
            browser.ws_connect(f"http://127.0.0.1:{port}/ws", headers=headers) as page,
        ):
            return (await ask(page, "hello", name="Ann")).get("error")

    for host in ("127.0.0.1", "localhost", socket.gethostname()):
        assert await error(Host=f"{host}:{port}") is None
    for headers in (
        {"Host": f"evil.example:{port}"},
        {"Host": "192.0.2.1"},
        {"X_Forwarded_For": "127.0.0.1"},
        {"Forwarded": "for=10.0.0.1"},
        {"X_Real_IP": "10.0.0.1"},
        {"Via": "1.1 proxy"},
    ):
        assert await error(**headers) == "phrase_needed"


@pytest.mark.parametrize("by", ["phrase", "key list"])
async def test_a_start_that_forgets_the_flag_keeps_the_door_as_it_was(serve, tmp_path, by):
    (tmp_path / "keys").write_text(line_for(key := new_key()))
    flags = (
        ("--phrase", "blue nose") if by == "phrase" else ("--authorized-keys", tmp_path / "keys")
    )
    server = serve(*flags)
    for _ in range(2):
        assert "Family only" in restart(server).banner and not await gets_in(server, new_key())
    assert await gets_in(server, key, phrase="blue nose")
    assert await gets_in(restart(server, "--open", *PUBLIC), new_key())
    server.stop()
    assert "open or private" in failed_start(server, "--open", *flags).stderr


async def test_what_a_restore_by_version_2_brought_back_moves_into_one_file(tmp_path):
    server = Server(tmp_path)
    server.data.mkdir()
    (server.data / "authorized_keys").write_text(line_for(key := new_key()))
    text = 'phrase = "blue nose"\nauthorized_keys = "authorized_keys"\nmax_sessions = 40'
    (server.data / "restored.toml").write_text(text)
    with server:
        assert not (server.data / "restored.toml").exists()
        restart(server)
        assert await gets_in(server, key) and not await gets_in(server, new_key())
        assert await gets_in(server, new_key(), phrase="blue nose")
        assert {row["setting"]: row["value"] for row in listed(server, "settings")}[
            "max_sessions"
        ] == 40


async def test_the_host_invites_an_organiser_whether_or_not_the_server_runs(serve):
    server = serve("--web-port", free_port(), "--phrase", "blue nose")
    first = json.loads(admin(server, "invite", "Aunt", "Jo", "--organiser", "--json"))
    assert re.fullmatch(r"http://127.0.0.1:\d+/#\w{24}", first["link"])
    server.stop()
    assert json.loads(admin(server, "invite", "aunt jo", "--json")) == first
    assert "--organiser" not in server.start().banner
    jo = await JsonClient.greeted(
        server.port, None, re.search(r"(\S+)@", first["ssh"])[1], new_key()
    )
    assert (await jo.do("way_back"))["link"] == first["link"]
    assert (await jo.do("invite", name="Nana"))["link"] != first["link"]
    admin(server, "invite", "Aunt Jo", "--no-organiser")
    assert (await jo.ask("members"))["error"] == "not_organiser"


async def test_a_lost_host_key_is_never_replaced_by_itself(serve, tmp_path):
    usb = "--backups", tmp_path / "usb"
    server = serve(*usb)
    await eventually(lambda: history.automatic(tmp_path / "usb"))
    server.stop()
    (server.hostkeys / "ssh_host_ecdsa_key").unlink()
    assert "accept-host-key" in failed_start(server, *usb).stderr
    shutil.rmtree(server.hostkeys)
    shutil.rmtree(server.data)
    assert "restore --replace" in failed_start(server, *usb).stderr
    assert not server.hostkeys.exists()
    admin(server, *usb, "accept-host-key", "--yes")
    assert await gets_in(server.start(), new_key())


async def backed_up(server):
    """Start again, which after play makes a backup. Gives the one that it makes."""
    started = time.time()  # The last start may still be making its own, in this same second.
    await eventually(lambda: time.time() > started + 1)
    before = history.automatic(server.data / "backups")
    restart(server)
    await eventually(lambda: history.automatic(server.data / "backups")[:1] != before[:1])
    return history.automatic(server.data / "backups")[0].file


@pytest.mark.parametrize("loss", ["a finished game", "moves", "on purpose"])
async def test_a_backup_that_is_ahead_of_the_database_is_kept_and_reported(server, tmp_path, loss):
    database = server.data / "bertha.sqlite3"
    nana = await seated(server, "Nana")
    game, token = nana.view["game"], nana.hello["token"]
    server.stop()
    shutil.copy(database, tmp_path / "earlier")
    nana = await JsonClient.greeted(server.start().port, token=token)
    if loss == "a finished game":
        await nana.play()
    else:
        await nana.do(**nana.next_request())
    ahead = await backed_up(server)
    if loss == "on purpose":
        admin(server, "close", nana.view["table"])
    else:
        server.stop(signal.SIGTERM)
        shutil.copy(tmp_path / "earlier", database)
        server.start()
    await JsonClient.greeted(server.port, "Somebody new")
    await backed_up(server)
    server.stop()
    said = cli("doctor", "--data", server.data, "--hostkeys", server.hostkeys).output
    is_lost = loss != "on purpose"
    assert ahead.exists() == is_lost
    for told in (said, server.log):
        assert bool(re.search(f"gone backwards.*{game}.*{ahead.name}", told)) == is_lost


async def test_a_backup_from_the_future_is_not_the_latest(server):
    folder = server.data / "backups"
    await eventually(lambda: history.automatic(folder))
    server.stop()
    (own,), tag = history.automatic(folder), last_start.read(server.data).tag
    own.file.rename(folder / history.automatic_name(time.time() + 86_400, tag))
    assert "Last good one: none" in cli("doctor", "--data", server.data).output
