"""Listening: why a port cannot be had, and Unix sockets at paths of any length."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from bertha_core.engine.refusal import Refusal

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


def listen_refusal(error: OSError, host: str, port: int, flag: str = "--port") -> Refusal:
    if isinstance(error, socket.gaierror):
        why = f"Cannot listen on {host}: there is no such address. Correct --host, or leave it out."
    elif error.errno == errno.EADDRINUSE:
        why = f"Port {port} is in use. Stop what is using it, or choose another with {flag}."
    elif error.errno == errno.EACCES:
        why = f"Port {port} needs privileges. Use one above 1023, or see `bertha service`."
    elif error.errno in (None, errno.EADDRNOTAVAIL):
        why = f"Cannot listen on {host}: it is not this machine. Did you mean --public-address?"
    else:
        why = f"Cannot listen on {host or 'any address'}: {os.strerror(error.errno or 0)}."
    return Refusal("cannot_listen", why)
