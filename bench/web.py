"""The page: its first load, the memory that a connection takes, and a move beside terminals'.

For Linux, with Chromium. docs/reference/performance.md describes each figure.
"""

import argparse
import asyncio
import gc
from itertools import count
from random import Random
from statistics import median
from time import perf_counter

import aiohttp
from playwright.async_api import async_playwright, expect

from bench.clients import Json
from bench.load import SECONDS_A_MOVE, Table, play
from bench.servers import Bertha
from tests.web.visitor import HOST, PHONE, Chromium

FEW, MANY = 20, 200
TABLES_TIMED = 5

_NOTE_TIMES = """
    const now = () => performance.timeOrigin + performance.now();
    addEventListener("click", () => { window.tapped = now(); });
    new MutationObserver(() => { window.changed = now(); })
        .observe(document.querySelector(".stock .count"), {characterData: true, subtree: true});
"""


_NUMBERS = count(1)


class Socket:
    """A WebSocket that sends what the page would, with no browser."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket, self._replies = socket, asyncio.Queue[Json]()
        self._reading = asyncio.create_task(self._read())
        self.guidance: Json = {}
        self.moved_at = 0.0
        self.moved = asyncio.Event()

    async def _read(self) -> None:
        async for frame in self._socket:
            arrived, message = perf_counter(), frame.json()
            if "ok" in message:
                self._replies.put_nowait(message)
            elif message["event"] == "guidance":
                if self._moves(message) != self._moves(self.guidance):
                    self.moved_at = arrived
                    self.moved.set()
                self.guidance = message

    @staticmethod
    def _moves(guidance: Json) -> object:
        return guidance and guidance["view"] and guidance["view"]["log"]

    async def do(self, do: str, **fields: object) -> Json:
        await self._socket.send_json({"do": do, **fields})
        reply = await self._replies.get()
        assert reply["ok"], reply
        return reply

    async def move(self) -> None:
        """Draw, or discard and say yes if asked, as the terminals do."""
        if self.guidance["view"]["phase"] == "draw":
            await self.do("act", action="draw_stock")
            return
        reply = await self.do("act", action="discard", picked=self.guidance["hand"][:1])
        if "dialog" in reply:
            await self.do("answer", dialog=reply["dialog"]["number"])


async def table_of_sockets(http: aiohttp.ClientSession, url: str) -> list[Socket]:
    sockets, code = [], None
    for _ in range(4):
        socket = Socket(await http.ws_connect(f"{url}/ws"))
        asked = await socket.do("login", table=code)
        await socket.do("answer", dialog=asked["dialog"]["number"], text=f"Player {next(_NUMBERS)}")
        code = code or (await socket.do("create", seats=4))["table"]
        sockets.append(socket)
    await sockets[0].do("start")
    await asyncio.gather(*(each.do("ping") for each in sockets))
    return sockets


async def timed_move(sockets: list[Socket]) -> float:
    for each in sockets:
        each.moved.clear()
    sent = perf_counter()
    await sockets[sockets[0].guidance["view"]["turn"]].move()
    await asyncio.gather(*(each.moved.wait() for each in sockets))
    return max(each.moved_at for each in sockets) - sent


async def timed_moves(sockets: list[Socket], seconds: int, chance: Random) -> list[float]:
    times = []
    for _ in range(seconds // SECONDS_A_MOVE):
        pause = chance.uniform(0, SECONDS_A_MOVE)
        await asyncio.sleep(pause)
        times.append(await timed_move(sockets))
        await asyncio.sleep(SECONDS_A_MOVE - pause)
    return times


async def mib_a_connection(
    server: Bertha, http: aiohttp.ClientSession, url: str
) -> tuple[float, list[list[Socket]]]:
    """The memory for each socket in a game under way, and the tables that were seated."""
    tables: list[list[Socket]] = []
    levels = []
    for size in (FEW, MANY):
        while 4 * len(tables) < size:
            tables.append(await table_of_sockets(http, url))
            await timed_move(tables[-1])
            await timed_move(tables[-1])
        await asyncio.sleep(2)
        levels.append(server.memory_mib())
    return (levels[1] - levels[0]) / (MANY - FEW), tables


async def in_chromium(url: str, draws: int) -> tuple[int, list[float]]:
    """The bytes of a first visit, and the seconds from a tap on the stock to four changed pages."""
    async with async_playwright() as playwright, Chromium(playwright) as chromium:
        host = await (await chromium.device(PHONE)).arrive(url, "Nan")
        loaded = await host.bytes_loaded()
        await host.tap("Open a table")
        await host.tap("Open the table")
        await host.sees("Invite")
        visitors = [host]
        for name in ("Pop", "Di", "Robin"):
            visitors.append(await (await chromium.device(PHONE)).arrive(host.page.url, name))
        await host.tap("Start")
        for each in visitors:
            await expect(each.cards).to_have_count(13)
            await each.page.evaluate(_NOTE_TIMES)
        times = []
        for _ in range(draws):
            await asyncio.sleep(1)
            [mover] = [each for each in visitors if "Your turn" in await each.page.title()]
            await mover.tap(mover.stock)
            await asyncio.sleep(1)
            changed = [await each.page.evaluate("changed") for each in visitors]
            times.append((max(changed) - await mover.page.evaluate("tapped")) / 1000)
            await mover.tap(mover.cards.first)
            await mover.tap(mover.discard_pile)
            if await mover.dialog.is_visible():
                await mover.tap("Yes")
    return loaded, times


def median_ms(seconds: list[float]) -> float:
    return 1000 * median(seconds)


async def main(seconds: int, draws: int) -> None:
    with Bertha() as server:
        port = server.web_port
        # With no cookie kept, each socket is another browser.
        connector, jar = aiohttp.TCPConnector(limit=0), aiohttp.DummyCookieJar()
        async with aiohttp.ClientSession(connector=connector, cookie_jar=jar) as http:
            memory, tables = await mib_a_connection(server, http, f"http://127.0.0.1:{port}")
            terminals = [await Table.seated(server) for _ in range(TABLES_TIMED)]
            pages = (timed_moves(tables[n], seconds, Random(n)) for n in range(TABLES_TIMED))
            samples, timed = await asyncio.gather(
                play(terminals, seconds, reconnecting=False), asyncio.gather(*pages)
            )
        loaded, drawn = await in_chromium(f"http://{HOST}:{port}", draws)

    on_pages = median_ms([each for times in timed for each in times])
    on_terminals = median_ms(samples.moves)
    print("| figure | measured | at most | |\n|---|--:|--:|---|")
    for figure, value, most in (
        ("first load, KB", loaded / 1000, 100),
        (f"MiB a connection, {FEW} to {MANY}", memory, 0.15),
        ("move to four pages, median, ms", on_pages, None),
        ("move to four terminals, median, ms", on_terminals, None),
        ("pages to terminals", on_pages / on_terminals, 1),
        ("tap to four changed pages in Chromium, median, ms", median_ms(drawn), None),
    ):
        verdict = "" if most is None else "met" if value <= most else "MISSED"
        print(f"| {figure} | {value:.2f} | {most or ''} | {verdict} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="for timing moves")
    parser.add_argument("--draws", type=int, default=12, help="to time in Chromium")
    gc.disable()  # A pause here would be counted against the server.
    options = parser.parse_args()
    asyncio.run(main(options.seconds, options.draws))
