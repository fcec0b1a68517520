"""What a backup holds, written as one zip file and read back in the forms that people keep it."""

import os
import shutil
import sqlite3
import time
import tomllib
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import tomli_w

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import check_version, read_only
from bertha_core.store.schema import version_of
from bertha_core.store.textfile import read_text
from bertha_tui.server.folders import DATABASE, KEY_LIST
from bertha_tui.server.host_keys import fingerprints
from bertha_tui.server.setting_values import Values, key_named
from bertha_tui.transport.keys import HOST_KEY, HOST_KEYS

SETTINGS = "settings.toml"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError)
# How far down in folders, or in zip files within zip files, a backup is looked for.
_DEEPEST = 4

_Members = dict[PurePosixPath, Callable[[], IO[bytes]]]


@dataclass(frozen=True)
class Backup:
    """A backup's parts. `database` is a scratch copy. Version 1 saved no `settings`."""

    database: Path
    keys: dict[str, bytes]
    settings: Values | None
    key_list: str | None

    def check(self, source: object) -> None:
        """Refuse unless a server could start from this. `source` says where it came from."""
        try:
            damage = database_damage(self.database)
        except Refusal as refusal:
            message = refusal.message.replace(str(self.database), f"The database in {source}")
            raise Refusal(refusal.code, message) from None
        if damage:
            raise Refusal("damaged", f"The database in {source} is damaged: {damage}.")
        if HOST_KEY not in self.keys or fingerprints(self.keys).keys() != self.keys.keys():
            raise Refusal("damaged", f"The host key for {source} is missing or damaged.")


def database_damage(path: Path) -> str | None:
    """What is wrong with the file, if anything. One from a newer version is a Refusal."""
    if not path.stat().st_size:
        return "it is empty"
    try:
        check_version(path)
        with closing(read_only(path)) as db:
            if not version_of(db):
                return "it is empty"
            verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except (sqlite3.Error, UnicodeError) as error:
        return str(error)
    return None if verdict == "ok" else " ".join(str(verdict).split())


def pack(backup: Backup, file: IO[bytes]) -> None:
    small = dict(backup.keys)
    if backup.settings is not None:
        small[SETTINGS] = tomli_w.dumps(backup.settings).encode()
    if backup.key_list is not None:
        small[KEY_LIST] = backup.key_list.encode()
    with zipfile.ZipFile(file, "w") as archive:
        entry = _entry(DATABASE)
        entry.file_size = backup.database.stat().st_size  # Past 2 GB it needs the longer header.
        with backup.database.open("rb") as source, archive.open(entry, "w") as target:
            shutil.copyfileobj(source, target)
        for name, content in small.items():
            archive.writestr(_entry(name), content)


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.external_attr = 0o100600 << 16  # So that unzip, too, keeps it private.
    return entry


def is_part(name: str) -> bool:
    """Whether a backup has a file of this name."""
    return name in (DATABASE, SETTINGS, KEY_LIST, *HOST_KEYS)


def is_intact(file: Path) -> bool:
    """Whether a zip file that `pack` wrote still reads back as it was written."""
    try:
        with zipfile.ZipFile(file) as archive:
            return {DATABASE, HOST_KEY} <= set(archive.namelist()) and not archive.testzip()
    except (OSError, *ZIP_ERRORS):
        return False


def unpack(source: Path, scratch: Path, name: object) -> Backup:
    """A checked backup from its zip file, from that unzipped, or from either zipped again."""
    try:
        with ExitStack() as stack:
            if source.name == DATABASE and source.is_file():
                source = source.parent
            members = _in_folder(source) if source.is_dir() else _in_zip(source, stack)
            for depth in range(_DEEPEST):
                if any(path.name == DATABASE for path in members):
                    break
                inner = _only([path for path in members if path.suffix.lower() == ".zip"], name)
                members = _in_zip(_copy(members[inner], scratch / f"{depth}.zip"), stack)
            backup = _extract(members, scratch, name)
    except OSError as error:
        raise Refusal("bad_backup", f"Cannot unpack {name}: {error.strerror or error}.") from None
    except ZIP_ERRORS:
        raise _not_whole(name) from None
    backup.check(name)
    return backup


def _in_folder(folder: Path) -> _Members:
    members: _Members = {}
    for parent, children, names in os.walk(folder):
        place = PurePosixPath(Path(parent).relative_to(folder))
        if len(place.parts) >= _DEEPEST:
            children.clear()
        for name in names:
            if _is_wanted(place / name) and Path(parent, name).is_file():
                members[place / name] = partial(_open, Path(parent, name))
    return members


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(file: Path, stack: ExitStack) -> _Members:
    archive = stack.enter_context(zipfile.ZipFile(file))
    # Some Windows programs write backslashes.
    paths = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archive.infolist()}
    return {
        path: partial(archive.open, entry)
        for path, entry in paths.items()
        if _is_wanted(path) and not entry.is_dir()
    }


def _is_wanted(path: PurePosixPath) -> bool:
    """A Mac adds a shadow of each file, and an interrupted backup leaves its scratch folder."""
    return not any(part.startswith(("._", ".partial-", "__MACOSX")) for part in path.parts)


def _extract(members: _Members, scratch: Path, name: object) -> Backup:
    home = _only([path for path in members if path.name == DATABASE], name).parent
    database = _copy(members[home / DATABASE], scratch / DATABASE)
    if log := members.get(home / f"{DATABASE}-wal"):  # A copy of a data folder has one.
        _copy(log, scratch / f"{DATABASE}-wal")
        try:
            with closing(sqlite3.connect(database)) as db:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error as error:
            raise Refusal("damaged", f"The database in {name} is damaged: {error}.") from None
    texts = {}
    for path, opener in members.items():
        is_key = path.name in HOST_KEYS and path.parent in (home, home / "hostkeys")
        if is_key or path in (home / SETTINGS, home / KEY_LIST):
            texts[path.name] = read_text(_copy(opener, scratch / path.name))
    settings = _settings_in(texts[SETTINGS], name) if SETTINGS in texts else None
    keys = {key: _tidied(texts[key]) for key in HOST_KEYS if key in texts}
    return Backup(database, keys, settings, texts.get(KEY_LIST))


def _settings_in(text: str, name: object) -> Values:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refusal("damaged", f"The {SETTINGS} in {name} is not TOML: {error}.") from None
    return {key_named(written): value for written, value in table.items()}


def _tidied(key: str) -> bytes:
    """OpenSSH's own tools refuse a key that an editor has padded, or left with no last newline."""
    return "".join(f"{line.strip()}\n" for line in key.strip().split("\n")).encode()


def _copy(opener: Callable[[], IO[bytes]], path: Path) -> Path:
    path.touch(mode=0o600)
    with opener() as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)
    return path


def _only(paths: list[PurePosixPath], name: object) -> PurePosixPath:
    if not paths:
        raise _not_whole(name)
    if len(paths) > 1:
        some = ", ".join(str(path) for path in sorted(paths, reverse=True)[:12])
        raise Refusal("bad_backup", f"{name} holds several backups. Name one of them: {some}")
    return paths[0]


def _not_whole(name: object) -> Refusal:
    return Refusal("bad_backup", f"{name} is not a whole Big Bertha backup.")
