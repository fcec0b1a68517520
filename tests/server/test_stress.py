"""One ordinary table, on a server with little memory, among clients that go past every limit."""

import asyncio
import re

from tests.server import nuisances
from tests.server.nuisances import ESCAPES, MARKUP
from tests.support.json_client import JsonClient
from tests.support.server import SEEDED
from tests.support.terminal import Terminal, need, ssh

MEMORY_CAP = 256 * 2**20
INJECTED = (b"\x1b]0;", b"\x1b[6n", b"\x1bP", "\x9b".encode(), "\u202e".encode())


async def test_a_table_finishes_its_game_among_nuisances(serve):
    capped = [need("prlimit"), f"--data={MEMORY_CAP}", *SEEDED]
    server = serve("--stall-seconds", 3, bertha=capped)
    names = ("North", "East", f"{MARKUP}\x1b[6n\x9b\u202e")
    players = [await JsonClient.greeted(server.port, name) for name in names]
    table = (await players[0].do("create", seats=3, rules={"preset": "quick"}))["table"]
    for player in players[1:]:
        await player.do("join", table=table)
    await players[0].do("start")
    one_at_a_time = asyncio.Lock()

    async def play():
        async with one_at_a_time:
            for player in players:
                await player.do("view")
            mover = next(player for player in players if player.next_request())
            await mover.do(**mover.next_request())

    with (
        Terminal(ssh(server.port, "ann", table, flags=["-t"]), size=(160, 48)) as screen,
        Terminal(ssh(server.port, "bo", "text", table, flags=["-t"]), size=(160, 48)) as text,
    ):
        for watcher in (screen, text):
            watcher.wait_for("What is your name")
            watcher.type("\r")
            watcher.wait_for("North")

        async def markup_and_escapes():
            await players[2].do("chat", text=f"{MARKUP}[@click=app.quit]{ESCAPES} one")
            async with nuisances.window(server, command=table) as client:
                await client.until(b"What is your name")
                client.type(f"\x1b[200~[b]{MARKUP}\x1b[6n\x1b[201~\r")
                await client.until(b"North")
                client.type(f"/\x1b[200~{MARKUP}{ESCAPES} two\x1b[201~\r")
                await play()
                for watcher in (screen, text):
                    for line in ("one", "two"):
                        await asyncio.to_thread(
                            watcher.wait_for, rf"(?s){re.escape(MARKUP)}.*6n.*{line}"
                        )

        async with asyncio.TaskGroup() as all_at_once:
            all_at_once.create_task(markup_and_escapes())
            for nuisance in nuisances.ALL:
                all_at_once.create_task(nuisance(server, play))
        views = await asyncio.gather(*(player.play() for player in players))

        assert all(view["winners"] for view in views)
        for watcher in (screen, text):
            watcher.wait_for(r"\bwins?\b|\bwon\b")
            assert not [sequence for sequence in INJECTED if sequence in watcher.received]
    assert server.stop() == 0
    assert all(line.isprintable() for line in server.log.split("\n"))
