import asyncio

from bertha_core.hub.players.online import Inbox


async def test_a_change_that_is_not_urgent_can_be_taken_at_once_and_wakes_later():
    inbox = Inbox()
    inbox.mark_view(urgent=False)
    assert inbox.view_changed
    assert not inbox.arrived.is_set()
    async with asyncio.timeout(30):
        await inbox.arrived.wait()
