"""All that a table does by itself: bots' moves, the next deal, clocks, and clearing up."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from bertha_core.bots.levels import Level, choose
from bertha_core.engine.game import Game, apply
from bertha_core.engine.log import Laid
from bertha_core.engine.moves import Discard, Draw, Move, NextDeal, Play
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import view
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.hub.tables import seating, voting
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol.events import Notice
from bertha_core.protocol.views import AwayReason

Duty = tuple[float, Callable[[], Awaitable[None]]]


class _Turn(NamedTuple):
    due: float
    game: Game
    level: Level


def bot_level(table: Table, index: int) -> Level | None:
    """The bot that plays this seat now: its own, or a stand-in for a player who is away."""
    seat = seating.seat_at(table.state, index)
    return seat.bot or ("normal" if seat.stand_in and table.presence.absence(seat) else None)


def awaited(table: Table) -> list[int]:
    """The people that the game is waiting for."""
    game, state = table.game, table.state
    if not game or state.adjourned or game.phase == "over":
        return []
    if game.phase == "scored":
        return [index for index in table.presence.present(state) if not state.humans[index].ready]
    return [] if bot_level(table, game.deal.turn) else [game.deal.turn]


async def stand_in(table: Table, index: int, reason: AwayReason) -> None:
    """Let a bot play a person's seat until they are back. The caller holds the table's lock."""
    seat, presence = table.state.humans[index], table.presence
    active = presence.last_active(seat)
    await table.commit(table.state.with_seat(index, replace(seat, stand_in=True)), quietly=True)
    if presence.last_active(seat) == active:  # No key was pressed while the disk was busy.
        presence.mark_away(seat, reason)
    table.publish()


async def settle(table: Table) -> None:
    """Do whatever needs no waiting. The caller holds the table's lock."""
    if table.closed:
        return
    await voting.carry(table)
    for index, seat in table.state.humans.items():
        owner_is_back = seat.player in table.presence.inboxes
        now = replace(
            seat,
            stand_in=seat.stand_in and table.presence.absence(seat) is not None,
            borrower=None if owner_is_back else seat.borrower,
        )
        if now != seat:
            await table.commit(table.state.with_seat(index, now))
    state = table.state
    between_deals = table.game and table.game.phase == "scored" and not state.adjourned
    willing = any(state.humans[index].ready for index in table.presence.connected(state))
    if between_deals and willing and not awaited(table):
        await table.commit(state, NextDeal())


class TableRunner:
    """One task a table. It sleeps until the table changes or its next duty falls due."""

    def __init__(self, table: Table, pool: ProcessPool) -> None:
        self._table, self._pool, self._timing = table, pool, table.shared.timing

    async def run(self) -> None:
        table, told = self._table, False
        while not table.closed:
            try:
                await self._next_duty()
                told = False
                continue
            except Refusal as refusal:
                if not told:
                    table.presence.tell_all(Notice(refusal.code, refusal.message))
                told = True
            except Exception as error:
                log_fault(f"game {table.state.game}", error)
            await asyncio.sleep(self._timing.retry)

    async def _next_duty(self) -> None:
        table = self._table
        # Chosen and done under one hold of the lock, so that no duty acts on stale grounds.
        async with table.lock:
            table.changed.clear()
            await settle(table)
            if table.closed:
                return
            due, duty = min(self._duties(), key=lambda each: each[0], default=(inf, None))
            if duty and due <= monotonic():
                await duty()
                return
        if (turn := self._bots_turn()) and turn.due <= monotonic():
            await self._play(turn.game, turn.level)
            return
        due = min(due, turn.due) if turn else due
        with suppress(TimeoutError):
            async with asyncio.timeout(None if due == inf else due - monotonic()):
                await table.changed.wait()

    def _duties(self) -> Iterator[Duty]:
        table, state, timing = self._table, self._table.state, self._timing
        if not table.presence.inboxes:
            wait = {"waiting": timing.clear_unstarted, "playing": timing.unload, "over": 0}
            yield table.changed_at + wait[state.stage], self._clear_up
        if table.ballot:
            yield table.ballot.opened + timing.vote, self._drop_ballot
        if not table.presence.connected(state):
            return
        for index in awaited(table):
            seat = state.humans[index]
            since = max(table.moved_at, table.presence.last_active(seat))
            if not table.presence.absence(seat):
                yield since + timing.idle, partial(self._mark_idle, index)
            if state.clock:
                yield since + state.clock, partial(stand_in, table, index, "idle")

    def _bots_turn(self) -> _Turn | None:
        table, state, game = self._table, self._table.state, self._table.game
        if not game or game.deal.is_over or state.adjourned or not table.presence.connected(state):
            return None
        level = bot_level(table, game.deal.turn)
        return _Turn(table.moved_at + state.pace * _share(game), game, level) if level else None

    async def _play(self, game: Game, level: Level) -> None:
        """The bot thinks without the lock, so that people can chat and come back meanwhile."""
        table, index = self._table, game.deal.turn
        seen = view(game, index)
        move: Move
        try:
            move = await self._pool.run(choose, level, seen, secrets.randbits(32))
            apply(game, Play(index, move))
        except Exception as error:
            # A fault in a bot must not cost the family its evening: any legal move will do.
            log_fault(f"the {level} bot", error)
            move = Draw("stock") if seen.phase == "draw" else Discard(seen.hand[-1])
        async with table.lock:
            if table.game is game and self._bots_turn():
                await table.commit(table.state, Play(index, move))

    async def _mark_idle(self, index: int) -> None:
        self._table.presence.mark_away(self._table.state.humans[index], "idle")
        self._table.publish()

    async def _drop_ballot(self) -> None:
        voting.drop(self._table, "Not everyone answered, so nothing changes.")

    async def _clear_up(self) -> None:
        notice = Notice("closed", "That table has closed.")
        if self._table.state.stage == "waiting":
            await self._table.delete(notice)
        else:
            self._table.close(notice)


def _share(game: Game) -> float:
    """The part of its turn's time that a bot lets pass before this move."""
    return 0.25 if isinstance(game.deal.log[-1], Laid) else 0.5
