"""The three servers that are measured, and how to tell from a screen that each has answered."""

import asyncio
import os
import pty
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from tests.support.json_client import JsonClient, new_key
from tests.support.server import Server, free_port


def row(screen, y):
    return "".join(screen.buffer[y][x].data for x in range(screen.columns))


class Subject:
    has_moves = False

    async def new_table(self):
        """Four players' keys, starting with that of the first to play."""
        return [new_key() for _ in range(4)]

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def memory(self):
        """Resident MiB of the process that holds the connections."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024

    def cpu(self, *, children=True):
        """Seconds used so far by all its threads, and perhaps its children's."""
        pids, seconds = [self.process.pid], 0
        for pid in pids:
            for thread in Path(f"/proc/{pid}/task").iterdir():
                seconds += int((thread / "schedstat").read_text().split()[0]) / 1e9
                if children:
                    pids += (thread / "children").read_text().split()
        return seconds

    def _wait_for_port(self):
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        raise SystemExit(f"{self.name} did not start")


class Floor(Subject):
    name = "echo"
    drawn = b"ready"

    def __init__(self):
        self.port = free_port()
        self.process = subprocess.Popen([sys.executable, "-m", "tests.bench.echo", str(self.port)])
        self._wait_for_port()

    def cursor(self, screen):
        return screen.cursor.x


class Peer(Subject):
    name = "peer"
    drawn = "2♥".encode()

    def __init__(self, program, folder):
        self.port = free_port()
        # It takes its colours from its own terminal, so it is given one with 256.
        self._pty = pty.openpty()
        env = {"PATH": os.environ["PATH"], "TERM": "xterm-256color"}
        command = [program, str(self.port), str(folder / "peer-key")]
        self.process = subprocess.Popen(command, stdout=self._pty[1], env=env)
        self._wait_for_port()

    def cursor(self, screen):
        """The highlight, in the last row of the cards."""
        return [screen.buffer[17][x].bg for x in range(screen.columns)]


class Bertha(Subject):
    name = "Big Bertha"
    drawn = b"stock"
    has_moves = True

    def __init__(self, folder):
        # Every connection comes from one address, which a real server would not allow.
        roomy = ("max-sessions", "max-per-address", "new-players-per-hour")
        flags = ["--backups=off", *(f"--{limit}=5000" for limit in roomy)]
        self.web_port, self._stall = free_port(), folder / "stall"
        watched = [sys.executable, "-m", "tests.bench.watched", str(self._stall)]
        self.server = Server(folder, *flags, f"--web-port={self.web_port}", bertha=watched).start()
        self.port, self.process = self.server.port, self.server.process

    def watch_loop(self):
        self.process.send_signal(signal.SIGUSR1)

    async def longest_stall(self):
        """In seconds, since `watch_loop`."""
        self.process.send_signal(signal.SIGUSR1)
        while not (self._stall.exists() and self._stall.read_text()):
            await asyncio.sleep(0.05)
        return float(self._stall.read_text())

    async def new_table(self):
        keys = await super().new_table()
        players = [await JsonClient.greeted(self.port, "Player", "play", key) for key in keys]
        code = (await players[0].do("create", seats=4))["table"]
        for player in players[1:]:
            await player.do("join", table=code)
        await players[0].do("start")
        first = players[0].view["turn"]
        for player in players:
            await player.do("prefs", set={"confirm": "never"})
            await player.close()
        return keys[first:] + keys[:first]

    def cursor(self, screen):
        """The mark over the hand. It comes in the same frame as all else that the key changes."""
        return [row(screen, y).find("▼") for y in range(15, 19)]

    def board(self, screen):
        """Every player's count of cards."""
        return [
            count for y in range(1, 16) for count in re.findall(r"(\d+) cards [─━]", row(screen, y))
        ]
