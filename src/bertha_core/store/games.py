"""The rows of one game: its table, moves, seats and chat, and when it must next be loaded.

Reading trusts nothing. Whatever is wrong with a game raises `Damage`, and harms no other game.
"""

import sqlite3
from collections.abc import Callable, Sequence
from math import inf
from typing import Any, NamedTuple

import msgspec

from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import NextDeal, Step
from bertha_core.engine.notation import read_step, write_step
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import MAX_SEATS, MIN_SEATS
from bertha_core.engine.shuffle import SECRET_BYTES
from bertha_core.store.database import is_damage
from bertha_core.store.saved import Result, Seat, TableState, checksum_of

CHAT_LINES_KEPT = 500
# How long a finished game keeps its chat, for those who come back to its results.
CHAT_SECONDS = 86_400

# More to write in a table's own transaction. If it raises, nothing is stored.
Write = Callable[[sqlite3.Connection], object]


class StoredChat(NamedTuple):
    """One line of chat. A table numbers its lines from 1, and `at` is Unix time."""

    number: int
    player: str
    name: str
    text: str
    at: float


class Damage(Exception):
    """Why one game cannot be read. It is logged, so it never names a card."""


class Loaded(NamedTuple):
    """All that a table needs in memory. `last_ended` is the game before this deal."""

    state: TableState
    game: Game | None = None
    last_ended: Game | None = None
    lines: Sequence[StoredChat] = ()
    wakeup: float | None = None


class Stored(NamedTuple):
    """A game as its rows have it. Only `played`, which takes a while, shows that they are sound."""

    state: TableState
    lines: list[bytes | None]


class Played(NamedTuple):
    game: Game
    steps: list[Step]
    last_ended: Game | None


def loaded_at(db: sqlite3.Connection, row: int) -> Loaded:
    state = state_at(db, row)
    loaded = Loaded(state, lines=_chat(db, state), wakeup=wakeup(db, state.game))
    if state.stage == "waiting":
        return loaded
    game, _, last_ended = played(stored(db, state))
    return loaded._replace(game=game, last_ended=last_ended)


def state_at(db: sqlite3.Connection, row: int) -> TableState:
    query = (
        "SELECT CAST(id AS BLOB), CAST(code AS BLOB), CAST(state AS BLOB), status = 'over'"
        " FROM games WHERE rowid = ?"
    )
    try:
        ((game, code, data, over),) = _rows(db, query, row)
        state = msgspec.json.decode(data, type=TableState)
    except (msgspec.DecodeError, ValueError, TypeError):
        raise Damage("its table cannot be read") from None
    in_place = (game, code, over) == (
        state.game.encode(),
        state.code.encode(),
        state.stage == "over",
    )
    if not (in_place and _is_playable(state)):
        raise Damage("its table contradicts itself")
    return state


def stored(db: sqlite3.Connection, state: TableState) -> Stored:
    query = "SELECT CAST(step AS BLOB) FROM steps WHERE game = ? ORDER BY number"
    return Stored(state, [line for (line,) in _rows(db, query, state.game)])


def played(rows: Stored) -> Played:
    state, lines = rows
    if len(lines) != state.steps:
        raise Damage(f"it has {len(lines)} of its {state.steps} moves")
    try:
        steps = [read_step((line or b"").decode(errors="replace")) for line in lines]
        game, last_ended = state.opening(), None
        for step in steps:
            if isinstance(step, NextDeal):
                last_ended = game
            game = apply(game, step)
    except Refusal as refusal:
        # Only the code: the refusal's sentence may name a hidden card.
        raise Damage(f"a move cannot be replayed ({refusal.code})") from None
    if state.checksum not in (None, checksum_of(steps)):
        raise Damage("its moves are not those that were made")
    if (game.phase == "over") != (state.stage == "over"):
        raise Damage("its moves and its table disagree on whether it is over")
    return Played(game, steps, last_ended)


def _chat(db: sqlite3.Connection, state: TableState) -> list[StoredChat]:
    """A corrupt page of chat does not cost the game."""
    try:
        return _chat_lines(db, state.game)
    except sqlite3.Error as error:
        if is_damage(error):
            return []
        raise


def _is_playable(state: TableState) -> bool:
    return (
        MIN_SEATS <= len(state.seats) <= MAX_SEATS
        and len(state.secret) == SECRET_BYTES
        and bool(state.humans)
        and all(_has_one_occupant(seat) for seat in state.seats if seat)
        and (state.steps == 0 if state.stage == "waiting" else state.is_full)
        and (state.turn is None or state.turn.seat in state.humans)
    )


def _has_one_occupant(seat: Seat) -> bool:
    return len([each for each in (seat.player, seat.bot, seat.held_for) if each]) == 1


def _rows(db: sqlite3.Connection, query: str, key: object) -> list[Any]:
    try:
        return db.execute(query, (key,)).fetchall()
    except sqlite3.Error as error:
        if is_damage(error):
            raise Damage("a page of the database is corrupt") from None
        raise


def as_json(value: object) -> str:
    data = msgspec.json.encode(value)
    # What cannot be read back must fail now, as one request, and not as a game at the next start.
    msgspec.json.decode(data, type=type(value))
    return data.decode()


def write_table(
    db: sqlite3.Connection,
    state: TableState,
    steps: Sequence[Step],
    results: Sequence[Result],
    *,
    stand_in: bool,
) -> None:
    game, over = state.game, state.stage == "over"
    db.execute(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
        " status = excluded.status, updated = excluded.updated, state = excluded.state",
        (game, state.code, "over" if over else "open", state.updated, as_json(state)),
    )
    numbered = enumerate(steps, state.steps - len(steps))
    db.executemany(
        "INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?)",
        [(game, number, write_step(step), stand_in) for number, step in numbered],
    )
    db.execute("DELETE FROM open_seats WHERE game = ?", (game,))
    db.execute("DELETE FROM held_seats WHERE game = ?", (game,))
    if over:
        remove_old_chat(db, state.updated)
    else:
        for name, people in (("open_seats", state.people), ("held_seats", state.held)):
            db.executemany(f"INSERT INTO {name} VALUES (?, ?)", [(game, who) for who in people])
    db.executemany(
        "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)",
        [(game, each.player, each.won, each.score, as_json(each.tries)) for each in results],
    )


def write_finished_table(db: sqlite3.Connection, state: TableState) -> None:
    """Store what can still change once a game is over, such as its rematch."""
    db.execute("UPDATE games SET state = ? WHERE id = ?", (as_json(state), state.game))


def remove_old_chat(db: sqlite3.Connection, now: float) -> None:
    old = "SELECT 1 FROM games WHERE id = game AND status = 'over' AND updated < ?"
    db.execute(f"DELETE FROM chat WHERE EXISTS ({old})", (now - CHAT_SECONDS,))


def seat_limit(player: str, most: int) -> Write:
    """A check for the transaction that seats the player, which two requests cannot both pass."""

    def check(db: sqlite3.Connection) -> None:
        query = "SELECT count(*) FROM open_seats WHERE player = ?"
        if db.execute(query, (player,)).fetchone()[0] > most:
            raise Refusal("too_many_tables", f"You have seats at {most} tables. Leave one first.")

    return check


def mark_moves_as_bots(db: sqlite3.Connection, game: str, seat: int) -> None:
    """A latecomer has taken this seat, and made none of its moves up to now."""
    query = "UPDATE steps SET stand_in = 1 WHERE game = ? AND step LIKE ?"
    db.execute(query, (game, f"{seat + 1} %"))


def uptime(db: sqlite3.Connection) -> float:
    """The seconds that the server has run, over all its starts. Wake-ups are given in it."""
    return float(db.execute("SELECT uptime FROM server").fetchone()[0])


def save_uptime(db: sqlite3.Connection, now: float) -> None:
    db.execute("UPDATE server SET uptime = ? WHERE uptime < ?", (now, now))


def save_uptime_if_needed(db: sqlite3.Connection, now: float) -> None:
    """A server with no slow table and no holiday leaves its disk alone."""
    query = (
        "SELECT EXISTS (SELECT 1 FROM wakeups WHERE at > 0)"
        " OR EXISTS (SELECT 1 FROM holidays, server WHERE until > uptime)"
    )
    if db.execute(query).fetchone()[0]:
        save_uptime(db, now)


def wakeup(db: sqlite3.Connection, game: str) -> float | None:
    row = db.execute("SELECT at FROM wakeups WHERE game = ?", (game,)).fetchone()
    return row[0] if row else None


def set_wakeup(db: sqlite3.Connection, state: TableState, at: float | None) -> None:
    if at is None:
        db.execute("DELETE FROM wakeups WHERE game = ?", (state.game,))
    else:
        db.execute("INSERT OR REPLACE INTO wakeups VALUES (?, ?, ?)", (state.game, state.code, at))


def wake_tables_of(db: sqlite3.Connection, player: str) -> None:
    query = "UPDATE wakeups SET at = 0 WHERE game IN (SELECT game FROM open_seats WHERE player = ?)"
    db.execute(query, (player,))


def tables_due(db: sqlite3.Connection, now: float) -> tuple[list[str], float]:
    """The codes of the tables that are due, and when the next of the others is."""
    codes = [code for (code,) in db.execute("SELECT code FROM wakeups WHERE at <= ?", (now,))]
    (later,) = db.execute("SELECT min(at) FROM wakeups WHERE at > ?", (now,)).fetchone()
    return codes, inf if later is None else later


def _chat_lines(db: sqlite3.Connection, game: str) -> list[StoredChat]:
    """Oldest first. Damaged text is shown as well as it can be: it must not cost the game."""
    rows = db.execute(
        "SELECT number, player, CAST(name AS BLOB), CAST(text AS BLOB), CAST(at AS REAL)"
        " FROM chat WHERE game = ? ORDER BY number",
        (game,),
    )
    return [
        StoredChat(number, player, name.decode(errors="replace"), text.decode(errors="replace"), at)
        for number, player, name, text, at in rows
    ]


def add_chat(db: sqlite3.Connection, game: str, new: Sequence[StoredChat]) -> None:
    """Store lines, but none by a player who has been forgotten meanwhile."""
    db.executemany(
        "INSERT OR REPLACE INTO chat SELECT ?, ?, id, ?, ?, ? FROM players WHERE id = ?",
        [(game, line.number, line.name, line.text, line.at, line.player) for line in new],
    )
    db.execute(
        "DELETE FROM chat WHERE game = ? AND number <= ?", (game, new[-1].number - CHAT_LINES_KEPT)
    )


def remove_chat_by(db: sqlite3.Connection, player: str) -> None:
    db.execute("DELETE FROM chat WHERE player = ?", (player,))
