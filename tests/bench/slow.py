"""A server with many waiting slow tables, beside an empty one. For Linux.

docs/performance.md describes each figure.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bertha_core.engine.moves import Discard, Draw
from bertha_core.hub.hub import open_hub
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor
from bertha_core.hub.session import Session
from bertha_core.protocol import requests as ask
from bertha_tui.server.folders import DATABASE
from tests.bench.subjects import Subject
from tests.support.server import BERTHA, Server

TARGET = 1.5
TABLES_A_FAMILY = 10
DAY = 86_400


async def open_tables(path, tables):
    """Families of three. A tenth of the tables wait for a player, and the rest for a turn."""
    async with open_hub(path, Limits(new_players_per_hour=10**6, max_per_address=10**6)) as hub:
        for first in range(0, tables, TABLES_A_FAMILY):
            family = [Session(hub, Visitor("127.0.0.1")) for _ in range(3)]
            for session in family:
                await session.request(ask.Hello(f"Player {len(hub.roster)}"))
            for number in range(first, min(first + TABLES_A_FAMILY, tables)):
                await open_table(family, number)
            for session in family:
                session.close()


async def open_table(family, number):
    create = ask.Create(seats=3, slow=True, clock=DAY * (number % 4))
    code = (await family[0].request(create)).table
    await family[1].request(ask.Join(code))
    if number % 10 == 0:
        return
    await family[2].request(ask.Join(code))
    for _ in range(6):
        player = family[family[0].view().play.turn]
        await player.request(Draw("stock"))
        await player.request(Discard(player.view().play.hand[0]))


class Measured(Subject):
    def __init__(self, folder):
        self.server, self.starts = Server(folder, bertha=BERTHA), []

    def start(self):
        began = time.monotonic()
        self.process = self.server.start().process
        self.starts.append(time.monotonic() - began)

    def close(self):
        if self.server.process:
            self.server.stop()


def measure(servers, starts, seconds):
    """The two take turns at starting, and are idle together, so that both meet the same noise."""
    for _ in range(starts + 1):
        for each in servers:
            each.close()
            each.start()
    time.sleep(10)
    before = [each.cpu() for each in servers]
    time.sleep(seconds)
    used = [each.cpu() - cpu for each, cpu in zip(servers, before, strict=True)]
    return {
        # The first start also makes the host key.
        "start-up, median, s": [statistics.median(each.starts[1:]) for each in servers],
        "idle CPU, ms a minute": [60_000 * cpu / seconds for cpu in used],
        "memory, MiB": [each.memory() for each in servers],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--starts", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=180, help="how long to stay idle")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Measured(Path(folder, "empty"))) as empty,
        closing(Measured(Path(folder, "full"))) as full,
    ):
        asyncio.run(open_tables(full.server.data / DATABASE, options.tables))
        figures = measure([empty, full], options.starts, options.seconds)
    print(f"| figure | empty | {options.tables:,} slow tables | ratio |\n|---|--:|--:|--:|")
    for name, (without, with_tables) in figures.items():
        print(f"| {name} | {without:.2f} | {with_tables:.2f} | {with_tables / without:.2f} |")
    if any(with_tables > TARGET * without for without, with_tables in figures.values()):
        raise SystemExit(f"A ratio is over the target of {TARGET}.")


if __name__ == "__main__":
    main()
