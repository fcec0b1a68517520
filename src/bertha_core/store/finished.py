"""Finished games: how each ended, read without playing it again, and its review once made."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from bertha_core.bots.review import REVIEW_VERSION, GameReview
from bertha_core.store.games import Damage, Stored, state_at, stored
from bertha_core.store.saved import Result, TableState

# By deal and seat: for each of that seat's moves, in order, whether it was a stand-in's.
ByBot = dict[tuple[int, int], list[bool]]


class FinishedGame(Struct, frozen=True):
    """How a game ended. `results` is by seat. `stood_in` are the seats that a bot mostly played."""

    game: str
    ended: float
    contracts: tuple[int, ...]
    cut_short: bool
    results: dict[int, Result]
    stood_in: frozenset[int]


def count(db: sqlite3.Connection) -> int:
    query = "SELECT count(*) FROM games INDEXED BY finished_games WHERE status = 'over'"
    return int(db.execute(query).fetchone()[0])


def ended_since(
    db: sqlite3.Connection, since: float, known: Collection[str]
) -> Iterator[tuple[str, FinishedGame | None]]:
    """The oldest first, with None for a game that is damaged."""
    query = "SELECT rowid, id FROM games WHERE status = 'over' AND updated >= ? ORDER BY updated"
    for row, game in db.execute(query, (since,)).fetchall():
        if game not in known:
            try:
                yield game, _finished(db, state_at(db, row))
            except (Damage, msgspec.DecodeError):
                yield game, None


def state_of(db: sqlite3.Connection, game: str) -> TableState | None:
    query = "SELECT rowid FROM games WHERE id = ? AND status = 'over'"
    for (row,) in db.execute(query, (game,)).fetchall():
        with suppress(Damage):
            return state_at(db, row)
    return None


def rows_of(db: sqlite3.Connection, game: str) -> Stored:
    query = "SELECT rowid FROM games WHERE id = ? AND status = 'over'"
    for (row,) in db.execute(query, (game,)).fetchall():
        return stored(db, state_at(db, row))
    raise Damage("it is not among the finished games")


def _finished(db: sqlite3.Connection, state: TableState) -> FinishedGame:
    query = "SELECT player, won, score, CAST(tries AS BLOB) FROM results WHERE game = ?"
    results = {}
    for player, won, score, data in db.execute(query, (state.game,)):
        tries = msgspec.json.decode(data, type=tuple[tuple[int, bool], ...])
        if (seat := state.seat_of(player)) is not None and tries:
            results[seat] = Result(player, bool(won), score, tries)
    query = (
        "SELECT step FROM steps INDEXED BY notable_steps"
        " WHERE game = ? AND (stand_in OR step = 'finish')"
    )
    notable = {step for (step,) in db.execute(query, (state.game,))}
    by_bot = moves_by_bot(db, state.game) if notable - {"finish"} else {}
    last = state.rules.contracts[-1], True
    ran_its_course = any(result.tries[-1] == last for result in results.values())
    return FinishedGame(
        game=state.game,
        ended=state.updated,
        contracts=state.rules.contracts,
        cut_short="finish" in notable and not ran_its_course,
        results=results,
        stood_in=_mostly_by_bot(by_bot),
    )


def _mostly_by_bot(by_bot: ByBot) -> frozenset[int]:
    moves = Counter((seat, flag) for (_, seat), flags in by_bot.items() for flag in flags)
    return frozenset(seat for seat, _ in moves if moves[seat, True] > moves[seat, False])


def moves_by_bot(db: sqlite3.Connection, game: str) -> ByBot:
    """Which moves a bot made for a person. A move's text starts with its seat, counted from 1."""
    query = "SELECT step, stand_in FROM steps WHERE game = ? ORDER BY number"
    deal, by_bot = 1, ByBot()
    for step, stand_in in db.execute(query, (game,)):
        if step == "deal":
            deal += 1
        elif step[:1].isdigit():
            by_bot.setdefault((deal, int(step[0]) - 1), []).append(bool(stand_in))
    return by_bot


def save_review(db: sqlite3.Connection, game: str, review: GameReview) -> None:
    """Its figures stand beside it, so that the standings need not unpack every review."""
    figures = msgspec.json.encode([(seat.accuracy, seat.luck) for seat in review.seats]).decode()
    data = zlib.compress(msgspec.json.encode(review))
    db.execute("DELETE FROM reviews WHERE game = ?", (game,))
    db.execute(
        "INSERT INTO reviews (game, version, figures, data) VALUES (?, ?, ?, ?)",
        (game, REVIEW_VERSION, figures, data),
    )


def load_review(db: sqlite3.Connection, game: str) -> GameReview | None:
    """None if it has to be made: there is none, or it is damaged, or another version made it."""
    query = "SELECT data FROM reviews WHERE game = ? AND version = ?"
    for (data,) in db.execute(query, (game, REVIEW_VERSION)):
        try:
            return msgspec.json.decode(zlib.decompress(data), type=GameReview)
        except (zlib.error, msgspec.DecodeError, TypeError):
            return None
    return None


def review_figures_after(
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
