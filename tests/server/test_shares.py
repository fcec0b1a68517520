"""A client cannot get more of the CPU by connecting again."""

import asyncio
from types import SimpleNamespace

import pytest

from bertha_core.hub.players.auth import Visitor
from bertha_tui.server.serve import _Connections
from bertha_tui.transport.connection import Connection, Login
from tests.server.helpers import eventually
from tests.support.screen import Screen, greeted

HOME, AWAY = "192.0.2.1", "192.0.2.2"


@pytest.mark.parametrize(
    ("first", "second", "owes"),
    [
        (Visitor(HOME, "Nana"), Visitor(AWAY, "Nana"), True),
        (Visitor(HOME, "Nana"), Visitor(HOME, "Hector"), False),
        (Visitor(HOME, "Nana"), Visitor(HOME), False),
        (Visitor(HOME, "a new key"), Visitor(HOME, "another new key"), True),
        (Visitor(HOME), Visitor(HOME, "Nana"), False),
        (Visitor(HOME), Visitor(AWAY), False),
    ],
)
async def test_a_debt_follows_a_player_or_else_an_address(hub, first, second, owes):
    for name in ("Nana", "Hector"):
        await greeted(hub, name, name)
    no_gc = SimpleNamespace(connection_opened=lambda: None, connection_ended=lambda: None)
    accept = _Connections(hub, no_gc)
    earlier, meanwhile, later = (
        Connection(None, Login(each), hub.limits) for each in (first, second, second)
    )
    accept(earlier)
    earlier.share.charge(1000)
    accept(meanwhile)
    assert not await must_wait(meanwhile.share)
    earlier.lose()
    accept(later)
    assert await must_wait(later.share) == owes


async def must_wait(share):
    resting = asyncio.create_task(share.rest())
    await asyncio.sleep(0)
    return resting.cancel()


async def test_a_terminal_in_debt_is_not_drawn_and_can_still_leave(hub):
    me = Screen(hub)
    me.connection.share.charge(1000)
    await eventually(lambda: me.connection.on_resize)
    me.connection.lose()
    await me.task
    assert b"name" not in me.received
    assert not hub.sessions
