"""A table's chat, as it is kept in memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import ChatLine
from bertha_core.store import chat
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player, Seat, TableState


class Chat:
    def __init__(self, state: TableState, stored: Iterable[chat.Line]) -> None:
        self._lines = deque(stored, maxlen=chat.LINES_KEPT)
        # Lines that were read may since have been forgotten, and their numbers must not return.
        read = [seat.chat_read for seat in state.humans.values()]
        self.latest = max([0, *read, *(line.number for line in self._lines)])
        self._saved = self.latest
        self._read: dict[str, int] = {}

    def __iter__(self) -> Iterator[ChatLine]:
        return (ChatLine(line.name, line.text, line.at) for line in self._lines)

    def __getitem__(self, index: int) -> ChatLine:
        return list(self)[index]

    def mark_read(self, player: str) -> None:
        """Done at a move and on going, so that a line of chat costs one small write."""
        self._read[player] = self.latest

    def read_at(self, seat: Seat) -> int:
        """The number of the last line that this seat's player is known to have been shown."""
        return max(seat.chat_read, *(self._read.get(who, 0) for who in seat.people))

    def count_after(self, number: int) -> int:
        return sum(line.number > number for line in self._lines)

    def add(self, player: Player, text: str, at: float) -> None:
        self.latest += 1
        self._lines.append(chat.Line(self.latest, player.id, player.name, text, at))

    async def save(self, journal: Journal, game: str) -> None:
        """People need to talk most when the disk is full, so a line then waits for a later try."""
        if self._saved < self.latest:
            with suppress(Refusal):
                if unsaved := [line for line in self._lines if line.number > self._saved]:
                    await journal.run(chat.add, game, unsaved)
                self._saved = self.latest

    def forget(self, player: str) -> None:
        kept = [line for line in self._lines if line.player != player]
        self._lines = deque(kept, maxlen=chat.LINES_KEPT)
