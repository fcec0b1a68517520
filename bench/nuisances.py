"""Clients that ask too much of the server. Each yields after every request that it makes.

`at_work` runs them in another process, so that they do not slow the clients that are being timed.
"""

import asyncio
import itertools
import os
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import asyncssh

from bench.clients import Json, Program, Terminal, new_key
from bench.servers import Bertha

_LARGEST_WINDOW = (300, 100)
_SETTLING_SECONDS = 1.5


async def _seated_player(port: int) -> asyncssh.SSHKey:
    key = new_key()
    player = await Program.greeted(port, key)
    await player.do("create", private=True, pace=3600)
    await player.do("start")
    await player.close()
    return key


async def _large_terminal(port: int) -> Terminal:
    return await Terminal.opened(port, await _seated_player(port), Bertha.drawn, _LARGEST_WINDOW)


async def redrawing(port: int, web_port: int) -> AsyncIterator[None]:
    """A terminal with Ctrl+L held down."""
    terminal = await _large_terminal(port)
    while True:
        terminal.chan.write(b"\x0c")
        yield
        await asyncio.sleep(1 / 30)


async def resizing(port: int, web_port: int) -> AsyncIterator[None]:
    """A window that rests at each size just long enough to be laid out."""
    terminal = await _large_terminal(port)
    for step in itertools.count():
        terminal.chan.change_terminal_size(300 - step % 47, 100 - step % 19)
        yield
        await asyncio.sleep(1 / 4)


async def reconnecting(port: int, web_port: int) -> AsyncIterator[None]:
    """A script that connects again as soon as its table is drawn."""
    key = await _seated_player(port)
    while True:
        terminal = await Terminal.opened(port, key, Bertha.drawn, _LARGEST_WINDOW)
        terminal.conn.close()
        yield


async def pasting(port: int, web_port: int) -> AsyncIterator[None]:
    """A terminal that pastes a megabyte, unmarked, every two seconds."""
    terminal = await _large_terminal(port)
    while True:
        terminal.chan.write(b"sv/ the quick brown fox\t" * 44_000)
        yield
        await asyncio.sleep(2)


async def tapping(port: int, web_port: int) -> AsyncIterator[None]:
    """A page that asks for its whole table again and again."""
    opening: list[Json] = [
        {"do": "hello", "name": "Page"},
        {"do": "create", "pace": 3600},
        {"do": "start"},
    ]
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"http://127.0.0.1:{web_port}/ws") as socket,
    ):
        for request in itertools.chain(opening, itertools.repeat({"do": "guide"})):
            await socket.send_json(request)
            while "ok" not in await socket.receive_json():
                pass
            yield


async def reloading(port: int, web_port: int) -> AsyncIterator[None]:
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


KINDS = {
    kind.__name__: kind for kind in (redrawing, resizing, reconnecting, pasting, tapping, reloading)
}


@asynccontextmanager
async def at_work(server: Bertha, kind: str, count: int) -> AsyncIterator[None]:
    """Keep so many nuisances of one kind going for the length of the block."""
    arguments = [kind, str(count), str(server.port), str(server.web_port)]
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __name__, *arguments, stdout=subprocess.PIPE
    )
    try:
        assert process.stdout and await process.stdout.readline() == b"at work\n"
        await asyncio.sleep(_SETTLING_SECONDS)
        yield
        assert process.returncode is None, f"{kind} stopped early"
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def _work(kind: str, count: int, port: int, web_port: int) -> None:
    async def carry_on(steps: AsyncIterator[None]) -> None:
        async for _ in steps:
            pass

    nuisances = [KINDS[kind](port, web_port) for _ in range(count)]
    await asyncio.gather(*map(anext, nuisances))
    print("at work", flush=True)
    await asyncio.gather(*map(carry_on, nuisances))


if __name__ == "__main__":
    os.nice(10)  # It is the server that is being measured.
    asyncio.run(_work(sys.argv[1], *map(int, sys.argv[2:])))
