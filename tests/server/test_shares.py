"""A client that is over its share of the CPU waits, and can still leave."""

from tests.server.helpers import eventually
from tests.support.screen import Screen


async def test_a_terminal_over_its_share_is_not_drawn_and_can_still_leave(hub):
    me = Screen(hub)
    me.connection.share.charge(1000)
    await eventually(lambda: me.connection.on_resize)
    me.connection.lose()
    await me.task
    assert b"name" not in me.received
    assert not hub.online.visits
