"""Taking the data folder for one process, and making sure that its games are still in it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import check_not_emptied, in_use, read_only, storage_refusal
from bertha_core.store.schema import version_of
from bertha_tui.server import folders, last_start
from bertha_tui.server.files import make_folder


@contextmanager
def held(data: Path) -> Iterator[None]:
    """Lock the folder itself: unlike a lock file, it cannot be deleted while the games stay."""
    try:
        make_folder(data)
        descriptor = os.open(data, os.O_RDONLY)
    except OSError as error:
        raise storage_refusal(f"Cannot write to the data folder {data}", error) from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise in_use(data / folders.DATABASE) from None
        except OSError:
            pass  # This file system cannot lock a folder. The database's own lock remains.
        yield
    finally:
        os.close(descriptor)


def check_games_are_there(data: Path) -> None:
    """Refuse if a server has run in this folder and its database has gone."""
    path = data / folders.DATABASE
    check_not_emptied(path)
    if last_start.read(data) and (not path.exists() or format_of(path) == 0):
        raise Refusal(
            "games_lost",
            f"The games are missing from {path}, though a server has run here. Put them back "
            f"with `bertha admin restore --replace BACKUP`, or delete {data / folders.LAST_START} "
            "to begin again with none.",
        )


def format_of(path: Path) -> int | None:
    """The database's version, or None if it cannot be read."""
    with suppress(sqlite3.Error), closing(read_only(path)) as db:
        return version_of(db)
    return None
