"""The database file: opening it for one owner, and running transactions on a thread of its own."""

import asyncio
import errno
import fcntl
import logging
import math
import os
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TypeVar

from bertha_core.cpu.share import charged
from bertha_core.engine.refusal import Refusal
from bertha_core.store import schema

_NO_ROOM = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMOPEN,
    sqlite3.SQLITE_IOERR_SHMSIZE,
)  # fmt: skip
log = logging.getLogger("bertha")

_R = TypeVar("_R")

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_HELD = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DISK = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)  # fmt: skip
_PROBE_SECONDS = 1.0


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


class DatabaseThread:
    """One connection on one thread, so that the event loop never waits for the disk."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db = db
        self._files = OpenFiles(db)
        self._thread = ThreadPoolExecutor(1, name)
        self._reported: str | None = None
        self._saved_at = -math.inf

    def close(self) -> None:
        self._thread.shutdown()

    async def run(self, work: Callable[[], _R]) -> _R:
        """All or nothing, in the order asked. It is on disk when the await returns."""
        job = charged(partial(self._run, work))
        return await asyncio.get_running_loop().run_in_executor(self._thread, job)

    async def can_save(self) -> bool:
        """Whether a move could be saved. It tries a write, unless one worked in the last second."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._can_save)

    def _can_save(self) -> bool:
        def write() -> None:
            # There and back, because SQLite skips a write that changes nothing.
            self._db.execute("UPDATE server SET starts = starts + 1")
            self._db.execute("UPDATE server SET starts = starts - 1")

        is_recent = monotonic() - self._saved_at < _PROBE_SECONDS
        if is_recent and not self._reported and not self._files.lost():
            return True
        try:
            self._run(write)
        except Refusal:
            return False
        return True

    def _run(self, work: Callable[[], _R]) -> _R:
        changes = self._db.total_changes
        try:
            with self._db:
                result = work()
                if self._db.total_changes == changes:
                    return result
                self._check_files()  # Before the commit, so that a refused move changes nothing.
        except sqlite3.Error as error:
            refusal = _refusal_for(error)
            if refusal is None:
                raise
            self._report(str(error))
            raise refusal from None
        self._check_files()  # And after it, or a move could be acknowledged into a deleted file.
        self._saved_at = monotonic()
        if self._reported:
            log.info("storage works again")
            self._reported = None
        return result

    def _check_files(self) -> None:
        if lost := self._files.lost():
            self._report(f"{lost} was deleted, replaced or cut short")
            raise Refusal(
                "storage", "The server's database has gone, so nothing can be saved. Tell the host."
            )

    def _report(self, cause: str) -> None:
        # Tables retry by themselves, and a line for each try would fill a disk that is short.
        if cause != self._reported:
            log.error("storage failed: %s", cause)
        self._reported = cause


def is_damage(error: sqlite3.Error) -> bool:
    return _code(error) in _DAMAGE


def _code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, or 0 for an error of Python's own."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _refusal_for(error: sqlite3.Error) -> Refusal | None:
    """What to tell a player. Any other error is a bug, and must not pass for a bad disk."""
    if is_damage(error):
        return Refusal(
            "damaged", "The server's database is damaged. The host should restore a backup."
        )
    if _code(error) in _HELD:
        cause = "Another program is holding the server's database."
    elif _code(error) in _DISK:
        cause = "The server's disk is full or read-only."
    else:
        return None
    return Refusal("storage", f"{cause} Nothing is lost: tell the host, then try again.")
