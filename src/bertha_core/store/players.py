"""What is kept for each player beside their own row: their holiday, and what they have missed."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from bertha_core.store import games

Setting = Literal["clock", "pace", "coach", "slow"]
MissedKind = Literal[
    "ended", "deal_ended", "stood_in", "seated", "seat_held", "left_out", "removed", "closed",
    "expired", "damaged", "link_seen", "link_replaced", "device_added", "notice_failed", Setting,
]  # fmt: skip


class Holiday(Struct, frozen=True):
    """A player's latest holiday, in uptime, and the seconds of all their `earlier` ones.

    A player's own time is uptime less their holidays. Their deadlines are stored in it, so a
    holiday stops every one of them without a change to any table.
    """

    earlier: float = 0
    since: float = 0
    until: float = 0

    def own_time(self, uptime: float) -> float:
        return uptime - self._taken_by(uptime)

    def uptime_at(self, own_time: float) -> float:
        uptime = own_time + self.earlier
        return uptime if uptime <= self.since else uptime + self.until - self.since

    def followed_by(self, now: float, seconds: float) -> "Holiday":
        """A new holiday, which ends this one."""
        return Holiday(self._taken_by(now), now, now + seconds)

    def _taken_by(self, uptime: float) -> float:
        return self.earlier + max(0, min(uptime, self.until) - self.since)


def holidays(db: sqlite3.Connection) -> dict[str, Holiday]:
    rows = db.execute("SELECT player, earlier, since, until FROM holidays")
    return {player: Holiday(*times) for player, *times in rows}


def save_holiday(db: sqlite3.Connection, player: str, holiday: Holiday) -> None:
    db.execute(
        "INSERT OR REPLACE INTO holidays SELECT id, ?, ?, ? FROM players WHERE id = ?",
        (holiday.earlier, holiday.since, holiday.until, player),
    )
    games.save_uptime(db, holiday.since)
    games.wake_tables_of(db, player)  # A holiday that is cut short brings deadlines nearer.


class Missed(Struct, frozen=True, omit_defaults=True):
    """Something that `player` missed. A later one of the same kind, game and deal replaces it.

    `people` are ids, so that a player who is forgotten leaves no name here. `bots` are names.
    `value` is a setting's new value, or the player's points in the deal or the game.
    With `devices`, it is told only on one of those, for as long as the player has any of them.
    """

    player: str
    kind: MissedKind
    game: str
    table: str
    deal: int = 0
    people: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    value: float = 0
    devices: tuple[str, ...] = ()


def add_missed(db: sqlite3.Connection, missed: Iterable[Missed]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO missed (player, topic, data)"
        " SELECT id, ?, ? FROM players WHERE id = ?",
        [
            (f"{each.game} {each.kind} {each.deal}", msgspec.json.encode(each), each.player)
            for each in missed
        ],
    )


def missed_by(db: sqlite3.Connection, player: str) -> dict[int, Missed]:
    """By id, oldest first. A row that cannot be read is passed over."""
    query = "SELECT id, CAST(data AS BLOB) FROM missed WHERE player = ? ORDER BY id"
    missed = {}
    for number, data in db.execute(query, (player,)).fetchall():
        with suppress(msgspec.DecodeError, UnicodeError):
            missed[number] = msgspec.json.decode(data, type=Missed)
    held = db.execute("SELECT game FROM held_seats WHERE player = ?", (player,)).fetchall()
    return {
        number: each
        for number, each in missed.items()
        if each.kind != "seat_held" or (each.game,) in held  # Else it is no longer true.
    }


def add_missed_damage(db: sqlite3.Connection, game: str, table: str) -> None:
    rows = db.execute("SELECT player FROM open_seats WHERE game = ?", (game,)).fetchall()
    add_missed(db, [Missed(player, "damaged", game, table) for (player,) in rows])


def remove_missed(db: sqlite3.Connection, ids: Iterable[int]) -> None:
    db.executemany("DELETE FROM missed WHERE id = ?", [(number,) for number in ids])
