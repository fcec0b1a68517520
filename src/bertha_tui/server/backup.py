"""A backup is one zip file with the database and the host key: either alone is no use."""

import io
import os
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from time import strftime

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import check_version, locked, read_only
from bertha_tui.server.folders import DATABASE
from bertha_tui.transport.fingerprint import HOST_KEY


def packed(database: Path, hostkeys: Path) -> bytes:
    """`database` is a copy that nothing is writing to."""
    if not (hostkeys / HOST_KEY).is_file():
        raise Refusal("backup", f"There is no host key in {hostkeys}. Give the right --hostkeys.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        database.chmod(0o600)  # So that unzip, too, keeps it private.
        archive.write(database, DATABASE)
        archive.write(hostkeys / HOST_KEY, HOST_KEY)
    return buffer.getvalue()


def packed_at_rest(data: Path, hostkeys: Path) -> bytes:
    """A backup made with no server running."""
    path = data / DATABASE
    try:
        if not path.is_file():
            raise Refusal("backup", f"There are no games in {data}. Give the right --data.")
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, DATABASE)
            with closing(read_only(path)) as db, closing(sqlite3.connect(copy)) as target:
                db.backup(target)
            return packed(copy, hostkeys)
    except (OSError, sqlite3.Error) as error:
        raise Refusal("backup", f"Cannot back up {data}: {_cause(error)}.") from None


def save(archive: bytes, file: Path) -> None:
    """An earlier backup of the same name is replaced only by a whole one."""
    try:
        if file.exists() and not (file.is_file() and zipfile.is_zipfile(file)):
            raise Refusal("backup", f"{file} exists and is not a backup. Choose another name.")
        _put(archive, file)
    except OSError as error:
        raise Refusal("backup", f"Cannot write {file}: {error.strerror}.") from None


def restore(file: Path, data: Path, hostkeys: Path, *, replace: bool) -> list[Path]:
    """Put a backup in place. What was there is renamed, not deleted: those names are returned."""
    database, key = _unpacked(file)
    path = data / DATABASE
    try:
        _make_folder(data)
        with locked(path):
            _hand_over(path.with_suffix(".lock"))
            _make_folder(hostkeys)
            same_key = (hostkeys / HOST_KEY).is_file() and (hostkeys / HOST_KEY).read_bytes() == key
            # A log left beside the new database would be replayed into it.
            parts = [Path(f"{path}{ending}") for ending in ("", "-wal", "-shm")]
            old = [each for each in parts if each.exists()]
            old += [] if same_key or not (hostkeys / HOST_KEY).exists() else [hostkeys / HOST_KEY]
            if old and not replace:
                raise Refusal("restore", f"{old[0]} exists. Add --replace to set it aside.")
            stamp = strftime(f"before-%Y%m%d-%H%M%S-{os.getpid()}")
            aside = [each.rename(each.with_name(f"{stamp}-{each.name}")) for each in old]
            _put(key, hostkeys / HOST_KEY)
            _put(database, path)
            _hand_over(hostkeys / HOST_KEY, path)
    except OSError as error:
        raise Refusal("restore", f"Cannot restore into {data}: {error.strerror}.") from None
    return aside


def database_damage(path: Path) -> str | None:
    """What is wrong with the file, if anything. One from a newer version is a Refusal."""
    try:
        check_version(path)
        with closing(read_only(path)) as db:
            verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else " ".join(str(verdict).split())


def _unpacked(file: Path) -> tuple[bytes, bytes]:
    try:
        with zipfile.ZipFile(file) as archive:
            database, key = archive.read(DATABASE), archive.read(HOST_KEY)
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder, DATABASE)).write_bytes(database)
            try:
                damage = database_damage(copy)
            except Refusal as refusal:
                raise Refusal("restore", refusal.message.replace(str(copy), str(file))) from None
    except OSError as error:
        raise Refusal("restore", f"Cannot read {file}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError):
        raise Refusal("restore", f"{file} is not a whole Big Bertha backup.") from None
    if damage:
        raise Refusal("restore", f"The database in {file} is damaged: {damage}.")
    return database, key


def _put(content: bytes, path: Path) -> None:
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True)
        _hand_over(folder)


def _hand_over(*paths: Path) -> None:
    """What root puts in the service's folder must belong to the service."""
    if os.geteuid() == 0:
        for path in paths:
            owner = path.parent.stat()
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
