"""Every unfinished table. One is in memory only while a person or its own time needs it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tables import listing
from bertha_core.hub.tables.shared import Shared
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol import codes
from bertha_core.protocol.views import Listing
from bertha_core.store import schedule
from bertha_core.store.journal import Write
from bertha_core.store.loading import Loaded
from bertha_core.store.saved import TableState

# A longer list would not fit in what a connection may be sent at once.
_MOST_LISTED = 2000


class Directory:
    """`start` is called with each table that comes into memory."""

    def __init__(self, shared: Shared, start: Callable[[Table], object]) -> None:
        self._shared, self._start = shared, start
        self._loaded: dict[str, Table] = {}
        # The public tables that are not in memory. It is read when a lobby first asks.
        self._stored: dict[str, Listing] | None = None
        self._opening = asyncio.Lock()
        self._look_again = asyncio.Event()

    @property
    def loaded(self) -> list[Table]:
        return list(self._loaded.values())

    def if_loaded(self, code: str) -> Table | None:
        return self._loaded.get(code)

    async def find(self, code: str) -> Table | None:
        """The table with this code, brought into memory if it is not there."""
        code = codes.tidy(code)
        if table := self._loaded.get(code):
            return table
        async with self._opening:
            if table := self._loaded.get(code):
                return table
            loaded = await self._shared.journal.restore_table(code)
            if self._stored:
                self._stored.pop(code, None)
            if not loaded:
                return None
            table = self._loaded[code] = Table(self._shared, loaded, self._closed)
            self._start(table)
            return table

    @asynccontextmanager
    async def locked(self, code: str) -> AsyncIterator[Table | None]:
        """The table with its lock held, so that it stays in memory, or None if there is none."""
        while table := await self.find(code):
            async with table.lock:
                if not table.closed:
                    yield table
                    return
        yield None

    async def add(self, build: Callable[[str], TableState], also: Sequence[Write]) -> Table:
        """Store a new table, which `build` makes from an unused code."""
        async with self._opening:
            code = codes.new_code(codes.TABLE_LENGTH)
            while code in self._loaded or await self._shared.journal.load_table(code):
                code = codes.new_code(codes.TABLE_LENGTH)
            table = Table(self._shared, Loaded(build(code)), self._closed)
            await table.commit(table.state, also=also)
            self._loaded[code] = table
        self._start(table)
        self._shared.online.lobby_changed()
        return table

    async def public(self) -> list[Listing]:
        """Those in memory, then the others that wait for players or were played lately."""
        if self._stored is None:
            states = await self._shared.journal.open_tables()
            self._stored = {each.code: listing.public(each) for each in states if not each.private}
        lately = self._shared.clock.unix() - self._shared.timing.unload
        listed = [
            listing.public(table.state)
            for table in self._loaded.values()
            if not table.state.private and table.state.stage != "over"
        ]
        listed += [
            each
            for each in self._stored.values()
            if each.table not in self._loaded and (each.phase == "waiting" or each.updated > lately)
        ]
        return listed[:_MOST_LISTED]

    async def of(self, player: str) -> list[Listing]:
        """Where the player has a seat, the latest first, and then where one is held for them."""
        journal = self._shared.journal
        states = await journal.open_tables(player) + await journal.held_tables(player)
        return [listing.own(state, player, self._shared) for state in states]

    async def wake_those_due(self) -> float:
        """Load the tables whose time has come. Gives the uptime at which the next one's does."""
        due, later = await self._shared.journal.run(schedule.due, self._shared.uptime.now())
        for code in due:
            await self.find(code)
        return later

    async def wake_each_in_time(self) -> None:
        shared = self._shared
        while True:
            self._look_again.clear()
            later = shared.uptime.now() + shared.timing.retry
            try:
                later = await self.wake_those_due()
            except Refusal:
                pass  # The journal has logged why.
            except Exception as error:
                log_fault("waking tables", error)
            await shared.clock.wait(self._look_again, later - shared.uptime.now())

    async def keep_uptime(self) -> None:
        """A crash then adds at most this interval to any deadline."""
        while True:
            await self._shared.clock.sleep(self._shared.timing.save_uptime)
            await self.save_uptime()

    async def save_uptime(self) -> None:
        with suppress(Refusal):
            now = self._shared.uptime.now()
            await self._shared.journal.run(schedule.save_uptime_if_needed, now)

    def _closed(self, table: Table) -> None:
        state = table.state
        if self._loaded.get(state.code) is not table:
            return
        del self._loaded[state.code]
        is_open = not table.deleted and state.stage != "over"
        if self._stored is not None:
            self._stored.pop(state.code, None)
            if is_open and not state.private:
                self._stored[state.code] = listing.public(state)
        if is_open and state.slow:
            self._look_again.set()
        else:
            self._shared.online.lobby_changed()
