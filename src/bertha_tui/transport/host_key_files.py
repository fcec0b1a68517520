"""The files that hold the server's host keys, for code that must not load an SSH library."""

from pathlib import Path

HOST_KEY = "ssh_host_ed25519_key"
# Shown only to clients that have no Ed25519.
SECOND_HOST_KEY = "ssh_host_ecdsa_key"
HOST_KEYS = (HOST_KEY, SECOND_HOST_KEY)


def host_key_files(folder: Path) -> list[Path]:
    """Those that the folder has, the Ed25519 one first."""
    return [folder / name for name in HOST_KEYS if (folder / name).is_file()]
