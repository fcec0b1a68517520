"""When confirmation codes were mailed, so that their limits outlast a restart."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple


class Quota(NamedTuple):
    """At most `most` codes in any `seconds`, for the `subject` that they are counted against."""

    subject: str
    most: int
    seconds: float


def spend(db: sqlite3.Connection, quotas: Sequence[Quota], now: float) -> Quota | None:
    """Count one code against every quota, or against none: then gives one that is used up."""
    db.execute("DELETE FROM mailed_codes WHERE expires <= ?", (now,))
    for quota in quotas:
        counted = db.execute("SELECT count(*) FROM mailed_codes WHERE subject = ?", [quota.subject])
        if counted.fetchone()[0] >= quota.most:
            return quota
    rows = [(quota.subject, now + quota.seconds) for quota in quotas]
    db.executemany("INSERT INTO mailed_codes VALUES (?, ?)", rows)
    return None
