"""The load: tables of four terminals, which press arrow keys, make moves and reconnect."""

import asyncio
from collections.abc import Container
from dataclasses import dataclass, field
from random import Random
from time import perf_counter
from typing import Self

import asyncssh

from bench.clients import PATIENCE_SECONDS, Feature, Terminal, Wait
from bench.servers import Bertha, Server

SECONDS_A_MOVE = 5
_RIGHT_ARROW, _DRAW, _DISCARD = b"\x1b[C", b"d", b"x"


@dataclass
class Samples:
    """The seconds that each key, move and connection took, and the bytes that each key cost."""

    keys: list[float] = field(default_factory=list)
    key_bytes: list[int] = field(default_factory=list)
    moves: list[float] = field(default_factory=list)
    connects: list[float] = field(default_factory=list)


class Table:
    """Four terminals in one game."""

    def __init__(
        self, server: Server, keys: list[asyncssh.SSHKey], terminals: list[Terminal]
    ) -> None:
        self._server, self._keys, self._terminals = server, keys, terminals
        self._moves_made = 0
        self._key_waits: list[Wait] = []
        self._move_waits: list[list[Wait]] = []
        self._reconnected: list[Terminal] = []
        self._closed: list[Terminal] = []

    @classmethod
    async def seated(cls, server: Server) -> Self:
        keys = await server.new_table()
        return cls(server, keys, [await server.open_terminal(key) for key in keys])

    async def play(self, seconds: int, chance: Random, reconnect_at: Container[int]) -> None:
        """An arrow key each second, a move every fifth, and a reconnection in the given seconds."""
        server = self._server
        start, move_at = perf_counter() + chance.random(), chance.randrange(SECONDS_A_MOVE)
        for second in range(seconds):
            # Off the second by a little, so that no key keeps step with a server's frame timer.
            await _sleep_until(start + second + chance.random() / 10)
            typist = self._terminals[second % 4]
            self._key_waits += await _press(typist, _RIGHT_ARROW, [typist], server.cursor)
            if isinstance(server, Bertha) and second % SECONDS_A_MOVE == move_at:
                await _sleep_until(start + second + 0.35)
                await self._move(server.card_counts)
            if second in reconnect_at:
                await _sleep_until(start + second + 0.6)
                await self._reconnect(chance.randrange(4))

    def add_samples_to(self, samples: Samples) -> None:
        """Read the screens, and hand over all that was timed since the last call."""
        for terminal in self._closed + self._terminals:
            terminal.settle_waits()
        for wait in self._key_waits:
            if wait.seconds is not None:
                samples.keys.append(wait.seconds)
                samples.key_bytes.append(wait.bytes_received)
        for waits in self._move_waits:
            if times := [wait.seconds for wait in waits if wait.seconds is not None]:
                samples.moves.append(max(times))
        samples.connects += [terminal.seconds_to_draw for terminal in self._reconnected]
        self._key_waits, self._move_waits, self._reconnected, self._closed = [], [], [], []

    async def _move(self, feature: Feature) -> None:
        mover = self._terminals[self._moves_made // 2 % 4]
        key = _DISCARD if self._moves_made % 2 else _DRAW
        self._move_waits.append(await _press(mover, key, self._terminals, feature))
        self._moves_made += 1

    async def _reconnect(self, seat: int) -> None:
        self._terminals[seat].conn.close()
        self._closed.append(self._terminals[seat])
        self._terminals[seat] = await self._server.open_terminal(self._keys[seat])
        self._reconnected.append(self._terminals[seat])


async def play(tables: list[Table], seconds: int, *, reconnecting: bool) -> Samples:
    """Play at every table at once. If `reconnecting`, one player comes back each second."""
    async with asyncio.TaskGroup() as group:
        for number, table in enumerate(tables):
            reconnect_at = range(number, seconds, len(tables)) if reconnecting else ()
            group.create_task(table.play(seconds, Random(number), reconnect_at))
    await asyncio.sleep(1)  # For the last frames.
    samples = Samples()
    for table in tables:
        table.add_samples_to(samples)
        await asyncio.sleep(0)  # Keepalives are still to be answered.
    return samples


async def _press(
    typist: Terminal, key: bytes, watchers: list[Terminal], feature: Feature
) -> list[Wait]:
    waits = [watcher.expect_change(feature) for watcher in watchers]
    typist.chan.write(key)
    async with asyncio.timeout(PATIENCE_SECONDS):
        for watcher in watchers:
            await watcher.arrived.wait()
    return waits


async def _sleep_until(moment: float) -> None:
    await asyncio.sleep(moment - perf_counter())
