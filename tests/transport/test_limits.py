"""Each limit on connections, met by a real client."""

import asyncio
import json
import time
from pathlib import Path

import pytest

from bertha_core.hub.limits import Limits
from bertha_tui.transport.ssh.listener import KEEPALIVE_COUNT
from bertha_tui.transport.ssh.throttle import Throttle
from tests.server.helpers import eventually, listed, seated
from tests.support.cable import Cable
from tests.support.json_client import JsonClient, asyncssh, connect, new_key

MSG_GLOBAL_REQUEST, MSG_CHANNEL_OPEN = 80, 90
Boolean, String, UInt32 = asyncssh.packet.Boolean, asyncssh.packet.String, asyncssh.packet.UInt32


async def hanging(port, source="127.0.0.1"):
    """A login that never gets going. Returns once the server has taken it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(source, 0))
    assert (await reader.readline()).startswith(b"SSH-2.0")
    return reader, writer


async def test_a_full_server_refuses_a_newcomer_but_lets_a_seated_player_back(serve):
    server, key = serve("--max-sessions", 2), new_key()
    nana, guest = await seated(server, "Nana", "play", key), await seated(server, "Guest")

    late = await JsonClient.open(server.port)
    refusal = await late.ask("hello", name="Late")
    assert (refusal["error"], "full" in refusal["message"]) == ("full", True)

    by_key = await JsonClient.greeted(server.port, None, "play", key)
    by_code = await JsonClient.greeted(server.port, token=guest.hello["token"])
    assert by_key.view["hand"] == nana.view["hand"]
    assert by_code.view["hand"] == guest.view["hand"]
    await nana.event("farewell", code="replaced")


async def test_a_newcomer_who_is_refused_stays_connected_and_can_ask_again(serve):
    server = serve("--max-sessions", 1)
    first = await JsonClient.greeted(server.port, "First")
    late = await JsonClient.open(server.port)
    assert (await late.ask("hello", name="Late"))["error"] == "full"
    await first.close()
    await eventually(lambda: "logout" in server.log)
    await late.do("hello", name="Late")


async def test_one_address_cannot_take_every_place(serve):
    server = serve("--max-per-address", 1)
    await JsonClient.greeted(server.port, "First")
    second = await JsonClient.open(server.port)
    assert "your address" in (await second.ask("hello", name="Second"))["message"]
    elsewhere = await JsonClient.open(server.port, local_addr=("127.0.0.2", 0))
    await elsewhere.do("hello", name="Elsewhere")


async def test_those_waiting_at_a_full_server_are_limited_too(serve):
    server = serve("--max-sessions", 1, "--max-pending", 2)
    await JsonClient.greeted(server.port, "Inside")
    waiting = []
    for _ in range(4):
        waiting.append(await JsonClient.open(server.port))
        assert (await waiting[-1].ask("view"))["error"] == "hello_first"
    for early in waiting[:2]:
        await early.event("farewell", code="full")
    # Still there, so it was not the wait that ran out.
    assert (await waiting[2].ask("view"))["error"] == "hello_first"


async def test_hanging_logins_give_way_to_a_player(serve):
    server = serve("--max-pending", 3, "--max-pending-per-address", 2)
    sources = ("127.0.0.1", "127.0.0.1", "127.0.0.1", "127.0.0.2", "127.0.0.3")
    logins = [await hanging(server.port, source) for source in sources]
    assert b"at once from your address" in await logins[0][0].read()
    assert b"Too many logins at once." in await logins[1][0].read()
    await JsonClient.greeted(server.port, "Nana")
    assert "login dropped from 127.0.0.1" in server.log


async def test_a_connection_with_no_session_is_timed_out_before_and_after_playing(serve):
    server = serve("--login-seconds", 2)
    player = await JsonClient.greeted(server.port, "Stays")
    reader, _ = await hanging(server.port)
    logged_in = await connect(server.port)
    played = await connect(server.port)
    await played.run("json", input="\n")

    assert b"The login took too long." in await reader.read()
    await logged_in.wait_closed()
    await played.wait_closed()
    assert "The connection was left idle." in server.log
    await player.do("tables")


async def test_a_visitor_who_never_says_who_they_are_is_sent_away(serve):
    silent = await JsonClient.open(serve("--welcome-seconds", 0.2).port)
    await silent.event("farewell", code="timeout")


async def test_channels_tables_and_newcomers_are_counted(serve):
    server = serve("--max-channels", 2, "--tables-per-player", 1, "--new-players-per-hour", 3)
    nana = await JsonClient.greeted(server.port, "Nana")
    await nana.conn.create_process("json")
    with pytest.raises(asyncssh.ChannelOpenError, match="Too many open sessions"):
        await nana.conn.create_process("json")

    await nana.do("create")
    assert (await nana.ask("create"))["error"] == "too_many_tables"

    crowd = [await JsonClient.open(server.port) for _ in range(6)]
    replies = await asyncio.gather(*(each.ask("hello", name="Twin") for each in crowd))
    assert (
        sorted(reply.get("error", "ok") for reply in replies) == ["ok"] * 2 + ["rate_limited"] * 4
    )
    assert listed(server, "status")["players"] == 3


async def test_a_bot_at_full_speed_is_slowed_and_never_refused(serve):
    bot = await JsonClient.greeted(serve("--requests-per-second", 20).port, "Bot")
    started = time.monotonic()
    bot.process.stdin.write(b'{"do": "tables"}\n' * 60)
    assert [(await bot.read())["ok"] for _ in range(60)] == [True] * 60
    # Forty are a burst. This bound is the limit itself: no slow machine can break it.
    assert time.monotonic() - started > 19 / 20


async def test_a_flood_of_packets_is_slowed(serve):
    server = serve("--packets-per-second", 400)
    player = await JsonClient.greeted(server.port, "Nana")
    started = time.monotonic()
    for number in range(500):  # Each goes as two packets.
        player.process.channel._send_request(b"env", String(f"V{number}"), String("x"))
    await player.do("tables")
    assert time.monotonic() - started > 1


async def test_opening_sessions_over_and_over_is_slowed(server):
    async with connect(server.port) as conn:
        started = time.monotonic()
        for _ in range(21):
            assert (await conn.run("sh -i")).exit_status == 1
        assert time.monotonic() - started > 0.9


async def test_names_and_chat_are_limited_in_length_and_chat_in_rate(server):
    player = await JsonClient.open(server.port)
    assert "at most 20" in (await player.ask("hello", name="N" * 21))["message"]
    await player.do("hello", name="N" * 20)
    await player.do("create")
    assert "at most 300" in (await player.ask("chat", text="x" * 301))["message"]
    replies = [await player.ask("chat", text="x" * 300) for _ in range(100)]
    assert replies[0]["ok"] and "rate_limited" in {reply.get("error") for reply in replies}


async def test_variables_take_no_memory(serve):
    server = serve("--packets-per-second", 1_000_000)
    player = await JsonClient.greeted(server.port, "Nana")
    before = resident_megabytes(server)
    for number in range(1000):
        player.process.channel._send_request(b"env", String(f"V{number}"), String("x" * 30_000))
    await player.do("tables")
    assert resident_megabytes(server) - before < 15


def resident_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1000


async def test_a_dead_peer_is_found_and_a_quiet_one_is_kept(serve):
    server = serve("--keepalive-seconds", 1)
    quiet = await JsonClient.greeted(server.port, "Quiet")
    table = (await quiet.do("create"))["table"]
    async with Cable(server.port) as cable:
        sleeper = await JsonClient.greeted(cable.port, "Sleeper")
        await sleeper.do("join", table=table)
        await quiet.until(lambda view: view["seats"][1]["connected"])
        cable.up.clear()
        cable.down.clear()
        view = await quiet.until(lambda view: not view["seats"][1]["connected"])
    assert view["seats"][1]["away"] == "disconnected"
    await eventually(lambda: "dropped 127.0.0.1: it has stopped answering" in server.log)


def test_by_default_a_dead_peer_is_found_within_a_minute():
    assert (KEEPALIVE_COUNT + 1) * Limits().keepalive_seconds < 60


async def test_a_reader_that_stops_is_dropped_and_keeps_its_seat(serve):
    server = serve("--stall-seconds", 0.3)
    conn = await connect(server.port)
    stopped = JsonClient(conn, await conn.create_process("json", encoding=None, window=4096))
    token = (await stopped.do("hello", name="Stopped"))["token"]
    table = (await stopped.do("create"))["table"]
    stopped.process.stdin.write(b'{"do": "view"}\n' * 300)

    await conn.wait_closed()

    assert "dropped 127.0.0.1: it does not read its output" in server.log
    assert (await JsonClient.greeted(server.port, token=token)).hello["table"] == table


async def test_refusals_cannot_pile_up_for_a_client_that_does_not_read(serve):
    server = serve("--packets-per-second", 1_000_000, "--output-bytes", 262_144)
    client = await JsonClient.greeted(server.port, "Deaf")
    transport = client.conn._transport
    transport.pause_reading()
    # The refusal of a channel is the longest answer that costs a client so little.
    request = String("x") + UInt32(1) + UInt32(32_768) * 2
    while "it does not read its output" not in server.log:
        assert "logout" not in server.log or "it does not read" in server.log
        for _ in range(2000):
            client.conn.send_packet(MSG_CHANNEL_OPEN, request)
        await eventually(lambda: not transport.get_write_buffer_size())


async def test_a_client_that_starts_a_key_exchange_must_finish_it_before_asking_more(server):
    conn = (await JsonClient.greeted(server.port, "Staller")).conn
    conn._transport.pause_reading()
    conn._send_kexinit()
    conn._kex_complete = True  # So that this client goes on sending.
    conn.send_packet(MSG_GLOBAL_REQUEST, String("anything"), Boolean(True))
    await eventually(lambda: "logout" in server.log)
    conn.abort()


async def test_answers_cannot_pile_up_behind_a_key_exchange_that_the_server_began(caplog):
    class Throttled(asyncssh.SSHServer):
        def connection_made(self, conn):
            Throttle(conn, "here", Limits(packets_per_second=1_000_000))

        def begin_auth(self, username):
            return False

    options = {"server_factory": Throttled, "server_host_keys": [new_key()], "rekey_bytes": 5000}
    async with asyncssh.listen("127.0.0.1", 0, **options) as listener:
        conn = await connect(listener.get_port())
        conn._transport.pause_reading()
        for _ in range(1500):
            conn.send_packet(MSG_GLOBAL_REQUEST, String("anything"), Boolean(True))
        await eventually(lambda: "it does not finish its key exchange" in caplog.text)
        conn.abort()


async def test_a_new_key_exchange_in_mid_game_is_no_trouble(server):
    player = await JsonClient.open(server.port, rekey_bytes=1000)
    await player.do("hello", name="Nana")
    for number in range(50):
        reply = await player.send(json.dumps({"do": "tables", "id": number}).encode())
        assert reply["id"] == number


async def test_a_client_cannot_ask_for_its_screen_a_byte_at_a_time(server):
    """Each packet is encrypted apart, so with tiny ones a screen would cost seconds."""
    conn = await connect(server.port)
    await conn.create_process(term_type="xterm", max_pktsize=1024)
    with pytest.raises(asyncssh.ChannelOpenError, match="connection closed"):
        await conn.create_process(term_type="xterm", max_pktsize=255)
    await conn.wait_closed()
