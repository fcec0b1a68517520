"""Declaring a holiday, which stops a player's clocks at all their slow tables."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from bertha_core.engine.refusal import Refusal
from bertha_core.store import holidays
from bertha_core.store.saved import Player

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub

_DAY = 86_400


async def declare(hub: Hub, player: Player, days: int) -> None:
    """From now, in place of any holiday under way. No days ends it."""
    shared = hub.shared
    last = shared.holidays.get(player.id, holidays.Holiday())
    holiday = last.followed_by(shared.uptime.now(), days * _DAY)
    await hub.journal.run(holidays.save, player.id, holiday)
    shared.holidays[player.id] = holiday
    for state in await hub.journal.open_tables(player.id):
        async with hub.locked(state.code) as table:
            if table:
                with suppress(Refusal):  # It is stored as due, so it works out its times again.
                    await table.save_anew()
                table.publish()
    shared.online.lobby_changed(only_for=[player.id])
