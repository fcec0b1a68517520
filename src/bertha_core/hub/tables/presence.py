"""Who is at a table right now. None of it is stored: a restart finds everyone disconnected."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bertha_core.hub.clock import Clock, Uptime
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.missed import MissedMessages
from bertha_core.hub.players.online import Inbox, Online
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.rulebooks import Rulebooks
from bertha_core.protocol.events import Message, Said
from bertha_core.protocol.views import AwayReason
from bertha_core.store.journal import Journal
from bertha_core.store.players import Holiday
from bertha_core.store.saved import Seat, TableState


@dataclass(frozen=True)
class Shared:
    """What every table is given: the disk, the players, the limits and the time."""

    journal: Journal
    roster: Roster
    limits: Limits
    timing: Timing
    clock: Clock
    uptime: Uptime
    online: Online
    missed: MissedMessages
    rulebooks: Rulebooks
    # The numbers that views carry, which only rise.
    seq: Iterator[int]
    holidays: dict[str, Holiday] = field(default_factory=dict)

    def holiday_at(self, seat: Seat) -> Holiday:
        """The holiday of whoever plays this person's seat."""
        return self.holidays.get(seat.person, Holiday())

    def holiday_ends(self, player: str) -> float | None:
        """The Unix time at which the player's holiday ends, if they are on one."""
        until = self.holidays.get(player, Holiday()).until
        return self.uptime.as_unix(until) if until > self.uptime.now() else None


class Absence(NamedTuple):
    """Why someone is away. `since` is Unix time, and only for showing."""

    reason: AwayReason
    since: float


class Presence:
    """Who is connected to one table, and who is away. By player id, since seats can move."""

    def __init__(self, shared: Shared, state: TableState) -> None:
        self.shared = shared
        self.inboxes: dict[str, Inbox] = {}
        # The uptime of each person's last sign of life here. Going is one too.
        self.heard: dict[str, float] = {}
        self._stored_at = state.updated
        self._absences: dict[str, Absence] = {}

    def arrive(self, player: str, inbox: Inbox) -> None:
        self.inboxes[player] = inbox
        self.touch(player)

    def depart(self, player: str, *, seated: bool) -> None:
        del self.inboxes[player]
        earlier = self._absences.get(player)
        self.forget(player)
        if seated:
            since = earlier.since if earlier else self.shared.clock.unix()
            self._absences[player] = Absence("disconnected", since)
            self.heard[player] = self.shared.uptime.now()

    def forget(self, player: str) -> None:
        """The player has no seat here any more, so they are not away from one."""
        self._absences.pop(player, None)
        self.heard.pop(player, None)

    def touch(self, player: str) -> bool:
        """Note a sign of life. True if the player was away until now."""
        self.heard[player] = self.shared.uptime.now()
        return self._absences.pop(player, None) is not None

    def mark_away(self, seat: Seat, reason: AwayReason) -> None:
        if (who := self.sitter(seat)) and who not in self._absences:
            self._absences[who] = Absence(reason, self.shared.clock.unix())

    def sitter(self, seat: Seat) -> str | None:
        """The player who is connected to this seat."""
        return seat.player if seat.player in self.inboxes else None

    def absence(self, seat: Seat) -> Absence | None:
        if who := self.sitter(seat):
            return self._absences.get(who)
        if not seat.player:
            return None
        return self._absences.get(seat.player, Absence("disconnected", self._stored_at))

    def last_active(self, seat: Seat) -> float:
        """The last sign of life from whoever is connected to this seat, or 0."""
        return self.heard.get(self.sitter(seat) or "", 0)

    def gone_at(self, seat: Seat) -> float:
        """The uptime from which a live table may decide without this seat, if it stays silent.

        Silence counts only as this run of the server has seen it.
        """
        heard = self.heard.get(seat.person, self.shared.uptime.at_start)
        return heard + self.shared.timing.dropped

    def is_gone(self, seat: Seat) -> bool:
        """Away, and for longer than a bad connection or a short turn clock can account for."""
        return self.absence(seat) is not None and self.gone_at(seat) <= self.shared.uptime.now()

    def connected(self, state: TableState) -> list[int]:
        return [index for index, seat in state.humans.items() if self.sitter(seat)]

    def present(self, state: TableState) -> list[int]:
        return [index for index, seat in state.humans.items() if not self.absence(seat)]

    def host(self, state: TableState) -> int | None:
        """The creator's seat. At a live table, another has their powers while they are gone."""
        creator = state.seat_of(state.creator)
        if creator is not None and (state.slow or not self.is_gone(state.humans[creator])):
            return creator
        here = self.present(state) or self.connected(state)
        return creator if creator in here or not here else here[0]

    def tell_all(self, message: Said | Message) -> None:
        for inbox in self.inboxes.values():
            inbox.put(message)
