"""One table: its stored state, its game, its chat, and the one path by which they change."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from bertha_core.engine.game import Game, replayed
from bertha_core.engine.moves import NextDeal, Play, Step
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.missed import message_for, missed_at, missed_results
from bertha_core.hub.players.online import Inbox
from bertha_core.hub.tables import slow, waiting
from bertha_core.hub.tables.chat import TableChat
from bertha_core.hub.tables.presence import Presence, Shared
from bertha_core.hub.tables.waiting import NoticeReason, NoticeReasons, Observer, notice_reasons
from bertha_core.protocol.events import Message, Said
from bertha_core.store import games, players
from bertha_core.store.games import Loaded, Write
from bertha_core.store.players import Missed
from bertha_core.store.saved import Player, Progress, Result, TableState, results_of

log = logging.getLogger("bertha")


class Table:
    """A table in memory. Its times are in uptime.

    Hold `lock` from reading `state` or `game` until `commit` returns.
    """

    def __init__(
        self,
        shared: Shared,
        loaded: Loaded,
        observers: Sequence[Observer],
        on_publish: Callable[[TableState, TableState], None],
        on_close: Callable[["Table"], None],
    ) -> None:
        self.shared, self._on_publish, self._on_close = shared, on_publish, on_close
        self.state, self.game, self.last_ended = loaded.state, loaded.game, loaded.last_ended
        self.observers = observers
        self.lock = asyncio.Lock()
        self.presence = Presence(shared, self.state)
        self.chat = TableChat(self.state, loaded.lines)
        self.closed = self.deleted = False
        self.seq = next(shared.seq)
        self.changed = asyncio.Event()
        self.changed_at = self.moved_at = shared.uptime.now()
        # The table of this one's rematch, until that is over or has been cleared away.
        self.rematch: TableState | None = None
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
        missed: Sequence[Missed] = (),
        also: Sequence[Write] = (),
    ) -> None:
        """Apply, await the journal, publish. If either of the first two fails, nothing changed.

        `missed` is stored with the change, and `stand_in` marks the steps as a bot's for a person.
        """
        was, before = self.state, self.game
        for who in self.presence.inboxes.keys() & state.people:
            self.chat.mark_read(who)
        game = None if state.stage == "waiting" else replayed(before or state.opening(), steps)
        state = replace(_after_steps(state, before, game, steps), updated=self.shared.clock.unix())
        if game and was.stage != "over":
            results = missed_results(state, before, game)
            missed = [*missed, *(each for each in results if self._would_miss(each))]
        state = await self._store(state, game, steps, stand_in=stand_in, missed=missed, also=also)
        if state.stage != was.stage:
            log.info("game %s %s", state.game, "ended" if state.stage == "over" else "started")
        if game is not before or (state.adjourned, state.clock) != (was.adjourned, was.clock):
            self.moved_at = self.shared.uptime.now()
        if NextDeal() in steps:
            self.last_ended = before
        self.state, self.game = state, game
        # That a bot stood in is told when the player is back, and not move by move.
        self.shared.missed.fetch_soon(each.player for each in missed if each.kind != "stood_in")
        if not quietly:
            self.publish()

    async def save_bookkeeping(self) -> None:
        """Store what has changed with no move: who was heard from, and who has read the chat."""
        await self.chat.save(self.shared.journal, self.state.game)
        state = self._with_bookkeeping(self.state, self.game)
        if state != self.state or waiting.wakeup(state, self.game, self.presence) != self._wakeup:
            with suppress(Refusal):  # Nothing waits on it, and the next change stores it too.
                self.state = await self._store(state, self.game)

    async def save_anew(self) -> None:
        """Store the table, since its times have changed though its state has not."""
        self.state = await self._store(self.state, self.game)

    def publish(self, nudges: Sequence[NoticeReason] = (), *, urgent: bool = True) -> None:
        """Tell everyone here that their view has changed, and the runner, lobbies and notices."""
        shared, state = self.shared, self.state
        self.seq = next(shared.seq)
        for inbox in self.presence.inboxes.values():
            inbox.mark_view(urgent=urgent)
        self.changed_at = shared.uptime.now()
        self.changed.set()
        was, self._published = self._published, state
        self._on_publish(was, state)
        for observer in () if self.closed else self.observers:
            observer.changed(notice_reasons(was, state, self.game, self.presence, nudges))

    def attach(self, player: str, inbox: Inbox) -> None:
        """Bring a connection to the table. The newest connection to a seat wins it."""
        if self.presence.inboxes.get(player, inbox) is not inbox:
            self.detach(player, Message("replaced", "You are playing on another device."))
        if (index := self.state.seat_of(player)) is not None:
            seat = self.state.humans[index]
            self.unread_chat[player] = self.chat.count_after(self.chat.read_at(seat))
        if not self.presence.connected(self.state):
            self.moved_at = self.shared.uptime.now()  # Clocks do not run while a table is paused.
        self.presence.arrive(player, inbox)
        inbox.table = self.state.code
        inbox.mark_view()
        self.publish(urgent=False)  # The one who has come is shown the table first.

    def detach(self, player: str, message: Message | None = None) -> None:
        if inbox := self.presence.inboxes.get(player):
            if seated := player in self.state.people:
                self.chat.mark_read(player)
            self.presence.depart(player, seated=seated)
            inbox.table = None
            inbox.mark_view()
            if message:
                inbox.put(message)
            self.publish(urgent=False)

    def forget(self, player: str) -> None:
        """A deleted player leaves no line in the chat, and no name at a finished table."""
        self.chat.forget(player)
        self.state = self.state.without_name(player)
        self.publish()

    async def say(self, player: Player, line: str, listeners: Collection[str]) -> None:
        self.chat.add(player, line, self.shared.clock.unix(), listeners)
        await self.chat.save(self.shared.journal, self.state.game)
        for who in self.presence.inboxes.keys() & listeners:
            self.presence.inboxes[who].put(Said(player.name, line))

    def keep_out(self, player: str) -> None:
        """Bar the player for long enough that the host can start without them."""
        self.kept_out_until[player] = self.shared.uptime.now() + self.shared.timing.removed

    def for_the_absent(self, *missed: Missed) -> list[Missed]:
        """A copy of each of these for each person who has a seat here and is not at it."""
        absent = [who for who in self.state.people if who not in self.presence.inboxes]
        return [replace(each, player=who) for each in missed for who in absent]

    def announce(self, changes: Iterable[Missed]) -> None:
        """Tell those who are here of changed settings."""
        for change in changes:
            self.presence.tell_all(message_for(change, self.shared.roster))

    def close(self, message: Message | None = None) -> None:
        """Leave memory."""
        self.closed = True
        for player in list(self.presence.inboxes):
            self.detach(player, message)
        self.changed.set()
        self._on_close(self)

    async def delete(
        self, message: Message, why: players.MissedKind = "closed", leaver: str | None = None
    ) -> None:
        """Delete the table. Those here get the message, and the absent are told `why` later.

        The table may be going because its last player is the `leaver`, who needs no telling.
        """
        state, shared = self.state, self.shared
        if state.stage != "over":
            missed = [] if leaver else self.for_the_absent(missed_at(state, "", why))
            nothing = NoticeReasons(state.game, state.code, state.slow, ())
            writes = [write for observer in self.observers for write in observer.writes(nothing)]
            await shared.journal.delete_table(
                state.game, [partial(players.add_missed, missed=missed), *writes]
            )
            shared.missed.fetch_soon(each.player for each in missed)
            for observer in self.observers:
                observer.changed(nothing)
        self.closed = self.deleted = True
        if leaver:
            self.detach(leaver)
        self.close(message)

    def _would_miss(self, result: Missed) -> bool:
        """Whether its player would not see this. A slow table shows nobody a deal's end."""
        return result.kind == "deal_ended" or result.player not in self.presence.inboxes

    def _with_bookkeeping(self, state: TableState, game: Game | None) -> TableState:
        for index, seat in state.humans.items():
            state = state.with_seat(index, replace(seat, chat_read=self.chat.read_at(seat)))
        return slow.timed(self.state, _with_progress(state, game), game, self.presence)

    async def _store(
        self,
        state: TableState,
        game: Game | None,
        steps: Sequence[Step] = (),
        *,
        stand_in: bool = False,
        missed: Sequence[Missed] = (),
        also: Sequence[Write] = (),
    ) -> TableState:
        """Write this state and all that goes with it, in one transaction. Gives what was stored."""
        shared = self.shared
        state = self._with_bookkeeping(state, game)
        if self.state.stage == "over":
            state = replace(state, updated=self.state.updated)
            await shared.journal.run(games.write_finished_table, state)
            return state
        wakeup = waiting.wakeup(state, game, self.presence)
        writes: list[Write] = [*also, partial(games.set_wakeup, state=state, at=wakeup)]
        if state.slow or state.ballot:
            writes.append(partial(games.save_uptime, now=shared.uptime.now()))
        if missed:
            writes.append(partial(players.add_missed, missed=missed))
        for observer in self.observers:
            writes += observer.writes(notice_reasons(self.state, state, game, self.presence))
        results = _results_of(state, game) if game and state.stage == "over" else []
        await shared.journal.save_table(state, steps, results, stand_in=stand_in, also=writes)
        self._wakeup = wakeup
        return state


def _after_steps(
    state: TableState, before: Game | None, game: Game | None, steps: Sequence[Step]
) -> TableState:
    state = state.after(steps)
    if any(isinstance(step, Play) for step in steps):
        state = _in_every_seat(state, tray=())
    if NextDeal() in steps:
        state = _in_every_seat(state, ready=False, order=())
    if before and game and len(game.sheet) > len(before.sheet):
        state = replace(state, objections=())
    if game and game.phase == "over":
        state = replace(state, stage="over", adjourned=False, ballot=None)
    return state


def _with_progress(state: TableState, game: Game | None) -> TableState:
    if not game:
        return state
    turn = None if game.deal.is_over else game.deal.turn
    tallies = game.sheet[-1] if game.sheet else ()
    return replace(state, progress=Progress(game.phase, game.deal.number, turn, tallies))


def _results_of(state: TableState, game: Game) -> list[Result]:
    people = {index: seat.person for index, seat in state.humans.items()}
    return list(results_of(people, game.sheet, game.winners).values())


def _in_every_seat(state: TableState, **changes: Any) -> TableState:
    return replace(state, seats=tuple(seat and replace(seat, **changes) for seat in state.seats))
