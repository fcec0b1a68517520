"""The real server over real SSH, beside a bare echo and a peer. For Linux.

docs/performance.md describes the load and each figure.
"""

import argparse
import asyncio
import gc
import resource
import statistics
import tempfile
from pathlib import Path

from tests.bench import isolation
from tests.bench.load import Table, Terminal, draw_and_throw, run_load
from tests.bench.report import report
from tests.bench.subjects import Bertha, Floor, Peer
from tests.support.json_client import JsonClient

PARTS = ("load", "isolation", "wear")
WHOLE = {"parts": PARTS, "connections": (4, 200, 500), "seconds": 10, "stall_seconds": 600}
SHORT = {"parts": PARTS[:2], "connections": (4, 500), "seconds": 5, "stall_seconds": 5}
SHORT["nuisances"] = {kind for kind, _ in isolation.NUISANCES} - {"snapping", "reconnecting"}
_SEATED_AT_ONCE = 3


def median_ms(values):
    return 1000 * statistics.median(values)


def p99_ms(values):
    return 1000 * statistics.quantiles(values, n=100, method="inclusive")[98]


async def measure(subject, sizes, seconds, stall_seconds):
    figures, tables = {}, []
    for size in sizes:
        while 4 * len(tables) < size:
            # A few at once keep both the clients and the server at work.
            batch = range(min(_SEATED_AT_ONCE, size // 4 - len(tables)) or 1)
            tables += await asyncio.gather(*(Table.seated(subject) for _ in batch))
        await run_load(tables, 1)
        cpu = subject.cpu(children=False)
        samples = await run_load(tables, seconds)
        figures[f"CPU, %, {size}"] = 100 * (subject.cpu(children=False) - cpu) / seconds
        figures[f"key, median, ms, {size}"] = median_ms(samples.keys)
        figures[f"key, p99, ms, {size}"] = p99_ms(samples.keys)
        figures[f"key, slowest, ms, {size}"] = 1000 * max(samples.keys)
        figures[f"memory, MiB, {size}"] = subject.memory()
        if samples.moves:
            figures[f"move, median, ms, {size}"] = median_ms(samples.moves)
        is_full = size == sizes[-1]
        if is_full:
            figures["bytes a key"] = statistics.mean(samples.key_bytes)
            figures |= await when_idle(subject, tables, seconds / 2)
        samples = await run_load(tables, seconds, reconnects=True)
        figures[f"key, p99, ms, {size}, reconnecting"] = p99_ms(samples.keys)
        figures[f"connect, median, ms, {size}"] = median_ms(samples.connects)
        if is_full and subject.has_moves:
            figures["key, p99, ms, experts"] = await beside_experts(subject, tables, seconds)
            subject.watch_loop()
            await run_load(tables, stall_seconds, reconnects=True, timed=False)
            figures["longest stall, ms"] = 1000 * await subject.longest_stall()
        print(f"{subject.name}: {size} connections done", flush=True)
    if len(sizes) > 1:
        low, high = sizes[-2:]
        grown = figures[f"memory, MiB, {high}"] - figures[f"memory, MiB, {low}"]
        figures["MiB a connection"] = grown / (high - low)
    for terminal in (each for table in tables for each in table.terminals):
        terminal.conn.close()
    return figures


async def when_idle(subject, tables, seconds):
    def received():
        return sum(
            len(data) for table in tables for each in table.terminals for _, data in each.chunks
        )

    cpu, before = subject.cpu(), received()
    await asyncio.sleep(seconds)
    return {
        "idle CPU, %": 100 * (subject.cpu() - cpu) / seconds,
        "idle bytes": received() - before,
    }


async def beside_experts(subject, tables, seconds):
    # A table needs one person, so it takes two to seat five experts or more. These seat eight.
    rivals = [asyncio.create_task(bot_games(subject, "expert", 5, "cutthroat")) for _ in range(2)]
    await asyncio.sleep(3)
    samples = await run_load(tables, seconds)
    for task in rivals:
        assert not task.done(), task.exception()
        task.cancel()
    return p99_ms(samples.keys)


async def bot_games(subject, level, seats, preset, games=10**6):
    """Games among bots at full speed. The one person only draws and throws."""
    host = await JsonClient.greeted(subject.port, "Host")
    try:
        for _ in range(games):
            await host.do("create", seats=seats, pace=0, rules={"preset": preset})
            for _ in range(seats - 1):
                await host.do("add_bot", level=level)
            await host.do("start")
            await host.play(choose=draw_and_throw)
    finally:
        host.conn.close()


async def wear(subject, visits, games):
    """Resident memory once quiet: after a warm-up of a tenth, and after all the rest."""
    keys = [key for _ in range(5) for key in await subject.new_table()]
    levels = []
    for share in (0.1, 1):
        for visit in range(int(visits * share)):
            terminal, _ = await Terminal.opened(subject, keys[visit % len(keys)])
            terminal.chan.write(b"\x1b[Cs")
            terminal.conn.close()
            await terminal.conn.wait_closed()
        each = int(games * share) // 2
        await asyncio.gather(*(bot_games(subject, "normal", 4, "quick", each) for _ in range(2)))
        await asyncio.sleep(15)
        levels.append(subject.memory())
    return {"memory warmed up, MiB": levels[0], "memory after wear, MiB": levels[1]}


async def main(options, folder):
    results, times = {Bertha.name: {}}, (options.seconds, options.stall_seconds)
    starters = [lambda: Bertha(folder / "load")]
    if options.peer:
        starters = [Floor, lambda: Peer(options.peer, folder), *starters]
    for start in starters if "load" in options.parts else ():
        subject = start()
        try:
            results[subject.name] = await measure(subject, options.connections, *times)
        finally:
            subject.stop()
    if "isolation" in options.parts:
        seconds = max(3, options.seconds // 2)
        results[Bertha.name] |= await isolation.measure(folder, seconds, options.nuisances)
    if "wear" in options.parts:
        subject = Bertha(folder / "wear")
        try:
            results[Bertha.name] |= await wear(subject, options.visits, options.games)
        finally:
            subject.stop()
    report(results, options.connections)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the peer's program; without it, no ratio to it is given")
    parser.add_argument("--short", action="store_true", help="in under five minutes")
    parser.add_argument("--parts", nargs="+", choices=PARTS)
    parser.add_argument("--connections", type=int, nargs="+")
    parser.add_argument("--seconds", type=int, help="for each measurement")
    parser.add_argument("--stall-seconds", type=int, help="to watch for the longest stall")
    parser.add_argument("--nuisances", nargs="+", help="only these kinds")
    parser.add_argument("--visits", type=int, default=2000)
    parser.add_argument("--games", type=int, default=200)
    parser.set_defaults(**SHORT if parser.parse_args().short else WHOLE)
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    gc.disable()  # A pause here would be counted against the server.
    # Under the home folder, because /tmp is often in memory, where an fsync costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bertha-bench-", dir=Path.home()) as scratch:
        asyncio.run(main(parser.parse_args(), Path(scratch)))
