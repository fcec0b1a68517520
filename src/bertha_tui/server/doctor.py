"""Checks of a machine's readiness to host. They change nothing."""

import os
import shlex
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import read_only
from bertha_tui.server import admin_protocol, folders
from bertha_tui.server.backup import database_damage
from bertha_tui.server.key_list import KeyList
from bertha_tui.server.settings import Settings
from bertha_tui.transport.fingerprint import HOST_KEY
from bertha_tui.transport.relay.server import relay_uid
from bertha_tui.transport.ssh.hostkey import host_key
from bertha_tui.transport.ssh.listener import listen_refusal

_LEAST_FREE_MB = 50


class Finding(NamedTuple):
    """The text of a fault says how to fix it."""

    topic: str
    ok: bool
    text: str


def examine(settings: Settings, file: Path | None) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "settings": lambda: _settings(settings, file),
        "port": lambda: _port(settings),
        "host key": lambda: _host_key(settings.hostkeys),
        "data": lambda: _data(settings.data),
        "database": lambda: _database(settings.data / folders.DATABASE),
        "free space": lambda: _free_space(settings.data),
        "access": lambda: _access(settings),
    }
    for topic, check in checks.items():
        try:
            yield Finding(topic, True, check())
        except Refusal as fault:
            yield Finding(topic, False, fault.message)
        except OSError as error:
            fix = "Check the path, and run this as the server's user or with sudo."
            yield Finding(topic, False, f"{error.filename}: {error.strerror}. {fix}")


def _settings(settings: Settings, file: Path | None) -> str:
    if file is None:
        return "No file, so the defaults."
    if settings.phrase and file.is_file() and file.stat().st_mode & 0o004:
        raise _fault(f"Every user can read the join phrase. Run: chmod o-r {_shell(file)}")
    return str(file)


def _port(settings: Settings) -> str:
    try:
        running = admin_protocol.send(settings.data, admin_protocol.Order("status")).rows[0]
        return f"The server is running on port {running['port']}."
    except Refusal as refusal:
        if refusal.code != "not_running":
            raise
    for host in settings.hosts:
        try:
            both = not host and socket.has_dualstack_ipv6()
            family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
            socket.create_server((host, settings.port), family=family, dualstack_ipv6=both).close()
        except OSError as error:
            raise listen_refusal(error, host, settings.port) from None
    return f"Port {settings.port} is free."


def _host_key(folder: Path) -> str:
    path = folder / HOST_KEY
    if not path.exists():
        _check_writable(folder)
        return f"None yet: the first run makes one in {folder}."
    _check_private(path)
    return host_key(folder).get_fingerprint()


def _data(folder: Path) -> str:
    _check_writable(folder)
    return f"{folder} can be written to."


def _database(path: Path) -> str:
    if not path.exists():
        return "None yet: the first run makes one."
    _check_private(path)
    if damage := database_damage(path):
        fix = "Stop the server, then run: bertha admin restore --replace BACKUP"
        raise _fault(f"{path} is damaged ({damage}). {fix}")
    if not os.access(path, os.W_OK):
        raise _fault(f"{path} is read-only. Run: chmod u+w {_shell(path)}")
    with closing(read_only(path)) as db:
        started = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'games'").fetchone()
        rows = db.execute("SELECT status, count(*) FROM games GROUP BY status") if started else ()
        games = dict(rows)
    aside = f", {games['damaged']} set aside as damaged" if "damaged" in games else ""
    return f"Sound. Games: {games.get('open', 0)} open, {games.get('over', 0)} finished{aside}."


def _free_space(folder: Path) -> str:
    free = shutil.disk_usage(_nearest(folder)).free // 10**6
    if free < _LEAST_FREE_MB:
        fix = "Delete something, or move the games with a backup and --data."
        raise _fault(f"Only {free} MB is free, and a full disk pauses every game. {fix}")
    return f"{free:,} MB."


def _access(settings: Settings) -> str:
    ways = ["the join phrase"] if settings.phrase else []
    if settings.authorized_keys:
        ways.append(f"a listed key ({len(KeyList(settings.authorized_keys))} in the file)")
    text = f"Family only, by {' or '.join(ways)}." if ways else "Open to anyone."
    if settings.relay_user:
        relay_uid(settings.relay_user)
        text += f" sshd's user {settings.relay_user} may relay logins."
    return text


def _check_private(path: Path) -> None:
    if path.stat().st_mode & 0o077:
        raise _fault(f"Other users have access to {path}. Run: chmod 600 {_shell(path)}")


def _check_writable(folder: Path) -> None:
    nearest = _nearest(folder)
    if not nearest.is_dir():
        raise _fault(f"{nearest} is a file, not a folder. Choose another folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise _fault(f"Cannot write to {nearest}. Give it to this user, or choose another folder.")


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())


def _shell(path: Path) -> str:
    return shlex.quote(str(path))


def _fault(text: str) -> Refusal:
    return Refusal("fault", text)
