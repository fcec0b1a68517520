"""A connection's way in, and from one table to another."""

import logging
from contextlib import suppress
from math import ceil, inf

from bertha_core.engine.phrasing import span
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.pads.pads import Pads
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.online import Visit
from bertha_core.hub.tables import rematch, seating
from bertha_core.hub.tables.directory import Directory
from bertha_core.hub.tables.presence import Shared
from bertha_core.hub.tables.runner import settle
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tables.views import own_listing
from bertha_core.protocol import codes, replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.views import Bookmark
from bertha_core.store.games import seat_limit
from bertha_core.store.players import Holiday, save_holiday
from bertha_core.store.saved import Player, TableState

log = logging.getLogger("bertha")

_DAY = 86_400
# After longer than this, a visit is a new one, and starts at the game that is most urgent.
_BOOKMARK_SECONDS = 3600

LobbyRequest = (
    ask.Tables | ask.Create | ask.Join | ask.Watch | ask.StepOut
    | ask.Rematch | ask.Decline | ask.TakeHoliday
)  # fmt: skip


class Lobby:
    """Lets connections in, and answers the requests that are about no one table."""

    def __init__(self, shared: Shared, directory: Directory, pads: Pads, auth: Auth) -> None:
        self._shared, self._directory, self._pads, self._auth = shared, directory, pads, auth

    def why_no_room(self, visit: Visit) -> str | None:
        """Why there is no room for this connection, if there is none. Earlier ones come first."""
        limits = self._shared.limits
        earlier = [other for other in self._shared.online.visits if other.number < visit.number]
        if len(earlier) >= limits.max_sessions:
            return "This server is full. Please try again later."
        if sum(other.household == visit.household for other in earlier) >= limits.max_per_address:
            return "There are too many connections from your address. Close one and try again."
        return None

    async def arrive(self, visit: Visit, hello: ask.Hello) -> tuple[Player, str | None]:
        """Let the visitor in, and to a table if one is theirs. Gives them and its code."""
        vouched_for = self._shared.roster.get(visit.vouched_for)
        player = await self._auth.recognise(visit.visitor, hello, vouched_for)
        games = await self._shared.journal.open_tables(player.id) if player else []
        if no_room := self.why_no_room(visit):
            if not player or not games:
                log.warning("no room for %s", visit.visitor.address)
                raise Refusal("full", no_room)
            # A seated player is let in over the limit, but in place of their other connections.
            for other in self._shared.online.visits_of(player.id):
                other.inbox.put(Farewell("replaced", "You have connected from somewhere else."))
        player = player or await self._auth.enrol(visit.visitor, hello)
        visit.check_open()
        places: list[str | None] = [*self._most_urgent_first(player, games)]
        if hello.as_left and (bookmark := self._fresh_bookmark(visit, player)):
            places.insert(0, bookmark.table)
        visit.player_id = player.id
        self._shared.online.note_use(visit)
        for code in places if hello.resume else ():
            with suppress(Refusal):
                return player, code and await self._go_to(visit, player, code, sit=False)
        return player, None

    def _fresh_bookmark(self, visit: Visit, player: Player) -> Bookmark | None:
        online, now = self._shared.online, self._shared.clock.unix()
        is_fresh = online.visits_of(player.id) or now - (player.last_seen or 0) < _BOOKMARK_SECONDS
        return online.bookmark_for(visit, player) if is_fresh else None

    async def answer(self, visit: Visit, player: Player, request: LobbyRequest) -> replies.Reply:
        shared, directory = self._shared, self._directory
        match request:
            case ask.Tables():
                public, yours = await directory.public(), await directory.of(player.id)
                yours += self._pads.listings(player.id)
                return replies.TablesReply(public, tuple(yours), shared.holiday_ends(player.id))
            case ask.Create(pad=tuple()):
                pad = await self._pads.create(player, await directory.unused_code(), request)
                return replies.TableReply(await self._go_to(visit, player, pad.code, sit=False))
            case ask.Create():
                table = await directory.create(player, request)
                self._attach(visit, player, table)
                return replies.TableReply(table.state.code)
            case ask.Join(code) | ask.Watch(code):
                code = await self._go_to(visit, player, code, sit=isinstance(request, ask.Join))
                await shared.missed.fetch(player.id)
                return replies.TableReply(code)
            case ask.StepOut():
                directory.step_out(visit)
            case ask.Rematch():
                code = await rematch.accept(directory, player, directory.here(visit))
                code = await self._go_to(visit, player, code, sit=True, start_if_full=True)
                return replies.TableReply(code)
            case ask.Decline(held_at):
                if held_at is None:
                    await rematch.decline(directory, player, directory.here(visit))
                elif not await rematch.release(directory, player, held_at):
                    raise Refusal("no_seat_held", "No seat is being held for you at that table.")
            case ask.TakeHoliday(days):
                await self._take_holiday(player, days)
                return replies.HolidayReply(shared.holiday_ends(player.id))
        return replies.Reply()

    async def _go_to(
        self, visit: Visit, player: Player, code: str, *, sit: bool, start_if_full: bool = False
    ) -> str:
        """Go to a table: to your own seat if you have one there, else to sit down or to watch."""
        code = codes.table_in(code) or code
        if pad := self._pads.find(code):
            if player.id not in pad.scorers:
                self._auth.check_guess(visit.visitor, "table code")
            self._directory.step_out(visit)
            visit.inbox.table = pad.code
            visit.inbox.mark_view()
            return pad.code
        async with self._directory.locked(code) as table:
            table = self._allowed(visit, player, table, code)
            visit.check_open()
            state = table.state
            if player.id not in state.people:
                seated = seating.joined(state, player) if sit else None
                if sit or state.private:
                    _check_not_kept_out(table, player)
                if seated:
                    limit = seat_limit(player.id, self._shared.limits.tables_per_player)
                    await table.commit(seated, quietly=True, also=[limit])
            self._attach(visit, player, table)
            with suppress(Refusal):  # They are at the table, so this is no refusal.
                last_of_a_rematch = start_if_full or player.id in state.held
                if last_of_a_rematch and table.state.stage == "waiting" and table.state.is_full:
                    await table.commit(seating.started(table.state))
                await settle(table)
            return table.state.code

    def _attach(self, visit: Visit, player: Player, table: Table) -> None:
        if self._directory.table_of(visit) is not table:
            self._directory.step_out(visit)
        if visit.is_open:
            table.attach(player.id, visit.inbox)
        else:  # The connection dropped while this request was on its way to the disk.
            table.presence.touch(player.id)
            table.publish()

    def _allowed(self, visit: Visit, player: Player, table: Table | None, code: str) -> Table:
        """The table, if there is one. Any code but a public table's or your own is a guess."""
        if table and (
            not table.state.private or player.id in (*table.state.people, *table.state.held)
        ):
            return table
        self._auth.check_guess(visit.visitor, "table code")
        if not table:
            # It may be theirs, and just found to be damaged.
            self._shared.missed.fetch_soon([player.id])
            self._auth.wrong_guess(visit.visitor, "table code")
            raise Refusal("no_such_table", f"There is no table {quoted(codes.tidy(code))} here.")
        return table

    def _most_urgent_first(self, player: Player, games: list[TableState]) -> list[str]:
        """Live games, a pad of this evening, and then slow games that wait, by deadline."""
        lately = self._shared.clock.unix() - self._shared.timing.unload
        urgency = {state.code: self._urgency(player, state) for state in games}
        for pad in self._pads.unfinished(player.id):
            if pad.updated > lately:
                urgency[pad.code] = False, 0, 1
        return sorted(urgency, key=urgency.__getitem__)

    def _urgency(self, player: Player, state: TableState) -> tuple[bool, int, float]:
        shared = self._shared
        if not state.slow:
            is_stale = state.updated + shared.timing.unload < shared.clock.unix()
            return state.adjourned, 2 if is_stale else 0, 0
        own = own_listing(state, player.id, shared)
        if own.your_turn or own.your_vote:
            return False, 1, own.deadline or inf
        return state.adjourned, 2, 0

    async def _take_holiday(self, player: Player, days: int) -> None:
        """Stop the player's clocks at their slow tables for these days. No days ends a holiday."""
        shared = self._shared
        last = shared.holidays.get(player.id, Holiday())
        holiday = last.followed_by(shared.uptime.now(), days * _DAY)
        await shared.journal.run(save_holiday, player.id, holiday)
        shared.holidays[player.id] = holiday
        for state in await shared.journal.open_tables(player.id):
            async with self._directory.locked(state.code) as table:
                if table:
                    with suppress(Refusal):  # It is stored as due, so it works out its times again.
                        await table.save_anew()
                    table.publish()
        shared.online.lobby_changed(only_for=[player.id])


def _check_not_kept_out(table: Table, player: Player) -> None:
    if (left := table.kept_out_until.get(player.id, 0) - table.shared.uptime.now()) > 0:
        wait = f"You can go there again in {span(ceil(left))}."
        raise Refusal("removed", f"You were removed from that table. {wait}")
