"""The database's tables, as the migrations that build them.

Version N is the first N migrations. A released migration never changes: add another.
"""

import sqlite3

APPLICATION_ID = int.from_bytes(b"Brth")

MIGRATIONS = [
    """
    CREATE TABLE server (starts INTEGER NOT NULL);
    INSERT INTO server VALUES (0);
    CREATE TABLE players (id TEXT PRIMARY KEY, data TEXT NOT NULL);
    CREATE TABLE bans (address TEXT PRIMARY KEY);
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        code TEXT NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('open', 'over', 'damaged')),
        updated REAL NOT NULL,
        state TEXT NOT NULL
    );
    CREATE UNIQUE INDEX open_games ON games (code) WHERE status = 'open';
    CREATE TABLE steps (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        step TEXT NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE open_seats (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        player TEXT NOT NULL,
        PRIMARY KEY (game, player)
    ) WITHOUT ROWID;
    CREATE INDEX open_seats_by_player ON open_seats (player);
    CREATE TABLE results (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        player TEXT NOT NULL,
        won INTEGER NOT NULL,
        score INTEGER NOT NULL,
        tries TEXT NOT NULL,
        PRIMARY KEY (player, game)
    ) WITHOUT ROWID;
    CREATE INDEX results_by_game ON results (game);
    """,
]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Bring the database up to date. Each migration is all or nothing."""
    for version in range(version_of(db) + 1, len(MIGRATIONS) + 1):
        db.executescript(
            f"BEGIN; {MIGRATIONS[version - 1]} PRAGMA application_id = {APPLICATION_ID};"
            f" PRAGMA user_version = {version}; COMMIT;"
        )
