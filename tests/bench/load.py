"""The load: tables of four terminals. Arrivals are only timed here; screens are read afterwards."""

import asyncio
import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter

import pyte

from tests.support.json_client import asyncssh, connect

PATIENCE = 20


def draw_and_throw(view):
    if view["phase"] == "draw":
        return {"do": "draw", "from": "stock"}
    return {"do": "discard", "card": view["hand"][-1]}


class Terminal(asyncssh.SSHClientSession):
    def __init__(self):
        self.chunks, self.waits = [], deque()
        self.arrived = asyncio.Event()
        self._screen = None

    @classmethod
    async def opened(cls, subject, key):
        """A terminal with its table drawn, and the seconds from the first packet to then."""
        began = perf_counter()
        # What OpenSSH and Big Bertha agree on, of what all three servers have.
        algorithms = {
            "kex_algs": ["curve25519-sha256@libssh.org"],
            "encryption_algs": ["aes128-gcm@openssh.com"],
        }
        conn = await connect(subject.port, "play", key, **algorithms)
        chan, self = await conn.create_session(
            cls, term_type="xterm-256color", term_size=(80, 24), encoding=None
        )
        self.conn, self.chan = conn, chan
        async with asyncio.timeout(PATIENCE):
            while subject.drawn not in b"".join(data for _, data in self.chunks):
                self.arrived.clear()
                await self.arrived.wait()
        return self, self.chunks[-1][0] - began

    def data_received(self, data, datatype):
        self.chunks.append((perf_counter(), data))
        self.arrived.set()

    def read_answers(self):
        """Play what has come, and note when each wait's feature of the screen first changed."""
        if not self._screen:
            self._screen, self._read = pyte.Screen(80, 24), 0
            self._stream = pyte.ByteStream(self._screen)
        waiting = {}
        for at, data in self.chunks[self._read :]:
            while self.waits and self.waits[0].sent < at:
                wait = self.waits.popleft()
                waiting[wait] = wait.feature(self._screen)
            self._stream.feed(data)
            for wait, before in list(waiting.items()):
                wait.size += len(data)
                if wait.feature(self._screen) != before:
                    wait.took = at - wait.sent
                    del waiting[wait]
        self._read = len(self.chunks)
        if (waiting or self.waits) and not self.conn.is_closed():
            raise SystemExit("a key was never answered")


@dataclass(eq=False)
class Wait:
    """For one screen to show a key or a move. `took` stays None if it was closed too soon."""

    terminal: Terminal
    sent: float
    feature: Callable
    took: float | None = None
    size: int = 0


@dataclass
class Samples:
    keys: list = field(default_factory=list)
    key_bytes: list = field(default_factory=list)
    moves: list = field(default_factory=list)
    connects: list = field(default_factory=list)


class Table:
    def __init__(self, subject, keys, terminals):
        self.subject, self.keys, self.terminals = subject, keys, terminals
        self.moves = 0
        self.sent = []

    @classmethod
    async def seated(cls, subject):
        keys = await subject.new_table()
        return cls(subject, keys, [(await Terminal.opened(subject, key))[0] for key in keys])

    async def play(self, seconds, chance, reconnect_at, samples):
        """An arrow key each second, and a move every fifth."""
        start, beat = perf_counter() + chance.random(), chance.randrange(5)
        for second in range(seconds):
            # Off the second by a little, so that no key keeps step with a server's frame timer.
            await asyncio.sleep(start + second + chance.random() / 10 - perf_counter())
            terminal = self.terminals[second % 4]
            await self._send("key", terminal, b"\x1b[C", [terminal])
            if self.subject.has_moves and second % 5 == beat:
                await asyncio.sleep(start + second + 0.35 - perf_counter())
                mover = self.terminals[self.moves // 2 % 4]
                await self._send("move", mover, b"x" if self.moves % 2 else b"d", self.terminals)
                self.moves += 1
            if second in reconnect_at:
                await asyncio.sleep(start + second + 0.6 - perf_counter())
                seat = chance.randrange(4)
                self.terminals[seat].conn.close()
                self.terminals[seat], took = await Terminal.opened(self.subject, self.keys[seat])
                samples.connects.append(took)

    async def _send(self, kind, terminal, keys, watchers):
        feature = self.subject.cursor if kind == "key" else self.subject.board
        waits = [Wait(each, perf_counter(), feature) for each in watchers]
        for wait in waits:
            wait.terminal.arrived.clear()
            wait.terminal.waits.append(wait)
        self.sent.append((kind, waits))
        terminal.chan.write(keys)
        async with asyncio.timeout(PATIENCE):
            for each in watchers:
                await each.arrived.wait()

    def tally(self, samples):
        for terminal in {wait.terminal for _, waits in self.sent for wait in waits}:
            terminal.read_answers()
        for kind, waits in self.sent:
            if not (times := [wait.took for wait in waits if wait.took is not None]):
                continue
            if kind == "key":
                samples.keys += times
                samples.key_bytes.append(waits[0].size)
            else:
                samples.moves.append(max(times))
        self.sent.clear()


async def run_load(tables, seconds, reconnects=False, timed=True):
    """Reading the screens is slow, so a last, long run can do without being `timed`."""
    samples, chance = Samples(), random.Random(len(tables))
    plays = [
        table.play(
            seconds,
            random.Random(chance.random()),
            range(index, seconds, len(tables)) if reconnects else (),
            samples,
        )
        for index, table in enumerate(tables)
    ]
    await asyncio.gather(*plays)
    await asyncio.sleep(1 if tables[0].subject.has_moves else 0.2)  # For the last frames.
    for table in tables if timed else ():
        table.tally(samples)
        await asyncio.sleep(0)  # Keepalives are still to be answered.
    return samples
