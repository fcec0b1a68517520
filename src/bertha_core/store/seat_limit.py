"""The limit on one player's seats."""

import sqlite3

from bertha_core.engine.refusal import Refusal
from bertha_core.store.journal import Write


def seat_limit(player: str, most: int) -> Write:
    """A check for the transaction that seats the player, which two requests cannot both pass."""

    def check(db: sqlite3.Connection) -> None:
        query = "SELECT count(*) FROM open_seats WHERE player = ?"
        if db.execute(query, (player,)).fetchone()[0] > most:
            raise Refusal("too_many_tables", f"You have seats at {most} tables. Leave one first.")

    return check
