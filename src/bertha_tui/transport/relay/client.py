"""What sshd runs for its user `play`: a pipe between that login and the game, and no more."""

import base64
import hashlib
import os
import signal
import socket
import termios
import threading
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from bertha_core.engine.refusal import Refusal
from bertha_tui.transport import TERMINAL_VARIABLES
from bertha_tui.transport.relay.protocol import SIZE, FrameReader, FrameType, Greeting, framed
from bertha_tui.transport.sockets import connected_socket


def relay(path: Path) -> int:
    """Carry one login to its end, and give its exit status."""
    # Blocked before the size is read, so that no change of size is missed.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGWINCH})
    greeting = _greeting()
    try:
        game = connected_socket(path)
    except OSError as error:
        message = f"Big Bertha is not running just now ({error.strerror}). Tell its host."
        raise Refusal("not_running", message) from None
    with game, _raw_terminal():
        sender = _Sender(game)
        sender.send(FrameType.GREETING, msgspec.json.encode(greeting))
        for job in (sender.pass_keys, sender.pass_sizes):
            threading.Thread(target=job, daemon=True).start()
        with suppress(OSError):
            if (status := _show(game)) is not None:
                return status
    raise Refusal("lost", "The connection to Big Bertha was lost. Your game is saved.")


class _Sender:
    def __init__(self, game: socket.socket) -> None:
        self._game, self._lock = game, threading.Lock()

    def send(self, kind: FrameType, payload: bytes = b"") -> None:
        # If the game has hung up, its last words are still there to be read.
        with self._lock, suppress(OSError):
            self._game.sendall(framed(kind, payload))

    def pass_keys(self) -> None:
        with suppress(OSError):
            while keys := os.read(0, 16_384):
                self.send(FrameType.DATA, keys)
        self.send(FrameType.END)

    def pass_sizes(self) -> None:
        while signal.sigwait({signal.SIGWINCH}):
            self.send(FrameType.RESIZE, SIZE.pack(*_size()))


def _show(game: socket.socket) -> int | None:
    frames = FrameReader()
    while data := game.recv(65_536):
        for kind, payload in frames.feed(data):
            if kind == FrameType.EXIT:
                return payload[0]
            while payload:
                payload = payload[os.write(2 if kind == FrameType.ERROR else 1, payload) :]
    return None


def _greeting() -> Greeting:
    try:
        address, _, _, port = os.environ["SSH_CONNECTION"].split()
        proofs = Path(os.environ["SSH_USER_AUTH"]).read_text().splitlines()
    except (KeyError, ValueError, OSError):
        raise Refusal(
            "not_sshd",
            "This command is for sshd to run, with ExposeAuthInfo yes. "
            "`bertha service --sshd` prints the lines that it needs.",
        ) from None
    keys = (_fingerprint(proof) for proof in proofs if proof.startswith("publickey "))
    return Greeting(
        address=address,
        port=int(port),
        key=next(keys, None),
        command=_variable("SSH_ORIGINAL_COMMAND"),
        term=_variable("TERM") if os.isatty(0) else None,
        size=_size(),
        env={name: _variable(name) for name in TERMINAL_VARIABLES if name in os.environ},
    )


def _fingerprint(proof: str) -> str:
    """Of the key in sshd's `publickey TYPE KEY`. Importing asyncssh would slow every login."""
    digest = hashlib.sha256(base64.b64decode(proof.split()[2])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def _variable(name: str) -> str:
    return os.environb.get(name.encode(), b"")[:200].decode(errors="replace")


def _size() -> tuple[int, int]:
    try:
        columns, rows = os.get_terminal_size(0)
    except OSError:
        return 0, 0
    return columns, rows


@contextmanager
def _raw_terminal() -> Iterator[None]:
    """sshd's terminal must neither echo nor turn Ctrl+C into a signal: the game does both."""
    if not os.isatty(0):
        yield
        return
    before = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSADRAIN, before)
