"""The notices that are still to be sent, and those that must not be sent twice.

A game has one row for each player and kind, which holds the latest occasion of that kind.
"""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

Kind = Literal["turn", "reminder", "nudge", "vote", "started", "ended", "test", "confirm"]
# These say what has happened. The others ask for something, and are withdrawn once it is done.
NEWS: Collection[Kind] = ("started", "ended")


class Entry(NamedTuple):
    """One thing to tell a player, once for each `key`. Its times are Unix times.

    A test or a confirmation has an empty `game`.
    """

    player: str
    game: str
    kind: Kind
    key: str
    at: float
    table: str | None = None
    sentence: str = ""
    deadline: float | None = None


def add(db: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    db.executemany(
        "INSERT INTO outbox (player, game, kind, key, at, code, sentence, deadline)"
        " SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM players WHERE id = ?1"
        " ON CONFLICT (game, player, kind) DO UPDATE"
        " SET key = ?4, at = ?5, sentence = ?7, deadline = ?8, done = 0 WHERE key != ?4",
        entries,
    )


def replace_for(db: sqlite3.Connection, game: str, entries: Sequence[Entry]) -> None:
    """Add what a game wants to say, and withdraw what it has stopped asking for."""
    asked = {(entry.player, entry.kind) for entry in entries}
    # A nudge stands for as long as the table wants something of that player.
    asked |= {(entry.player, "nudge") for entry in entries if entry.kind not in NEWS}
    rows = db.execute("SELECT player, kind FROM outbox WHERE game = ? AND NOT done", (game,))
    answered = [(game, *row) for row in rows if row not in asked and row[1] not in NEWS]
    db.executemany("DELETE FROM outbox WHERE game = ? AND player = ? AND kind = ?", answered)
    add(db, entries)


def unsent(db: sqlite3.Connection) -> list[Entry]:
    """The oldest first."""
    columns = "player, game, kind, key, at, code, sentence, deadline"
    rows = db.execute(f"SELECT {columns} FROM outbox WHERE NOT done ORDER BY at")
    return [Entry(*row) for row in rows]


def finish(db: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    """These have been sent, or need not be. Only an unfinished game could ask for one again."""
    db.executemany(
        "UPDATE outbox SET done = 1, sentence = ''"
        " WHERE player = ? AND game = ? AND kind = ? AND key = ?",
        [(entry.player, entry.game, entry.kind, entry.key) for entry in entries],
    )
    db.execute(
        "DELETE FROM outbox WHERE done"
        " AND NOT EXISTS (SELECT 1 FROM games WHERE id = outbox.game AND status = 'open')"
    )
