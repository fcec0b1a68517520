"""The server's identity. If it ever changes, every player's client refuses to connect."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import asyncssh

from bertha_core.engine.refusal import Refusal
from bertha_tui.transport.fingerprint import HOST_KEY


def host_key(folder: Path) -> asyncssh.SSHKey:
    """The key in this folder, made on the first run."""
    path = folder / HOST_KEY
    try:
        if not path.exists():
            _create(path)
        return asyncssh.read_private_key(path)
    except OSError as error:
        message = f"Cannot keep the host key in {folder}: {error.strerror}."
        raise Refusal("host_key", message) from None
    except ValueError:
        message = f"The host key {path} is damaged. Restore it from a backup."
        raise Refusal("host_key", message) from None


def _create(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file has mode 600, and only a whole one gets the name.
    with tempfile.NamedTemporaryFile(dir=path.parent) as file:
        file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
        file.flush()
        os.fsync(file.fileno())
        with suppress(FileExistsError):  # Another server got there first: share its key.
            path.hardlink_to(file.name)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
