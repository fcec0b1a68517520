"""Finding the host keys that this server's players know, wherever the settings point today."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import asyncssh
from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import storage_refusal
from bertha_tui.server import folders, last_start
from bertha_tui.server.files import give_to_folder_owner, make_folder, write_whole
from bertha_tui.server.settings import Settings
from bertha_tui.transport.keys import HOST_KEY, host_key_files
from bertha_tui.transport.ssh.hostkey import host_keys

log = logging.getLogger("bertha")

_ON_PURPOSE = "To change the key on purpose, run `bertha admin accept-host-key`."


class Located(NamedTuple):
    """The folder that has the keys, or in which they will be made."""

    folder: Path
    warning: str | None = None


class HostKeys(NamedTuple):
    """The keys to serve with, the Ed25519 one first, and their folder."""

    folder: Path
    loaded: list[asyncssh.SSHKey]


def locate(settings: Settings) -> Located:
    """Find the key that players know, changing nothing. Refuses if a start would show another."""
    wanted, last = settings.hostkeys, last_start.read(settings.data)
    if not (last and (known := last.fingerprints.get(HOST_KEY))):
        if (settings.data / folders.DATABASE).exists() and not _has_key(wanted):
            raise Refusal(
                "host_key_changed",
                f"There are games in {settings.data}, but no host key in {wanted}. Point hostkeys "
                "at the folder that has it, such as hostkeys/ in the clone that you served from. "
                f"{_ON_PURPOSE}",
            )
        return Located(wanted)
    if fingerprints(read_keys(wanted)).get(HOST_KEY) == known:
        return Located(wanted)
    for folder in (Path(last.hostkeys), settings.data / folders.HOSTKEYS):
        if _fingerprint_in(folder) != known:
            continue
        if not _has_key(wanted):
            warning = f"{wanted} has no host key, so the one in {folder} is kept."
            return Located(folder, warning if _is_chosen(settings) else None)
        if _is_chosen(settings):
            raise _changed(wanted / HOST_KEY, known, f"Point hostkeys at {folder}, which has it")
        return Located(folder, f"The host key in {wanted} is not used: players know {folder}'s.")
    raise _changed(wanted / HOST_KEY, known, "Point hostkeys at it, or restore a backup")


def _changed(file: Path, known: str, fix: str) -> Refusal:
    return Refusal(
        "host_key_changed",
        f"{file} is missing, damaged or not the host key that players know "
        f"({known}). {fix}. {_ON_PURPOSE}",
    )


def load(settings: Settings) -> HostKeys:
    """Read the keys that players know, or make them if the server has never had any."""
    folder, warning = locate(settings)
    last = last_start.read(settings.data)
    if last:
        for other in (Path(last.hostkeys), settings.data / folders.HOSTKEYS):
            _copy(other, folder, only_missing=True)
        present = fingerprints(read_keys(folder))
        for name, known in last.fingerprints.items():
            if present.get(name) != known:
                raise _changed(folder / name, known, "Put it back from a backup")
    if _is_chosen(settings) and _copy(folder, settings.hostkeys):
        folder = settings.hostkeys
    try:
        keys = host_keys(folder)
    except Refusal as refusal:
        if isinstance(cause := refusal.__context__, OSError):
            raise storage_refusal(f"Cannot keep the host key in {folder}", cause) from None
        raise
    if warning:
        log.warning("warning: %s", warning)
    if not _is_chosen(settings):
        _copy(folder, settings.data / folders.HOSTKEYS)  # So that they outlive a clone.
    return HostKeys(folder, keys)


def accept(settings: Settings) -> str:
    """Make the key in the settings' folder, or a new one, the server's. Gives its fingerprint."""
    fingerprint = host_keys(settings.hostkeys)[0].get_fingerprint()
    for path in (settings.hostkeys, *host_key_files(settings.hostkeys)):
        give_to_folder_owner(path)
    if last := last_start.read(settings.data):
        known = fingerprints(read_keys(settings.hostkeys))
        last = replace(last, hostkeys=str(settings.hostkeys), fingerprints=known)
        last_start.write(settings.data, last)
    return fingerprint


def _copy(source: Path, target: Path, *, only_missing: bool = False) -> bool:
    """Give the target the keys that it lacks, unless it is another server's. True if it has all."""
    try:
        keys, present = sound_keys(source), read_keys(target)
        is_same = HOST_KEY in present and present[HOST_KEY] == keys.get(HOST_KEY)
        if not (is_same or (HOST_KEY in keys and not present and not only_missing)):
            return False
        make_folder(target)
        for name, key in keys.items():
            if name not in present:
                write_whole(target / name, key)
    except (OSError, Refusal):
        return False
    return True


def read_keys(folder: Path) -> dict[str, bytes]:
    """Each private key by its file's name."""
    try:
        return {path.name: path.read_bytes() for path in host_key_files(folder)}
    except OSError as error:
        message = f"Cannot read the host key in {folder}: {error.strerror}."
        raise Refusal("host_key", message) from None


def sound_keys(folder: Path) -> dict[str, bytes]:
    keys = read_keys(folder)
    return {name: keys[name] for name in fingerprints(keys)}


def fingerprints(keys: Mapping[str, bytes]) -> dict[str, str]:
    """A damaged key is left out."""
    found = {}
    for name, content in keys.items():
        with suppress(ValueError):
            found[name] = asyncssh.import_private_key(content).get_fingerprint()
    return found


def _fingerprint_in(folder: Path) -> str | None:
    try:
        return fingerprints(read_keys(folder)).get(HOST_KEY)
    except Refusal:
        return None


def _is_chosen(settings: Settings) -> bool:
    return "hostkeys" in settings.sources.origins


def _has_key(folder: Path) -> bool:
    return HOST_KEY in read_keys(folder)
