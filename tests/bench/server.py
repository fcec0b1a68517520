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

from tests.bench.load import Table, Terminal, run_load
from tests.bench.subjects import Bertha, Floor, Peer
from tests.support.json_client import JsonClient

SIZES = (4, 20, 200, 500)
LOADED = 200


def median_ms(values):
    return 1000 * statistics.median(values)


def p99_ms(values):
    return 1000 * statistics.quantiles(values, n=100, method="inclusive")[98]


async def measure(subject, sizes, seconds):
    figures, tables = {}, []
    for size in sizes:
        while 4 * len(tables) < size:
            tables.append(await Table.seated(subject))
        await run_load(tables, 2)
        samples = await run_load(tables, seconds)
        figures[f"key, median, ms, {size}"] = median_ms(samples.keys)
        figures[f"key, p99, ms, {size}"] = p99_ms(samples.keys)
        figures[f"key, slowest, ms, {size}"] = 1000 * max(samples.keys)
        figures[f"memory, MiB, {size}"] = subject.memory()
        if samples.moves:
            figures[f"move, median, ms, {size}"] = median_ms(samples.moves)
        if size == LOADED:
            figures["bytes a key"] = statistics.mean(samples.key_bytes)
            figures |= await at_full_load(subject, tables, seconds)
        print(f"{subject.name}: {size} connections done", flush=True)
    for low, high in ((4, 20), (20, 200), (200, 500)):
        if low in sizes and high in sizes:
            grown = figures[f"memory, MiB, {high}"] - figures[f"memory, MiB, {low}"]
            figures[f"MiB a connection, {low} to {high}"] = grown / (high - low)
    for terminal in (each for table in tables for each in table.terminals):
        terminal.conn.close()
    return figures


async def at_full_load(subject, tables, seconds):
    def received():
        return sum(
            len(data) for table in tables for each in table.terminals for _, data in each.chunks
        )

    cpu, before = subject.cpu(), received()
    await asyncio.sleep(seconds)
    figures = {
        "idle CPU, %": 100 * (subject.cpu() - cpu) / seconds,
        "idle bytes": received() - before,
    }

    samples = await run_load(tables, seconds, reconnects=True)
    figures["key, p99, ms, reconnecting"] = p99_ms(samples.keys)
    figures["key, slowest, ms, reconnecting"] = 1000 * max(samples.keys)
    figures["connect, median, ms"] = median_ms(samples.connects)
    if subject.has_moves:
        # A table needs one person, so it takes two to seat five experts or more. These seat eight.
        rivals = [
            asyncio.create_task(bot_games(subject, "expert", 5, "cutthroat")) for _ in range(2)
        ]
        await asyncio.sleep(3)
        figures["key, p99, ms, experts"] = p99_ms((await run_load(tables, seconds)).keys)
        for task in rivals:
            assert not task.done(), task.exception()
            task.cancel()
    return figures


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


def draw_and_throw(view):
    if view["phase"] == "draw":
        return {"do": "draw", "from": "stock"}
    return {"do": "discard", "card": view["hand"][-1]}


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


def report(results):
    names = list(results)
    print(f"\n| figure | {' | '.join(names)} |\n|---{'|--:' * len(names)}|")
    for figure in results[Bertha.name]:
        cells = (
            f"{results[name][figure]:,.2f}" if figure in results[name] else "" for name in names
        )
        print(f"| {figure} | {' | '.join(cells)} |")

    ours, peer = results[Bertha.name], results.get(Peer.name, {})
    targets = [
        ("key, median, ms, 4", peer.get("key, median, ms, 4"), 0.5),
        ("key, median, ms, 200", peer.get("key, median, ms, 200"), 0.5),
        ("key, p99, ms, reconnecting", peer.get("key, p99, ms, reconnecting"), 2),
        ("bytes a key", peer.get("bytes a key"), 0.25),
        ("connect, median, ms", peer.get("connect, median, ms"), 2),
        ("move, median, ms, 200", peer.get("key, median, ms, 200"), 2),
        ("idle CPU, %", peer.get("idle CPU, %"), 0.1),
        ("idle bytes", 1, 0),
        ("MiB a connection, 20 to 200", 1, 1),
        ("memory after wear, MiB", ours.get("memory warmed up, MiB"), 1.15),
        ("key, p99, ms, experts", ours.get("key, p99, ms, 200"), 2),
    ]
    print("\n| figure | ratio | at most | |\n|---|--:|--:|---|")
    for figure, base, most in targets:
        if base and figure in ours:
            ratio = ours[figure] / base
            print(f"| {figure} | {ratio:.2f} | {most} | {'met' if ratio <= most else 'MISSED'} |")


async def main(options, folder):
    starters = [lambda: Bertha(folder / "load")]
    if options.peer:
        starters = [Floor, lambda: Peer(options.peer, folder), *starters]
    results = {Bertha.name: {}}
    for start in starters if options.connections else ():
        subject = start()
        try:
            results[subject.name] = await measure(subject, options.connections, options.seconds)
        finally:
            subject.stop()
    if options.visits:
        subject = Bertha(folder / "wear")
        try:
            results[Bertha.name] |= await wear(subject, options.visits, options.games)
        finally:
            subject.stop()
    report(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the peer's program; without it, no ratio to it is given")
    parser.add_argument("--connections", type=int, nargs="*", default=SIZES)
    parser.add_argument("--seconds", type=int, default=40, help="for each measurement")
    parser.add_argument("--visits", type=int, default=2000)
    parser.add_argument("--games", type=int, default=200)
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    gc.disable()  # A pause here would be counted against the server.
    # Under the home folder, because /tmp is often in memory, where an fsync costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bertha-bench-", dir=Path.home()) as scratch:
        asyncio.run(main(parser.parse_args(), Path(scratch)))
