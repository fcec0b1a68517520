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
