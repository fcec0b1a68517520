"""One table: its stored state, its game, and the one path by which either changes."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import monotonic, time

from msgspec.structs import replace

from bertha_core.engine.game import Game, replayed
from bertha_core.engine.moves import NextDeal, Play, Step
from bertha_core.engine.rules import preset_name
from bertha_core.hub.inbox import Inbox
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tables.presence import Presence
from bertha_core.protocol.events import Notice
from bertha_core.protocol.views import ChatLine, Listing, Motion
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player, Result, TableState

log = logging.getLogger("bertha")


@dataclass(frozen=True)
class Shared:
    """What every table shares."""

    journal: Journal
    roster: Roster
    limits: Limits
    timing: Timing
    seq: Iterator[int]
    listing_changed: Callable[[], None]


@dataclass
class Ballot:
    motion: Motion
    by: Player
    seat: int | None
    agreed: set[int]
    opened: float


class Table:
    """Hold `lock` from reading `state` or `game` until `commit` returns."""

    def __init__(self, shared: Shared, state: TableState, game: Game | None) -> None:
        self.shared, self.state, self.game = shared, state, game
        self.lock = asyncio.Lock()
        self.presence = Presence(state)
        self.chat: deque[ChatLine] = deque(maxlen=200)
        self.ballot: Ballot | None = None
        self.rematch: str | None = None
        self.closed = False
        self.seq = next(shared.seq)
        self.changed = asyncio.Event()
        self.changed_at = self.moved_at = monotonic()
        self.next_nudge: dict[int, float] = {}
        self.kept_out_until: dict[str, float] = {}
        self._listing = listing(state, None)

    async def commit(self, state: TableState, *steps: Step, quietly: bool = False) -> None:
        """Apply, await the journal, publish. If either of the first two fails, nothing changed."""
        game = None if state.stage == "waiting" else replayed(self.game or state.opening(), steps)
        state = replace(state, steps=state.steps + len(steps), updated=time())
        if any(isinstance(step, Play) for step in steps):
            emptied = (seat and replace(seat, tray=()) for seat in state.seats)
            state = replace(state, seats=tuple(emptied))
        if NextDeal() in steps:
            fresh = (seat and replace(seat, ready=False, order=()) for seat in state.seats)
            state = replace(state, seats=tuple(fresh))
        results = []
        if game and game.phase == "over" and state.stage != "over":
            state, results = replace(state, stage="over", adjourned=False), _results(state, game)
        if self.state.stage != "over":  # A finished game is history, and is not written again.
            await self.shared.journal.save_table(state, steps, results)
        if state.stage != self.state.stage:
            log.info("game %s %s", state.game, "ended" if state.stage == "over" else "started")
        was = self.state
        if game is not self.game or (state.adjourned, state.clock) != (was.adjourned, was.clock):
            self.moved_at = monotonic()
        self.state, self.game = state, game
        if not quietly:
            self.publish()

    def publish(self) -> None:
        self.seq = next(self.shared.seq)
        for inbox in self.presence.inboxes.values():
            inbox.mark_view()
        self.changed_at = monotonic()
        self.changed.set()
        before, self._listing = self._listing, listing(self.state, None)
        if before != self._listing:
            self.shared.listing_changed()

    def attach(self, player: str, inbox: Inbox) -> None:
        """The newest connection to a seat wins it."""
        index = self.state.seat_of(player)
        for who in (player,) if index is None else self.state.humans[index].people:
            if self.presence.inboxes.get(who, inbox) is not inbox:
                self.detach(who, Notice("replaced", "You came to this table from somewhere else."))
        if not self.presence.connected(self.state):
            self.moved_at = monotonic()  # Clocks do not run while a table is paused.
        self.presence.arrive(player, inbox)
        self.publish()

    def detach(self, player: str, notice: Notice | None = None) -> None:
        if inbox := self.presence.inboxes.get(player):
            self.presence.depart(player, seated=self.state.seat_of(player) is not None)
            inbox.mark_view()
            if notice:
                inbox.put(notice)
            self.publish()

    def close(self, notice: Notice) -> None:
        self.closed = True
        for player in list(self.presence.inboxes):
            self.detach(player, notice)
        self.changed.set()

    async def delete(self, notice: Notice) -> None:
        if self.state.stage != "over":
            await self.shared.journal.delete_table(self.state.game)
        self.close(notice)


def listing(state: TableState, game: Game | None) -> Listing:
    return Listing(
        table=state.code,
        seats=len(state.seats),
        phase=game.phase if game else state.stage,
        players=state.names,
        free=state.seats.count(None),
        preset=preset_name(state.rules),
        adjourned=state.adjourned,
    )


def _results(state: TableState, game: Game) -> list[Result]:
    return [
        Result(
            player=who,
            won=index in game.winners,
            score=game.sheet[-1][index].score,
            tries=tuple((row[index].contract, row[index].down) for row in game.sheet),
        )
        for index, seat in state.humans.items()
        for who in seat.people[-1:]
    ]
