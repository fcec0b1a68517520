"""A client that is over its share of the CPU waits, and can still leave."""

import asyncio

from bertha_core.hub.rate import Bucket, Pacer
from tests.server.helpers import eventually
from tests.support.clock import FakeClock
from tests.support.screen import Screen


async def test_a_terminal_over_its_share_is_not_drawn_and_can_still_leave(hub):
    me = Screen(hub)
    me.connection.share.charge(1000)
    await eventually(lambda: me.connection.on_resize)
    me.connection.lose()
    await me.task
    assert b"name" not in me.received
    assert not hub.online.visits


async def test_those_who_keep_opening_screens_wait_in_one_line():
    clock = FakeClock()
    pacer = Pacer(2, 8, Bucket(1, 0.5, clock), clock)
    for key in ("Ann", "Ann", "Bob", "Bob", "Ann"):
        await pacer.wait(key)
    again = asyncio.ensure_future(pacer.wait("Bob"))
    await pacer.wait("Cy")
    await asyncio.sleep(0)
    assert not again.done()
    clock.advance(2)
    await again
