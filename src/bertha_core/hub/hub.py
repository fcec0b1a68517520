"""The hub owns the tables and is the only writer. It knows nothing of SSH or of screens."""

import os
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from itertools import count
from pathlib import Path

from bertha_core.engine.game import check_seats
from bertha_core.engine.shuffle import SECRET_BYTES
from bertha_core.hub.archive.archive import Archive
from bertha_core.hub.clock import SYSTEM_CLOCK, Clock, Uptime
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.notices.contact import Contacts
from bertha_core.hub.notices.notices import Notices
from bertha_core.hub.online import Online
from bertha_core.hub.players.auth import Auth, Family
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.hub.rate import Allowance
from bertha_core.hub.tables import actions, calls, rematch
from bertha_core.hub.tables.directory import Directory
from bertha_core.hub.tables.missed_news import MissedNews
from bertha_core.hub.tables.runner import TableRunner
from bertha_core.hub.tables.shared import Shared
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.requests import Create, check_clock, chosen_rules
from bertha_core.store import chat, holidays
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player, Seat, TableState
from bertha_core.store.seat_limit import seat_limit

# Each start of the server numbers its changes from a new multiple of this, so `seq` only rises.
_SEQ_PER_START = 10**9


class Hub:
    def __init__(
        self,
        journal: Journal,
        players: list[Player],
        limits: Limits,
        family: Family,
        timing: Timing,
        pool: ProcessPool | None = None,
        clock: Clock = SYSTEM_CLOCK,
        *,
        running: bool = True,
    ) -> None:
        self.journal, self.limits, self.timing, self.clock = journal, limits, timing, clock
        self.roster = Roster(journal, players, limits.name_length, self._player_changed, clock)
        self.auth = Auth(journal, self.roster, family, limits, timing, clock)
        self.tasks = Tasks()
        # Apart, so that a hint never queues behind a review or a table of thinking bots.
        self.coach = pool or ProcessPool(1)
        self.reviews = pool or ProcessPool(1)
        self.bots = pool or ProcessPool(max(1, min(4, (os.cpu_count() or 1) - 1)))
        self.running, self.stopping = running, False
        uptime = Uptime(clock, journal.uptime)
        self.online = Online(uptime, timing.dropped)
        self.sessions = self.online.sessions
        self.arrivals = count()
        self.missed = MissedNews(journal, self.roster, self.online, self.tasks)
        # A spectator's requests for a seat.
        too_many = "You have asked several times. Give the table a moment."
        self.pleas = Allowance(5, 150, too_many, clock)
        seq = count((journal.starts - 1) * _SEQ_PER_START + 1)
        self.shared = Shared(
            journal, self.roster, limits, timing, clock, uptime, self.online, self.missed, seq
        )
        self.archive = Archive(self, self.reviews)
        self.directory = Directory(self.shared, self._run_table)
        self.notices = Notices(self)
        self.contacts = Contacts(self.notices, self.roster, clock)
        self.shared.observers.append(self.notices)

    @property
    def tables(self) -> list[Table]:
        """Those in memory."""
        return self.directory.loaded

    async def find(self, code: str) -> Table | None:
        return await self.directory.find(code)

    def locked(self, code: str) -> AbstractAsyncContextManager[Table | None]:
        return self.directory.locked(code)

    def attention(self, player: str, code: str) -> calls.Attention:
        table = self.directory.if_loaded(code)
        return calls.attention(table.presence, player) if table else "absent"

    async def create(
        self, player: Player, request: Create, seats: Sequence[Seat | None] = ()
    ) -> Table:
        """With the player in the first seat, unless all the `seats` are given."""
        check_seats(request.seats)
        check_clock(request.clock, slow=request.slow)
        rules = chosen_rules(request.rules)
        seats = seats or [Seat(player.name, player.id), *[None] * (request.seats - 1)]

        def with_code(code: str) -> TableState:
            return TableState(
                code=code,
                game=codes.new_code(codes.GAME_LENGTH),
                secret=secrets.token_bytes(SECRET_BYTES),
                creator=player.id,
                seats=tuple(seats),
                rules=rules,
                private=request.private,
                pace=request.pace,
                coach=request.coach,
                clock=request.clock,
                updated=self.clock.unix(),
                slow=request.slow,
            )

        limit = seat_limit(player.id, self.limits.tables_per_player)
        return await self.directory.add(with_code, [limit])

    async def forget_at_tables(self, player: Player) -> None:
        """Give up every seat of the player's, and take their lines out of the chat in memory."""
        for state in await self.journal.tables_of(player.id):
            await rematch.release(self, player, state.code)
            async with self.locked(state.code) as table:
                if table:
                    await actions.leave(table, player.id)
        await self.journal.run(chat.remove_all_by, player.id)
        for table in self.tables:
            table.chat.forget(player.id)

    def say_goodbye(self) -> None:
        self.stopping = True
        message = "The server is stopping. Your game is saved: connect again to carry on."
        for session in self.sessions:
            session.inbox.put(Farewell("stopping", message))

    async def _restore(self) -> None:
        self.auth.bans = await self.journal.bans()
        self.shared.holidays.update(await self.journal.run(holidays.everyones))
        if self.running:
            await self.directory.wake_those_due()
            self.tasks.start(self.directory.wake_each_in_time())
            self.tasks.start(self.directory.keep_uptime())

    async def _wind_up(self) -> None:
        await self.tasks.stop()
        await self.missed.remove_told()
        if self.running:
            await self.directory.save_uptime()

    def _run_table(self, table: Table) -> None:
        if self.running:
            self.tasks.start(TableRunner(table, self.bots).run())

    def _player_changed(self, player: str) -> None:
        for session in self.online.sessions_of(player):
            session.inbox.arrived.set()


@asynccontextmanager
async def open_hub(
    path: Path,
    limits: Limits = Limits(),
    family: Family = Family(),
    timing: Timing = Timing(),
    pool: ProcessPool | None = None,
    clock: Clock = SYSTEM_CLOCK,
    *,
    running: bool = True,
) -> AsyncIterator[Hub]:
    """A hub, with every table as the journal at this path left it.

    A `pool` serves bots, coach and reviews in place of the hub's own. The caller closes it.
    Unless it is `running`, no table does anything by itself.
    """
    journal = Journal(path)
    try:
        hub = Hub(
            journal, await journal.players(), limits, family, timing, pool, clock, running=running
        )
        try:
            await hub._restore()
            yield hub
        finally:
            await hub._wind_up()
            for own in {hub.coach, hub.reviews, hub.bots}:
                if own is not pool:
                    own.close()
    finally:
        journal.close()
