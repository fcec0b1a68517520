"""Opening the database file: one owner at a time, and never one that a newer version wrote."""

import errno
import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bertha_core.engine.refusal import Refusal
from bertha_core.store import schema

_NO_ROOM = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMOPEN,
    sqlite3.SQLITE_IOERR_SHMSIZE,
)  # fmt: skip


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    with ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(locked(path))
            check_not_emptied(path)
            if path.exists():
                check_version(path)
            else:
                _create(path)
            db = stack.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
            if db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":  # A restored copy.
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
            raise storage_refusal(f"Cannot write to the data folder {path.parent}", error) from None
        except sqlite3.Error as error:
            raise storage_refusal(f"Cannot use the database {path}", error) from None
        yield db


def _create(path: Path) -> None:
    """Made under another name, so that an empty file under this one always means a loss."""
    new = path.with_suffix(".new")
    new.unlink(missing_ok=True)
    new.touch(mode=0o600)  # It holds every hand and every personal code.
    with closing(sqlite3.connect(new)) as db:
        db.execute("PRAGMA journal_mode = MEMORY")
        db.execute("PRAGMA user_version = 0")
    new.rename(path)


def check_not_emptied(path: Path) -> None:
    """SQLite takes an empty file for a new database, and deletes the log that lies beside it."""
    log = Path(f"{path}-wal")
    if path.is_file() and not path.stat().st_size:
        lost, remains = "is empty", path
    elif not path.exists() and log.is_file() and log.stat().st_size:
        lost, remains = "is missing", log
    else:
        return
    raise Refusal(
        "games_lost",
        f"The database {path} {lost}, so its games are lost. Restore a backup, "
        f"or delete {remains} to begin again with none.",
    )


def storage_refusal(what: str, error: OSError | sqlite3.Error) -> Refusal:
    """Its code is `disk_full` if room on the disk may be all that is lacking."""
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    else:
        cause = str(error)
        is_full = getattr(error, "sqlite_errorcode", 0) in _NO_ROOM
    if is_full:
        return Refusal("disk_full", f"{what}: the disk is full ({cause}).")
    return Refusal("storage", f"{what}: {cause}.")


def in_use(path: Path) -> Refusal:
    return Refusal("in_use", f"{path} is in use by another running Big Bertha.")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the database for this process. The system lets go if the process dies."""
    lock = os.open(path.with_suffix(".lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise in_use(path) from None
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
