"""The chat of each unfinished table."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

LINES_KEPT = 500


class Line(NamedTuple):
    """A table numbers its lines from 1. `at` is Unix time."""

    number: int
    player: str
    name: str
    text: str
    at: float


def lines(db: sqlite3.Connection, game: str) -> list[Line]:
    """Oldest first. Damaged text is shown as well as it can be: it must not cost the game."""
    rows = db.execute(
        "SELECT number, player, CAST(name AS BLOB), CAST(text AS BLOB), CAST(at AS REAL)"
        " FROM chat WHERE game = ? ORDER BY number",
        (game,),
    )
    return [
        Line(number, player, name.decode(errors="replace"), text.decode(errors="replace"), at)
        for number, player, name, text, at in rows
    ]


def add(db: sqlite3.Connection, game: str, new: Sequence[Line]) -> None:
    """Store lines, but none by a player who has been forgotten meanwhile."""
    db.executemany(
        "INSERT OR REPLACE INTO chat SELECT ?, ?, id, ?, ?, ? FROM players WHERE id = ?",
        [(game, line.number, line.name, line.text, line.at, line.player) for line in new],
    )
    db.execute(
        "DELETE FROM chat WHERE game = ? AND number <= ?", (game, new[-1].number - LINES_KEPT)
    )


def remove_all_by(db: sqlite3.Connection, player: str) -> None:
    db.execute("DELETE FROM chat WHERE player = ?", (player,))
