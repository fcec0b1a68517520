"""Telling each player, once, what happened to their games without them."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.online import Online
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tables import announcing
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol.events import Notice
from bertha_core.store import missed
from bertha_core.store.journal import Journal

if TYPE_CHECKING:
    from bertha_core.hub.session import Session


class MissedNews:
    """News stays stored until a front end takes it, so a connection that shows none loses none."""

    def __init__(self, journal: Journal, roster: Roster, online: Online, tasks: Tasks) -> None:
        self._journal, self._roster, self._online, self._tasks = journal, roster, online, tasks
        # Told, and not yet removed from the disk.
        self._told: set[int] = set()

    async def fetch(self, player: str) -> None:
        """Offer the player's news to each of their connections. The first to take it has it."""
        with suppress(Refusal):  # It is still stored, for their next visit.
            stored = await self._journal.run(missed.waiting_for, player)
            news = {number: each for number, each in stored.items() if number not in self._told}
            for session in self._online.sessions_of(player):
                session.inbox.offer(news)

    def fetch_soon(self, players: Iterable[str]) -> None:
        for player in set(players):
            if self._online.sessions_of(player):
                self._tasks.start(self.fetch(player))

    def take(self, session: "Session") -> list[Notice]:
        if not (news := session.inbox.missed) or not session.player_id:
            return []
        for each in (session, *self._online.sessions_of(session.player_id)):
            each.inbox.offer({})
        self._told.update(news)
        self._tasks.start(self.remove_told())
        return announcing.notices(news.values(), self._roster)

    async def remove_told(self) -> None:
        if told := frozenset(self._told):
            with suppress(Refusal):
                await self._journal.run(missed.remove, told)
                self._told -= told
