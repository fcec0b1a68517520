"""One connection on one thread, so that the event loop never waits for the disk."""

import asyncio
import logging
import math
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic
from typing import TypeVar

from bertha_core.cpu.share import charged
from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import OpenFiles

log = logging.getLogger("bertha")

_R = TypeVar("_R")

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_HELD = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DISK = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)  # fmt: skip
_PROBE_SECONDS = 1.0


class Worker:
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
