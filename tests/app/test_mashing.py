"""A cat on the keyboard, at a real table. The hub fixture fails the test on any logged fault."""

import asyncio
import random

import pytest

from bertha_core.protocol import requests as ask
from tests.app.scenes import HANDS, OPENING, RULES, STOCK
from tests.support.screen import Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, LEFT, RIGHT, UP

KEYS = [*"dtxyllmawuoghsvcbnzrikpjef1123K?<>/\t   ", *[ENTER, LEFT, RIGHT, UP, DOWN] * 3]
KEYS += ["\x1b[H", "\x1b[F", "\x1b[6~", "\x7f", "\x0c", "李", ESC, ESC, ESC, "\x1b[<65;9;9M"]


class Blind(Screen):
    def write(self, data):
        self._changed.set()


@pytest.mark.parametrize("seed", range(6))
async def test_no_keys_clicks_or_sizes_break_the_app(hub, monkeypatch, seed):
    monkeypatch.setattr("bertha_tui.app.gestures.REPEAT_SECONDS", 0)
    chance = random.Random(seed)
    if seed % 2:
        rules = RULES | {"swap_twos": True}
        _, (_, *others) = await stacked_table(hub, HANDS, STOCK, OPENING, rules)
        for other in others:
            await other.request(ask.Leave())
    else:
        await greeted(hub, "Nana", "Nana")
    for _ in range(8):
        columns, rows = chance.choice([(40, 20), (61, 25), (80, 24), (120, 36), (250, 70)])
        me = Blind(hub, "Nana", (columns, rows))
        for _ in range(60):
            click = f"\x1b[<0;{chance.randint(1, columns)};{chance.randint(1, rows)}M"
            me.type(click if chance.random() < 0.2 else chance.choice(KEYS))
        me.connection.feed_eof()
        await asyncio.wait_for(me.task, 60)
        assert me.status == 0
