"""Clients that each go past one limit. At its worst, each waits for the ordinary table to move."""

import asyncio
import itertools
import random
import re
from contextlib import asynccontextmanager

import pyte
import pytest

from bertha_core.hub.limits import Limits
from tests.server.helpers import eventually
from tests.support.json_client import JsonClient, asyncssh, connect

_NUMBERS = itertools.count()
HUGE = (60_000, 60_000)
MEGABYTE = b"x" * 2**20
MARKUP = "[/oops]"
ESCAPES = "\x1b]0;owned\x07\x1b[6n\x9b6n\x1bP+q\x1b\\\u202e"


class Window:
    """A full-screen client, and all that it has been sent."""

    def __init__(self, process):
        self.process, self.received = process, b""

    def type(self, keys):
        self.process.stdin.write(keys.encode() if isinstance(keys, str) else keys)

    async def until(self, wanted):
        while not (wanted(self.received) if callable(wanted) else wanted in self.received):
            data = await self.process.stdout.read(65_536)
            assert data, f"closed before {wanted!r}: {self.received[-500:]!r}"
            self.received += data

    async def sit_down(self):
        await self.until(b"What is your name")
        self.type(f"Pest {next(_NUMBERS)}\r")
        await self.until(b"bots")
        self.type("p\r")
        await self.until(b"Digby")

    def extent(self):
        """The columns and rows that have been drawn on."""
        screen = pyte.Screen(500, 150)
        pyte.ByteStream(screen).feed(self.received)
        drawn = [(x + 1, y + 1) for y, row in screen.buffer.items() for x in row]
        return tuple(map(max, zip(*drawn, strict=True)))


@asynccontextmanager
async def window(server, size=(80, 24), **options):
    async with connect(server.port) as conn:
        options |= {"term_type": "xterm-256color", "term_size": size, "encoding": None}
        yield Window(await conn.create_process(**options))


def reaches_row(row):
    return lambda sent: any(int(n) >= row for n in re.findall(rb"\x1b\[(\d+);\d+H", sent))


async def _is_clamped(client):
    await client.until(reaches_row(Limits().max_rows))
    columns, rows = client.extent()
    assert 80 < columns <= Limits().max_columns and rows == Limits().max_rows


async def huge_window_at_the_start(server, play):
    async with window(server, HUGE) as client:
        await client.sit_down()
        await play()
        await _is_clamped(client)


async def huge_window_by_resizing(server, play):
    async with window(server) as client:
        await client.sit_down()
        client.process.change_terminal_size(*HUGE)
        await play()
        await _is_clamped(client)


async def huge_window_in_band(server, play):
    async with window(server) as client:
        await client.until(b"What is your name")
        client.type("\x1b[48;60000;60000;0;0t\x1b[8;60000;60000t")
        await play()
        await client.sit_down()
        assert client.extent() == (80, 24)


async def flood_of_resizes(server, play):
    async with window(server) as client:
        await client.sit_down()
        for number in range(1000):
            client.process.change_terminal_size(80 + number % 40, 24 + number % 10)
        client.process.change_terminal_size(100, 50)
        await play()
        await client.until(reaches_row(50))
        assert client.received.count(b"\x1b[1;1H") < 200, "it was laid out for each one"


async def endless_paste(server, play):
    async with window(server) as client:
        await client.sit_down()
        client.type("/\x1b[200~")
        pouring = asyncio.create_task(_pour(client.process))
        await client.until(b"A paste can have at most")
        await play()
        pouring.cancel()


async def endless_keys(server, play):
    async with window(server) as client:
        await client.sit_down()
        client.type(b"\x1b[C" * 100_000)
        await play()
        await client.until(b"A paste can have at most")


async def _pour(process):
    while True:
        process.stdin.write(MEGABYTE)
        await process.stdin.drain()


async def endless_json_line(server, play):
    client = await JsonClient.greeted(server.port, "Long")
    pouring = asyncio.create_task(_pour(client.process))
    assert (await client.read())["error"] == "too_long"
    await play()
    pouring.cancel()
    assert (await client.send(b'\n{"do": "tables"}'))["ok"]
    assert (await client.send(b"[" * 10_000))["error"] == "too_deep"


async def invalid_utf8(server, play):
    broken = b"\xff\xfe\xc3\x28\xed\xa0\x80\xf8"
    client = await JsonClient.open(server.port)
    assert (await client.send(b'{"do": "hello", "name": "%s"}' % broken))["error"] == "bad_json"
    await client.do("hello", name="Mended")
    done = await client.conn.run("text", input=broken + b"\nPlain\nquit\n", encoding=None)
    assert done.exit_status == 0
    async with window(server) as screen:
        screen.type(broken)
        await play()
        await screen.sit_down()


async def random_keys(server, play):
    for seed in range(2):
        async with window(server) as client:
            await client.sit_down()
            client.type(random.Random(seed).randbytes(500))
            client.process.stdin.write_eof()
            await play()
            assert (await client.process.wait()).exit_status == 0


async def reader_that_stops(server, play):
    conn = await connect(server.port)
    client = JsonClient(conn, await conn.create_process("json", encoding=None, window=2**30))
    await client.do("hello", name="Deaf")
    await client.do("create")
    conn._transport.pause_reading()
    client.process.stdin.write(b'{"do": "view"}\n' * 3000)
    await play()
    await eventually(lambda: "it does not read its output" in server.log)
    conn.abort()


async def logins_left_hanging(server, play):
    source = ("127.0.0.9", 0)
    logins = [
        await asyncio.open_connection("127.0.0.1", server.port, local_addr=source)
        for _ in range(Limits().max_pending_per_address + 20)
    ]
    assert b"Too many logins" in await logins[0][0].read()
    await play()
    await JsonClient.open(server.port, local_addr=source)
    for _, writer in logins:
        writer.close()


async def shell_sftp_and_forwarding(server, play):
    async with connect(server.port) as conn:
        assert "runs no programs" in (await conn.run("sh -i")).stderr
        with pytest.raises(asyncssh.ChannelOpenError):
            await conn.start_sftp_client()
        with pytest.raises(asyncssh.ChannelOpenError):
            await conn.open_connection("127.0.0.1", server.port)
        with pytest.raises(asyncssh.ChannelListenError):
            await conn.forward_remote_port("127.0.0.1", 0, "127.0.0.1", server.port)
        await play()


ALL = (
    huge_window_at_the_start,
    huge_window_by_resizing,
    huge_window_in_band,
    flood_of_resizes,
    endless_paste,
    endless_keys,
    endless_json_line,
    invalid_utf8,
    random_keys,
    reader_that_stops,
    logins_left_hanging,
    shell_sftp_and_forwarding,
)
