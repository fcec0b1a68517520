"""Empties the outbox through one route, on a task of its own: a dead server holds up only that."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from math import inf

from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import Clock
from bertha_core.hub.missed import MissedMessages
from bertha_core.hub.notices import wording
from bertha_core.hub.notices.sender import (
    Notice,
    RecipientBusyError,
    RejectedError,
    Sender,
    SendError,
    UnansweredError,
)
from bertha_core.hub.players.online import Online
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tasks import Tasks, log_fault
from bertha_core.protocol.views import Route
from bertha_core.store import outbox
from bertha_core.store.journal import Journal
from bertha_core.store.outbox import QueuedNotice

log = logging.getLogger("bertha")

# Long enough for several things at once to become one notice.
_GATHER_SECONDS = 2
_CONNECTED_SECONDS = 60
# How often to see whether a connected player has gone, while a notice is held for them.
_LOOK_AGAIN_SECONDS = 2
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 5, 1800
_STALE_REPORT_SECONDS = 7 * 86_400
_FINISH_SECONDS = 5
_FAILURES_TO_TELL = 3


@dataclass
class _Backoff:
    failures: int = 0
    until: float = -inf

    def extend(self, now: float, least: float) -> None:
        pause = min(_FIRST_RETRY_SECONDS * 2 ** min(self.failures, 20), _LONGEST_RETRY_SECONDS)
        self.failures, self.until = self.failures + 1, now + max(pause, least)


class Delivery:
    """Sends the notices of one route. `is_watching` takes a player's id and a table's code."""

    def __init__(
        self,
        journal: Journal,
        roster: Roster,
        online: Online,
        missed: MissedMessages,
        is_watching: Callable[[str, str], bool],
        clock: Clock,
        route: Route,
        sender: Sender,
    ) -> None:
        self._journal, self._roster, self._online = journal, roster, online
        self._is_at_table, self._clock = is_watching, clock
        self._missed, self._route, self._sender = missed, route, sender
        # The players who have been told that their notices fail, until one gets through.
        self.failing: set[str] = set()
        self._woken = asyncio.Event()
        self._is_stopping = False
        self._first_seen: dict[QueuedNotice, float] = {}
        # Dealt with, but not yet stored as such. A full disk must not make them go again.
        self._finished: set[QueuedNotice] = set()
        self._route_backoff = _Backoff()
        self._backoffs: dict[str, _Backoff] = {}
        self._sent = self._failed = 0
        self._last_failure = ""

    @asynccontextmanager
    async def running(self, tasks: Tasks) -> AsyncIterator[None]:
        task = tasks.start(self._run())
        try:
            yield
        finally:
            # A notice that is on its way is let finish, or the next start would repeat it.
            self._is_stopping = True
            self.wake()
            await asyncio.wait([task], timeout=_FINISH_SECONDS)
            task.cancel()

    def wake(self) -> None:
        self._woken.set()

    async def status(self) -> str:
        queued = await self._journal.run(outbox.unsent)
        waiting = sum(self._recipient(item) is not None for item in queued)
        counts = f"{self._sent} sent since the start, {waiting} waiting"
        if self._route_backoff.failures:
            return f"FAILING: {self._last_failure}; {counts}"
        if self._failed:
            return f"{counts}; {counted(self._failed, 'failure')}, the last: {self._last_failure}"
        return counts

    async def _run(self) -> None:
        clock = self._clock
        while not self._is_stopping:
            self._woken.clear()
            try:
                again = await self._send_next()
            except Refusal:  # The disk's trouble is logged where it happened.
                again = clock.monotonic() + _FIRST_RETRY_SECONDS
            except Exception as error:
                log_fault(f"notices by {self._route}", error)
                self._note_failure("", SendError("there was a fault in the server"))
                again = self._route_backoff.until
            if again > clock.monotonic():
                await clock.wait(self._woken, again - clock.monotonic())

    async def _send_next(self) -> float:
        """Send one notice, if one is ready. Gives the moment at which to try again."""
        await self._store_finished()
        queued = await self._journal.run(outbox.unsent)
        now = self._clock.monotonic()
        self._first_seen = {item: self._first_seen.get(item, now) for item in queued}
        # A confirmation is a notice by itself, since its address is not yet the player's.
        bundles: dict[tuple[str, bool], list[QueuedNotice]] = {}
        for item in queued:
            if self._is_obsolete(item):
                self._finished.add(item)
            elif recipient := self._recipient(item):
                bundles.setdefault((recipient, item.kind == "confirm"), []).append(item)
        again = now if self._finished else inf
        for (recipient, _), bundle in bundles.items():
            own = self._backoffs.get(recipient, _Backoff())
            backoff = max(self._route_backoff.until, own.until)
            ready = min(self._ready_at(item) for item in bundle)
            if max(ready, backoff) <= now and not self._is_stopping:
                unseen = [item for item in bundle if not self._is_watching(item)]
                await self._send(recipient, unseen)
                await self._store_finished()
                return now
            if self._online.visits_of(bundle[0].player):
                ready = min(ready, now + _LOOK_AGAIN_SECONDS)
            again = min(again, max(ready, backoff))
        return again

    async def _send(self, recipient: str, queued: list[QueuedNotice]) -> None:
        player = queued[0].player
        try:
            await self._sender.send(recipient, self._worded(queued))
        except UnansweredError as error:
            self._note_failure(recipient, error)
        except SendError as error:
            failures = self._note_failure(recipient, error)
            is_final = isinstance(error, RejectedError)
            if is_final:
                self._finished.update(queued)
            if (is_final or failures >= _FAILURES_TO_TELL) and player not in self.failing:
                self.failing.add(player)
                await self._missed.tell_of_failed_notice(player)
            if not is_final:
                return
        else:
            self.failing.discard(player)
            if self._route_backoff.failures:
                log.info("notices by %s work again", self._route)
            self._sent += 1
        self._route_backoff = _Backoff()
        self._backoffs.pop(recipient, None)
        self._finished.update(queued)

    def _note_failure(self, recipient: str, error: SendError) -> int:
        """Gives how many there have now been in a row."""
        if not (self._route_backoff.failures and str(error) == self._last_failure):
            log.warning("a notice by %s failed: %s", self._route, error)
        self._failed, self._last_failure = self._failed + 1, str(error)
        backoff = self._route_backoff
        if isinstance(error, RecipientBusyError):
            backoff = self._backoffs.setdefault(recipient, _Backoff())
        backoff.extend(self._clock.monotonic(), error.wait)
        return backoff.failures

    async def _store_finished(self) -> None:
        if self._finished:
            await self._journal.run(outbox.finish, list(self._finished))
            self._finished.clear()

    def _worded(self, queued: list[QueuedNotice]) -> Notice:
        player = self._roster.get(queued[0].player)
        if queued[0].kind == "confirm" and player and player.unconfirmed:
            return wording.confirmation(player.unconfirmed.code)
        return wording.combined(queued, self._clock.unix())

    def _recipient(self, item: QueuedNotice) -> str | None:
        """Its topic or address, if it goes by this route."""
        player = self._roster.get(item.player)
        if player is None:
            return None
        if item.kind == "confirm":
            waiting = player.unconfirmed
            return waiting.address if waiting and self._route == "mail" else None
        contact = player.contact
        return contact.address if contact and contact.route == self._route else None

    def _is_obsolete(self, item: QueuedNotice) -> bool:
        player, now = self._roster.get(item.player), self._clock.unix()
        if player is None or player.banned:
            return True
        if item.kind == "confirm":
            return player.unconfirmed is None or player.unconfirmed.expires < now
        if item.kind in wording.SEEN_AT_THE_TABLE and self._is_watching(item):
            return True
        is_stale = item.kind in outbox.REPORTS and now - item.at > _STALE_REPORT_SECONDS
        return is_stale or player.contact is None

    def _is_watching(self, item: QueuedNotice) -> bool:
        return self._is_at_table(item.player, item.table or "")

    def _ready_at(self, item: QueuedNotice) -> float:
        if item.table is None:
            return -inf
        if self._is_watching(item):
            return inf
        is_connected = self._online.visits_of(item.player)
        return self._first_seen[item] + (_CONNECTED_SECONDS if is_connected else _GATHER_SECONDS)
