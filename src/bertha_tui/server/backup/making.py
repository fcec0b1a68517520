"""Making a backup. It needs no room beside the games, and never replaces a better one."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import check_not_emptied, read_only, storage_refusal
from bertha_core.store.textfile import read_text
from bertha_tui.server import host_keys, last_start
from bertha_tui.server.backup import archive
from bertha_tui.server.backup.archive import Backup
from bertha_tui.server.files import move_into_place
from bertha_tui.server.folders import DATABASE
from bertha_tui.server.setting_values import Values
from bertha_tui.server.settings import Settings, as_served
from bertha_tui.transport.keys import HOST_KEY

SCRATCH_PREFIX = ".partial-"
# A move that is being saved waits for all that the disk has to do, so a large file is copied,
# written and freed in pieces of these sizes.
_PAGES = 256
_WRITTEN_BYTES = 2**20
_FREED_BYTES = 2**22

# Given a scratch folder, gathers a checked backup in it.
Gather = Callable[[Path], Backup]


@contextmanager
def scratch_in(folder: Path | None) -> Iterator[Path]:
    """A private folder that is deleted afterwards. None means the system's temporary folder."""
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as name:
        yield Path(name)


def gather(settings: Settings, scratch: Path) -> Backup:
    """Collect a checked backup from the data folder, whether or not a server is running on it."""
    database = copy_of_games(settings.data, scratch)
    last = last_start.read(settings.data)
    try:
        folder = host_keys.locate(settings).folder
    except Refusal as refusal:
        # The games need saving all the more, so long as the key that players know is at hand.
        if refusal.code != "host_key_changed" or not last or not last.fingerprints:
            raise
        folder, known = Path(last.hostkeys), last.fingerprints[HOST_KEY]
        if host_keys.fingerprints(host_keys.read_keys(folder)).get(HOST_KEY) != known:
            raise
    keys = host_keys.sound_keys(folder)
    if HOST_KEY not in keys:
        raise Refusal("backup", f"No sound host key is in {folder}. Give the right --hostkeys.")
    values = as_served(settings).given()
    backup = Backup(database, keys, values, key_list_named_in(values))
    backup.check(settings.data)
    return backup


def key_list_named_in(values: Values) -> str | None:
    if "authorized_keys" in values:
        with suppress(Refusal):
            return read_text(Path(str(values["authorized_keys"])))
    return None


def copy_of_games(data: Path, scratch: Path) -> Path:
    """Copy the database. Not for a process that has it open, whose locks a read would drop."""
    path = data / DATABASE
    check_not_emptied(path)
    if not path.is_file():
        raise Refusal("backup", f"There are no games in {data}. Give the right --data.")
    try:
        with closing(read_only(path)) as db:
            return snapshot(db, scratch)
    except sqlite3.OperationalError:
        # SQLite reads through a small file of its own, which a full or read-only disk refuses.
        (raw := scratch / "raw").mkdir()
        copy_files(path, raw / DATABASE)
        with closing(read_only(raw / DATABASE)) as db:
            return snapshot(db, scratch)


def copy_files(database: Path, target: Path) -> None:
    """The database and its log, byte for byte, provided that nothing writes to them meanwhile."""
    endings = [ending for ending in ("", "-wal") if Path(f"{database}{ending}").exists()]

    def changed_at() -> list[int]:
        return [Path(f"{database}{ending}").stat().st_mtime_ns for ending in endings]

    before = changed_at()
    for ending in endings:
        Path(f"{target}{ending}").touch(mode=0o600)
        shutil.copyfile(f"{database}{ending}", f"{target}{ending}")
    if changed_at() != before:
        raise Refusal("backup", f"{database} changed while it was being copied. Try again.")


def snapshot(db: sqlite3.Connection, scratch: Path) -> Path:
    """The database as it was at one instant, in one file. Play goes on meanwhile."""
    path = scratch / DATABASE
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)  # It holds every hand and every personal code.
    with path.open("rb") as file, closing(sqlite3.connect(path)) as copy:
        copy.execute("PRAGMA synchronous = OFF")  # It is only scratch.
        _copy_in_pieces(db, copy, file)
        copy.execute("PRAGMA journal_mode = DELETE")  # A network disk may not manage the other.
    return path


def save(gather: Gather, file: Path) -> Backup:
    """Write a backup to a file, which gets its name only once it has been checked."""
    with failing_as(f"Cannot back up to {file}"):
        file = file.resolve()
        if file.is_dir():
            raise folder_refusal(file)
        if file.exists() and not _may_be_a_backup(file):
            raise Refusal("backup", f"{file} exists and is not a backup. Choose another name.")
        with scratch_in(file.parent) as scratch:
            backup = gather(scratch)
            if file.exists() and (loss := _loss_from_replacing(file, backup, scratch)):
                raise Refusal("backup", f"{file} is kept, because {loss}. Choose another name.")
            packed = scratch / "backup.zip"
            with _open_to_write(packed) as target:
                archive.pack(backup, target)
            if not archive.is_intact(packed):
                raise Refusal("backup", f"The disk at {file.parent} did not keep what was written.")
            move_into_place(packed, file)
            _shrink(scratch / DATABASE)
    return backup


def folder_refusal(folder: Path) -> Refusal:
    return Refusal("backup", f"{folder} is a folder. Name a file, such as {folder}/games.zip")


def stream(gather: Gather, output: IO[bytes]) -> Backup:
    """Write a backup to a stream, once the games have been checked."""
    what = "Cannot back up through the temporary folder (TMPDIR) to standard output"
    with failing_as(what), scratch_in(None) as scratch:
        backup = gather(scratch)
        archive.pack(backup, output)
        output.flush()
        _shrink(scratch / DATABASE)
    return backup


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise storage_refusal(what, error) from None


def _copy_in_pieces(
    source: sqlite3.Connection, target: sqlite3.Connection, target_file: IO[bytes]
) -> None:
    # Without one read transaction round it, each move saved meanwhile would start the copy again.
    source.execute("BEGIN")
    try:
        source.execute("PRAGMA user_version").fetchall()
        source.backup(target, pages=_PAGES, progress=lambda *_: os.fsync(target_file.fileno()))
    finally:
        source.rollback()


def _open_to_write(path: Path) -> IO[bytes]:
    """Open a new private file, whose every piece goes straight to the disk."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_DSYNC, 0o600)
    return os.fdopen(descriptor, "wb", buffering=_WRITTEN_BYTES)


def _shrink(scratch_file: Path) -> None:
    """Free a file's room a piece at a time, before it is deleted."""
    with suppress(OSError), scratch_file.open("r+b") as file:
        for size in range(scratch_file.stat().st_size - _FREED_BYTES, 0, -_FREED_BYTES):
            file.truncate(size)
            os.fsync(file.fileno())


def _may_be_a_backup(file: Path) -> bool:
    if not file.is_file():
        return False
    if not file.stat().st_size:  # Such as mktemp makes.
        return file.name != DATABASE and not file.name.startswith(("bertha.", "solo."))
    try:
        with zipfile.ZipFile(file) as old:
            return DATABASE in old.namelist() and all(map(archive.is_part, old.namelist()))
    except archive.ZIP_ERRORS:
        return False


def _loss_from_replacing(file: Path, new: Backup, scratch: Path) -> str | None:
    if not archive.is_intact(file):
        return None
    (scratch / "old").mkdir()
    try:
        old = archive.unpack(file, scratch / "old", file)
    except Refusal as refusal:
        if refusal.code != "damaged":
            raise
        return None
    if host_keys.fingerprints(old.keys)[HOST_KEY] != host_keys.fingerprints(new.keys)[HOST_KEY]:
        return "it has another host key"
    if old.key_list and new.key_list is None:
        return "it has a key list and this backup has none"
    was_family_only = last_start.is_family_only(old.settings or {})
    if was_family_only and not last_start.is_family_only(new.settings or {}):
        return "it is of a family-only server and this one is open"
    with closing(read_only(new.database)) as db:
        db.execute("ATTACH ? AS old", (f"{old.database.as_uri()}?mode=ro",))
        if any(db.execute(query).fetchone() for query in _MORE_IN_OLD):
            return "it has games or players that this server lacks"
    return None


# Unfinished games are deleted, and players forgotten, in the ordinary way. These things are not.
_MORE_IN_OLD = (
    "SELECT 1 FROM old.server AS was, main.server AS now WHERE was.starts > now.starts",
    "SELECT 1 FROM old.games WHERE status = 'over' AND id NOT IN (SELECT id FROM main.games)",
    "SELECT 1 FROM old.games AS was JOIN main.games AS now USING (id)"
    " WHERE (SELECT count(*) FROM old.steps WHERE game = was.id)"
    " > (SELECT count(*) FROM main.steps WHERE game = was.id)",
    "SELECT 1 FROM old.players"
    " WHERE NOT EXISTS (SELECT 1 FROM old.players JOIN main.players USING (id))",
)
