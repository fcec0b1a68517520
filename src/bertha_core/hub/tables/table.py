"""One table: its stored state, its game, and the one path by which either changes."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from bertha_core.engine.game import Game, replayed
from bertha_core.engine.moves import NextDeal, Step
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.inbox import Inbox
from bertha_core.hub.tables import announcing, slow, waiting
from bertha_core.hub.tables.calls import Call, Calls, calls_of
from bertha_core.hub.tables.chat import Chat
from bertha_core.hub.tables.presence import Presence
from bertha_core.hub.tables.shared import Shared
from bertha_core.hub.tables.stepping import after_steps, results_of, with_progress
from bertha_core.protocol.events import Notice
from bertha_core.store import missed, schedule
from bertha_core.store.journal import Write
from bertha_core.store.loading import Loaded
from bertha_core.store.missed import Missed
from bertha_core.store.saved import TableState

log = logging.getLogger("bertha")


class Table:
    """Hold `lock` from reading `state` or `game` until `commit` returns. Times are in uptime."""

    def __init__(
        self,
        shared: Shared,
        loaded: Loaded,
        on_publish: Callable[[TableState, TableState], None],
        on_close: Callable[["Table"], None],
    ) -> None:
        self.shared, self._on_publish, self._on_close = shared, on_publish, on_close
        self.state, self.game, self.last_ended = loaded.state, loaded.game, loaded.last_ended
        self.lock = asyncio.Lock()
        self.presence = Presence(shared, self.state)
        self.chat = Chat(self.state, loaded.lines)
        self.closed = self.deleted = False
        self.seq = next(shared.seq)
        self.changed = asyncio.Event()
        self.changed_at = self.moved_at = shared.uptime.now()
        self.rematch: str | None = None
        self.declined: set[str] = set()
        # Those without whom the rematch has started.
        self.left_out: set[str] = set()
        self.next_nudge: dict[int, float] = {}
        self.kept_out_until: dict[str, float] = {}
        # How many lines of chat each seat had not read when its player came.
        self.unread_chat: dict[str, int] = {}
        self._wakeup = loaded.wakeup
        self._published = self.state

    async def commit(
        self,
        state: TableState,
        *steps: Step,
        quietly: bool = False,
        stand_in: bool = False,
        news: Sequence[Missed] = (),
        also: Sequence[Write] = (),
    ) -> None:
        """Apply, await the journal, publish. If either of the first two fails, nothing changed.

        `news` is stored with the change, and `stand_in` marks the steps as a bot's for a person.
        """
        was, before = self.state, self.game
        for who in self.presence.inboxes.keys() & state.holders:
            self.chat.mark_read(who)
        game = None if state.stage == "waiting" else replayed(before or state.opening(), steps)
        state = replace(after_steps(state, before, game, steps), updated=self.shared.clock.unix())
        if game and was.stage != "over":
            results = announcing.results(state, before, game)
            news = [*news, *(each for each in results if self._would_miss(each))]
        state = await self._store(state, game, steps, stand_in=stand_in, news=news, also=also)
        if state.stage != was.stage:
            log.info("game %s %s", state.game, "ended" if state.stage == "over" else "started")
        if game is not before or (state.adjourned, state.clock) != (was.adjourned, was.clock):
            self.moved_at = self.shared.uptime.now()
        if NextDeal() in steps:
            self.last_ended = before
        self.state, self.game = state, game
        # That a bot stood in is told when the player is back, and not move by move.
        self.shared.missed.fetch_soon(each.player for each in news if each.kind != "stood_in")
        if not quietly:
            self.publish()

    async def save_bookkeeping(self) -> None:
        """Store what has changed with no move: who was heard from, and who has read the chat."""
        if self.state.stage == "over":
            return
        await self.chat.save(self.shared.journal, self.state.game)
        state = self._with_bookkeeping(self.state, self.game)
        if state != self.state or waiting.wakeup(state, self.game, self.presence) != self._wakeup:
            with suppress(Refusal):  # Nothing waits on it, and the next change stores it too.
                self.state = await self._store(state, self.game)

    async def save_anew(self) -> None:
        """Store the table, since its times have changed though its state has not."""
        self.state = await self._store(self.state, self.game)

    def publish(self, nudges: Sequence[Call] = (), *, urgent: bool = True) -> None:
        shared, state = self.shared, self.state
        self.seq = next(shared.seq)
        for inbox in self.presence.inboxes.values():
            inbox.mark_view(urgent=urgent)
        self.changed_at = shared.uptime.now()
        self.changed.set()
        was, self._published = self._published, state
        self._on_publish(was, state)
        for observer in () if self.closed else shared.observers:
            observer.changed(calls_of(was, state, self.game, self.presence, nudges))

    def attach(self, player: str, inbox: Inbox) -> None:
        """The newest connection to a seat wins it."""
        if self.presence.inboxes.get(player, inbox) is not inbox:
            self.detach(player, Notice("replaced", "You came to this table from somewhere else."))
        if (index := self.state.seat_of(player)) is not None:
            seat = self.state.humans[index]
            if seat.borrower and seat.borrower != player and not seat.blind:
                self.detach(seat.borrower, Notice("replaced", f"{seat.name} is back in that seat."))
            self.unread_chat[player] = self.chat.count_after(self.chat.read_at(seat))
        if not self.presence.connected(self.state):
            self.moved_at = self.shared.uptime.now()  # Clocks do not run while a table is paused.
        self.presence.arrive(player, inbox)
        inbox.mark_view()
        self.publish(urgent=False)  # The one who has come is shown the table first.

    def detach(self, player: str, notice: Notice | None = None) -> None:
        if inbox := self.presence.inboxes.get(player):
            if seated := player in self.state.holders:
                self.chat.mark_read(player)
            self.presence.depart(player, seated=seated)
            inbox.mark_view()
            if notice:
                inbox.put(notice)
            self.publish(urgent=False)

    def keep_out(self, player: str) -> None:
        """Long enough for the host to start without them, and short enough to forgive a slip."""
        self.kept_out_until[player] = self.shared.uptime.now() + self.shared.timing.removed

    def for_the_absent(self, *news: Missed) -> list[Missed]:
        """Each piece of news, for each person who has a seat here and is not at it."""
        absent = [who for who in self.state.holders if who not in self.presence.inboxes]
        return [replace(each, player=who) for each in news for who in absent]

    def close(self, notice: Notice | None = None) -> None:
        """Leave memory."""
        self.closed = True
        for player in list(self.presence.inboxes):
            self.detach(player, notice)
        self.changed.set()
        self._on_close(self)

    async def delete(
        self, notice: Notice, why: missed.Kind = "closed", leaver: str | None = None
    ) -> None:
        """Those who are here get the notice, and the absent are told `why` when they come back.

        The table may be going because its last player is the `leaver`, who needs no telling.
        """
        state, shared = self.state, self.shared
        if state.stage != "over":
            news = [] if leaver else self.for_the_absent(announcing.news(state, "", why))
            nothing = Calls(state.game, state.code, state.slow, ())
            writes = [write for observer in shared.observers for write in observer.writes(nothing)]
            await shared.journal.delete_table(state.game, [partial(missed.add, news=news), *writes])
            shared.missed.fetch_soon(each.player for each in news)
            for observer in shared.observers:
                observer.changed(nothing)
        self.closed = self.deleted = True
        if leaver:
            self.detach(leaver)
        self.close(notice)

    def _would_miss(self, result: Missed) -> bool:
        """A slow table shows nobody the end of a deal, since the next one starts at once."""
        return result.kind == "deal_ended" or result.player not in self.presence.inboxes

    def _with_bookkeeping(self, state: TableState, game: Game | None) -> TableState:
        for index, seat in state.humans.items():
            state = state.with_seat(index, replace(seat, chat_read=self.chat.read_at(seat)))
        return slow.timed(self.state, with_progress(state, game), game, self.presence)

    async def _store(
        self,
        state: TableState,
        game: Game | None,
        steps: Sequence[Step] = (),
        *,
        stand_in: bool = False,
        news: Sequence[Missed] = (),
        also: Sequence[Write] = (),
    ) -> TableState:
        """Write this state and all that goes with it, in one transaction. Gives what was stored."""
        if self.state.stage == "over":  # A finished game is history, and is not written again.
            return state
        shared = self.shared
        state = self._with_bookkeeping(state, game)
        wakeup = waiting.wakeup(state, game, self.presence)
        writes: list[Write] = [*also, partial(schedule.set_wakeup, state=state, at=wakeup)]
        if state.slow or state.ballot:
            writes.append(partial(schedule.save_uptime, now=shared.uptime.now()))
        if news:
            writes.append(partial(missed.add, news=news))
        for observer in shared.observers:
            writes += observer.writes(calls_of(self.state, state, game, self.presence))
        results = results_of(state, game) if game and state.stage == "over" else []
        await shared.journal.save_table(state, steps, results, stand_in=stand_in, also=writes)
        self._wakeup = wakeup
        return state
