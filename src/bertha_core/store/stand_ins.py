"""Which of a person's moves a bot made for them, read without playing the game again."""

import sqlite3

# By deal and seat: for each of that seat's moves, in order, whether it was a stand-in's.
ByBot = dict[tuple[int, int], list[bool]]


def in_game(db: sqlite3.Connection, game: str) -> ByBot:
    """A move's text starts with its seat, counted from 1."""
    query = "SELECT step, stand_in FROM steps WHERE game = ? ORDER BY number"
    deal, by_bot = 1, ByBot()
    for step, stand_in in db.execute(query, (game,)):
        if step == "deal":
            deal += 1
        elif step[:1].isdigit():
            by_bot.setdefault((deal, int(step[0]) - 1), []).append(bool(stand_in))
    return by_bot


def mark_all_so_far(db: sqlite3.Connection, game: str, seat: int) -> None:
    """A latecomer has taken this seat, and made none of its moves up to now."""
    query = "UPDATE steps SET stand_in = 1 WHERE game = ? AND step LIKE ?"
    db.execute(query, (game, f"{seat + 1} %"))
