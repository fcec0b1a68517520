"""Making reviews, in a process of their own and in small pieces, so that nothing waits for one."""

import asyncio
from collections.abc import Awaitable

from bertha_core.bots import review
from bertha_core.bots.review import DealReview, GameReview
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.hub.inbox import Inbox
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.hub.tasks import Tasks, log_fault
from bertha_core.protocol.events import ANALYSED
from bertha_core.store import reviews
from bertha_core.store.journal import Journal
from bertha_core.store.record import record_of


class Reviewer:
    """Games that someone waits for come first. Then the rest, latest first, for the standings."""

    def __init__(self, journal: Journal, pool: ProcessPool, tasks: Tasks) -> None:
        self._journal, self._pool, self._tasks = journal, pool, tasks
        # One game for each connection, so that nobody can fill the queue.
        self._waiting: dict[Inbox, str] = {}
        self._failed: set[str] = set()
        self._work: asyncio.Task[None] | None = None

    def deal(self, view: View, names: tuple[str, ...]) -> Awaitable[DealReview]:
        return self._pool.run(review.review_deal, view, names)

    async def game(self, game: str, inbox: Inbox) -> GameReview | None:
        """The review if it has been made. If not, the inbox is told when it has."""
        if kept := await self._journal.browse(reviews.load, game):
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
        while True:
            unasked = await self._journal.browse(reviews.latest_unreviewed, set(self._failed))
            if not (game := next(iter(self._waiting.values()), unasked)):
                return
            try:
                if not await self._review(game):
                    continue
            except Exception as error:
                self._failed.add(game)
                if not isinstance(error, Refusal):
                    log_fault(f"the review of game {game}", error)
            for inbox in [inbox for inbox, wanted in self._waiting.items() if wanted == game]:
                del self._waiting[inbox]
                inbox.put(ANALYSED)

    async def _review(self, game: str) -> bool:
        """False if it gave way to a game that someone waits for."""
        if await self._journal.browse(reviews.load, game):
            return True
        if not (found := await self._journal.finished_game(game)):
            raise Refusal("no_such_game", "That game is damaged.")
        record = record_of(*found)
        seats, deals = len(record.names), []
        views = await self._pool.run_long(
            review.final_views, seats, record.rules, record.shuffler, record.steps
        )
        for view in views:
            if self._waiting and game not in self._waiting.values():
                return False
            deals.append(await self.deal(view, record.names))
        await self._journal.run(reviews.save, game, review.game_review(record.names, deals))
        return True
