"""Holidays, and the clock that each player has because of them."""

import sqlite3

from msgspec import Struct

from bertha_core.store import schedule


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


def everyones(db: sqlite3.Connection) -> dict[str, Holiday]:
    rows = db.execute("SELECT player, earlier, since, until FROM holidays")
    return {player: Holiday(*times) for player, *times in rows}


def save(db: sqlite3.Connection, player: str, holiday: Holiday) -> None:
    db.execute(
        "INSERT OR REPLACE INTO holidays SELECT id, ?, ?, ? FROM players WHERE id = ?",
        (holiday.earlier, holiday.since, holiday.until, player),
    )
    schedule.save_uptime(db, holiday.since)
    schedule.wake_tables_of(db, player)  # A holiday that is cut short brings deadlines nearer.
