"""The server's uptime, and when in it each table must be loaded though nobody has come."""

import sqlite3
from math import inf

from bertha_core.store.saved import TableState


def uptime(db: sqlite3.Connection) -> float:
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


def due(db: sqlite3.Connection, now: float) -> tuple[list[str], float]:
    """The codes of the tables that are due, and when the next of the others is."""
    codes = [code for (code,) in db.execute("SELECT code FROM wakeups WHERE at <= ?", (now,))]
    (later,) = db.execute("SELECT min(at) FROM wakeups WHERE at > ?", (now,)).fetchone()
    return codes, inf if later is None else later
