"""Writing one game's rows. `loading` reads them back."""

import sqlite3
from collections.abc import Sequence

import msgspec

from bertha_core.engine.moves import Step
from bertha_core.engine.notation import write_step
from bertha_core.store.saved import Result, TableState


def as_json(value: object) -> str:
    data = msgspec.json.encode(value)
    # What cannot be read back must fail now, as one request, and not as a game at the next start.
    msgspec.json.decode(data, type=type(value))
    return data.decode()


def write_table(
    db: sqlite3.Connection,
    state: TableState,
    steps: Sequence[Step],
    results: Sequence[Result],
    *,
    stand_in: bool,
) -> None:
    game, over = state.game, state.stage == "over"
    db.execute(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
        " status = excluded.status, updated = excluded.updated, state = excluded.state",
        (game, state.code, "over" if over else "open", state.updated, as_json(state)),
    )
    numbered = enumerate(steps, state.steps - len(steps))
    db.executemany(
        "INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?)",
        [(game, number, write_step(step), stand_in) for number, step in numbered],
    )
    db.execute("DELETE FROM open_seats WHERE game = ?", (game,))
    db.execute("DELETE FROM held_seats WHERE game = ?", (game,))
    if over:
        db.execute("DELETE FROM chat WHERE game = ?", (game,))
    else:
        for name, people in (("open_seats", state.holders), ("held_seats", state.held)):
            db.executemany(f"INSERT INTO {name} VALUES (?, ?)", [(game, who) for who in people])
    db.executemany(
        "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)",
        [(game, each.player, each.won, each.score, as_json(each.tries)) for each in results],
    )
