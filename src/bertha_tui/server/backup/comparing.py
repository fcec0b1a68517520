"""Whether a backup holds games or moves that a later copy of the database lacks."""

import shutil
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bertha_core.store.database import read_only
from bertha_tui.server.backup.archive import ZIP_ERRORS
from bertha_tui.server.backup.history import BackupFile
from bertha_tui.server.backup.making import scratch_in
from bertha_tui.server.folders import DATABASE

# Before this version there were no pads, and no note of a game that was deleted on purpose.
_NOTES_DELETIONS = 3
_LACKING = """
    SELECT id FROM old.games AS was WHERE CASE
        WHEN id IN (SELECT id FROM main.games) THEN EXISTS (
            SELECT number, step FROM old.steps WHERE game = was.id
            EXCEPT SELECT number, step FROM main.steps WHERE game = was.id
        )
        ELSE status = 'over' OR {was_not_deleted}
    END
"""
_PADS_LACKING = """
    SELECT id FROM old.pads AS was WHERE id NOT IN (SELECT id FROM main.deleted_games)
    AND NOT EXISTS (SELECT 1 FROM main.pads WHERE id = was.id AND revision >= was.revision)
"""


@contextmanager
def database_of(backup: Path) -> Iterator[Path]:
    """Its database, unpacked for the length of the block."""
    with scratch_in(None) as scratch:
        with (
            zipfile.ZipFile(backup) as archive,
            archive.open(DATABASE) as source,
            (scratch / DATABASE).open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
        yield scratch / DATABASE


def games_lacking(old: Path, new: Path) -> set[str]:
    """The games of which `old` has more than `new`, but for those deleted on purpose."""
    with closing(read_only(new)) as db:
        db.execute("ATTACH ? AS old", (f"{old.resolve().as_uri()}?mode=ro",))
        versions = [db.execute(f"PRAGMA {it}.user_version").fetchone()[0] for it in ("old", "main")]
        can_tell = min(versions) >= _NOTES_DELETIONS
        test = "id NOT IN (SELECT id FROM main.deleted_games)" if can_tell else "0"
        query = _LACKING.format(was_not_deleted=test)
        if versions[0] >= _NOTES_DELETIONS:
            query += f"UNION {_PADS_LACKING if can_tell else 'SELECT id FROM old.pads'}"
        return {game for (game,) in db.execute(query)}


def has_more_than(backup: Path, newer: Iterable[Path]) -> bool:
    """Whether it holds anything that every one of these backups lacks."""
    with database_of(backup) as old:
        lacking: set[str] | None = None
        for other in newer:
            with database_of(other) as new:
                found = games_lacking(old, new)
            if not (lacking := found if lacking is None else lacking & found):
                return False
    return True


def gone_backwards(database: Path, backups: Iterable[BackupFile]) -> str | None:
    """What to tell the host if any of these backups is ahead of the database."""
    ahead, games = [], set[str]()
    for backup in backups:
        # One that cannot be read is nobody's way back, and says nothing of the database.
        with (
            suppress(OSError, KeyError, sqlite3.Error, *ZIP_ERRORS),
            database_of(backup.file) as old,
        ):
            if lacking := games_lacking(old, database):
                ahead.append(str(backup.file))
                games |= lacking
    if not ahead:
        return None
    return (
        f"The database has gone backwards: it lacks games or moves ({', '.join(sorted(games))}) "
        f"that are in {', '.join(ahead)}. To have them back, stop the server and run: "
        f"bertha admin restore --replace {ahead[0]} (it sets later play aside). "
        "To do without them, move those backups out of their folder."
    )
