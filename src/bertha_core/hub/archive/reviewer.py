"""Making reviews, in a process of their own and a deal at a time, so that no move waits."""

import asyncio

from bertha_core.bots import review
from bertha_core.bots.review import DealReview, GameReview, final_views
from bertha_core.bots.review.stand_ins import own_part_of_deal, own_part_of_game
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.hub.archive.standings import Standings
from bertha_core.hub.players.online import Inbox
from bertha_core.hub.tasks import Tasks, log_fault
from bertha_core.hub.worker import Worker
from bertha_core.protocol.events import ANALYSED
from bertha_core.store import finished
from bertha_core.store.games import Damage, Stored, played
from bertha_core.store.journal import Journal
from bertha_core.store.record import Record, record_of


class Reviewer:
    """Reviews first the games that someone waits for, then the rest, for the standings."""

    def __init__(
        self, journal: Journal, worker: Worker, tasks: Tasks, standings: Standings
    ) -> None:
        self._journal, self._worker, self._tasks, self._standings = (
            journal,
            worker,
            tasks,
            standings,
        )
        # One game for each connection, so that nobody can fill the queue.
        self._waiting: dict[Inbox, str] = {}
        self._failed: set[str] = set()
        self._work: asyncio.Task[None] | None = None

    async def deal(self, game: str, view: View, names: tuple[str, ...]) -> DealReview:
        judged = await self._worker.run(review.review_deal, view, names)
        return own_part_of_deal(judged, await self._journal.browse(finished.moves_by_bot, game))

    async def game(self, game: str, inbox: Inbox) -> GameReview | None:
        """The review if it has been made. If not, the inbox is told when it has."""
        if kept := await self._journal.browse(finished.load_review, game):
            return kept
        if game in self._failed:
            self._failed.remove(game)
            raise Refusal("fault", "That game could not be reviewed just now. Try again.")
        self._waiting[inbox] = game
        self.start()
        return None

    def forget(self, inbox: Inbox) -> None:
        self._waiting.pop(inbox, None)

    def start(self) -> None:
        if self._work is None or self._work.done():
            self._work = self._tasks.start(self._review_all())

    async def _review_all(self) -> None:
        unasked = None
        while True:
            if not self._waiting and not unasked:
                unasked = await self._journal.browse(self._standings.take_unreviewed)
            if not (game := next(iter(self._waiting.values()), unasked)):
                return
            try:
                if not await self._review(game):
                    continue
            except Exception as error:
                self._note_failure(game, error)
            if game == unasked:
                unasked = None
            for inbox in [inbox for inbox, wanted in self._waiting.items() if wanted == game]:
                del self._waiting[inbox]
                inbox.put(ANALYSED)

    async def _review(self, game: str) -> bool:
        """Make and store a review. False if it gave way to a game that someone waits for."""
        journal = self._journal
        if await journal.browse(finished.load_review, game):
            return True
        rows = await journal.browse(finished.rows_of, game)
        names, deals = rows.state.names, []
        for view in await self._worker.run_long(_views_to_review, rows):
            if self._waiting and game not in self._waiting.values():
                return False
            deals.append(await self._worker.run(review.review_deal, view, names))
        by_bot = await journal.browse(finished.moves_by_bot, game)
        await journal.run(finished.save_review, game, own_part_of_game(names, deals, by_bot))
        return True

    def _note_failure(self, game: str, error: Exception) -> None:
        self._failed.add(game)
        if isinstance(error, Damage):
            self._journal.report_damage(game, error)
        elif not isinstance(error, Refusal):
            log_fault(f"the review of game {game}", error)


def _views_to_review(rows: Stored) -> list[View]:
    record = finished_record(rows)
    return final_views(len(record.names), record.rules, record.shuffler, record.steps)


def finished_record(rows: Stored) -> Record:
    """Play a finished game again, to make its record. It is slow, so a worker runs it."""
    return record_of(rows.state, played(rows).steps)
