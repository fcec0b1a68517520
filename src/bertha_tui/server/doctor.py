"""The checks of `bertha doctor`: whether a relative would get through. They change nothing."""

import os
import shlex
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from bertha_core.engine.refusal import Refusal
from bertha_core.store.database import read_only
from bertha_tui.server import admin_protocol, data_folder, folders, host_keys, last_start
from bertha_tui.server.access import access_in_words
from bertha_tui.server.admin_protocol import AdminRequest, AdminRow
from bertha_tui.server.backup import comparing, history
from bertha_tui.server.backup.archive import database_damage
from bertha_tui.server.files import check_parent_exists
from bertha_tui.server.key_list import KeyList
from bertha_tui.server.notices.routes import check_mail, check_ntfy
from bertha_tui.server.reach import check_link
from bertha_tui.server.setting_values import SECRETS
from bertha_tui.server.settings import Settings, as_served
from bertha_tui.server.startup import check_no_key_is_lost, warnings_for
from bertha_tui.transport.keys import HOST_KEY, host_key_files
from bertha_tui.transport.relay.server import relay_uid
from bertha_tui.transport.sockets import listen_refusal

_LEAST_FREE_MB = 50
_WRITE_UNIT = "sudo bertha setup"


class Finding(NamedTuple):
    """The result of one check. The text of a fault says how to fix it."""

    topic: str
    verdict: Literal["ok", "note", "FAULT"]
    text: str


class _Advice(NamedTuple):
    """What a check returns, in place of plain text, when it passes with a note."""

    text: str


def examine(settings: Settings, mail_to: str | None = None) -> Iterator[Finding]:
    """Run every check. One that fails raises a Refusal, which becomes a fault."""
    status = None
    with suppress(Refusal):  # The check of the ports reports it.
        if status := _status_of(settings):
            settings = as_served(settings)
    checks: dict[str, Callable[[], str | _Advice]] = {
        "settings": partial(_check_settings, settings),
        "port": partial(_check_ports, settings),
        "host key": partial(_check_host_key, settings, status),
        "data": partial(_check_data, settings.data),
        "database": partial(_check_database, settings, status),
        "free space": partial(_check_free_space, settings.data),
        "backups": partial(_check_backups, settings, status),
        "access": partial(_check_access, settings, status),
    }
    if settings.public_url or (status and "link" in status):
        checks["link"] = partial(_check_link, settings, status)
    if settings.ntfy_server:
        checks["ntfy"] = partial(check_ntfy, settings)
    if settings.smtp_url:
        checks["mail"] = partial(check_mail, settings, mail_to)
    for topic, check in checks.items():
        try:
            match check():
                case _Advice(text):
                    yield Finding(topic, "note", text)
                case str(text):
                    yield Finding(topic, "ok", text)
        except Refusal as fault:
            yield Finding(topic, "FAULT", fault.message)
        except OSError as error:
            fix = "Check the path, or run this with sudo."
            yield Finding(topic, "FAULT", f"{error.filename}: {error.strerror}. {fix}")


def _check_settings(settings: Settings) -> str | _Advice:
    file, warnings = settings.sources.file, warnings_for(settings)
    if file and file.is_file():
        has_secret = any(settings.sources.origins.get(key) == str(file) for key in SECRETS)
        if has_secret and file.stat().st_mode & 0o004:
            raise _fault(f"Every user can read a secret in it. Run: chmod o-r {_shell(file)}")
    is_service = settings.data == folders.SERVICE_DATA
    if is_service and file and file != folders.SERVICE_SETTINGS:
        warnings.append(f"The service reads {folders.SERVICE_SETTINGS}, not this.")
    if not is_service and file == folders.SERVICE_SETTINGS and folders.SERVICE_UNIT.exists():
        warnings.append(f'These are not the service\'s games: set data = "{folders.SERVICE_DATA}".')
    return _with_warnings(str(file or "No file, so the defaults."), warnings)


def _check_ports(settings: Settings) -> str | _Advice:
    if status := _status_of(settings):
        return f"The server is running on port {status['port']}."
    _check_free(settings.hosts, settings.port, "--port")
    if settings.web_port is None:
        return f"Port {settings.port} is free."
    try:
        _check_free(settings.hosts, settings.web_port, "--web-port")
    except Refusal as refusal:
        if settings.needs_page:
            raise
        return _Advice(
            f"Port {settings.port} is free, but the page would be off. {refusal.message}"
        )
    return f"Ports {settings.port} and {settings.web_port} are free."


def _check_link(settings: Settings, status: AdminRow | None) -> str | _Advice:
    if not (status and "link" in status):
        why = "its page is off: set web_port" if status else "it is not running"
        raise _fault(f"This server cannot answer at {settings.public_url}, since {why}.")
    doubt = check_link(str(status["link"]), str(status.get("run")))
    text = f"{status['link']} and its socket reach this server."
    return _Advice(f"{text} {doubt}") if doubt and settings.public_url else text


def _check_host_key(settings: Settings, status: AdminRow | None) -> str | _Advice:
    check_no_key_is_lost(settings)
    folder, warning = host_keys.locate(settings)
    keys = host_keys.read_keys(folder)
    if HOST_KEY not in keys:
        _check_writable(folder)
        return f"None yet: the first run makes one in {folder}."
    _check_private(*host_key_files(folder))
    fingerprints = host_keys.fingerprints(keys)
    if damaged := [folder / name for name in keys if name not in fingerprints]:
        raise _fault(f"The host key {damaged[0]} is damaged. Restore it from a backup.")
    if status and (running := status["fingerprint"]) != fingerprints[HOST_KEY]:
        raise _fault(f"The running server's key is {running}, not the one in {folder}.")
    return _with_warnings(f"{fingerprints[HOST_KEY]} in {folder}.", [warning] if warning else [])


def _check_data(data: Path) -> str | _Advice:
    _check_writable(data)
    if data.exists() and data.stat().st_uid != os.geteuid():
        return _Advice(
            f"{data} is another user's, and these checks have your rights. To check with the "
            f"server's, run: sudo -u '#{data.stat().st_uid}' bertha doctor"
        )
    return f"{data} can be written to."


def _check_database(settings: Settings, status: AdminRow | None) -> str:
    data, path = settings.data, settings.data / folders.DATABASE
    data_folder.check_games_are_there(data)
    if status and status.get("can save") == "no":
        raise _fault("The running server cannot save a move. Its log says why.")
    if not path.exists():
        return "None yet: the first run makes one."
    _check_private(path)
    if not os.access(path, os.R_OK | os.W_OK):
        raise _fault(f"Cannot write to {path}. Give it to the server's user, with mode 600.")
    if damage := database_damage(path):
        _check_free_space(data)  # On a full disk even a sound one cannot be opened.
        fix = "Stop the server, then run: bertha admin restore --replace BACKUP"
        raise _fault(f"{path} is damaged ({damage}). {fix}")
    last, folder = last_start.read(data), as_served(settings).backups
    own = history.automatic(folder, last.tag) if last and folder else []
    if loss := comparing.gone_backwards(path, own):
        raise _fault(loss)
    with closing(read_only(path)) as db:
        games = dict(db.execute("SELECT status, count(*) FROM games GROUP BY status"))
    counts = [f"{games.get('open', 0)} open", f"{games.get('over', 0)} finished"]
    if "damaged" in games:
        counts.append(f"{games['damaged']} set aside as damaged")
    return f"Sound. Games: {', '.join(counts)}."


def _check_free_space(data: Path) -> str:
    free = shutil.disk_usage(_nearest(data)).free // 10**6
    if free < _LEAST_FREE_MB:
        fix = "Delete something, or move the games with a backup and --data."
        raise _fault(f"Only {free} MB is free, and a full disk pauses every game. {fix}")
    return f"{free:,} MB."


def _check_backups(settings: Settings, status: AdminRow | None) -> str | _Advice:
    if "backups" not in settings.sources.origins:
        settings = as_served(settings)
    folder, latest = settings.backups, history.latest_for(settings)
    text = f"Last good one: {history.age_in_words(latest)}."
    if folder is None:
        return _Advice(f"{text} Automatic backups are off: make your own, on another disk.")
    if not folder.is_relative_to(settings.data):
        check_parent_exists(folder)
    _check_writable(folder)
    if status and (failure := status.get("backup failure")):
        is_service = settings.data == folders.SERVICE_DATA
        fix = f" If you have changed backups, run: {_WRITE_UNIT}" if is_service else ""
        raise _fault(f"{text} {failure}{fix}")
    if _nearest(folder).stat().st_dev == _nearest(settings.data).stat().st_dev:
        return _Advice(f"{text} {folder} is on the games' own disk: set backups to another disk.")
    return f"{text} They go to {folder}."


def _check_access(settings: Settings, status: AdminRow | None) -> str | _Advice:
    text, warnings = access_in_words(settings), []
    running = status["access"] if status else None
    is_family_only = not settings.open
    if running == "open" and is_family_only:
        raise _fault("The running server is still open to anyone. Reload or restart it.")
    if running == "family only" and not is_family_only:
        text = "The running server is family only."
        warnings = ["A start with these settings would let anyone in."]
    if settings.authorized_keys:
        keys = KeyList(settings.authorized_keys)
        text, warnings = f"{text} Keys in the list: {len(keys)}.", keys.warnings
    if settings.relay_user:
        relay_uid(settings.relay_user)
        text += f" sshd's user {settings.relay_user} may relay logins."
    return _with_warnings(text, warnings)


def _with_warnings(text: str, warnings: list[str]) -> str | _Advice:
    return _Advice(" ".join([text, *warnings])) if warnings else text


def _status_of(settings: Settings) -> AdminRow | None:
    """None if no server is running."""
    try:
        return admin_protocol.send(settings.data, AdminRequest("status")).rows[0]
    except Refusal as refusal:
        if refusal.code != "not_running":
            raise
    return None


def _check_free(hosts: list[str], port: int, flag: str) -> None:
    for host in hosts:
        try:
            both = not host and socket.has_dualstack_ipv6()
            family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
            socket.create_server((host, port), family=family, dualstack_ipv6=both).close()
        except OSError as error:
            raise listen_refusal(error, host, port, flag) from None


def _check_private(*paths: Path) -> None:
    if exposed := [_shell(path) for path in paths if path.stat().st_mode & 0o077]:
        raise _fault(f"Other users have access to it. Run: chmod 600 {' '.join(exposed)}")


def _check_writable(folder: Path) -> None:
    existing = _nearest(folder)
    if not existing.is_dir():
        raise _fault(f"{existing} is a file, not a folder. Choose another folder.")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise _fault(f"Cannot write to {existing}. Give it to the server's user.")


def _nearest(path: Path) -> Path:
    """The path, or the closest folder above it that exists."""
    return next(each for each in (path, *path.parents) if each.exists())


def _shell(path: Path) -> str:
    return shlex.quote(str(path))


def _fault(text: str) -> Refusal:
    return Refusal("fault", text)
