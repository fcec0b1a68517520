"""Finished games: how each ended, read without playing it again, and its review once made."""

import sqlite3
import zlib
from contextlib import suppress

import msgspec
from msgspec import Struct

from bertha_core.bots.review import REVIEW_VERSION, GameReview
from bertha_core.bots.review.stand_ins import ByBot, by_deal_and_seat
from bertha_core.engine.notation import read_step
from bertha_core.engine.rules import Rules
from bertha_core.store import pads
from bertha_core.store.games import Damage, Stored, state_at, stored
from bertha_core.store.pads import Pad
from bertha_core.store.saved import Result, TableState, results_of


class FinishedGame(Struct, frozen=True):
    """How a game ended. `results` is by seat. `stood_in` are the seats that a bot mostly played."""

    game: str
    ended: float
    rules: Rules
    cut_short: bool
    results: dict[int, Result]
    stood_in: frozenset[int]
    pad: Pad | None = None


def in_order(db: sqlite3.Connection) -> list[tuple[str, float, int]]:
    """Each finished game's id, when it ended, and a number that changes if its results do."""
    query = """
        SELECT id, ended, version FROM (
            SELECT id, updated AS ended, (SELECT count(*) FROM results WHERE game = id) AS version,
                rowid AS place FROM games WHERE status = 'over'
            UNION ALL SELECT id, ended, revision, rowid FROM pads WHERE ended IS NOT NULL
        ) ORDER BY ended, place
    """
    return db.execute(query).fetchall()


def how_it_ended(db: sqlite3.Connection, game: str) -> FinishedGame | None:
    """None for a game that is damaged."""
    if (pad := pads.load(db, game)) and pad.ended is not None:
        players = {n: seat.player for n, seat in enumerate(pad.seats) if seat.player}
        results = results_of(players, pad.sheet.sheet, pad.sheet.winners)
        return FinishedGame(game, pad.ended, pad.rules, pad.cut_short, results, frozenset(), pad)
    try:
        state = state_of(db, game)
        return _finished(db, state) if state else None
    except msgspec.DecodeError:
        return None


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
    last = state.rules.contracts[-1], True
    ran_its_course = any(result.tries[-1] == last for result in results.values())
    return FinishedGame(
        game=state.game,
        ended=state.updated,
        rules=state.rules,
        cut_short="finish" in notable and not ran_its_course,
        results=results,
        stood_in=_mostly_by_bot(db, state.game) if notable - {"finish"} else frozenset(),
    )


def _mostly_by_bot(db: sqlite3.Connection, game: str) -> frozenset[int]:
    """A move's text starts with its seat, counted from 1."""
    query = (
        "SELECT CAST(step AS INTEGER) - 1 AS seat FROM steps WHERE game = ?"
        " GROUP BY seat HAVING avg(stand_in) > 0.5"
    )
    return frozenset(seat for (seat,) in db.execute(query, (game,)))


def stand_in_steps(db: sqlite3.Connection, game: str) -> frozenset[int]:
    """The numbers of the steps that a bot made for a person."""
    query = "SELECT number FROM steps WHERE game = ? AND stand_in"
    return frozenset(number for (number,) in db.execute(query, (game,)))


def moves_by_bot(db: sqlite3.Connection, game: str) -> ByBot:
    query = "SELECT step FROM steps WHERE game = ? ORDER BY number"
    steps = [read_step(step) for (step,) in db.execute(query, (game,))]
    return by_deal_and_seat(steps, stand_in_steps(db, game))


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
