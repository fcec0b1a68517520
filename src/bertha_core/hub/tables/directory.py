"""Every unfinished table. One is in memory only while a person or its own time needs it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from math import inf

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
        self.games_ended = 0  # Since the server started.
        self._loaded: dict[str, Table] = {}
        # The public tables that are not in memory. It is read when a lobby first asks.
        self._stored: dict[str, Listing] | None = None
        # The list that every lobby is given, and the Unix time until which it holds.
        self._listed: tuple[Listing, ...] = ()
        self._listed_until = -inf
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
            if self._stored and self._stored.pop(code, None):
                self._listed_until = -inf
            if not loaded:
                return None
            table = self._loaded[code] = Table(self._shared, loaded, self._published, self._closed)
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
            table = Table(self._shared, Loaded(build(code)), self._published, self._closed)
            await table.commit(table.state, also=also)
            self._loaded[code] = table
        self._start(table)
        self._tell_lobbies(table.state)
        return table

    async def public(self) -> tuple[Listing, ...]:
        """Those in memory, then the others that wait for players or were played lately."""
        if self._stored is None:
            await self._read_stored()
        if self._listed_until <= self._shared.clock.unix():
            self._list_again()
        return self._listed

    async def of(self, player: str) -> list[Listing]:
        """Where the player has a seat, the latest first, and then where one is held for them."""
        states = await self._shared.journal.tables_of(player)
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

    async def _read_stored(self) -> None:
        async with self._opening:
            if self._stored is None:  # Another lobby may have read them meanwhile.
                states = filter(listing.is_public, await self._shared.journal.open_tables())
                self._stored = {
                    each.code: listing.public(each)
                    for each in states
                    if each.code not in self._loaded
                }

    def _list_again(self) -> None:
        now, lately = self._shared.clock.unix(), self._shared.timing.unload
        states = (table.state for table in self._loaded.values())
        listed = [listing.public(state) for state in states if listing.is_public(state)]
        self._listed_until = inf
        for each in (self._stored or {}).values():
            until = inf if each.phase == "waiting" else each.updated + lately
            if until > now:
                listed.append(each)
                self._listed_until = min(self._listed_until, until)
        self._listed = tuple(listed[:_MOST_LISTED])

    def _published(self, was: TableState, state: TableState) -> None:
        if state.stage == "over" and was.stage != "over":
            self.games_ended += 1
        if was.stage == "waiting" and state.stage == "playing":
            self._note_who_is_left_out(state)
        if listing.has_new_outline(was, state):
            self._tell_lobbies(was, state)
            return
        if listing.is_public(state) and state is not was:
            self._listed_until = -inf
        if (was.progress, was.ballot) != (state.progress, state.ballot):
            self._shared.online.lobby_changed(only_for=state.holders)

    def _note_who_is_left_out(self, started: TableState) -> None:
        for old in self._loaded.values():
            if old.rematch == started.code:
                old.left_out = set(old.state.holders) - set(started.holders)
                old.publish()

    def _closed(self, table: Table) -> None:
        state = table.state
        if self._loaded.get(state.code) is not table:
            return
        del self._loaded[state.code]
        if state.stage == "over":  # It left every list when it ended.
            return
        if self._stored is not None and not state.private and not table.deleted:
            self._stored[state.code] = listing.public(state)
            self._listed_until = -inf
        if state.slow and not table.deleted:
            self._look_again.set()
        else:
            self._tell_lobbies(state)

    def _tell_lobbies(self, *states: TableState) -> None:
        """Every lobby shows a public table. A private one is only in its own people's."""
        if any(map(listing.is_public, states)):
            self._listed_until = -inf
            self._shared.online.lobby_changed()
        else:
            people = {who for state in states for who in (*state.holders, *state.held)}
            self._shared.online.lobby_changed(only_for=people)
