"""Clients that ask too much, in a process of their own: `nuisance KIND COUNT PORT WEB_PORT`.

It prints a line once they are all at work, and stops when its input closes.
"""

import asyncio
import itertools
import sys

import aiohttp

from tests.support.json_client import JsonClient, asyncssh, connect, new_key


class Screen(asyncssh.SSHClientSession):
    """Reads all that it is sent, and keeps none of it."""

    def __init__(self):
        self.drawn = asyncio.Event()

    def data_received(self, data, datatype):
        self.drawn.set()


async def player(port, *, at_table):
    key = new_key()
    client = await JsonClient.greeted(port, "Nuisance", "play", key)
    if at_table:
        await client.do("create", private=True, pace=3600)
        await client.do("start")
    await client.close()
    return key, client.hello["name"]


async def terminal(port, size, *, at_table=True):
    key, _ = await player(port, at_table=at_table)
    return await drawn(await connect(port, "play", key), size)


async def drawn(conn, size):
    chan, screen = await conn.create_session(
        Screen, term_type="xterm-256color", term_size=size, encoding=None
    )
    await screen.drawn.wait()
    return chan


async def redrawing(port, web_port):
    chan = await terminal(port, (300, 100))
    while True:
        yield chan.write(b"\x0c")
        await asyncio.sleep(1 / 30)


async def resizing(port, web_port):
    chan = await terminal(port, (300, 100))
    for step in itertools.count():
        yield chan.change_terminal_size(300 - step % 47, 100 - step % 19)
        await asyncio.sleep(1 / 50)


async def snapping(port, web_port):
    """A window that rests at each size just long enough to be laid out."""
    chan = await terminal(port, (300, 100))
    for step in itertools.count():
        yield chan.change_terminal_size(300 - step % 47, 100 - step % 19)
        await asyncio.sleep(1 / 4)


async def reconnecting(port, web_port):
    """A script that connects again as soon as its table is drawn."""
    key, _ = await player(port, at_table=True)
    while True:
        async with await connect(port, "play", key) as conn:
            yield await drawn(conn, (300, 100))


async def pasting(port, web_port):
    chan = await terminal(port, (160, 48))
    while True:
        yield chan.write(b"sv/ the quick brown fox\t" * 44_000)
        await asyncio.sleep(2)


async def lobbies(port, web_port):
    idle = [await terminal(port, (80, 24), at_table=False) for _ in range(90)]
    host = await JsonClient.greeted(port, "Host")
    while idle:
        yield await host.do("create", private=True)
        await asyncio.sleep(0.5)
        await host.do("leave")
        await asyncio.sleep(0.5)


async def tapping(port, web_port):
    """A page that asks for its whole table again and again."""
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"http://127.0.0.1:{web_port}/ws") as socket,
    ):
        opening = [{"do": "hello", "name": "Page"}, {"do": "create", "pace": 3600}, {"do": "start"}]
        for request in itertools.chain(opening, itertools.repeat({"do": "guide"})):
            await socket.send_json(request)
            while "ok" not in await socket.receive_json():
                pass
            yield


async def reloading(port, web_port):
    """A browser that loads the page and opens its socket again and again."""
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        while True:
            try:
                async with http.get(f"http://127.0.0.1:{web_port}/") as page:
                    await page.read()
                async with http.ws_connect(f"http://127.0.0.1:{web_port}/ws") as socket:
                    await socket.send_json({"do": "hello", "name": "Page"})
                    await socket.receive_json()
            except aiohttp.ClientError:
                await asyncio.sleep(0.01)
            yield


_games = itertools.count()


async def reviewing(port, web_port):
    """One old game after another: its review, its replay, and the standings."""
    client = await JsonClient.greeted(port, "Reviewer")
    while True:
        game = f"G{next(_games) % 500:011}"
        await client.ask("analyse", game=game)
        yield await client.do("standings")
        await client.do("export", game=game)


_AT_A_TERMINAL = (redrawing, resizing, snapping, reconnecting, pasting, lobbies)
KINDS = {kind.__name__: kind for kind in (*_AT_A_TERMINAL, tapping, reloading, reviewing)}


async def main(kind, count, port, web_port):
    async def carry_on(steps):
        async for _ in steps:
            pass

    everyone = [KINDS[kind](int(port), int(web_port)) for _ in range(int(count))]
    for steps in everyone:
        await anext(steps)
    tasks = [asyncio.create_task(carry_on(steps)) for steps in everyone]
    print("at work", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    print(next((repr(task.exception()) for task in tasks if task.done()), "done"), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
