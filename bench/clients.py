"""The benchmarks' SSH clients: a program that speaks JSON lines, and a full-screen terminal."""

import asyncio
import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Self

import asyncssh
import pyte

PATIENCE_SECONDS = 60
COLUMNS, ROWS = 80, 24

Json = dict[str, Any]
# Reads from a screen the part that a key or a move should change.
Feature = Callable[[pyte.Screen], object]


def new_key() -> asyncssh.SSHKey:
    return asyncssh.generate_private_key("ssh-ed25519")


async def connect(port: int, key: asyncssh.SSHKey) -> asyncssh.SSHClientConnection:
    """Log in with the cipher that OpenSSH prefers, and a key exchange that both servers have."""
    return await asyncssh.connect(
        "127.0.0.1",
        port,
        username="play",
        client_keys=[key],
        known_hosts=None,
        agent_path=None,
        config=None,
        kex_algs=["curve25519-sha256@libssh.org"],
        encryption_algs=["chacha20-poly1305@openssh.com"],
    )


class Program:
    """A player who uses the JSON-lines protocol. `view` is the latest that it has read."""

    def __init__(
        self, conn: asyncssh.SSHClientConnection, process: asyncssh.SSHClientProcess[str]
    ) -> None:
        self._conn, self._process = conn, process
        self.view: Json = {}

    @classmethod
    async def greeted(cls, port: int, key: asyncssh.SSHKey) -> Self:
        conn = await connect(port, key)
        program = cls(conn, await conn.create_process("json"))
        await program.do("hello", name="Player")
        return program

    async def read(self) -> Json:
        async with asyncio.timeout(PATIENCE_SECONDS):
            message: Json = json.loads(await self._process.stdout.readline())
        if message.get("event") == "view":
            self.view = message["view"]
        return message

    async def do(self, do: str, **fields: object) -> Json:
        self._process.stdin.write(json.dumps({"do": do, **fields}) + "\n")
        while "event" in (reply := await self.read()):
            pass
        assert reply["ok"], reply
        return reply

    async def close(self) -> None:
        self._conn.close()
        await self._conn.wait_closed()


async def start_game(port: int, keys: list[asyncssh.SSHKey]) -> list[Program]:
    """Seat these players at a new table, in this order, and deal."""
    players = [await Program.greeted(port, key) for key in keys]
    code = (await players[0].do("create", seats=len(keys)))["table"]
    for player in players[1:]:
        await player.do("join", table=code)
    await players[0].do("start")
    return players


@dataclass(eq=False)
class Wait:
    """One screen's wait to show a key or a move. `seconds` stays None if it closed too soon."""

    feature: Feature
    sent_at: float
    seconds: float | None = None
    bytes_received: int = 0


class Terminal(asyncssh.SSHClientSession[bytes]):
    """Notes when output arrives. Emulating a screen is slow, so that is left until afterwards."""

    conn: asyncssh.SSHClientConnection
    chan: asyncssh.SSHClientChannel[bytes]

    def __init__(self) -> None:
        self.arrived = asyncio.Event()
        self.seconds_to_draw = 0.0
        self._output: list[tuple[float, bytes]] = []
        self._waits: deque[Wait] = deque()
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)

    @classmethod
    async def opened(
        cls, port: int, key: asyncssh.SSHKey, drawn: bytes, size: tuple[int, int] = (COLUMNS, ROWS)
    ) -> Self:
        """Connect, and wait until the output holds the text `drawn`."""
        terminal, began = cls(), perf_counter()
        terminal.conn = await connect(port, key)
        terminal.chan, _ = await terminal.conn.create_session(
            lambda: terminal, term_type="xterm-256color", term_size=size, encoding=None
        )
        async with asyncio.timeout(PATIENCE_SECONDS):
            while drawn not in b"".join(data for _, data in terminal._output):
                terminal.arrived.clear()
                await terminal.arrived.wait()
        terminal.seconds_to_draw = terminal._output[-1][0] - began
        return terminal

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._output.append((perf_counter(), data))
        self.arrived.set()

    def expect_change(self, feature: Feature) -> Wait:
        self.arrived.clear()
        self._waits.append(Wait(feature, perf_counter()))
        return self._waits[-1]

    def settle_waits(self) -> None:
        """Play the output so far, and note in each wait when its feature first changed."""
        waiting: dict[Wait, object] = {}
        for arrived_at, data in self._output:
            while self._waits and self._waits[0].sent_at < arrived_at:
                wait = self._waits.popleft()
                waiting[wait] = wait.feature(self._screen)
            self._stream.feed(data)
            for wait, before in list(waiting.items()):
                wait.bytes_received += len(data)
                if wait.feature(self._screen) != before:
                    wait.seconds = arrived_at - wait.sent_at
                    del waiting[wait]
        self._output.clear()
        if (waiting or self._waits) and not self.conn.is_closed():
            raise SystemExit("A key or a move never showed on a screen.")
