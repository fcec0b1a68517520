"""What every table shares."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bertha_core.hub.clock import Clock, Uptime
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.online import Online
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tables.missed_news import MissedNews
from bertha_core.store.holidays import Holiday
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Seat

if TYPE_CHECKING:
    from bertha_core.hub.tables.calls import Observer


@dataclass(frozen=True)
class Shared:
    journal: Journal
    roster: Roster
    limits: Limits
    timing: Timing
    clock: Clock
    uptime: Uptime
    online: Online
    missed: MissedNews
    seq: Iterator[int]
    holidays: dict[str, Holiday] = field(default_factory=dict)
    observers: list["Observer"] = field(default_factory=list)

    def holiday_at(self, seat: Seat) -> Holiday:
        """That of whoever plays this person's seat."""
        return self.holidays.get(seat.people[-1], Holiday())

    def holiday_ends(self, player: str) -> float | None:
        """In Unix time, if the player is on holiday."""
        until = self.holidays.get(player, Holiday()).until
        return self.uptime.as_unix(until) if until > self.uptime.now() else None
