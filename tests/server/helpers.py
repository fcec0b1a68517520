"""What the server's tests share."""

import asyncio
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from bertha_tui.cli import main
from bertha_tui.transport.ssh.hostkey import host_key
from tests.support.json_client import PATIENCE, JsonClient, asyncssh
from tests.support.server import NO_SETTINGS, bertha

# Two hands, because a bot can win a game of one before anyone else has had a turn.
SHORT_GAME = {"contracts": [1, 2]}
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.sqlite3"


def cli(*arguments, env=None, **options):
    """A command run in this process, which saves a second of imports each time."""
    words = [str(each) for each in arguments]
    # On a thread, because a command may start an event loop while the test's own is running.
    with patch.dict(os.environ, NO_SETTINGS | (env or {})), ThreadPoolExecutor(1) as thread:
        invoked = thread.submit(CliRunner().invoke, main, words, catch_exceptions=False, **options)
        return invoked.result()


def admin(server, *arguments, ok=True):
    done = cli("admin", "--data", server.data, "--hostkeys", server.hostkeys, *arguments)
    assert (done.exit_code == 0) == ok, done.output
    return done.output


def listed(server, what):
    return json.loads(admin(server, what, "--json"))


async def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.02)


async def seated(server, name, user="guest", key=None, **hello):
    """A player holding cards at a table of bots, with the next move theirs."""
    player = await JsonClient.greeted(server.port, name, user, key, **hello)
    await player.do("create", seats=3, rules=SHORT_GAME, pace=0)
    await player.do("start")
    await player.until(lambda _: player.next_request())
    return player


class Cable:
    """A network between a client and the server, whose two directions can be cut silently."""

    def __init__(self, port):
        self.up, self.down = asyncio.Event(), asyncio.Event()
        self.up.set()
        self.down.set()
        self._server_port, self._tasks, self._writers = port, [], []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for task in self._tasks:
            task.cancel()
        for writer in self._writers:
            writer.transport.abort()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _join(self, near_in, near_out):
        far_in, far_out = await asyncio.open_connection("127.0.0.1", self._server_port)
        self._writers += [near_out, far_out]
        for ends in ((near_in, far_out, self.up), (far_in, near_out, self.down)):
            self._tasks.append(asyncio.create_task(self._carry(*ends)))

    async def _carry(self, reader, writer, whole):
        while data := await reader.read(65_536):
            await whole.wait()
            writer.write(data)
            await writer.drain()
        writer.close()


def line_for(key):
    return key.export_public_key().decode()


async def gets_in(server, key, **hello):
    try:
        visitor = await JsonClient.open(server.port, "play", key)
    except asyncssh.PermissionDenied:
        return False
    reply = await visitor.ask("hello", name="Cousin", **hello)
    await visitor.close()
    return reply["ok"]


def failed_start(server, *flags, **options):
    """A start that must be refused."""
    where = ["--data", server.data, "--hostkeys", server.hostkeys]
    done = bertha("serve", "--host", "127.0.0.1", "--port", 0, *where, *flags, **options)
    assert done.returncode and "Traceback" not in done.stderr, done.stderr
    return done


def with_version_1_games(server):
    """The folders as the released server left them."""
    server.data.mkdir(parents=True)
    shutil.copy(VERSION_1, server.data / "bertha.sqlite3")
    (server.data / "bertha.sqlite3").chmod(0o600)
    host_key(server.hostkeys)
    return server
