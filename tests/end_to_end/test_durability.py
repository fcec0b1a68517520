"""A real server, over SSH: a disk with no room, a second server, and records."""

import asyncio
import resource
import subprocess

import pytest

from bertha_core.store.record_reader import read_record
from tests.support.json_client import JsonClient, connect, new_key
from tests.support.server import BERTHA, free_port


async def table_of_three(server, key=None, **create):
    people = [await JsonClient.greeted(server.port, "North", "play" if key else "guest", key)]
    people += [await JsonClient.greeted(server.port, name) for name in ("East", "West")]
    reply = await people[0].do("create", seats=3, pace=0, rules={"contracts": [1]}, **create)
    for person in people[1:]:
        await person.do("join", table=reply["table"])
    await people[0].do("cut", text="Mabou ♥")
    await people[0].do("start")
    for person in people:
        await person.until(lambda view: view["deal"])
    return people


async def export(server, game, user="guest", key=None):
    async with connect(server.port, user, key, password="") as conn:
        return await conn.run(f"export {game}")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
async def test_a_full_disk_refuses_the_move_and_play_goes_on_when_there_is_room(server):
    people = await table_of_three(server)
    mover = people[people[0].view["turn"]]
    before, pid = mover.view, server.process.pid
    roomy = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    # Room for part of the move, so that a torn write is left on the disk.
    room = (server.data / "bertha.sqlite3-wal").stat().st_size + 5000
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, roomy[1]))
    for _ in range(3):
        reply = await mover.ask("draw", **{"from": "stock"})
        assert (reply["ok"], reply["error"]) == (False, "storage")
        assert "disk is full or read-only" in reply["message"]
    assert (await mover.do("view"))["view"] == before
    await mover.do("chat", text="Is it just me?")

    resource.prlimit(pid, resource.RLIMIT_FSIZE, roomy)
    ending, *_ = await asyncio.gather(*(person.play() for person in people))
    server.stop()
    server.start()
    assert read_record((await export(server, ending["game"])).stdout).names[0] == "North"
    assert server.log.count("storage failed") == 1


async def test_a_second_server_on_the_same_data_is_refused(server):
    flags = ["--data", server.data, "--hostkeys", server.hostkeys, "--port", str(free_port())]
    command = [*BERTHA, "serve", "--host", "127.0.0.1", *flags]
    second = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "in use by another running Big Bertha" in second.stderr
    await table_of_three(server)


async def test_a_public_game_is_exported_to_anyone_once_it_is_over_and_verifies(server):
    people = await table_of_three(server)
    game, promised = people[0].view["game"], people[0].view["commitment"]
    for user in ("guest", people[0].hello["token"]):
        early = await export(server, game, user)
        assert (early.exit_status, early.stdout) == (1, "")
        assert "no finished game" in early.stderr
    await asyncio.gather(*(person.play() for person in people))

    record = await export(server, game.lower())
    command = [*BERTHA, "replay", "-", "--verify"]
    verdict = subprocess.run(command, input=record.stdout, capture_output=True, text=True)
    assert (record.exit_status, verdict.returncode) == (0, 0)
    winners = " and ".join(people[seat].hello["name"] for seat in people[0].view["winners"])
    for fact in (promised, "Mabou ♥", f"Won by {winners}."):
        assert fact in verdict.stdout


async def test_a_private_game_is_exported_only_to_its_players(server):
    key = new_key()
    people = await table_of_three(server, key, private=True)
    watcher = await JsonClient.greeted(server.port, "South")
    await watcher.do("watch", table=people[0].view["table"])
    ending, *_ = await asyncio.gather(*(person.play() for person in people))
    game = ending["game"]

    for login in [("play", key), (people[1].hello["token"], None)]:
        assert read_record((await export(server, game, *login)).stdout).game == game
    unknown = await export(server, "X" * 12)
    for login in [("guest", None), ("North", new_key()), (watcher.hello["token"], None)]:
        denied = await export(server, game, *login)
        assert (denied.exit_status, denied.stdout, denied.stderr) == (1, "", unknown.stderr)
