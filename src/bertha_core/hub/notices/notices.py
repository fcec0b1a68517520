"""Puts each table's reasons for notices into the outbox, and runs a delivery for each route."""

import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import Clock
from bertha_core.hub.notices import wording
from bertha_core.hub.notices.delivery import Delivery
from bertha_core.hub.notices.sender import Sender
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tables.waiting import NoticeReason, NoticeReasons
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol.views import Route
from bertha_core.store import outbox
from bertha_core.store.games import Write
from bertha_core.store.journal import Journal
from bertha_core.store.outbox import QueuedNotice, Quota

# However often a player is nudged at a live table, they are sent one notice of it in this long.
_NUDGE_SECONDS = 600


class Notices:
    """The observer of every table. Notices wait in the outbox until `sending` is entered."""

    def __init__(
        self,
        journal: Journal,
        roster: Roster,
        tasks: Tasks,
        clock: Clock,
        new_delivery: Callable[[Route, Sender], Delivery],
    ) -> None:
        self.senders: Mapping[Route, Sender] = {}
        self._journal, self._roster, self._tasks = journal, roster, tasks
        self._clock, self._new_delivery = clock, new_delivery
        self._deliveries: dict[Route, Delivery] = {}
        self._asking: dict[str, set[tuple[str, str]]] = {}

    @asynccontextmanager
    async def sending(self, senders: Mapping[Route, Sender]) -> AsyncIterator[None]:
        self.senders = senders
        self._deliveries = {route: self._new_delivery(route, senders[route]) for route in senders}
        async with AsyncExitStack() as stack:
            for delivery in self._deliveries.values():
                await stack.enter_async_context(delivery.running(self._tasks))
            yield

    async def status(self) -> dict[str, str]:
        """A line on each route, for the host."""
        deliveries = self._deliveries.items()
        return {f"notices by {route}": await each.status() for route, each in deliveries}

    async def queue(self, player: str, kind: outbox.NoticeKind) -> None:
        """Send a player something that comes from no table."""
        item = QueuedNotice(player, "", kind, secrets.token_hex(8), self._clock.unix())
        await self._journal.run(outbox.add, [item])
        self.wake()

    async def spend(self, quotas: Sequence[Quota]) -> Quota | None:
        """Count a mailed code against these, unless one is used up: then gives that one."""
        return await self._journal.run(outbox.count_mailed_code, quotas, self._clock.unix())

    def are_failing(self, player: str) -> bool:
        return any(player in delivery.failing for delivery in self._deliveries.values())

    def wake(self) -> None:
        for delivery in self._deliveries.values():
            delivery.wake()

    # The methods of `tables.waiting.Observer`.

    def reaches(self, player: str) -> bool:
        known = self._roster.get(player)
        return bool(known and known.contact and known.contact.route in self.senders)

    def writes(self, table: NoticeReasons) -> Sequence[Write]:
        queued = self._queued_for(table)
        if self._note_asking(table.game, queued) or queued:
            self.wake()  # A delivery's read of the outbox queues behind this write.
        return [partial(outbox.replace_for, game=table.game, notices=queued)]

    def changed(self, table: NoticeReasons) -> None:
        """Queue what comes with no change to store, as when a player drops from a live table."""
        asking = [item for item in self._queued_for(table) if item.kind not in outbox.REPORTS]
        if self._note_asking(table.game, asking):
            self._tasks.start(self._store(table.game, asking))

    def _note_asking(self, game: str, queued: list[QueuedNotice]) -> bool:
        """Whether the game asks for anything else than when it was last stored."""
        before = self._asking.pop(game, set())
        now = {(item.player, item.key) for item in queued if item.kind not in outbox.REPORTS}
        if now:
            self._asking[game] = now
        return now != before

    async def _store(self, game: str, queued: list[QueuedNotice]) -> None:
        with suppress(Refusal):  # With a full disk, the table's next change stores them.
            await self._journal.run(outbox.replace_for, game, queued)
        self.wake()

    def _queued_for(self, table: NoticeReasons) -> list[QueuedNotice]:
        return [self._queued(table, reason) for reason in table.reasons if self._is_wanted(reason)]

    def _is_wanted(self, reason: NoticeReason) -> bool:
        player = self._roster.get(reason.player)
        has_seen = reason.kind in wording.SEEN_AT_THE_TABLE and reason.attention == "active"
        return bool(player and player.contact) and not has_seen

    def _queued(self, table: NoticeReasons, reason: NoticeReason) -> QueuedNotice:
        now, by = self._clock.unix(), self._roster.get(reason.by)
        is_live_nudge = reason.kind == "nudge" and not table.slow
        key = f"nudge {now // _NUDGE_SECONDS}" if is_live_nudge else reason.key
        sentence = wording.sentence(table, reason.kind, by.name if by else "Someone")
        return QueuedNotice(
            reason.player, table.game, reason.kind, key, now, table.table, sentence, reason.deadline
        )
