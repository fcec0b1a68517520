"""Putting a backup in place. What was there is renamed, never deleted."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import strftime
from typing import IO

from msgspec import structs

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_core.store.database import locked
from bertha_core.store.textfile import read_text
from bertha_tui.server import data_folder, folders, host_keys, last_start
from bertha_tui.server.backup import archive
from bertha_tui.server.backup.archive import Backup
from bertha_tui.server.backup.making import failing_as, scratch_in
from bertha_tui.server.files import give_to_folder_owner, make_folder, move_into_place, write_whole
from bertha_tui.server.last_start import LastStart
from bertha_tui.server.setting_values import PATHS, checked
from bertha_tui.server.settings import LAST_START, TYPES, Settings
from bertha_tui.transport.keys import HOST_KEY

# The settings that mean the same on any machine. The others are its paths and addresses.
_PORTABLE = ("phrase", *Limits.__struct_fields__)


def restore(source: Path | IO[bytes], settings: Settings, *, replace: bool) -> list[str]:
    """Put a backup in place, and return what the host should be told, a sentence a line."""
    data, database = settings.data, settings.data / folders.DATABASE
    with (
        failing_as(f"Cannot restore into {data}"),
        data_folder.held(data),
        locked(database),
        scratch_in(data) as scratch,
    ):
        give_to_folder_owner(database.with_suffix(".lock"))
        backup = _unpacked(source, scratch)
        files = {settings.hostkeys / name: key for name, key in backup.keys.items()}
        if _has_key_list(backup):
            # If the list could not be read when the backup was made, an empty one lets nobody in.
            files[data / folders.KEY_LIST] = (backup.key_list or "").encode()
        start = _to_remember(backup, settings)
        in_the_way = _in_the_way(backup, settings, files)
        if in_the_way and not replace:
            raise Refusal("restore", f"{in_the_way[0]} exists. Add --replace to set it aside.")
        make_folder(settings.hostkeys)
        prefix = strftime(f"before-%Y%m%d-%H%M%S-{os.getpid()}")
        aside = {path: path.with_name(f"{prefix}-{path.name}") for path in in_the_way}
        _swap(backup, settings, files, aside, start)
    return [
        *(f"Set aside: {path}" for path in aside.values()),
        f"Restored the games to {data} and the host key to {settings.hostkeys}.",
        *_about_settings(backup, settings),
        *_place_key_list(backup, settings),
    ]


def _unpacked(source: Path | IO[bytes], scratch: Path) -> Backup:
    if isinstance(source, Path):
        return archive.unpack(source, scratch, source)
    with (scratch / "input.zip").open("wb") as file:
        shutil.copyfileobj(source, file)
    return archive.unpack(scratch / "input.zip", scratch, "the input")


def _has_key_list(backup: Backup) -> bool:
    return backup.key_list is not None or "authorized_keys" in (backup.settings or {})


def _to_remember(backup: Backup, settings: Settings) -> LastStart:
    """A backup with no phrase or key list of its own leaves those that were here in force."""
    saved, (here, made_up_phrase) = backup.settings or {}, last_start.remembered(settings.data)
    values = {
        key: checked(key, TYPES[key], value, f"The backup's {key}")
        for key, value in saved.items()
        if key in _PORTABLE
    }
    if _has_key_list(backup):
        values["authorized_keys"] = folders.KEY_LIST
    if not last_start.is_family_only(saved | values):
        values |= {key: here[key] for key in last_start.GATE if key in here}
    if "made_up_phrase" in saved:
        made_up_phrase = str(saved["made_up_phrase"])
    return LastStart(
        str(settings.hostkeys), {}, values, restored=list(values), made_up_phrase=made_up_phrase
    )


def _in_the_way(backup: Backup, settings: Settings, files: dict[Path, bytes]) -> list[Path]:
    # A log left beside the new database would be replayed into it.
    paths = [settings.data / f"{folders.DATABASE}{ending}" for ending in ("", "-wal", "-shm")]
    paths += [path for path in files if path.exists() and path.read_bytes() != files[path]]
    present = host_keys.read_keys(settings.hostkeys)
    if present.get(HOST_KEY) != backup.keys[HOST_KEY]:
        paths += [settings.hostkeys / name for name in present]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _swap(
    backup: Backup,
    settings: Settings,
    files: dict[Path, bytes],
    aside: dict[Path, Path],
    start: LastStart,
) -> None:
    """Move the files into place, or on a failure put all back.

    The database goes in last, so that no start finds it without its host key and its phrase.
    """
    database = settings.data / folders.DATABASE
    new = [path for path in (*files, database) if path in aside or not path.exists()]
    moved, last = [], last_start.read(settings.data)
    try:
        for path, name in aside.items():
            path.rename(name)
            moved.append(path)
        for path, content in files.items():
            write_whole(path, content)
        fingerprints = host_keys.fingerprints(host_keys.read_keys(settings.hostkeys))
        last_start.write(settings.data, structs.replace(start, fingerprints=fingerprints))
        move_into_place(backup.database, database)
        give_to_folder_owner(database)
        last_start.forget_restored_file(settings.data)
    except BaseException:
        for path in new:
            if path in moved or path not in aside:
                with suppress(OSError):
                    path.unlink()
        for path in moved:
            aside[path].rename(path)
        with suppress(OSError):
            if last:
                last_start.write(settings.data, last)
            else:
                (settings.data / folders.LAST_START).unlink()
        raise


def _about_settings(backup: Backup, settings: Settings) -> Iterator[str]:
    values = backup.settings or {}
    if not last_start.is_family_only(values) and backup.key_list is None:
        yield (
            "The backup has no phrase and no key list. Unless you set one, or open = true, "
            "newcomers need the phrase that the server had, or makes up."
        )
    if "phrase" in values:
        yield "Restored the phrase."
        own = {settings.sources.origins.get(key, LAST_START) for key in ("open", *last_start.GATE)}
        if (own := own - {LAST_START}) and settings.phrase != values["phrase"]:
            yield f"Warning: who may come in is set by {min(own)}, and that comes first."
    kept = (*_PORTABLE, *PATHS, "made_up_phrase")
    if left := [key for key in values if key not in kept or key == "backups"]:
        yield (
            f"These belong to the old machine and were not restored: {', '.join(left)}. "
            f"They are in the backup's {archive.SETTINGS}."
        )


def _place_key_list(backup: Backup, settings: Settings) -> Iterator[str]:
    """Where the settings name a key list that has been lost, it is put back there as well."""
    restored, named = settings.data / folders.KEY_LIST, settings.authorized_keys
    if backup.key_list is None:
        if "authorized_keys" in (backup.settings or {}):
            yield f"Warning: the backup lacks its key list. Add the family's keys to {restored}."
        return
    yield f"Restored the key list to {restored}."
    if named is None or settings.sources.origins["authorized_keys"] == LAST_START:
        return
    try:
        if not named.exists():
            named.parent.mkdir(parents=True, exist_ok=True)
            write_whole(named, backup.key_list.encode(), 0o644)
            yield f"Restored the key list to {named} too, where the settings look for it."
        elif read_text(named) != backup.key_list:
            yield f"Warning: the settings name another key list, {named}, and that one is used."
    except (OSError, Refusal):
        yield f"Warning: the settings name {named}, which is out of reach. Correct authorized_keys."
