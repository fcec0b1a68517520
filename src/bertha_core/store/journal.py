"""The hub's one way to the disk. Every call runs on one thread, in the order it was made."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec
from msgspec.structs import replace

from bertha_core.engine.game import Game, replayed
from bertha_core.engine.moves import Step
from bertha_core.engine.notation import read_step, write_step
from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import opened
from bertha_core.store.saved import Player, Result, TableState

log = logging.getLogger("bertha")

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _transaction(
    work: Callable[Concatenate["Journal", _P], _R],
) -> Callable[Concatenate["Journal", _P], Awaitable[_R]]:
    """Run a method off the event loop, all or nothing. It is on disk when the await returns."""

    @wraps(work)
    async def awaitable(self: "Journal", /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        def run() -> _R:
            with self._db:
                return work(self, *args, **kwargs)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, run)
        except sqlite3.Error as error:
            log.error("storage failed: %s", error)
            raise Refusal(
                "storage",
                "The server's disk is full or read-only. Nothing is lost: "
                "tell the host, then try again.",
            ) from None

    return awaitable


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Journal:
    def __init__(self, path: Path) -> None:
        self._stack = ExitStack()
        self._db = self._stack.enter_context(opened(path))
        self._thread = self._stack.enter_context(ThreadPoolExecutor(1, "journal"))
        self.starts: int = self._db.execute("SELECT starts FROM server").fetchone()[0]

    def close(self) -> None:
        self._stack.close()

    @_transaction
    def backup(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    @_transaction
    def players(self) -> list[Player]:
        players = []
        for who, data in self._db.execute("SELECT id, CAST(data AS BLOB) FROM players"):
            try:
                players.append(msgspec.json.decode(data, type=Player))
            except (msgspec.DecodeError, UnicodeError):
                log.error("player %s is damaged and was passed over", who)
        return players

    @_transaction
    def save_players(self, *players: Player) -> None:
        rows = [(player.id, _json(player)) for player in players]
        self._db.executemany("INSERT OR REPLACE INTO players VALUES (?, ?)", rows)

    @_transaction
    def forget_player(self, player: str) -> None:
        """Delete a player. The games they finished belong to the others too, so lose the name."""
        rows = self._db.execute(
            "SELECT id, CAST(state AS BLOB) FROM games WHERE status = 'over' AND instr(state, ?)",
            (player,),
        )
        for state in self._states(rows):
            for index, seat in state.humans.items():
                if seat.player == player:
                    state = state.with_seat(index, replace(seat, name="Former player"))
            self._db.execute("UPDATE games SET state = ? WHERE id = ?", (_json(state), state.game))
        self._db.execute("DELETE FROM results WHERE player = ?", (player,))
        self._db.execute("DELETE FROM players WHERE id = ?", (player,))

    @_transaction
    def bans(self) -> set[str]:
        return {address for (address,) in self._db.execute("SELECT address FROM bans")}

    @_transaction
    def save_bans(self, addresses: Iterable[str]) -> None:
        self._db.execute("DELETE FROM bans")
        self._db.executemany("INSERT INTO bans VALUES (?)", [(each,) for each in addresses])

    @_transaction
    def save_table(
        self, state: TableState, steps: Sequence[Step] = (), results: Sequence[Result] = ()
    ) -> None:
        """Store a table, with the steps that it has taken since it was last stored."""
        db, game, over = self._db, state.game, state.stage == "over"
        db.execute(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
            " status = excluded.status, updated = excluded.updated, state = excluded.state",
            (game, state.code, "over" if over else "open", state.updated, _json(state)),
        )
        db.executemany(
            "INSERT OR REPLACE INTO steps VALUES (?, ?, ?)",
            [(game, n, write_step(step)) for n, step in enumerate(steps, state.steps - len(steps))],
        )
        db.execute("DELETE FROM open_seats WHERE game = ?", (game,))
        if not over:
            people = [(game, who) for seat in state.humans.values() for who in seat.people]
            db.executemany("INSERT INTO open_seats VALUES (?, ?)", people)
        db.executemany(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)",
            [(game, each.player, each.won, each.score, _json(each.tries)) for each in results],
        )

    @_transaction
    def delete_table(self, game: str) -> None:
        self._db.execute("DELETE FROM games WHERE id = ?", (game,))

    @_transaction
    def open_tables(self, player: str | None = None) -> list[TableState]:
        """Unfinished tables, all or one player's, the latest first."""
        if player is None:
            rows = self._db.execute(
                "SELECT id, CAST(state AS BLOB) FROM games INDEXED BY open_games"
                " WHERE status = 'open' ORDER BY updated DESC"
            )
        else:
            rows = self._db.execute(
                "SELECT id, CAST(state AS BLOB) FROM open_seats JOIN games ON id = game"
                " WHERE player = ? AND status = 'open' ORDER BY updated DESC",
                (player,),
            )
        return self._states(rows)

    @_transaction
    def load_table(self, code: str) -> tuple[TableState, Game | None] | None:
        rows = self._db.execute(
            "SELECT id, CAST(state AS BLOB) FROM games WHERE code = ? AND status = 'open'", (code,)
        )
        for state in self._states(rows):
            if state.stage == "waiting":
                return state, None
            if played := self._played(state):
                return state, played[0]
        return None

    @_transaction
    def finished_game(self, game: str) -> tuple[TableState, list[Step]] | None:
        rows = self._db.execute(
            "SELECT id, CAST(state AS BLOB) FROM games WHERE id = ? AND status = 'over'", (game,)
        )
        for state in self._states(rows):
            if played := self._played(state):
                return state, played[1]
        return None

    @_transaction
    def results(self, player: str) -> list[tuple[TableState, Result]]:
        """A player's finished games, the latest first."""
        rows = self._db.execute(
            "SELECT id, CAST(state AS BLOB), won, score, tries FROM results JOIN games ON id = game"
            " WHERE player = ? AND status = 'over' ORDER BY updated DESC",
            (player,),
        ).fetchall()
        return [
            (state, Result(player, bool(won), score, tuple(map(tuple, msgspec.json.decode(tries)))))
            for game, data, won, score, tries in rows
            for state in self._states([(game, data)])
        ]

    @_transaction
    def totals(self) -> list[tuple[str, int, int, float]]:
        """For each player who has finished a game: id, games, wins and average score."""
        return self._db.execute(
            "SELECT player, count(*), sum(won), avg(score) FROM results GROUP BY player"
        ).fetchall()

    def _states(self, rows: Iterable[tuple[str, bytes]]) -> list[TableState]:
        states = []
        for game, data in list(rows):
            try:
                states.append(msgspec.json.decode(data, type=TableState))
            except (msgspec.DecodeError, UnicodeError):
                self._set_aside(game, "its table cannot be read")
        return states

    def _played(self, state: TableState) -> tuple[Game, list[Step]] | None:
        rows = self._db.execute(
            "SELECT CAST(step AS BLOB) FROM steps WHERE game = ? ORDER BY number", (state.game,)
        ).fetchall()
        try:
            steps = [read_step(line.decode(errors="replace")) for (line,) in rows]
            game = replayed(state.opening(), steps)
        except Refusal as refusal:
            # Only the code: the refusal's sentence may name a hidden card.
            self._set_aside(state.game, f"a move cannot be replayed ({refusal.code})")
            return None
        if len(steps) != state.steps:
            self._set_aside(state.game, f"it has {len(steps)} of its {state.steps} moves")
            return None
        return game, steps

    def _set_aside(self, game: str, cause: str) -> None:
        log.error("game %s is damaged and was set aside: %s", game, cause)
        self._db.execute("UPDATE games SET status = 'damaged' WHERE id = ?", (game,))
