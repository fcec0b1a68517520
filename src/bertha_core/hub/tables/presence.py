"""Who is at a table right now. None of it is stored: a restart finds everyone disconnected."""

from time import monotonic, time
from typing import NamedTuple

from bertha_core.hub.inbox import Inbox
from bertha_core.protocol.events import Message
from bertha_core.protocol.views import AwayReason
from bertha_core.store.saved import Seat, TableState


class Absence(NamedTuple):
    reason: AwayReason
    since: float


class Presence:
    """Keyed by player id, so it holds while seats are renumbered before the start."""

    def __init__(self, state: TableState) -> None:
        self.inboxes: dict[str, Inbox] = {}
        self._stored_at = state.updated
        self._absences: dict[str, Absence] = {}
        self._active: dict[str, float] = {}

    def arrive(self, player: str, inbox: Inbox) -> None:
        self.inboxes[player] = inbox
        self.touch(player)

    def depart(self, player: str, *, seated: bool) -> None:
        del self.inboxes[player]
        self._active.pop(player, None)
        earlier = self._absences.pop(player, None)
        if seated:
            self._absences[player] = Absence("disconnected", earlier.since if earlier else time())

    def forget(self, player: str) -> None:
        """The player has no seat here any more, so they are not away from one."""
        self._absences.pop(player, None)

    def touch(self, player: str) -> bool:
        """Note a sign of life. True if the player was away until now."""
        self._active[player] = monotonic()
        return self._absences.pop(player, None) is not None

    def mark_away(self, seat: Seat, reason: AwayReason) -> None:
        if (who := self.sitter(seat)) and who not in self._absences:
            self._absences[who] = Absence(reason, time())

    def sitter(self, seat: Seat) -> str | None:
        """The player who is connected to this seat."""
        return next((who for who in seat.people if who in self.inboxes), None)

    def absence(self, seat: Seat) -> Absence | None:
        if who := self.sitter(seat):
            return self._absences.get(who)
        times = [self._absences[who].since for who in seat.people if who in self._absences]
        return Absence("disconnected", max(times, default=self._stored_at)) if seat.player else None

    def last_active(self, seat: Seat) -> float:
        return self._active.get(self.sitter(seat) or "", 0)

    def connected(self, state: TableState) -> list[int]:
        return [index for index, seat in state.humans.items() if self.sitter(seat)]

    def present(self, state: TableState) -> list[int]:
        return [index for index, seat in state.humans.items() if not self.absence(seat)]

    def host(self, state: TableState) -> int | None:
        """The creator's seat; while the creator is away, their powers are on loan."""
        creator, here = state.seat_of(state.creator), self.present(state) or self.connected(state)
        return creator if creator in here or not here else here[0]

    def tell_all(self, message: Message) -> None:
        for inbox in self.inboxes.values():
            inbox.put(message)
