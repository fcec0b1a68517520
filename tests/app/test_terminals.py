"""Clients of every kind, at one table."""

import re

import pytest

from bertha_core.protocol import requests as ask
from bertha_tui.app.screens.table import LiveTable
from tests.app.scenes import HANDS, OPENING, RULES, STOCK
from tests.support.screen import Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, RIGHT

TRUE, INDEXED, BASIC = rb"[34]8;2;", rb"[34]8;5;", rb"\x1b\[0(;1)?;(3|9)[0-7];"


def colours(client):
    return {kind for kind in (TRUE, INDEXED, BASIC) if re.search(kind, client.received)}


async def test_each_client_gets_its_own_colours_and_symbols(hub):
    await stacked_table(hub, (*HANDS, ""), STOCK, OPENING[:5], RULES)
    kinds = [
        ("Nana", "xterm-256color", {"COLORTERM": "truecolor"}, {TRUE}),
        ("Hector", "xterm", {}, {BASIC}),
        ("Flora", "screen-256color", {}, {INDEXED}),
        ("Angus", "vt100", {}, set()),
        ("Rita", "xterm-256color", {"NO_COLOR": "1"}, set()),
    ]
    for name, term, env, expected in kinds:
        client = Screen(hub, name, term=term, env=env)
        await client.until("stock")
        assert colours(client) == expected, term
        assert client.received.isascii() == (term == "vt100")
        assert ("arrows move" in client.text) == (term == "vt100")
        assert ("threw Ad" if term == "vt100" else "threw A♦") in client.text


async def test_the_servers_own_environment_does_not_count(hub, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    client = Screen(hub, term="linux")
    await client.until("name")
    assert colours(client) == {BASIC}
    assert b"\x1b]" not in client.received


async def test_choices_are_remembered(hub):
    me = Screen(hub, "key", user="nana")
    await me.until("K♥")
    await me.press("\t", "Kh")
    await me.press(ENTER + "s" + DOWN * 2 + RIGHT * 3, "‹ 16 ›")
    again = Screen(hub, "key")
    await again.press("s", "Kh")
    assert colours(again) == {BASIC}


async def test_live_resizing_down_to_too_small_and_back(hub):
    table, _ = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.until("have it")
    me.resize(250, 70)
    await me.until("This deal")
    me.resize(39, 19)
    await me.until(r"(?s)40 by 20.*39 by\s+19")
    me.type("d")
    me.resize(40, 20)
    await me.until("Press d or t")
    assert table.game.phase == "draw"
    me.resize(80, 24)
    fresh = Screen(hub, "Hector")
    await me.until(lambda _: len(me.hand) == 13)
    await fresh.until("Nana is playing")


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
async def test_wide_and_combining_names_keep_the_columns_straight(hub, size):
    await stacked_table(
        hub, [""] * 4, names=("Nana", "李小明李小明李小明", "Zoe\u0308 Q\u0303", "😀 Al")
    )
    me = Screen(hub, "Nana", size)
    await me.until("stock")
    edge = "╮" if size == (80, 24) else "0"
    rows = [y for y, row in enumerate(me.text.splitlines()) if re.search("李|Zo|Al", row)]
    assert me.screen.buffer[rows[0]][size[0] - 1].data == edge
    assert all(name in me.text for name in ("李小明", "Zoë", "😀 Al"))


async def test_a_client_that_is_behind_gets_one_frame_with_the_latest(hub):
    _, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me, witness = Screen(hub, "Nana"), Screen(hub, "Flora")
    await me.until("have it")
    me.waiting, sent = 100_000, len(me.received)
    for word in ("one", "two", "three", "four"):
        await hector.request(ask.Chat(word * 3))
        await witness.until(word * 3)
    assert len(me.received) == sent
    me.waiting = 0
    await me.until("fourfourfour")
    assert b"oneone" not in me.received


async def test_a_crash_is_one_sentence_and_touches_nobody_else(hub, monkeypatch, caplog):
    await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me, other = Screen(hub, "Nana"), Screen(hub, "Hector")
    await other.until("Nana is playing")

    async def broken(self, id):
        raise ValueError(f"the hand was {self.play.hand}")

    monkeypatch.setattr(LiveTable, "action_do", broken)
    await me.press("d", "Sorry, something went wrong")
    await other.until("Nana is away")
    assert me.status == 1
    assert b"\x1b[?1049l" in me.received
    assert "ValueError" in caplog.text
    assert "9c" not in caplog.text
    caplog.clear()


async def test_a_lone_escape_arrives_and_a_long_paste_is_refused(hub):
    await greeted(hub, "Nana", "key")
    me = Screen(hub, "key")
    await me.press("j", "table's code")
    await me.press("\x1b[200~" + "x" * 5000, "at most 2000 characters")
    await me.press("\x1b[201~\x1b", "Play now")


@pytest.mark.parametrize("emoji", ["❤️", "👨‍👩‍👧", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"])
async def test_an_emoji_goes_from_one_terminal_to_another_whole(hub, emoji):
    await stacked_table(hub, ["9s", "9h", "9d"])
    nana, hector = Screen(hub, "Nana"), Screen(hub, "Hector")
    nana.type(f"/{emoji} Hi" + ENTER)
    await hector.until(lambda _: emoji.encode() in hector.received)
