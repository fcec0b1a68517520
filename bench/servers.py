"""The two servers that are measured, and how to tell from a screen that each has answered."""

import os
import pty
import re
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

import asyncssh
import pyte

from bench.clients import Terminal, new_key, start_game


class Server(ABC):
    """A server's process on loopback. It runs for the length of a `with` block."""

    # Text that is on the screen once the table is drawn.
    drawn: bytes
    _process: subprocess.Popen[bytes]

    def __init__(self) -> None:
        self.port = _free_port()
        # Under the home folder, because /tmp is often in memory, where an fsync costs nothing.
        self._scratch = tempfile.TemporaryDirectory(prefix=".bertha-bench-", dir=Path.home())
        self._folder = Path(self._scratch.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.wait()
        self._scratch.cleanup()

    @abstractmethod
    async def new_table(self) -> list[asyncssh.SSHKey]:
        """Four players' keys, starting with that of the first to play."""

    @abstractmethod
    def cursor(self, screen: pyte.Screen) -> object:
        """The part of the screen that an arrow key changes."""

    async def open_terminal(self, key: asyncssh.SSHKey) -> Terminal:
        return await Terminal.opened(self.port, key, self.drawn)

    def memory_mib(self) -> float:
        """Resident memory of the process that holds the connections."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024

    def cpu_seconds(self) -> float:
        """CPU used so far by all its threads and child processes."""
        pids, nanoseconds = [str(self._process.pid)], 0
        for pid in pids:
            for thread in Path(f"/proc/{pid}/task").iterdir():
                nanoseconds += int((thread / "schedstat").read_text().split()[0])
                pids += (thread / "children").read_text().split()
        return nanoseconds / 1e9

    def _wait_for_port(self, port: int) -> None:
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.05)
        raise SystemExit(f"The server did not start: {self._process.args!r}")


class Peer(Server):
    """A still card table with a cursor and no game, started as `PROGRAM PORT HOSTKEY`."""

    drawn = "2♥".encode()

    def __init__(self, program: Path) -> None:
        super().__init__()
        # It takes its colours from its own terminal, so it is given one with 256.
        _, terminal = pty.openpty()
        env = {"PATH": os.environ["PATH"], "TERM": "xterm-256color"}
        command = [str(program.resolve()), str(self.port), str(self._folder / "key")]
        self._process = subprocess.Popen(command, stdout=terminal, env=env)
        self._wait_for_port(self.port)

    async def new_table(self) -> list[asyncssh.SSHKey]:
        return [new_key() for _ in range(4)]

    def cursor(self, screen: pyte.Screen) -> object:
        """The highlight, in the last row of the cards."""
        return [screen.buffer[17][x].bg for x in range(screen.columns)]


class Bertha(Server):
    """`bertha serve`, with its journal on disk and its web port open."""

    drawn = b"stock"

    def __init__(self) -> None:
        super().__init__()
        self.web_port = _free_port()
        command = [sys.executable, "-m", "bertha_tui", "serve", "--host=127.0.0.1", "--open"]
        command += [f"--port={self.port}", f"--web-port={self.web_port}", "--backups=off"]
        command += [f"--data={self._folder / 'data'}", f"--hostkeys={self._folder / 'keys'}"]
        # Every connection comes from one address, which a real server would not allow.
        for limit in ("max-sessions", "max-per-address", "new-players-per-hour"):
            command.append(f"--{limit}=5000")
        env = os.environ | {"BERTHA_CONFIG": os.devnull}
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, env=env)
        self._wait_for_port(self.port)
        self._wait_for_port(self.web_port)

    async def new_table(self) -> list[asyncssh.SSHKey]:
        keys = [new_key() for _ in range(4)]
        players = await start_game(self.port, keys)
        first: int = players[0].view["turn"]
        for player in players:
            await player.do("prefs", set={"confirm": "never"})
            await player.close()
        return keys[first:] + keys[:first]

    def cursor(self, screen: pyte.Screen) -> object:
        """The mark over the hand. It comes in the same frame as all else that the key changes."""
        return [_row(screen, y).find("▼") for y in range(15, 19)]

    def card_counts(self, screen: pyte.Screen) -> object:
        """The part of the screen that a move changes: how many cards each player holds."""
        return re.findall(r"(\d+) cards [─━]", "\n".join(_row(screen, y) for y in range(1, 16)))

    def faults(self) -> list[str]:
        """The lines of the log that report a fault or a dropped connection."""
        log = (self._folder / "log").read_text()
        return re.findall(r".*(?:fault in|Traceback|dropped).*", log)


def _row(screen: pyte.Screen, y: int) -> str:
    return "".join(screen.buffer[y][x].data for x in range(screen.columns))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
