"""The database and the backup that version 2 wrote. Every later version must open them whole."""

import asyncio
import json
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

from tests.server.helpers import admin, eventually, gets_in, listed
from tests.support.json_client import JsonClient, asyncssh, new_key
from tests.support.post import Ntfy
from tests.support.server import Server, free_port

FIXTURES = Path(__file__).parents[1] / "fixtures"
SHOWN = json.loads((FIXTURES / "version-2.json").read_text("utf-8"))
PHRASE = "blueberry grunt"
OF_LOANS = ("borrowing", "borrower", "reclaimable")


def upgrade_in_place(server):
    """The folders as version 2 left them. Gives the flags that the host's settings amount to."""
    server.data.mkdir()
    shutil.copy(FIXTURES / "version-2.sqlite3", server.data / "bertha.sqlite3")
    shutil.copy(FIXTURES / "version-2-last-start.json", server.data / "last-start.json")
    with zipfile.ZipFile(FIXTURES / "version-2.zip") as backup:
        backup.extract("ssh_host_ed25519_key", server.hostkeys)
        backup.extract("ssh_host_ecdsa_key", server.hostkeys)
        keys = backup.extract("authorized_keys", server.folder)
    return ["--phrase", PHRASE, "--authorized-keys", keys, "--max-sessions", "40"]


def restore_the_backup(server):
    admin(server, "restore", FIXTURES / "version-2.zip")
    return []


def make_notices_due(database):
    """In case this machine's clock is behind the one that wrote them."""
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE outbox SET at = min(at, ?)", [time.time()])


def like(now, then):
    """`now` without the fields that were added after `then` was written."""
    if isinstance(then, dict):
        return {key: then[key] if key in OF_LOANS else like(now[key], then[key]) for key in then}
    if isinstance(then, list):
        return [like(*pair) for pair in zip(now, then, strict=True)]
    return now


async def check_table(player, name):
    then = SHOWN["tables"][name]
    await player.do("join", table=then["table"])
    assert like((await player.do("view"))["view"], then["view"]) == then["view"]
    assert like((await player.do("chats"))["chats"], then["chats"]) == then["chats"]


async def check_finished_games(nana):
    games = (await nana.do("history"))["history"]["games"]
    for field in ("game", "ended", "players", "won", "score", "seat"):
        assert [game[field] for game in games] == [game[field] for game in SHOWN["history"]]
    for game, record in SHOWN["records"].items():
        assert (await nana.do("export", game=game))["record"] == record
        while not (review := (await nana.do("analyse", game=game))["review"]):
            await asyncio.sleep(0.1)  # Accuracy has a new scale, so it is being made again.
        assert [seat["name"] for seat in review["seats"]][:2] == ["Nana", "Zoë"]


async def name_in_the_browser(port):
    async with (
        aiohttp.ClientSession(cookies={"bertha": SHOWN["cookie"]}) as browser,
        browser.ws_connect(f"http://127.0.0.1:{port}/ws") as socket,
    ):
        await socket.send_json({"do": "hello", "resume": False})
        while "ok" not in (reply := await socket.receive_json(timeout=60)):
            pass
        return reply.get("name")


async def check_access(server):
    assert server.fingerprint == SHOWN["fingerprint"]
    assert {row["name"] for row in listed(server, "players")} == set(SHOWN["tokens"])
    assert "192.0.2.7" in admin(server, "bans")
    settings = {row["setting"]: row["value"] for row in listed(server, "settings")}
    assert settings["max_sessions"] == 40
    assert "ssh-ed25519 " in Path(settings["authorized_keys"]).read_text()
    assert not await gets_in(server, new_key())
    assert await gets_in(server, new_key(), phrase=PHRASE)


@pytest.mark.parametrize("put_in_place", [upgrade_in_place, restore_the_backup])
async def test_it_opens_whole(serve, tmp_path, put_in_place):
    def by_code(name):
        code = SHOWN["tokens"][name]
        return JsonClient.greeted(server.port, token=code, phrase=PHRASE, resume=False)

    folders, web_port = Server(tmp_path / "server"), free_port()
    flags = put_in_place(folders)
    make_notices_due(folders.data / "bertha.sqlite3")
    async with Ntfy() as ntfy:
        server = serve(*flags, "--web-port", web_port, "--ntfy-server", ntfy.url)
        await eventually(lambda: ntfy.received)
        assert ntfy.received[0].to == SHOWN["topic"]
        assert SHOWN["tables"]["slow"]["table"] in ntfy.received[0].text
        await check_access(server)

        key = asyncssh.import_private_key(SHOWN["key"])
        nana = await JsonClient.greeted(server.port, None, "play", key, resume=False)
        assert nana.hello["name"] == await name_in_the_browser(web_port) == "Nana"
        assert like((await nana.do("prefs", set={}))["prefs"], SHOWN["prefs"]) == SHOWN["prefs"]
        devices = (await nana.do("devices"))["devices"]
        assert {each["device"] for each in devices} == set(SHOWN["devices"])
        # A holiday runs only while the server does, so all fourteen days are left.
        days_left = ((await nana.do("tables"))["holiday"] - time.time()) / 86_400
        assert days_left == pytest.approx(14, abs=0.01)
        await check_finished_games(nana)
        await check_table(nana, "slow")

        hector, leo, zoe = [await by_code(name) for name in ("Hector", "Léo", "Zoë")]
        await check_table(hector, "loan")
        cousin = await by_code("Cousin")
        assert (await cousin.do("tables"))["yours"] == []
        link = (await leo.do("way_back"))["secret"]
        assert (await JsonClient.greeted(server.port, token=link)).hello["name"] == "Léo"
        await leo.do("join", table=SHOWN["tables"]["loan"]["table"])
        assert (leo.view["you"], len(leo.view["hand"])) == (1, 7)

        await check_table(zoe, "live")
        await nana.do("join", table=SHOWN["tables"]["live"]["table"])
        await asyncio.gather(*(each.play(lambda view: view["deal"] == 3) for each in (nana, zoe)))
