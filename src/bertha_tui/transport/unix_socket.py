"""Unix sockets at paths of any length."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

_LONGEST_PATH = 100


@contextmanager
def listening_socket(path: Path, mode: int) -> Iterator[socket.socket]:
    """A socket that nobody could connect to before it had its mode. Raises OSError."""
    if path.is_socket():
        with suppress(ConnectionRefusedError), connected_socket(path):
            raise OSError(errno.EADDRINUSE, "another server is listening there")
        path.unlink()  # Left by a server that was killed.
    with socket.socket(socket.AF_UNIX) as listener:
        with _short(path) as name:
            listener.bind(name)
        try:
            path.chmod(mode)
            listener.listen()
            yield listener
        finally:
            with suppress(OSError):
                path.unlink()


def connected_socket(path: Path) -> socket.socket:
    client = socket.socket(socket.AF_UNIX)
    try:
        with _short(path) as name:
            client.connect(name)
    except OSError:
        client.close()
        raise
    return client


@contextmanager
def _short(path: Path) -> Iterator[str]:
    if len(os.fsencode(path)) <= _LONGEST_PATH:
        yield str(path)
    else:
        with chdir(path.parent):
            yield path.name
