"""One connection on one thread, so that the event loop never waits for the disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bertha_core.engine.refusal import Refusal

log = logging.getLogger("bertha")

_R = TypeVar("_R")

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_HELD = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DISK = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)  # fmt: skip


class Worker:
    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db = db
        self._thread = ThreadPoolExecutor(1, name)
        self._reported: str | None = None

    def close(self) -> None:
        self._thread.shutdown()

    async def run(self, work: Callable[[], _R]) -> _R:
        """All or nothing, in the order asked. It is on disk when the await returns."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)

    def _run(self, work: Callable[[], _R]) -> _R:
        changes = self._db.total_changes
        try:
            with self._db:
                result = work()
        except sqlite3.Error as error:
            refusal = _refusal_for(error)
            if refusal is None:
                raise
            # Tables retry by themselves, and a line for each try would fill a disk that is short.
            if str(error) != self._reported:
                log.error("storage failed: %s", error)
            self._reported = str(error)
            raise refusal from None
        if self._reported and self._db.total_changes != changes:
            log.info("storage works again")
            self._reported = None
        return result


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
