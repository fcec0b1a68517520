"""The hub's one way to the disk. Writes run on one thread, in the order they were asked for.

Players and games are stored here. For the rest, `games`, `finished`, `players` and `outbox` have
plain functions that take the connection first: `Journal.run` and `Journal.browse` call them.
"""

import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from bertha_core.engine.moves import Step
from bertha_core.store import games
from bertha_core.store.database import DatabaseThread, opened, read_only
from bertha_core.store.games import Damage, Loaded, Write, as_json, loaded_at, state_at, write_table
from bertha_core.store.players import add_missed_damage
from bertha_core.store.saved import Player, Result, TableState

log = logging.getLogger("bertha")

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _transaction(
    work: Callable[Concatenate["Journal", _P], _R],
) -> Callable[Concatenate["Journal", _P], Awaitable[_R]]:
    @wraps(work)
    async def awaitable(self: "Journal", /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return await self._writer.run(partial(work, self, *args, **kwargs))

    return awaitable


class Journal:
    def __init__(self, path: Path) -> None:
        self._logged: set[str] = set()
        with ExitStack() as stack:
            self._db = stack.enter_context(opened(path))
            self._past = stack.enter_context(closing(read_only(path)))
            self._writer = stack.enter_context(closing(DatabaseThread(self._db, "journal")))
            self._reader = stack.enter_context(closing(DatabaseThread(self._past, "archive")))
            self.starts: int = self._db.execute("SELECT starts FROM server").fetchone()[0]
            self.uptime = games.uptime(self._db)
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stack.close()

    def report_damage(self, game: str, damage: Damage) -> None:
        """Log it, once for each game."""
        if game not in self._logged:
            self._logged.add(game)
            log.error("game %s is damaged and was set aside: %s", game, damage)

    async def can_save(self) -> bool:
        """Whether a move could be saved now."""
        return await self._writer.can_save()

    async def run(
        self,
        work: Callable[Concatenate[sqlite3.Connection, _P], _R],
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _R:
        """Call `work(connection, ...)` as one transaction. It is on disk when this returns."""
        return await self._writer.run(partial(work, self._db, *args, **kwargs))

    async def browse(
        self,
        work: Callable[Concatenate[sqlite3.Connection, _P], _R],
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _R:
        """The same for a long read, on a read-only connection that holds up no move."""
        return await self._reader.run(partial(work, self._past, *args, **kwargs))

    @_transaction
    def players(self) -> list[Player]:
        players = []
        for who, data in self._db.execute("SELECT rowid, CAST(data AS BLOB) FROM players"):
            try:
                players.append(msgspec.json.decode(data, type=Player))
            except (msgspec.DecodeError, UnicodeError, TypeError):
                log.error("the player in row %s is damaged and was passed over", who)
        return players

    @_transaction
    def save_players(self, *players: Player) -> None:
        rows = [(player.id, as_json(player)) for player in players]
        # Not OR REPLACE, which would delete every row that refers to the player.
        self._db.executemany(
            "INSERT INTO players VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data",
            rows,
        )

    @_transaction
    def forget_player(self, player: str) -> None:
        """Delete a player. The games they finished belong to the others too, so lose the name."""
        rows = self._db.execute(
            "SELECT rowid FROM games WHERE status = 'over' AND instr(state, ?)", (player,)
        )
        for state in self._states(rows):
            state = state.without_name(player)
            self._db.execute(
                "UPDATE games SET state = ? WHERE id = ?", (as_json(state), state.game)
            )
        self._db.execute("DELETE FROM results WHERE player = ?", (player,))
        self._db.execute("DELETE FROM players WHERE id = ?", (player,))
        self._db.commit()
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log still has the old pages.

    @_transaction
    def bans(self) -> set[str]:
        return {address for (address,) in self._db.execute("SELECT address FROM bans")}

    @_transaction
    def save_bans(self, addresses: Iterable[str]) -> None:
        self._db.execute("DELETE FROM bans")
        self._db.executemany("INSERT INTO bans VALUES (?)", [(each,) for each in addresses])

    @_transaction
    def save_table(
        self,
        state: TableState,
        steps: Sequence[Step] = (),
        results: Sequence[Result] = (),
        *,
        stand_in: bool = False,
        also: Sequence[Write] = (),
    ) -> None:
        """Store a table, with the steps that it has taken since it was last stored."""
        write_table(self._db, state, steps, results, stand_in=stand_in)
        for write in also:
            write(self._db)

    @_transaction
    def delete_table(self, game: str, also: Sequence[Write] = ()) -> None:
        for write in also:
            write(self._db)
        self._db.execute("DELETE FROM games WHERE id = ?", (game,))

    @_transaction
    def open_tables(self, player: str | None = None) -> list[TableState]:
        """Unfinished tables, all or those where one player has a seat, the latest first."""
        if player is not None:
            return self._listed_in("open_seats", player)
        # From the index alone, so that one row on a corrupt page does not hide the others.
        query = "SELECT rowid FROM games INDEXED BY open_games WHERE status = 'open'"
        return self._states(self._db.execute(query))

    @_transaction
    def tables_of(self, player: str) -> list[TableState]:
        """Where the player has a seat, and then the rematches at which one is held for them."""
        return self._listed_in("open_seats", player) + self._listed_in("held_seats", player)

    @_transaction
    def restore_table(self, code: str) -> Loaded | None:
        for row in self._row_of(code):
            with self._setting_aside(row):
                return loaded_at(self._db, row)
        return None

    @_transaction
    def table_state(self, code: str) -> TableState | None:
        return next(iter(self._states((row,) for row in self._row_of(code))), None)

    def _row_of(self, code: str) -> list[int]:
        """The latest table with this code, if there is one. Old games may share a code."""
        for status in ("open", "over"):
            query = f"SELECT rowid FROM games WHERE code = ? AND status = '{status}'"
            if rows := self._db.execute(query, (code,)).fetchall():
                return list(max(rows))
        return []

    def _listed_in(self, seats: str, player: str) -> list[TableState]:
        query = f"SELECT games.rowid FROM {seats} JOIN games ON id = game WHERE player = ?"
        return self._states(self._db.execute(query, (player,)))

    def _states(self, rows: Iterable[tuple[int]]) -> list[TableState]:
        """The latest first."""
        states = []
        for (row,) in list(rows):
            with self._setting_aside(row):
                states.append(state_at(self._db, row))
        return sorted(states, key=lambda state: -state.updated)

    @contextmanager
    def _setting_aside(self, row: int) -> Iterator[None]:
        """Pass over a damaged game. Its rows are kept, for a host who wants to mend them."""
        try:
            yield
        except Damage as damage:
            db, game, code = self._db, f"in row {row}", ""
            query = "SELECT id, code FROM games WHERE rowid = ?"
            # The page may be too far gone, or the disk full. Then the next read finds it again.
            with suppress(sqlite3.Error):
                if found := db.execute(query, (row,)).fetchone():
                    game, code = found
                if not db.in_transaction:
                    with db:
                        db.execute("UPDATE games SET status = 'damaged' WHERE rowid = ?", (row,))
                        add_missed_damage(db, game, code)
                        for name in ("open_seats", "held_seats", "wakeups"):
                            db.execute(f"DELETE FROM {name} WHERE game = ?", (game,))
            self.report_damage(game, damage)
