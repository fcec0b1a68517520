"""The hub owns the tables and is the only writer. It knows nothing of SSH or of screens."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import reduce
from itertools import count
from pathlib import Path
from time import time

from bertha_core.bots.levels import Level
from bertha_core.engine.game import Game, check_seats
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.shuffle import SECRET_BYTES
from bertha_core.hub.clock import SYSTEM_CLOCK, Clock
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.players.auth import Auth, Family
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.hub.session import Session
from bertha_core.hub.tables import seating
from bertha_core.hub.tables.runner import TableRunner
from bertha_core.hub.tables.table import Shared, Table, listing
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.requests import Create, chosen_rules
from bertha_core.protocol.views import Listing
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player, TableState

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
    ) -> None:
        self.journal, self.limits, self.timing, self.clock = journal, limits, timing, clock
        self.roster = Roster(journal, players, limits.name_length, self._player_changed, clock)
        self.auth = Auth(journal, self.roster, family, limits, timing, clock)
        self.tasks = Tasks()
        # Apart, so that a hint never queues behind a table of thinking bots.
        self.coach = pool or ProcessPool(1)
        self.bots = pool or ProcessPool(max(1, min(4, (os.cpu_count() or 1) - 1)))
        self.sessions: set[Session] = set()
        self.stopping = False
        self._tables: dict[str, Table] = {}
        self._opening = asyncio.Lock()
        seq = count((journal.starts - 1) * _SEQ_PER_START + 1)
        self._shared = Shared(journal, self.roster, limits, timing, seq, self._listing_changed)

    @property
    def tables(self) -> list[Table]:
        """Those in memory."""
        return [table for table in self._tables.values() if not table.closed]

    def public_tables(self) -> list[Listing]:
        return [
            listing(table.state, table.game)
            for table in self.tables
            if not table.state.private and table.state.stage != "over"
        ]

    async def find(self, code: str) -> Table | None:
        """The table with this code, brought back into memory if it had left."""
        code = codes.tidy(code)
        if (table := self._tables.get(code)) and not table.closed:
            return table
        async with self._opening:
            if (table := self._tables.get(code)) and not table.closed:
                return table
            loaded = await self.journal.load_table(code)
            return self._host(*loaded) if loaded else None

    async def create(self, player: Player, request: Create, bots: Iterable[Level] = ()) -> Table:
        check_seats(request.seats)
        rules = chosen_rules(request.rules)
        async with self._opening:
            await self.check_room_for(player)
            while (code := codes.new_code(codes.TABLE_LENGTH)) in self._tables or (
                await self.journal.load_table(code)
            ):
                pass
            state = TableState(
                code=code,
                game=codes.new_code(codes.GAME_LENGTH),
                secret=secrets.token_bytes(SECRET_BYTES),
                creator=player.id,
                seats=(None,) * request.seats,
                rules=rules,
                private=request.private,
                pace=request.pace,
                coach=request.coach,
                clock=request.clock,
                updated=time(),
            )
            state = reduce(seating.with_bot, bots, seating.joined(state, player))
            await self.journal.save_table(state)
            return self._host(state, None)

    async def check_room_for(self, player: Player) -> None:
        most = self.limits.tables_per_player
        if len(await self.journal.open_tables(player.id)) >= most:
            raise Refusal("too_many_tables", f"You have seats at {most} tables. Leave one first.")

    def say_goodbye(self) -> None:
        self.stopping = True
        message = "The server is stopping. Your game is saved: connect again to carry on."
        for session in self.sessions:
            session.inbox.put(Farewell("stopping", message))

    async def _restore(self) -> None:
        self.auth.bans = await self.journal.bans()
        for state in await self.journal.open_tables():
            if state.stage == "waiting" or time() - state.updated < self.timing.unload:
                await self.find(state.code)

    def _host(self, state: TableState, game: Game | None) -> Table:
        table = self._tables[state.code] = Table(self._shared, state, game)
        self.tasks.start(self._attend(table))
        self._listing_changed()
        return table

    async def _attend(self, table: Table) -> None:
        await TableRunner(table, self.bots).run()
        if self._tables.get(table.state.code) is table:
            del self._tables[table.state.code]
        self._listing_changed()

    def _listing_changed(self) -> None:
        for session in self.sessions:
            if session.player_id and not session.table:
                session.inbox.mark_view()

    def _player_changed(self, player: str) -> None:
        for session in self.sessions:
            if session.player_id == player:
                session.inbox.arrived.set()


@asynccontextmanager
async def open_hub(
    path: Path,
    limits: Limits = Limits(),
    family: Family = Family(),
    timing: Timing = Timing(),
    pool: ProcessPool | None = None,
    clock: Clock = SYSTEM_CLOCK,
) -> AsyncIterator[Hub]:
    """A running hub, with every recent table as the journal at this path left it.

    A `pool` serves both bots and coach in place of the hub's own. The caller closes it.
    """
    journal = Journal(path)
    try:
        hub = Hub(journal, await journal.players(), limits, family, timing, pool, clock)
        try:
            await hub._restore()
            yield hub
        finally:
            await hub.tasks.stop()
            for own in {hub.coach, hub.bots}:
                if own is not pool:
                    own.close()
    finally:
        journal.close()
