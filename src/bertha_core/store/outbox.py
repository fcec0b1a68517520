"""The notices that are still to be sent, and those that must not be sent twice.

A game has one row for each player and kind, which holds the latest occasion of that kind. Mailed
confirmation codes are counted here too, so that their limits outlast a restart.
"""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

NoticeKind = Literal[
    "turn", "reminder", "nudge", "vote", "rematch", "started", "ended", "test", "confirm"
]
# These say what has happened. The others ask for something, and are withdrawn once it is done.
REPORTS: Collection[NoticeKind] = ("started", "ended")


class QueuedNotice(NamedTuple):
    """A notice that waits to be sent, once for each `key`. Its times are Unix times.

    A test or a confirmation has an empty `game`.
    """

    player: str
    game: str
    kind: NoticeKind
    key: str
    at: float
    table: str | None = None
    sentence: str = ""
    deadline: float | None = None


def add(db: sqlite3.Connection, notices: Iterable[QueuedNotice]) -> None:
    db.executemany(
        "INSERT INTO outbox (player, game, kind, key, at, code, sentence, deadline)"
        " SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM players WHERE id = ?1"
        " ON CONFLICT (game, player, kind) DO UPDATE"
        " SET key = ?4, at = ?5, sentence = ?7, deadline = ?8, done = 0 WHERE key != ?4",
        notices,
    )


def replace_for(db: sqlite3.Connection, game: str, notices: Sequence[QueuedNotice]) -> None:
    """Add what a game wants to say, and withdraw what it has stopped asking for."""
    asked = {(notice.player, notice.kind) for notice in notices}
    # A nudge stands for as long as the table wants something of that player.
    asked |= {(notice.player, "nudge") for notice in notices if notice.kind not in REPORTS}
    rows = db.execute("SELECT player, kind FROM outbox WHERE game = ? AND NOT done", (game,))
    answered = [(game, *row) for row in rows if row not in asked and row[1] not in REPORTS]
    db.executemany("DELETE FROM outbox WHERE game = ? AND player = ? AND kind = ?", answered)
    add(db, notices)


def unsent(db: sqlite3.Connection) -> list[QueuedNotice]:
    """The oldest first."""
    columns = "player, game, kind, key, at, code, sentence, deadline"
    rows = db.execute(f"SELECT {columns} FROM outbox WHERE NOT done ORDER BY at")
    return [QueuedNotice(*row) for row in rows]


def finish(db: sqlite3.Connection, notices: Iterable[QueuedNotice]) -> None:
    """These have been sent, or need not be. Only an unfinished game could ask for one again."""
    db.executemany(
        "UPDATE outbox SET done = 1, sentence = ''"
        " WHERE player = ? AND game = ? AND kind = ? AND key = ?",
        [(notice.player, notice.game, notice.kind, notice.key) for notice in notices],
    )
    db.execute(
        "DELETE FROM outbox WHERE done"
        " AND NOT EXISTS (SELECT 1 FROM games WHERE id = outbox.game AND status = 'open')"
    )


class Quota(NamedTuple):
    """At most `most` codes in any `seconds`, for the `subject` that they are counted against."""

    subject: str
    most: int
    seconds: float


def count_mailed_code(db: sqlite3.Connection, quotas: Sequence[Quota], now: float) -> Quota | None:
    """Count one code against every quota, or against none: then gives one that is used up."""
    db.execute("DELETE FROM mailed_codes WHERE expires <= ?", (now,))
    for quota in quotas:
        counted = db.execute("SELECT count(*) FROM mailed_codes WHERE subject = ?", [quota.subject])
        if counted.fetchone()[0] >= quota.most:
            return quota
    rows = [(quota.subject, now + quota.seconds) for quota in quotas]
    db.executemany("INSERT INTO mailed_codes VALUES (?, ?)", rows)
    return None
