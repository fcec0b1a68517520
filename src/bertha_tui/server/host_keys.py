"""Finding the host keys that this server's players know, wherever the settings point today."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import bertha_tui.transport.ssh  # noqa: F401  (imports asyncssh without its warnings)

# isort: split
import asyncssh
from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import storage_refusal
from bertha_tui.server import folders, last_start
from bertha_tui.server.files import hand_over, make_folder, write_whole
from bertha_tui.server.settings import Settings
from bertha_tui.transport.host_key_files import HOST_KEY, host_key_files
from bertha_tui.transport.ssh.hostkey import host_keys

log = logging.getLogger("bertha")


class Located(NamedTuple):
    """The folder that has the keys, or in which they will be made."""

    folder: Path
    warning: str | None = None


class Settled(NamedTuple):
    folder: Path
    loaded: list[asyncssh.SSHKey]


def locate(settings: Settings) -> Located:
    """Changes nothing. Refuses if a start would show players a key other than the last one."""
    wanted, last = settings.hostkeys, last_start.read(settings.data)
    others = [settings.data / folders.HOSTKEYS]
    if not _is_chosen(settings) and (checkout := _installed_from()):
        others.append(checkout / folders.HOSTKEYS)
    if not (last and (known := last.fingerprints.get(HOST_KEY))):
        return _without_a_record(settings, others)
    if fingerprints(read_keys(wanted)).get(HOST_KEY) == known:
        return Located(wanted)
    for folder in (Path(last.hostkeys), *others):
        if _fingerprint_in(folder) != known:
            continue
        if not _has_key(wanted):
            return _kept(folder, wanted) if _is_chosen(settings) else Located(folder)
        if _is_chosen(settings):
            raise _changed(wanted, known, f"Point hostkeys at {folder}, which has it")
        return Located(folder, f"The host key in {wanted} is not used: players know {folder}'s.")
    raise _changed(wanted, known, "Point hostkeys at it, or restore a backup")


def _without_a_record(settings: Settings, others: list[Path]) -> Located:
    wanted = settings.hostkeys
    if not (settings.data / folders.DATABASE).exists():
        return Located(wanted)
    holders = [folder for folder in others if _fingerprint_in(folder)]
    if not _has_key(wanted):
        if holders:
            return _kept(holders[0], wanted)
        return Located(
            wanted,
            f"There are games in {settings.data} but there is no host key in {wanted}. With a new "
            "host key, the SSH client of everyone who has played refuses to connect. Look for "
            "hostkeys/ in the clone that you served from, and point hostkeys at it. If the server "
            "has started since, run `bertha admin accept-host-key` too.",
        )
    own, beside = _fingerprint_in(wanted), settings.data / folders.HOSTKEYS
    if beside in holders and _fingerprint_in(beside) != own:
        return Located(wanted, f"The host key in {wanted} is used, but {beside} has another.")
    return Located(wanted)


def _kept(folder: Path, wanted: Path) -> Located:
    return Located(folder, f"{wanted} has no host key, so the one in {folder} is kept.")


def _changed(folder: Path, known: str, fix: str) -> Refusal:
    return Refusal(
        "host_key_changed",
        f"{folder / HOST_KEY} is missing, damaged or not the host key that players know "
        f"({known}). {fix}. To change the key on purpose, run `bertha admin accept-host-key`.",
    )


def settle(settings: Settings) -> Settled:
    """The keys to serve with, and their folder. They are made if the server has never had any."""
    folder, warning = locate(settings)
    last = last_start.read(settings.data)
    if last:
        _copy(Path(last.hostkeys), folder, only_missing=True)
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
    now = fingerprints(read_keys(folder))
    for name, known in last.fingerprints.items() if last else ():
        if now.get(name) != known:
            log.warning("warning: The host key %s has changed from %s.", folder / name, known)
    return Settled(folder, keys)


def accept(settings: Settings) -> str:
    """Make the key in the settings' folder, or a new one, the server's. Gives its fingerprint."""
    fingerprint = host_keys(settings.hostkeys)[0].get_fingerprint()
    for path in (settings.hostkeys, *host_key_files(settings.hostkeys)):
        hand_over(path)
    start = last_start.LastStart(str(settings.hostkeys), fingerprints(read_keys(settings.hostkeys)))
    if last := last_start.read(settings.data):
        start = replace(last, hostkeys=start.hostkeys, fingerprints=start.fingerprints)
    last_start.write(settings.data, start)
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


def _installed_from() -> Path | None:
    """The clone that pip installed this from, where `./run serve` may have made the key."""
    origin = json.loads(distribution("big-bertha").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    # An editable install is the clone itself, whose key may belong to other games.
    if url.scheme != "file" or origin.get("dir_info", {}).get("editable"):
        return None
    return Path(unquote(url.path))
