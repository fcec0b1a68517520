"""Reviews of finished games, kept once they are made."""

import sqlite3
import zlib

import msgspec

from bertha_core.bots.review import REVIEW_VERSION, GameReview


def save(db: sqlite3.Connection, game: str, review: GameReview) -> None:
    """Its figures stand beside it, so that the standings need not unpack every review."""
    figures = msgspec.json.encode([(seat.accuracy, seat.luck) for seat in review.seats]).decode()
    data = zlib.compress(msgspec.json.encode(review))
    db.execute("DELETE FROM reviews WHERE game = ?", (game,))
    db.execute(
        "INSERT INTO reviews (game, version, figures, data) VALUES (?, ?, ?, ?)",
        (game, REVIEW_VERSION, figures, data),
    )


def load(db: sqlite3.Connection, game: str) -> GameReview | None:
    """None if it has to be made: there is none, or it is damaged, or another version made it."""
    query = "SELECT data FROM reviews WHERE game = ? AND version = ?"
    for (data,) in db.execute(query, (game, REVIEW_VERSION)):
        try:
            return msgspec.json.decode(zlib.decompress(data), type=GameReview)
        except (zlib.error, msgspec.DecodeError, TypeError):
            return None
    return None


def figures_after(
    db: sqlite3.Connection, number: int
) -> list[tuple[int, str, list[tuple[float, float]]]]:
    """Each later review's number and game, and each of its seats' accuracy and luck."""
    query = "SELECT number, game, figures FROM reviews WHERE number > ? AND version = ?"
    found = []
    for later, game, figures in db.execute(f"{query} ORDER BY number", (number, REVIEW_VERSION)):
        try:
            found.append(
                (later, game, msgspec.json.decode(figures, type=list[tuple[float, float]]))
            )
        except msgspec.DecodeError:
            continue
    return found
