"""Large files, a piece at a time. A move that is being saved waits for all that the disk has to do.

Left alone, the system would write, or free, a whole copy of the database at one go.
"""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import IO

_PAGES = 256
_WRITTEN_BYTES = 2**20
_FREED_BYTES = 2**22


def copy(source: sqlite3.Connection, target: sqlite3.Connection, target_file: IO[bytes]) -> None:
    # Without one read transaction round it, each move saved meanwhile would start the copy again.
    source.execute("BEGIN")
    try:
        source.execute("PRAGMA user_version").fetchall()
        source.backup(target, pages=_PAGES, progress=lambda *_: os.fsync(target_file.fileno()))
    finally:
        source.rollback()


def open_to_write(path: Path) -> IO[bytes]:
    """A new private file."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_DSYNC, 0o600)
    return os.fdopen(descriptor, "wb", buffering=_WRITTEN_BYTES)


def shrink(scratch_file: Path) -> None:
    """Before it is deleted."""
    with suppress(OSError), scratch_file.open("r+b") as file:
        for size in range(scratch_file.stat().st_size - _FREED_BYTES, 0, -_FREED_BYTES):
            file.truncate(size)
            os.fsync(file.fileno())
