"""Opening the database file: one owner at a time, and never one that a newer version wrote."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bertha_core.engine.refusal import Refusal
from bertha_core.store import schema


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    with ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(locked(path))
            if path.exists():
                check_version(path)
            else:
                path.touch(mode=0o600)  # It holds every hand and every personal code.
            db = stack.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
            if not path.stat().st_size:
                # A crash must leave no rollback journal: the read-only check cannot undo one.
                db.execute("PRAGMA journal_mode = MEMORY")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the disk's cache.
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            schema.migrate(db)
            with db:
                db.execute("UPDATE server SET starts = starts + 1")
        except OSError as error:
            message = f"Cannot write to the data folder {path.parent}: {error.strerror}."
            raise Refusal("storage", message) from None
        except sqlite3.Error as error:
            raise Refusal("storage", f"Cannot use the database {path}: {error}.") from None
        yield db


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the database for this process. The system lets go if the process dies."""
    lock = os.open(path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("in_use", f"{path} is in use by another running Big Bertha.") from None
        yield
    finally:
        os.close(lock)


class OpenFiles:
    """Tells whether a connection's files are still those that the next start would open."""

    def __init__(self, db: sqlite3.Connection) -> None:
        db.execute("PRAGMA user_version").fetchall()  # The first read opens the write-ahead log.
        self._database = Path(db.execute("PRAGMA database_list").fetchone()[2])
        self._size = self._database.stat().st_size
        files = (self._database, Path(f"{self._database}-wal"))
        self._opened = {path: path.stat() for path in files if path.exists()}

    def lost(self) -> Path | None:
        """The file that was deleted, replaced or cut short, if one was."""
        for path, opened in self._opened.items():
            try:
                now = path.stat()
            except OSError:
                return path
            if not os.path.samestat(now, opened):
                return path
            if path == self._database:
                if now.st_size < self._size:  # Nothing vacuums it, so it only grows.
                    return path
                self._size = now.st_size
        return None


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)


def check_version(path: Path) -> None:
    """Refuse a file that this version must not write to, without writing to it."""
    with closing(read_only(path)) as db:
        version = schema.version_of(db)
        owner = db.execute("PRAGMA application_id").fetchone()[0]
        empty = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
    if version > len(schema.MIGRATIONS):
        raise Refusal(
            "too_new",
            f"{path} is from a newer Big Bertha (format {version}; this one reads up to "
            f"{len(schema.MIGRATIONS)}). Upgrade to open it.",
        )
    if owner != schema.APPLICATION_ID and not empty:
        raise Refusal("storage", f"{path} is not a Big Bertha database.")
