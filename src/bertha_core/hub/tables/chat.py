"""A table's chat: who may read each line, and who has."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import ChatLine
from bertha_core.store import games
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player, Seat, TableState


class TableChat:
    def __init__(self, state: TableState, stored: Iterable[games.StoredChat]) -> None:
        self._lines = deque(stored, maxlen=games.CHAT_LINES_KEPT)
        # Lines that were read may since have been forgotten, and their numbers must not return.
        read = [seat.chat_read for seat in state.humans.values()]
        self.latest = max([0, *read, *(line.number for line in self._lines)])
        self._saved = self.latest
        self._read: dict[str, int] = {}
        self._listeners: dict[int, frozenset[str]] = {}

    def lines_for(self, player: str, state: TableState) -> tuple[ChatLine, ...]:
        """All of it for someone with a seat. For a watcher, what was said while they watched."""
        return tuple(
            ChatLine(line.name, line.text, line.at)
            for line in self._lines
            if player in state.people or player in self._listeners.get(line.number, ())
        )

    def mark_read(self, player: str) -> None:
        """Note that the player has seen it all. Done at a move and on going, not at each line."""
        self._read[player] = self.latest

    def read_at(self, seat: Seat) -> int:
        """The number of the last line that this seat's player is known to have been shown."""
        return max(seat.chat_read, self._read.get(seat.person, 0))

    def count_after(self, number: int) -> int:
        return sum(line.number > number for line in self._lines)

    def add(self, player: Player, text: str, at: float, listeners: Iterable[str]) -> None:
        self.latest += 1
        self._listeners[self.latest] = frozenset(listeners)
        self._listeners.pop(self.latest - games.CHAT_LINES_KEPT, None)
        self._lines.append(games.StoredChat(self.latest, player.id, player.name, text, at))

    async def save(self, journal: Journal, game: str) -> None:
        """Store new lines. If the disk is full they wait for a later try, so people can talk."""
        if self._saved < self.latest:
            with suppress(Refusal):
                if unsaved := [line for line in self._lines if line.number > self._saved]:
                    await journal.run(games.add_chat, game, unsaved)
                self._saved = self.latest

    def forget(self, player: str) -> None:
        kept = [line for line in self._lines if line.player != player]
        self._lines = deque(kept, maxlen=games.CHAT_LINES_KEPT)
