import json
import re
import zipfile

from bertha_tui.transport.sockets import connected_socket
from tests.server.helpers import SHORT_GAME, admin, cli, listed, seated
from tests.support.json_client import JsonClient, new_key

CARD = re.compile(r"\b[A2-9TJQK][cdhs]\b|[♣♦♥♠]")


async def test_the_host_sees_who_and_where_but_no_card(server):
    nana = await seated(server, "Nana Jo", "play", new_key())
    table = nana.view["table"]

    assert (server.data / "admin.sock").stat().st_mode & 0o777 == 0o600
    status = listed(server, "status")
    assert (status["connected"], status["tables"], status["players"]) == (1, 1, 1)
    assert status["fingerprint"] == server.fingerprint
    assert re.search(rf"Nana Jo +127.0.0.1 +key +{table}", admin(server, "who"))
    assert re.search(rf"{table} +playing +public +1 .* Nana Jo, Digby", admin(server, "tables"))
    assert admin(server, "bans") == "Nobody is banned.\n"
    shown = "".join(admin(server, what) for what in ("status", "who", "tables"))
    assert not CARD.search(shown.replace(server.fingerprint, ""))

    admin(server, "announce", "Supper", "at \x1b[2Jsix")
    assert (await nana.event("notice"))["message"] == "From the host: Supper at [2Jsix"


async def test_a_kick_keeps_the_seat_and_a_ban_outlasts_a_restart(server):
    key = new_key()
    nana = await seated(server, "Nana", "play", key)
    admin(server, "kick", "nana")
    await nana.event("farewell", code="kicked")
    await nana.process.wait_closed()
    back = await JsonClient.greeted(server.port, None, "play", key)
    assert back.view["hand"] == nana.view["hand"]

    admin(server, "ban", "Nana")
    admin(server, "ban", "--address", "127.0.0.2")
    await back.event("farewell", code="banned")
    server.stop()
    server.start()

    async def answers():
        visitors = [
            await JsonClient.open(server.port, "play", key),
            await JsonClient.open(server.port, local_addr=("127.0.0.2", 0)),
            await JsonClient.open(server.port),
        ]
        return [(await each.ask("hello", name="New")).get("error") for each in visitors]

    assert await answers() == ["banned", "banned", None]
    assert [row["banned"] for row in listed(server, "bans")] == ["Nana", "127.0.0.2"]
    admin(server, "unban", "Nana")
    admin(server, "unban", "--address", "::ffff:127.0.0.2")
    assert await answers() == [None, None, None]


async def test_closing_a_table_and_giving_a_new_code(server):
    nana = await seated(server, "Nana")
    old, table = nana.hello["token"], nana.view["table"]

    new = re.search(r"(\S+)@127.0.0.1", admin(server, "new-code", "Nana"))[1]

    await nana.event("farewell", code="new_code")
    visitor = await JsonClient.open(server.port)
    assert (await visitor.ask("hello", token=old))["error"] == "bad_token"
    assert (await visitor.do("hello", token=new))["table"] == table

    admin(server, "close", table.lower())
    await visitor.event("notice", code="closed")
    assert (await visitor.ask("join", table=table))["error"] == "no_such_table"
    assert listed(server, "tables") == []
    assert not re.search(f"{old}|{new}|{table}", server.log)


async def test_forgetting_a_player_leaves_no_trace_and_the_others_play_on(server, tmp_path):
    key = new_key()
    gone = await seated(server, "Zenobia", "play", key)
    game = (await gone.play())["game"]
    table = (await gone.do("create", seats=3, rules=SHORT_GAME, pace=0))["table"]
    other = await JsonClient.greeted(server.port, "Other")
    await other.do("join", table=table)
    await gone.do("start")

    admin(server, "forget", "Zenobia", ok=False)  # It asks first.
    admin(server, "forget", "--yes", "Zenobia")

    await gone.event("farewell", code="forgotten")
    assert (await other.play())["seats"][0]["bot"]
    assert "Former player" in (await other.do("export", game=game))["record"]
    again = await JsonClient.open(server.port, "play", key)
    assert (await again.ask("hello"))["error"] == "name_needed"
    admin(server, "backup", tmp_path / "after.zip")
    kept = zipfile.ZipFile(tmp_path / "after.zip").read("bertha.sqlite3")
    kept += b"".join(path.read_bytes() for path in server.data.glob("*.sqlite3*"))
    assert b"Other" in kept
    assert b"zenobia" not in kept.lower() and key.get_fingerprint().encode() not in kept


def test_mistakes_are_named(server, tmp_path):
    assert 'no player called "Nobody"' in admin(server, "kick", "Nobody", ok=False)
    assert "not an IP address" in admin(server, "ban", "--address", "Nana", ok=False)
    assert "one IPv4 address" in admin(server, "ban", "--address", "10.0.0.0/8", ok=False)
    assert "is not banned" in admin(server, "unban", "--address", "2001:db8::1", ok=False)
    assert "no table" in admin(server, "close", "XXXXXX", ok=False)
    assert "at most 300" in admin(server, "announce", "x" * 301, ok=False)
    assert "No server is running" in cli("admin", "--data", tmp_path, "who").output
    with connected_socket(server.data / "admin.sock") as raw:
        raw.sendall(b'{"verb": "hands"}\n')
        assert json.loads(raw.recv(1000))["refused"]
