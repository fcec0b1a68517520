"""Score pads. Each is one row, and is stored whole at every change."""

import logging
import sqlite3
from functools import cached_property
from typing import Literal

import msgspec
from msgspec import Struct

from bertha_core.engine.pad import Entry, sheet_of
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.engine.scoring import Sheet
from bertha_core.store.games import as_json

log = logging.getLogger("bertha")


class PadSeat(Struct, frozen=True):
    """A name, and the player of this server whose it is, if any."""

    name: str
    player: str | None = None


class PadChange(Struct, frozen=True, omit_defaults=True):
    """What the player `by` did, at a Unix time. A correction has the deal as it `was` and `now`."""

    kind: Literal["entered", "corrected", "erased", "ended", "reopened", "came_off"]
    by: str
    at: float
    deal: int = 0
    was: Entry | None = None
    now: Entry | None = None


class Pad(Struct, frozen=True, omit_defaults=True, dict=True):
    """`revision` counts its changes. `ended` is the Unix time at which it came to have a winner."""

    code: str
    game: str
    opener: str
    seats: tuple[PadSeat, ...]
    rules: Rules
    updated: float
    revision: int = 0
    entries: tuple[Entry, ...] = ()
    cut_short: bool = False
    ended: float | None = None
    changes: tuple[PadChange, ...] = ()

    @cached_property
    def sheet(self) -> Sheet:
        return sheet_of(self.rules, len(self.seats), self.entries, cut_short=self.cut_short)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    @property
    def scorers(self) -> set[str]:
        return {self.opener, *(seat.player for seat in self.seats if seat.player)}

    def seat_of(self, player: str) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.player == player), None)


def save(db: sqlite3.Connection, pad: Pad) -> None:
    db.execute(
        "INSERT INTO pads VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
        " revision = excluded.revision, updated = excluded.updated, ended = excluded.ended,"
        " data = excluded.data",
        (pad.game, pad.code, pad.revision, pad.updated, pad.ended, as_json(pad)),
    )


def delete(db: sqlite3.Connection, pad: Pad) -> None:
    db.execute("DELETE FROM pads WHERE id = ?", (pad.game,))


def has_code(db: sqlite3.Connection, code: str) -> bool:
    return db.execute("SELECT 1 FROM pads WHERE code = ?", (code,)).fetchone() is not None


def load_all(db: sqlite3.Connection) -> list[Pad]:
    games = db.execute("SELECT id FROM pads").fetchall()
    return [pad for (game,) in games if (pad := load(db, game))]


def load(db: sqlite3.Connection, game: str) -> Pad | None:
    for (data,) in db.execute("SELECT CAST(data AS BLOB) FROM pads WHERE id = ?", (game,)):
        try:
            pad = msgspec.json.decode(data, type=Pad)
            _ = pad.sheet
        except (msgspec.DecodeError, UnicodeError, Refusal):
            log.error("the score pad %s is damaged and was passed over", game)
        else:
            return pad
    return None
