"""All that a table does by itself: bots' moves, the next deal, clocks, and clearing up."""

import secrets
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from bertha_core.bots.levels import Level, choose
from bertha_core.engine.cards import is_wild
from bertha_core.engine.game import Game, apply
from bertha_core.engine.log import Laid
from bertha_core.engine.moves import Discard, Draw, Move, NextDeal, Play
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View, view
from bertha_core.hub.missed import missed_at
from bertha_core.hub.tables import actions, seating, slow, voting, waiting
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tasks import log_fault
from bertha_core.hub.worker import NoAnswer, Worker
from bertha_core.protocol.events import Message

Duty = tuple[float, Callable[[], Awaitable[None]]]


class _BotsTurn(NamedTuple):
    due: float
    game: Game
    level: Level


async def settle(table: Table) -> None:
    """Do whatever needs no waiting. The caller holds the table's lock."""
    if table.closed:
        return
    await voting.carry(table)
    for index, seat in table.state.humans.items():
        if seat.stand_in and not table.presence.absence(seat):
            await table.commit(table.state.with_seat(index, replace(seat, stand_in=False)))
    if table.state.slow and table.state.stage == "waiting" and table.state.is_full:
        await table.commit(seating.started(table.state))
    if _next_deal_is_due(table):
        await table.commit(table.state, NextDeal())
    await table.save_bookkeeping()


def _next_deal_is_due(table: Table) -> bool:
    state, presence = table.state, table.presence
    if not table.game or table.game.phase != "scored" or state.adjourned:
        return False
    willing = any(state.humans[index].ready for index in presence.connected(state))
    return state.slow or (willing and not waiting.for_moves(state, table.game, presence))


class TableRunner:
    """One task a table. It sleeps until the table changes or its next duty falls due."""

    def __init__(self, table: Table, worker: Worker) -> None:
        self._table, self._worker = table, worker
        self._shared, self._timing = table.shared, table.shared.timing

    async def run(self) -> None:
        table, told = self._table, False
        while not table.closed:
            try:
                await self._next_duty()
                told = False
                continue
            except Refusal as refusal:
                if not told:
                    table.presence.tell_all(Message(refusal.code, refusal.message))
                told = True
            except Exception as error:
                log_fault(f"game {table.state.game}", error)
            await self._shared.clock.sleep(self._timing.retry)

    async def _next_duty(self) -> None:
        table, now = self._table, self._shared.uptime.now
        # Chosen and done under one hold of the lock, so that no duty acts on stale grounds.
        async with table.lock:
            table.changed.clear()
            await settle(table)
            if table.closed:
                return
            due, duty = min(self._duties(), key=lambda each: each[0], default=(inf, None))
            if duty and due <= now():
                await duty()
                return
        if (turn := self._bots_turn()) and turn.due <= now():
            await self._play(turn.game, turn.level)
            return
        due = min(due, turn.due) if turn else due
        await self._shared.clock.wait(table.changed, due - now())

    def _duties(self) -> Iterator[Duty]:
        table, state, presence = self._table, self._table.state, self._table.presence
        yield from self._slow_duties() if state.slow else self._live_duties()
        if not presence.inboxes and not self._bots_turn():
            # Only memory knows who is being kept out.
            due = max([table.changed_at + self._stay_when_empty(), *table.kept_out_until.values()])
            yield due, self._clear_up
        for index in waiting.for_moves(state, table.game, presence):
            if not presence.absence(state.humans[index]):
                yield self._awaited_since(index) + self._timing.idle, partial(self._idle, index)
        # What the others may do changes when someone has been silent for long enough.
        for moment in self._ends_of_silences():
            if moment > table.changed_at:
                yield moment, self._publish

    def _live_duties(self) -> Iterator[Duty]:
        table, state = self._table, self._table.state
        yield voting.lapses_at(table), partial(voting.carry, table)
        if state.clock and table.presence.connected(state):
            for index in waiting.for_moves(state, table.game, table.presence):
                due = self._awaited_since(index) + state.clock
                yield due, partial(actions.stand_in, table, index, "idle")

    def _slow_duties(self) -> Iterator[Duty]:
        state = self._table.state
        yield slow.reminder_at(state, self._shared), self._remind
        yield slow.deadline(state, self._shared), self._hand_over
        yield slow.closes_at(state, self._shared), self._expire

    def _ends_of_silences(self) -> Iterator[float]:
        table = self._table
        for seat in table.state.humans.values():
            if table.state.slow:
                yield slow.silent_at(seat, table.presence)
                yield self._shared.holiday_at(seat).until
            elif table.presence.inboxes and table.presence.absence(seat):
                yield table.presence.gone_at(seat)

    def _awaited_since(self, index: int) -> float:
        table = self._table
        return max(table.moved_at, table.presence.last_active(table.state.humans[index]))

    def _stay_when_empty(self) -> float:
        """The seconds for which a table stays in memory with nobody at it."""
        state, timing = self._table.state, self._timing
        if state.stage == "over":
            return timing.linger
        if not state.slow and state.stage == "waiting":
            return timing.clear_unstarted
        if state.slow or not self._table.presence.heard:
            return timing.linger
        return max(timing.unload, timing.dropped)  # Only memory knows who has just dropped.

    def _bots_turn(self) -> _BotsTurn | None:
        table, state, game = self._table, self._table.state, self._table.game
        if not game or game.deal.is_over or state.adjourned:
            return None
        if not (level := waiting.bot_level(state, table.presence, game.deal.turn)):
            return None
        if state.slow:
            return _BotsTurn(0, game, level)
        if not table.presence.connected(state):
            return None
        return _BotsTurn(table.moved_at + state.pace * _part_of_turn(game), game, level)

    async def _play(self, game: Game, level: Level) -> None:
        """The bot thinks without the lock, so that people can chat and come back meanwhile."""
        table, index = self._table, game.deal.turn
        move = await self._choose(game, level)
        async with table.lock:
            if table.closed or table.game is not game or not self._bots_turn():
                return
            state, seat = table.state, seating.seat_at(table.state, index)
            missed = []
            if seat.player:
                stood_in = missed_at(state, seat.player, "stood_in")
                missed.append(replace(stood_in, deal=game.deal.number))
            await table.commit(state, Play(index, move), stand_in=not seat.bot, missed=missed)
            if state.turn and state.turn.handed_over and isinstance(move, Discard):
                self._shared.missed.fetch_soon([seat.person])

    async def _choose(self, game: Game, level: Level) -> Move:
        """A fault in a bot must not cost the family its evening: any legal move will do."""
        seen = view(game, game.deal.turn)
        try:
            move = await self._worker.run(choose, level, seen, secrets.randbits(32))
            apply(game, Play(game.deal.turn, move))
            return move
        except NoAnswer:
            pass  # The worker has logged it.
        except Exception as error:
            log_fault(f"the {level} bot", error)
        return _plain_move(seen)

    async def _publish(self) -> None:
        self._table.publish()

    async def _idle(self, index: int) -> None:
        self._table.presence.mark_away(self._table.state.humans[index], "idle")
        self._table.publish()

    async def _remind(self) -> None:
        state = self._table.state
        assert state.turn
        await self._table.commit(replace(state, turn=replace(state.turn, reminded=True)))

    async def _hand_over(self) -> None:
        """The deadline has passed, so a bot plays this one turn."""
        state = self._table.state
        turn = state.turn
        assert turn
        state = state.with_seat(turn.seat, replace(state.humans[turn.seat], missed_turn=True))
        await self._table.commit(replace(state, turn=replace(turn, handed_over=True)))

    async def _expire(self) -> None:
        message = Message("closed", "That game never started, so its table has closed.")
        await self._table.delete(message, "expired")

    async def _clear_up(self) -> None:
        state = self._table.state
        if state.stage == "waiting" and not state.slow:
            await self._expire()
        else:
            self._table.close()


def _plain_move(seen: View) -> Move:
    if seen.phase == "draw":
        return Draw("stock")
    return Discard(next((card for card in reversed(seen.hand) if not is_wild(card)), seen.hand[-1]))


def _part_of_turn(game: Game) -> float:
    """The part of its turn's time that a bot lets pass before this move."""
    return 0.25 if isinstance(game.deal.log[-1], Laid) else 0.5
