"""Empties the outbox through one route, on a task of its own: a dead server holds up only that."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices import letters
from bertha_core.hub.notices.sender import (
    Letter,
    RecipientBusyError,
    RejectedError,
    Sender,
    SendError,
)
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol.views import Route
from bertha_core.store import outbox
from bertha_core.store.outbox import Entry

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub

log = logging.getLogger("bertha")

# Long enough for several things at once to become one notice.
_GATHER_SECONDS = 2
_CONNECTED_SECONDS = 60
# How often to see whether a connected player has gone, while a notice is held for them.
_LOOK_AGAIN_SECONDS = 2
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 5, 1800
_STALE_NEWS_SECONDS = 7 * 86_400
_FINISH_SECONDS = 5


@dataclass
class _Backoff:
    failures: int = 0
    until: float = -inf

    def extend(self, now: float, least: float) -> None:
        pause = min(_FIRST_RETRY_SECONDS * 2 ** min(self.failures, 20), _LONGEST_RETRY_SECONDS)
        self.failures, self.until = self.failures + 1, now + max(pause, least)


class Delivery:
    def __init__(self, hub: "Hub", route: Route, sender: Sender) -> None:
        self._hub, self._route, self._sender = hub, route, sender
        self._woken = asyncio.Event()
        self._is_stopping = False
        self._first_seen: dict[Entry, float] = {}
        # Dealt with, but not yet stored as such. A full disk must not make them go again.
        self._finished: set[Entry] = set()
        self._route_backoff = _Backoff()
        self._backoffs: dict[str, _Backoff] = {}
        self._sent = self._failed = 0
        self._last_failure = ""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = self._hub.tasks.start(self._run())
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
        entries = await self._hub.journal.run(outbox.unsent)
        waiting = sum(self._recipient(entry) is not None for entry in entries)
        counts = f"{self._sent} sent since the start, {waiting} waiting"
        if self._route_backoff.failures:
            return f"FAILING: {self._last_failure}; {counts}"
        if self._failed:
            return f"{counts}; {counted(self._failed, 'failure')}, the last: {self._last_failure}"
        return counts

    async def _run(self) -> None:
        clock = self._hub.clock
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
        """Send one letter, if one is ready. Gives the moment at which to try again."""
        await self._store_finished()
        entries = await self._hub.journal.run(outbox.unsent)
        now = self._hub.clock.monotonic()
        self._first_seen = {entry: self._first_seen.get(entry, now) for entry in entries}
        # A confirmation is a letter by itself, since its address is not yet the player's.
        bundles: dict[tuple[str, bool], list[Entry]] = {}
        for entry in entries:
            if self._is_obsolete(entry):
                self._finished.add(entry)
            elif recipient := self._recipient(entry):
                bundles.setdefault((recipient, entry.kind == "confirm"), []).append(entry)
        again = now if self._finished else inf
        for (recipient, _), bundle in bundles.items():
            own = self._backoffs.get(recipient, _Backoff())
            backoff = max(self._route_backoff.until, own.until)
            ready = min(self._ready_at(entry) for entry in bundle)
            if max(ready, backoff) <= now and not self._is_stopping:
                unseen = [entry for entry in bundle if not self._is_watching(entry)]
                await self._send(recipient, unseen)
                await self._store_finished()
                return now
            if self._hub.online.sessions_of(bundle[0].player):
                ready = min(ready, now + _LOOK_AGAIN_SECONDS)
            again = min(again, max(ready, backoff))
        return again

    async def _send(self, recipient: str, entries: list[Entry]) -> None:
        try:
            await self._sender.send(recipient, self._letter(entries))
        except SendError as error:
            self._note_failure(recipient, error)
            if not isinstance(error, RejectedError):
                return
        else:
            if self._route_backoff.failures:
                log.info("notices by %s work again", self._route)
            self._sent += 1
        self._route_backoff = _Backoff()
        self._backoffs.pop(recipient, None)
        self._finished.update(entries)

    def _note_failure(self, recipient: str, error: SendError) -> None:
        if not (self._route_backoff.failures and str(error) == self._last_failure):
            log.warning("a notice by %s failed: %s", self._route, error)
        self._failed, self._last_failure = self._failed + 1, str(error)
        backoff = self._route_backoff
        if isinstance(error, RecipientBusyError):
            backoff = self._backoffs.setdefault(recipient, _Backoff())
        backoff.extend(self._hub.clock.monotonic(), error.wait)

    async def _store_finished(self) -> None:
        if self._finished:
            await self._hub.journal.run(outbox.finish, list(self._finished))
            self._finished.clear()

    def _letter(self, entries: list[Entry]) -> Letter:
        player = self._hub.roster.get(entries[0].player)
        if entries[0].kind == "confirm" and player and player.unconfirmed:
            return letters.confirmation(player.unconfirmed.code)
        return letters.letter_for(entries, self._hub.clock.unix())

    def _recipient(self, entry: Entry) -> str | None:
        """Its topic or address, if it goes by this route."""
        player = self._hub.roster.get(entry.player)
        if player is None:
            return None
        if entry.kind == "confirm":
            waiting = player.unconfirmed
            return waiting.address if waiting and self._route == "mail" else None
        contact = player.contact
        return contact.address if contact and contact.route == self._route else None

    def _is_obsolete(self, entry: Entry) -> bool:
        player, now = self._hub.roster.get(entry.player), self._hub.clock.unix()
        if player is None or player.banned:
            return True
        if entry.kind == "confirm":
            return player.unconfirmed is None or player.unconfirmed.expires < now
        if entry.kind in letters.SEEN_AT_THE_TABLE and self._is_watching(entry):
            return True
        is_stale = entry.kind in outbox.NEWS and now - entry.at > _STALE_NEWS_SECONDS
        return is_stale or player.contact is None

    def _is_watching(self, entry: Entry) -> bool:
        return self._hub.attention(entry.player, entry.table or "") == "active"

    def _ready_at(self, entry: Entry) -> float:
        if entry.table is None:
            return -inf
        if self._is_watching(entry):
            return inf
        is_connected = self._hub.online.sessions_of(entry.player)
        return self._first_seen[entry] + (_CONNECTED_SECONDS if is_connected else _GATHER_SECONDS)
