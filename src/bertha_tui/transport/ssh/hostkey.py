"""The server's identity. If it ever changes, every player's client refuses to connect."""

import logging
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import asyncssh

from bertha_core.engine.refusal import Refusal
from bertha_tui.transport.keys import HOST_KEY, SECOND_HOST_KEY

log = logging.getLogger("bertha")


def host_key(folder: Path) -> asyncssh.SSHKey:
    """The Ed25519 key in this folder, made on the first run."""
    return _kept_key(folder / HOST_KEY, "ssh-ed25519")


def host_keys(folder: Path) -> list[asyncssh.SSHKey]:
    """That key, and then the one for clients without Ed25519, if the folder has room for it."""
    keys = [host_key(folder)]
    try:
        keys.append(_kept_key(folder / SECOND_HOST_KEY, "ecdsa-sha2-nistp256"))
    except Refusal as refusal:
        log.warning("clients without Ed25519 cannot connect: %s", refusal.message)
    return keys


def _kept_key(path: Path, algorithm: str) -> asyncssh.SSHKey:
    try:
        if not path.exists():
            _create(path, algorithm)
        return asyncssh.read_private_key(path)
    except OSError as error:
        message = f"Cannot keep the host key in {path.parent}: {error.strerror}."
        raise Refusal("host_key", message) from None
    except ValueError:
        message = f"The host key {path} is damaged. Restore it from a backup."
        raise Refusal("host_key", message) from None


def _create(path: Path, algorithm: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file has mode 600, and only a whole one gets the name.
    with tempfile.NamedTemporaryFile(dir=path.parent) as file:
        file.write(asyncssh.generate_private_key(algorithm).export_private_key())
        file.flush()
        os.fsync(file.fileno())
        with suppress(FileExistsError):  # Another server got there first: share its key.
            path.hardlink_to(file.name)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
