"""How long another table's saved move takes beside a nuisance, and what years of games cost."""

import asyncio
import os
import statistics
import subprocess
import sys
from contextlib import asynccontextmanager
from random import Random
from time import perf_counter

from tests.bench import old_games
from tests.bench.load import Terminal, draw_and_throw
from tests.bench.subjects import Bertha
from tests.support.json_client import JsonClient
from tests.support.server import BERTHA, NO_SETTINGS

FEW_GAMES, MANY_GAMES = 500, 5000
# Each kind is a function in nuisance.py, with how many clients do it at once.
NUISANCES = [
    ("redrawing", 1), ("redrawing", 10), ("resizing", 1), ("resizing", 10), ("snapping", 1),
    ("snapping", 10), ("reconnecting", 1), ("reconnecting", 10), ("pasting", 1), ("lobbies", 1),
    ("tapping", 1), ("tapping", 10), ("reloading", 1), ("reloading", 10), ("reviewing", 1),
    ("reviewing", 10),
]  # fmt: skip
_SETTLING_SECONDS = 2


class QuietTable:
    """Three programs that draw and throw, each move timed from its request to its reply."""

    @classmethod
    async def seated(cls, subject):
        self = cls()
        self.players = [await JsonClient.greeted(subject.port, "Quiet") for _ in range(3)]
        code = (await self.players[0].do("create", seats=3, private=True))["table"]
        for player in self.players[1:]:
            await player.do("join", table=code)
        await self.players[0].do("start")
        self.view, self.chance = self.players[0].view, Random(0)
        return self

    async def moves_ms(self, goes_on):
        times = []
        while goes_on():
            await asyncio.sleep(self.chance.uniform(0.02, 0.06))
            if self.view["phase"] == "scored":
                for player in self.players:
                    await player.do("ready")
                self.view = player.view
            mover, seq = self.players[self.view["turn"]], self.view["seq"]
            move = draw_and_throw(await mover.until(lambda view, seq=seq: view["seq"] >= seq))
            began = perf_counter()
            await mover.do(**move)
            times.append(1000 * (perf_counter() - began))
            self.view = mover.view
        return times

    async def for_a_while_ms(self, seconds):
        end = perf_counter() + seconds
        return await self.moves_ms(lambda: perf_counter() < end)


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[18]


@asynccontextmanager
async def nuisance(subject, kind, count):
    arguments = map(str, (kind, count, subject.port, subject.web_port))
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.bench.nuisance", *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: os.nice(10),  # It is the server that is being measured.
    )
    try:
        assert await process.stdout.readline() == b"at work\n"
        await asyncio.sleep(_SETTLING_SECONDS)
        yield
        process.stdin.close()
        assert (last := await process.stdout.readline()) == b"done\n", last
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def beside_a_backup(subject, table):
    file = subject.server.folder / "backup.zip"
    command = [*BERTHA, "admin", "--data", subject.server.data, "backup", file]
    with subprocess.Popen(command, env=os.environ | NO_SETTINGS, stdout=subprocess.DEVNULL) as run:
        times = await table.moves_ms(lambda: run.poll() is None)
    assert run.returncode == 0
    return {
        "move beside a backup, p95, ms": statistics.quantiles(times, n=20)[18],
        "move beside a backup, slowest, ms": max(times),
    }


async def deaf_after_a_paste(subject):
    """From the end of an unbracketed megabyte until a key opens the score sheet."""
    terminal, _ = await Terminal.opened(subject, (await subject.new_table())[0])
    terminal.chan.write(b"lorem ipsum " * 87_400)
    began = perf_counter()
    while not any(b"Score sheet" in data for at, data in terminal.chunks if at > began):
        assert perf_counter() < began + 60, "the screen never answered"
        await asyncio.sleep(0.5)
        terminal.chan.write(b"s")
        await asyncio.sleep(0.1)
    terminal.conn.close()
    return {"deaf after a 1 MB paste, s": perf_counter() - began}


async def browsing_cpu(subject, games):
    """The server's own CPU for each request, once the first of its kind has been answered."""
    client = await JsonClient.greeted(subject.port, token=old_games.PLAYERS[0].token)
    figures, repeats = {}, 100
    for request in ("tables", "history", "standings"):
        await client.do(request)
        before = subject.cpu(children=False)
        for _ in range(repeats):
            await client.do(request)
        used = subject.cpu(children=False) - before
        figures[f"{request}, CPU, ms, {games} games"] = 1000 * used / repeats
    await client.close()
    return figures


@asynccontextmanager
async def old_server(folder, games):
    await old_games.fill(folder / "data" / "bertha.sqlite3", games)
    subject = Bertha(folder)
    try:
        yield subject
    finally:
        subject.stop()


async def measure(folder, seconds, kinds):
    async with old_server(folder / "few", FEW_GAMES) as subject:
        figures = await browsing_cpu(subject, FEW_GAMES)
    async with old_server(folder / "many", MANY_GAMES) as subject:
        table = await QuietTable.seated(subject)
        await table.for_a_while_ms(_SETTLING_SECONDS)
        times = await table.for_a_while_ms(seconds)
        figures["move, quiet, median, ms"] = statistics.median(times)
        figures["move, quiet, p95, ms"] = p95(times)
        figures |= await beside_a_backup(subject, table)
        figures |= await deaf_after_a_paste(subject)
        for kind, count in NUISANCES:
            if not kinds or kind in kinds:
                async with nuisance(subject, kind, count):
                    times = await table.for_a_while_ms(seconds)
                figures[f"move beside {count} {kind}, p95, ms"] = p95(times)
                print(f"{count} {kind} done", flush=True)
        figures |= await browsing_cpu(subject, MANY_GAMES)
    return figures
