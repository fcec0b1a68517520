"""Finished games as statistics need them: how each ended, without playing its moves again."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from bertha_core.store import stand_ins
from bertha_core.store.loading import Damage, Stored, state_at, stored
from bertha_core.store.saved import Result, TableState


class FinishedGame(Struct, frozen=True):
    """`results` has each person's, by seat. `stood_in` are the seats that a bot mostly played."""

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
    by_bot = stand_ins.in_game(db, state.game) if notable - {"finish"} else {}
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


def _mostly_by_bot(by_bot: stand_ins.ByBot) -> frozenset[int]:
    moves = Counter((seat, flag) for (_, seat), flags in by_bot.items() for flag in flags)
    return frozenset(seat for seat, _ in moves if moves[seat, True] > moves[seat, False])
