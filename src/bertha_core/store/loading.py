"""Reading one game back, trusting nothing: whatever is wrong with it stays its own trouble."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import NextDeal, Step
from bertha_core.engine.notation import read_step
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import MAX_SEATS, MIN_SEATS
from bertha_core.engine.shuffle import SECRET_BYTES
from bertha_core.store import chat, schedule
from bertha_core.store.saved import Seat, TableState
from bertha_core.store.worker import is_damage


class Damage(Exception):
    """Why one game cannot be read. It is logged, so it never names a card."""


class Loaded(NamedTuple):
    """All that an unfinished table needs in memory. `last_ended` is the game before this deal."""

    state: TableState
    game: Game | None = None
    last_ended: Game | None = None
    lines: Sequence[chat.Line] = ()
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
    loaded = Loaded(state, lines=_chat(db, state), wakeup=schedule.wakeup(db, state.game))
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
    if (game.phase == "over") != (state.stage == "over"):
        raise Damage("its moves and its table disagree on whether it is over")
    return Played(game, steps, last_ended)


def _chat(db: sqlite3.Connection, state: TableState) -> list[chat.Line]:
    """A corrupt page of chat does not cost the game."""
    try:
        return chat.lines(db, state.game)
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
