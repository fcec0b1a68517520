"""A real `bertha serve` process on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import SystemRandom

from bertha_tui.transport.ssh.hostkey import host_key
from tests.support import luck

BERTHA = [sys.executable, "-m", "bertha_tui"]
SEEDED = [sys.executable, "-P", luck.__file__]
# So that a settings file on the machine that runs the tests is not read.
NO_SETTINGS = {"BERTHA_CONFIG": os.devnull}


def _ports_of_this_worker():
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    ports = range(10_000 + worker, 32_000, workers)
    # In an order of its own, so that two runs on one machine seldom meet.
    return iter(SystemRandom().sample(ports, len(ports)))


_UNUSED_PORTS = _ports_of_this_worker()


def free_port():
    """A port that stays free until it is used, and while its server is being restarted.

    It is below those that the system hands out, and no test of this run is given it again.
    """
    while True:
        port = next(_UNUSED_PORTS)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def bertha(*arguments, env=None, **options):
    """Run a command to its end."""
    return subprocess.run(
        [*BERTHA, *map(str, arguments)],
        env=os.environ | NO_SETTINGS | (env or {}),
        capture_output=True,
        text=True,
        timeout=60,
        **options,
    )


class Server:
    # Servers that run side by side cannot all have port 8080.
    is_page_off = True

    def __init__(self, folder: Path, *flags, env=None, bertha=SEEDED, **popen):
        self.folder, self.flags, self.bertha, self.popen = folder, flags, bertha, popen
        self.data, self.hostkeys = folder / "data", folder / "hostkeys"
        self.env = os.environ | NO_SETTINGS | (env or {})
        self.port = free_port()
        self.process = None
        folder.mkdir(parents=True, exist_ok=True)

    def start(self):
        """Return once it has printed its fingerprint, which is when it is listening."""
        if (self.data / "bertha.sqlite3").exists() and not self.hostkeys.exists():
            host_key(self.hostkeys)  # Games that a test wrote by itself need a key too.
        command = [*self.bertha, "serve", "--host", "127.0.0.1", "--port", str(self.port)]
        command += ["--data", str(self.data), "--hostkeys", str(self.hostkeys), *self.flags]
        env = {"BERTHA_WEB_PORT": "off"} | self.env if self.is_page_off else self.env
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, env=env, **self.popen
            )
        self.banner = ""
        while "SHA256:" not in self.banner:
            line = self.process.stdout.readline()
            assert line, f"the server did not start: {self.log}"
            self.banner += line
        return self

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def fingerprint(self):
        return self.banner.split()[-1]

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(how)
        status = self.process.wait(20)
        self.process.stdout.close()
        return status

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
