import asyncio
from time import monotonic

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_tui.terminal.input_reader import InputReader
from bertha_tui.terminal.keys import LATE_TAIL, Key, Paste
from bertha_tui.transport import connection as transport


def connected():
    login = transport.Login(Visitor("here"), term="xterm")
    connection = transport.Connection(None, login, Limits())
    return connection, InputReader(connection)


async def test_escape_alone_comes_after_a_wait_and_its_tail_is_no_key():
    connection, reader = connected()
    connection.feed(b"\x1b")
    assert await reader.read() == Key("escape")
    connection.feed(b"[Dx")
    connection.feed_eof()
    assert [await reader.read() for _ in range(3)] == [LATE_TAIL, Key.typed("x"), None]


async def test_a_busy_app_gets_keys_by_when_they_came_and_not_when_it_read_them(monkeypatch):
    connection, reader = connected()
    start = monotonic() - 60
    for seconds, data in ((0, b"\x1b"), (1, b"d"), (2, b"\x1b"), (2.05, b"d")):
        monkeypatch.setattr(transport, "monotonic", lambda seconds=seconds: start + seconds)
        connection.feed(data)
    keys = [await reader.read() for _ in range(3)]
    assert [key.name for key in keys] == ["escape", "d", "alt+d"]
    assert [key.time for key in keys] == [start, start + 1, start + 2.05]


async def test_an_unmarked_paste_that_is_too_long_is_skipped_whole_and_gives_no_key():
    connection, reader = connected()
    connection.feed(b"dx" * 10_000 + b"\x1b[")
    assert await reader.read() == Paste(None)
    connection.feed(b"s")
    assert await reader.read() == Key.typed("s")


async def test_keys_round_a_marked_paste_that_is_too_long_are_kept():
    connection, reader = connected()
    connection.feed(b"/\x1b[200~" + b"dx" * 10_000 + b"\x1b[201~s")
    assert [await reader.read() for _ in range(3)] == [Key.typed("/"), Paste(None), Key.typed("s")]


async def test_others_get_a_turn_between_keys_that_came_together():
    connection, reader = connected()
    connection.feed(b"ab")
    order = [await reader.read()]
    asyncio.get_running_loop().call_soon(order.append, "another's work")
    order.append(await reader.read())
    assert order == [Key.typed("a"), "another's work", Key.typed("b")]
