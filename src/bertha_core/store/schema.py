"""The database's tables, as the migrations that build them.

Version N is the first N migrations. A released migration never changes: add another.
"""

import json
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
    """
    ALTER TABLE server ADD COLUMN uptime REAL NOT NULL DEFAULT 0;
    ALTER TABLE steps ADD COLUMN stand_in INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE chat (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
        name TEXT NOT NULL,
        text TEXT NOT NULL,
        at REAL NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE missed (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
        topic TEXT NOT NULL,
        data TEXT NOT NULL,
        UNIQUE (player, topic)
    );
    CREATE TABLE held_seats (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        player TEXT NOT NULL,
        PRIMARY KEY (game, player)
    ) WITHOUT ROWID;
    CREATE TABLE holidays (
        player TEXT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
        earlier REAL NOT NULL,
        since REAL NOT NULL,
        until REAL NOT NULL
    );
    CREATE TABLE wakeups (
        game TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        code TEXT NOT NULL,
        at REAL NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX wakeups_by_time ON wakeups (at);
    CREATE TABLE outbox (
        game TEXT NOT NULL,
        player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        at REAL NOT NULL,
        code TEXT,
        sentence TEXT NOT NULL,
        deadline REAL,
        done INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (game, player, kind)
    ) WITHOUT ROWID;
    CREATE INDEX unsent ON outbox (at) WHERE NOT done;
    CREATE TABLE mailed_codes (subject TEXT NOT NULL, expires REAL NOT NULL);
    -- Each unfinished table is loaded once, and then stored with all that a list of tables shows.
    INSERT INTO wakeups SELECT id, code, 0 FROM games WHERE status = 'open';
    CREATE INDEX finished_games ON games (updated) WHERE status = 'over';
    CREATE INDEX notable_steps ON steps (game) WHERE (stand_in OR step = 'finish');
    CREATE TABLE reviews (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL UNIQUE REFERENCES games ON DELETE CASCADE,
        version INTEGER NOT NULL,
        figures TEXT NOT NULL,
        data BLOB NOT NULL
    );
    -- A review names the players, so it is made again when one of them is forgotten.
    CREATE TRIGGER forget_reviews AFTER DELETE ON results BEGIN
        DELETE FROM reviews WHERE game = old.game;
    END;
    """,
    """
    -- So that a game which was deleted on purpose is not taken for one that was lost.
    CREATE TABLE deleted_games (id TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TRIGGER note_deleted_game AFTER DELETE ON games BEGIN
        INSERT OR IGNORE INTO deleted_games VALUES (old.id);
    END;

    CREATE TABLE pads (
        id TEXT PRIMARY KEY,
        code TEXT NOT NULL UNIQUE,
        revision INTEGER NOT NULL,
        updated REAL NOT NULL,
        ended REAL,
        data TEXT NOT NULL
    );
    CREATE TRIGGER note_deleted_pad AFTER DELETE ON pads BEGIN
        INSERT OR IGNORE INTO deleted_games VALUES (old.id);
    END;

    CREATE INDEX finished_codes ON games (code) WHERE status = 'over';
    CREATE TABLE rulebooks (name TEXT NOT NULL, rules TEXT NOT NULL, author TEXT NOT NULL);

    -- Only a player's first key can have come without a code.
    UPDATE players SET data = json_set(
        data,
        '$.link', hex(randomblob(12)),
        '$.own_keys', json((
            SELECT json_group_array(value) FROM json_each(data, '$.keys') WHERE key = 0
        ))
    ) WHERE json_valid(data);

    -- Seats are no longer lent.
    DELETE FROM open_seats WHERE EXISTS (
        SELECT 1 FROM games WHERE id = game AND instr(state, '"borrower":"' || player || '"')
    );
    DELETE FROM missed WHERE topic LIKE '% borrowed %' OR topic LIKE '% loan_ended %';
    UPDATE games SET state = coalesce(without_loans(CAST(state AS BLOB)), state)
        WHERE instr(state, '"borrower"') OR instr(state, '"reclaim"');
    """,
]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Bring the database up to date. Each migration is all or nothing."""
    db.create_function("without_loans", 1, _without_loans)
    for version in range(version_of(db) + 1, len(MIGRATIONS) + 1):
        db.executescript(
            f"BEGIN; {MIGRATIONS[version - 1]} PRAGMA application_id = {APPLICATION_ID};"
            f" PRAGMA user_version = {version}; COMMIT;"
        )


def _without_loans(stored: bytes) -> str | None:
    """A lent seat returns to its owner. A finished game stays in the history that it is in."""
    try:
        state = json.loads(stored)
        for seat in filter(None, state["seats"]):
            borrower, only_watched = seat.pop("borrower", None), seat.pop("blind", False)
            if borrower and not only_watched and state.get("stage") == "over":
                seat["player"] = borrower
        if state.get("ballot", {}).get("motion") == "reclaim":
            del state["ballot"]
        objections = state.get("objections", [])
        state["objections"] = [each for each in objections if each["motion"] != "reclaim"]
    except (ValueError, KeyError, TypeError, AttributeError):
        return None  # It is damaged, and will be set aside when it is read.
    return json.dumps(state, ensure_ascii=False)
