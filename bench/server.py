"""Times the real server over real SSH, beside a peer. For Linux.

docs/reference/performance.md describes the load and each figure.
"""

import argparse
import asyncio
import gc
import resource
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles
from time import perf_counter

from bench import nuisances
from bench.clients import new_key, start_game
from bench.load import Table, play
from bench.servers import Bertha, Peer, Server

PLAYERS = (4, 50)
# For so many nuisances, the most that another table's move may be slowed.
NUISANCE_TARGETS = {1: 3, 10: 8}
_LOAD_SECONDS = 15
_IDLE_SECONDS = 3
_NUISANCE_SECONDS = 3


@dataclass(frozen=True)
class Figures:
    """What one server did with one number of players."""

    key_ms: float
    key_bytes: float
    connect_ms: float
    move_ms: float | None
    idle_percent: float
    memory_mib: float


async def seat(server: Server, tables: list[Table], players: int) -> None:
    """Add tables until there are at least so many players."""
    while 4 * len(tables) < players:
        tables.append(await Table.seated(server))


async def measure(server: Server, tables: list[Table]) -> Figures:
    samples = await play(tables, _LOAD_SECONDS, reconnecting=True)
    before = server.cpu_seconds()
    await asyncio.sleep(_IDLE_SECONDS)
    return Figures(
        key_ms=1000 * median(samples.keys),
        key_bytes=mean(samples.key_bytes),
        connect_ms=1000 * median(samples.connects),
        move_ms=1000 * median(samples.moves) if samples.moves else None,
        idle_percent=100 * (server.cpu_seconds() - before) / _IDLE_SECONDS,
        memory_mib=server.memory_mib(),
    )


async def slow_move_ms(server: Bertha, seconds: float) -> float:
    """The 95th percentile from a move to its reply, at a table of three programs."""
    players = await start_game(server.port, [new_key() for _ in range(3)])
    view, chance, end = players[0].view, Random(0), perf_counter() + seconds
    times = []
    while perf_counter() < end:
        await asyncio.sleep(chance.uniform(0.02, 0.06))
        if view["phase"] == "scored":
            for player in players:
                await player.do("ready")
            view = players[-1].view
        mover = players[view["turn"]]
        while mover.view["seq"] < view["seq"]:
            await mover.read()
        began = perf_counter()
        if view["phase"] == "draw":
            await mover.do("draw", **{"from": "stock"})
        else:
            await mover.do("discard", card=mover.view["hand"][-1])
        times.append(1000 * (perf_counter() - began))
        view = mover.view
    for player in players:
        await player.close()
    return quantiles(times, n=20, method="inclusive")[-1]


def print_row(figure: str, players: object, ours: float, base: float, target: float) -> None:
    ratio = ours / base
    verdict = "met" if ratio <= target else "MISSED"
    cells = [figure, players, f"{ours:.2f}", f"{base:.2f}", f"{ratio:.2f}", target, verdict]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_beside_peer(players: int, ours: Figures, peer: Figures) -> None:
    assert ours.move_ms is not None
    print_row("Arrow key, ms", players, ours.key_ms, peer.key_ms, 0.5)
    print_row("Arrow key, bytes", players, ours.key_bytes, peer.key_bytes, 0.25)
    print_row("Connecting, ms", players, ours.connect_ms, peer.connect_ms, 2)
    print_row("A move on four screens, ms", players, ours.move_ms, peer.key_ms, 2.5)
    print_row("Idle CPU, % of a core", players, ours.idle_percent, peer.idle_percent, 0.1)


async def print_beside_nuisances(server: Bertha, players: int) -> None:
    quiet = await slow_move_ms(server, 2 * _NUISANCE_SECONDS)
    for count, target in NUISANCE_TARGETS.items():
        times = {}
        for kind in nuisances.KINDS:
            async with nuisances.at_work(server, kind, count):
                times[kind] = await slow_move_ms(server, _NUISANCE_SECONDS)
        worst = max(times, key=times.__getitem__)
        print_row(f"A move beside {count} {worst}, ms", players, times[worst], quiet, target)


async def compare(peer_program: Path) -> None:
    print("| figure | players | Big Bertha | beside | ratio | target | |")
    print("|---|--:|--:|--:|--:|--:|---|")
    memory, terminals = [], []
    # Each size has fresh servers, so that none holds what the nuisances left behind.
    for players in PLAYERS:
        with Peer(peer_program) as peer:
            tables: list[Table] = []
            await seat(peer, tables, players)
            theirs = await measure(peer, tables)
        with Bertha() as bertha:
            tables = []
            await seat(bertha, tables, players)
            ours = await measure(bertha, tables)
            print_beside_peer(players, ours, theirs)
            await print_beside_nuisances(bertha, players)
            check_log(bertha)
        memory.append(ours.memory_mib)
        terminals.append(4 * len(tables))
    each = (memory[1] - memory[0]) / (terminals[1] - terminals[0])
    print_row("Memory for a terminal, MiB", f"{PLAYERS[0]} to {PLAYERS[1]}", each, 1, 1)


async def crowd(players: int) -> None:
    with Bertha() as bertha:
        tables: list[Table] = []
        await seat(bertha, tables, players)
        samples = await play(tables, _LOAD_SECONDS, reconnecting=True)
        check_log(bertha)
        print(
            f"{4 * len(tables)} terminals showed {len(samples.keys)} keys and "
            f"{len(samples.moves)} moves without a fault, in {bertha.memory_mib():.0f} MiB."
        )


def check_log(server: Bertha) -> None:
    if faults := server.faults():
        raise SystemExit("\n".join(["The server logged faults:", *faults]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run bench server", description=__doc__)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--peer", type=Path, help="the peer's program, to measure the figures beside")
    job.add_argument("--crowd", type=int, metavar="N", help="only check that N terminals can play")
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.disable()  # A pause here would be counted against the server.
    asyncio.run(compare(options.peer) if options.peer else crowd(options.crowd))
