"""The stream itself: order, ids, limits, and clients that are slow or are terminals."""

import json
import subprocess

from tests.support.json_client import JsonClient
from tests.support.server import Server
from tests.support.terminal import PATIENCE, Terminal, ssh


def piped(server, script):
    command = ssh(server.port, "guest", "json", flags=["-oBatchMode=yes"])
    done = subprocess.run(command, input=script, capture_output=True, timeout=PATIENCE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_one_reply_each_in_order_with_its_id_after_its_view(server):
    script = [
        b'\xef\xbb\xbf{"do": "view", "id": 0}',
        b'{"do": "hello", "name": "Piped", "id": "a"}',
        b"",
        b'{"do": "create", "id": null}',
        b'{"do": "fly", "id": {"n": [1]}}',
        b"\xff\xfe",
        b'{"do": "chat", "text": "' + b"x" * 200_000 + b'"}',
        b'{"do": "add_bot"}',
        b'{"do": "chat", "text": "bye", "id": 2.5}',
    ]
    lines = piped(server, b"\r\n".join(script))
    assert [(each.get("event") or each.get("error"), each.get("id", "-")) for each in lines] == [
        ("hello_first", 0),
        (None, "a"),
        ("view", "-"),
        (None, None),
        ("unknown_request", {"n": [1]}),
        ("bad_json", "-"),
        ("too_long", "-"),
        ("view", "-"),
        (None, "-"),
        ("chat", "-"),
        (None, 2.5),
    ]
    assert lines[2]["view"]["seq"] < lines[7]["view"]["seq"]


def test_a_flood_is_slowed_and_none_of_it_lost(server):
    script = "".join(json.dumps({"do": "view", "id": number}) + "\n" for number in range(600))
    assert [reply["id"] for reply in piped(server, script.encode())] == list(range(600))


def test_typed_in_a_terminal(server):
    with Terminal(ssh(server.port, "guest", "json", flags=["-t"]), (200, 24)) as terminal:
        terminal.type('{"do": "hello", "name": "Typed"}\r')
        terminal.wait_for('"protocol":1')
        terminal.type('{"do": "view"}\r')
        terminal.wait_for('(?m)^{"ok":false,"error":"no_table"')
        terminal.type("\x03")
        assert terminal.wait_for_exit() == 0


async def test_a_slow_reader_misses_views_but_not_the_latest(server, greet):
    ann = await greet()
    code = (await ann.do("create"))["table"]
    slow = await JsonClient.open(server.port, window=4096)
    await slow.do("hello", name="Slow")
    await slow.do("watch", table=code)

    changes = 300
    for pace in range(1, changes + 1):
        await ann.do("configure", pace=pace)
    paces = []
    while slow.view["pace"] != changes:
        if view := (await slow.read()).get("view"):
            paces.append(view["pace"])
    assert paces == sorted(paces)
    assert len(paces) < changes / 2
    await slow.close()


async def test_a_full_server_and_a_stopping_one_say_why(tmp_path):
    with Server(tmp_path, "--max-sessions", "1") as server:
        ann = await JsonClient.greeted(server.port, "Ann")
        bob = await JsonClient.open(server.port)
        assert (await bob.ask("hello", name="Bob"))["error"] == "full"
        assert (await bob.ask("view"))["error"] == "hello_first"
        server.process.terminate()
        await ann.event("farewell", code="stopping")
