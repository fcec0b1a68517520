"""Every table. One is in memory only while a person or its own time needs it."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from bertha_core.engine.game import check_seats
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.shuffle import SECRET_BYTES
from bertha_core.hub.players.online import Visit
from bertha_core.hub.tables import views, waiting
from bertha_core.hub.tables.presence import Shared
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Create, check_clock
from bertha_core.protocol.views import Listing
from bertha_core.store import games, pads
from bertha_core.store.games import Loaded
from bertha_core.store.saved import Player, Seat, TableState

# A longer list would not fit in what a connection may be sent at once.
_MOST_LISTED = 2000


class Directory:
    """Finds, creates and lists tables. `start` is called with each that comes into memory."""

    def __init__(self, shared: Shared, start: Callable[[Table], object]) -> None:
        self._shared, self._start = shared, start
        self._loaded: dict[str, Table] = {}
        self.observers: list[waiting.Observer] = []
        self._opening = asyncio.Lock()
        self._look_again = asyncio.Event()

    @property
    def loaded(self) -> list[Table]:
        return list(self._loaded.values())

    def table_of(self, visit: Visit) -> Table | None:
        return self._loaded.get(visit.inbox.table or "")

    def here(self, visit: Visit) -> Table:
        """The connection's table, or a Refusal if it is at none."""
        if not (table := self.table_of(visit)):
            if visit.inbox.table:
                raise Refusal("only_a_pad", "This is a score pad. It only keeps the score.")
            raise Refusal("no_table", "You are not at a table. Create one or join one.")
        return table

    def step_out(self, visit: Visit) -> None:
        """Take the connection from its table to the lobby. Its player keeps their seat."""
        if (table := self.table_of(visit)) and visit.player_id:
            table.detach(visit.player_id)
        elif visit.inbox.table:  # A score pad.
            visit.inbox.table = None
            visit.inbox.mark_view()

    def is_watching(self, player: str, code: str) -> bool:
        """Whether the player is at this table, and has pressed a key lately."""
        table = self._loaded.get(code)
        return table is not None and waiting.attention(table.presence, player) == "active"

    async def find(self, code: str) -> Table | None:
        """The table with this code, brought into memory if it is not there."""
        code = codes.tidy(code)
        if table := self._loaded.get(code):
            return table
        async with self._opening:
            if table := self._loaded.get(code):
                return table
            journal = self._shared.journal
            if not (loaded := await journal.restore_table(code)):
                return None
            state = loaded.state
            if state.stage == "over" and state.updated + games.CHAT_SECONDS < self._now():
                loaded = loaded._replace(lines=())
            rematch = await journal.table_state(state.rematch) if state.rematch else None
            table = self._loaded[code] = self._table(loaded)
            table.rematch = rematch if rematch and rematch.stage != "over" else None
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

    async def create(
        self,
        player: Player,
        request: Create,
        seats: Sequence[Seat | None] = (),
        rematch_of: str | None = None,
    ) -> Table:
        """Store a new table, with the player in the first seat unless all the `seats` are given."""
        check_seats(request.seats)
        check_clock(request.clock, slow=request.slow)
        rules = read_rules(request.rules or {}, self._shared.rulebooks.saved)
        seats = seats or [Seat(player.name, player.id), *[None] * (request.seats - 1)]
        async with self._opening:
            state = TableState(
                code=await self.unused_code(),
                game=codes.new_code(codes.GAME_LENGTH),
                secret=secrets.token_bytes(SECRET_BYTES),
                creator=player.id,
                seats=tuple(seats),
                rules=rules,
                private=request.private,
                pace=request.pace,
                coach=request.coach,
                clock=request.clock,
                updated=self._now(),
                slow=request.slow,
                level=request.level,
                rematch_of=rematch_of,
                checksum=0,
            )
            table = self._table(Loaded(state))
            limit = games.seat_limit(player.id, self._shared.limits.tables_per_player)
            await table.commit(state, also=[limit])
            self._loaded[state.code] = table
        self._start(table)
        self._tell_lobbies(table.state)
        return table

    async def public(self) -> tuple[Listing, ...]:
        """The public tables: those in memory, then others that wait or were played lately."""
        lately = self._now() - self._shared.timing.unload
        stored = [
            state
            for state in await self._shared.journal.open_tables()
            if state.code not in self._loaded
            and (state.stage == "waiting" or state.updated > lately)
        ]
        states = [table.state for table in self._loaded.values()] + stored
        public = list(filter(views.is_public, states))[:_MOST_LISTED]
        return tuple(views.listing(each, self._shared) for each in public)

    async def of(self, player: str) -> list[Listing]:
        """Where the player has a seat, the latest first, and then where one is held for them."""
        states = await self._shared.journal.tables_of(player)
        return [views.own_listing(state, player, self._shared) for state in states]

    async def wake_those_due(self) -> float:
        """Load the tables whose time has come. Gives the uptime at which the next one's does."""
        due, later = await self._shared.journal.run(games.tables_due, self._shared.uptime.now())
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
        """Store the uptime now and then, so that a crash adds little to any deadline."""
        while True:
            await self._shared.clock.sleep(self._shared.timing.save_uptime)
            await self.save_uptime()

    async def save_uptime(self) -> None:
        with suppress(Refusal):
            now = self._shared.uptime.now()
            await self._shared.journal.run(games.save_uptime_if_needed, now)

    async def unused_code(self) -> str:
        journal = self._shared.journal
        while True:
            code = codes.new_code(codes.TABLE_LENGTH)
            is_a_pad = await journal.run(pads.has_code, code)
            if not (is_a_pad or code in self._loaded or await journal.table_state(code)):
                return code

    def _now(self) -> float:
        return self._shared.clock.unix()

    def _table(self, loaded: Loaded) -> Table:
        return Table(self._shared, loaded, self.observers, self._published, self._closed)

    def _published(self, was: TableState, state: TableState) -> None:
        if state.stage != was.stage:
            self._tell_earlier_table(state, is_gone=state.stage == "over")
        if views.has_new_outline(was, state):
            self._tell_lobbies(was, state)
        elif (was.progress, was.ballot) != (state.progress, state.ballot):
            self._shared.online.lobby_changed(only_for=state.people)

    def _tell_earlier_table(self, rematch: TableState, *, is_gone: bool) -> None:
        if earlier := self._loaded.get(rematch.rematch_of or ""):
            earlier.rematch = None if is_gone else rematch
            earlier.publish()

    def _closed(self, table: Table) -> None:
        state = table.state
        if self._loaded.get(state.code) is not table:
            return
        del self._loaded[state.code]
        if table.deleted:
            self._tell_earlier_table(state, is_gone=True)
        if state.stage == "over":  # It left every list when it ended.
            return
        if state.slow and not table.deleted:
            self._look_again.set()
        else:
            self._tell_lobbies(state)

    def _tell_lobbies(self, *states: TableState) -> None:
        """Every lobby shows a public table. A private one is only in its own people's."""
        if any(map(views.is_public, states)):
            self._shared.online.lobby_changed()
        else:
            people = {who for state in states for who in (*state.people, *state.held)}
            self._shared.online.lobby_changed(only_for=people)
