"""A real program in a real pseudo-terminal, with its screen read through pyte."""

import fcntl
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import termios
import time

import pyte
import pytest

PATIENCE = 30
LEFT, RIGHT, UP, DOWN, ENTER, ESCAPE = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B", "\r", "\x1b"
HOME, END = "\x1b[H", "\x1b[F"
# Escape as some terminals send it, which no key that follows can be taken to belong to.
ESC = "\x1b[27u"
# Ctrl+L only draws the screen again. Between two presses of one key it stands for a person's pause.
PAUSE = "\x0c"


def need(program):
    """The program's path. A test that needs a missing one is skipped, except in CI."""
    path = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def ssh(port, user="play", *command, key=None, flags=()):
    """The OpenSSH command line, cut off from this machine's own keys and settings."""
    options = ["StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "LogLevel=ERROR"]
    options += ["IdentityAgent=none", "IdentitiesOnly=yes", f"IdentityFile={key or 'none'}"]
    line = [need("ssh"), "-F", "/dev/null", "-p", str(port), *flags]
    return [*line, *(f"-o{option}" for option in options), f"{user}@127.0.0.1", *command]


def cards_in_hand(screen):
    """From left to right, as an 80×24 table shows them."""
    rows = screen.display[17:22]
    found = [(m.start(), m[0]) for row in rows for m in re.finditer(r"\w+[♣♦♥♠]", row)]
    return [card for _, card in sorted(found)]


def key_file(path):
    subprocess.run([need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


class Terminal:
    def __init__(self, command, size=(80, 24), term="xterm-256color", env=None):
        self.screen = pyte.Screen(*size)
        self.received = b""
        self._stream = pyte.ByteStream(self.screen)
        self.fd, child = pty.openpty()
        self.resize(*size)
        plain = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLORTERM", "TMUX")}
        self.process = subprocess.Popen(
            command,
            stdin=child,
            stdout=child,
            stderr=child,
            env=plain | {"TERM": term, "LC_ALL": "C.UTF-8"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(child)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def pump(self, timeout=0.0):
        """Take in what has arrived. False once the program has gone."""
        while select.select([self.fd], [], [], timeout)[0]:
            try:
                data = os.read(self.fd, 65536)
            except OSError:
                data = b""
            if not data:
                return False
            self.received += data
            self._stream.feed(data)
            timeout = 0
        return True

    def wait_for(self, wanted):
        """Wait for a pattern to be on the screen, or for a function of its text to be true."""
        check = wanted if callable(wanted) else lambda text: re.search(wanted, text)
        deadline, alive = time.monotonic() + PATIENCE, self.pump()
        while not (found := check(self.text)):
            assert alive and time.monotonic() < deadline, f"no {wanted!r} in:\n{self.text}"
            alive = self.pump(0.2)
        return found

    def wait_for_exit(self):
        deadline = time.monotonic() + PATIENCE
        while self.pump(0.2):
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        return self.process.wait(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)
