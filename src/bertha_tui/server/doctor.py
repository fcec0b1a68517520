"""Checks of a machine's readiness to host, made as the server's own user. They change nothing."""

import os
import pwd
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
from bertha_core.store.textfile import read_text
from bertha_tui.server import admin_protocol, data_folder, folders, host_keys, last_start
from bertha_tui.server.access import access_in_words
from bertha_tui.server.admin_protocol import AdminRequest, Row
from bertha_tui.server.backup import history
from bertha_tui.server.backup.archive import database_damage
from bertha_tui.server.files import acting_as, nearest
from bertha_tui.server.key_list import KeyList
from bertha_tui.server.notices.checks import check_mail, check_ntfy
from bertha_tui.server.setting_values import SECRETS
from bertha_tui.server.settings import Settings
from bertha_tui.server.startup import surprises
from bertha_tui.server.systemd import InstalledUnit
from bertha_tui.transport.binding import listen_refusal
from bertha_tui.transport.host_key_files import HOST_KEY, host_key_files
from bertha_tui.transport.relay.server import relay_uid

_LEAST_FREE_MB = 50
_WRITE_UNIT = f"sudo bertha service | sudo tee {folders.SERVICE_UNIT}"


class Finding(NamedTuple):
    """The text of a fault says how to fix it. A note is advice."""

    topic: str
    verdict: Literal["ok", "note", "FAULT"]
    text: str


class _Note(str):
    """What a check returns in place of plain text when it has advice."""


def examine(settings: Settings) -> Iterator[Finding]:
    doctor = _Doctor(settings)
    checks: dict[str, Callable[[], str]] = {
        "settings": doctor.settings_file,
        "port": doctor.ports,
        "host key": doctor.host_key,
        "data": doctor.data,
        "database": doctor.database,
        "free space": doctor.free_space,
        "backups": doctor.backups,
        "access": doctor.access,
    }
    if settings.ntfy_server:
        checks["ntfy"] = partial(check_ntfy, settings)
    if settings.smtp_url:
        checks["mail"] = partial(check_mail, settings)
    for topic, check in checks.items():
        try:
            with acting_as(doctor.uid_for(topic)):
                text = check()
            yield Finding(topic, "note" if isinstance(text, _Note) else "ok", text)
        except Refusal as fault:
            yield Finding(topic, "FAULT", fault.message + doctor.whose_rights(fault.message))
        except OSError as error:
            text = f"{error.filename}: {error.strerror}."
            fix = doctor.whose_rights(text) or " Check the path, or run this with sudo."
            yield Finding(topic, "FAULT", text + fix)


class _Doctor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_service = settings.data == folders.SERVICE_DATA
        self._unit = InstalledUnit()
        self._status: Row | None = None
        with suppress(Refusal):  # The check of the ports reports it.
            self._status = _status_of(settings)
            if self._status:
                self._settings = last_start.as_served(settings)
        self.uid = os.geteuid()
        with suppress(OSError):
            self.uid = settings.data.stat().st_uid
        if self._is_service:
            with suppress(KeyError):
                self.uid = pwd.getpwnam(folders.SERVICE_USER).pw_uid
        # Until the service's first start, root may own its folder: systemd then hands it over.
        self._is_handed_over = not (self._is_service and _owner(settings.data) != self.uid)

    def uid_for(self, topic: str) -> int:
        """Whose rights to check with. Root stands in for those that systemd will give."""
        key_list, data = self._settings.authorized_keys, self._settings.data
        is_inside = topic in ("host key", "database")
        if topic == "access" and key_list:
            is_inside = key_list.is_relative_to(data)
        is_network = topic in ("port", "ntfy", "mail")
        return 0 if is_network or (is_inside and not self._is_handed_over) else self.uid

    def whose_rights(self, fault: str) -> str:
        if os.geteuid() != 0 or self.uid == 0 or "Permission denied" not in fault:
            return ""
        return f" The server runs as {self._user()}, who needs access to it and to its folders."

    def settings_file(self) -> str:
        settings, file = self._settings, self._settings.sources.file
        warnings = surprises(settings) if self._is_handed_over else settings.sources.warnings
        if file and file.is_file():
            read_text(file)
            has_secret = any(settings.sources.origins.get(key) == str(file) for key in SECRETS)
            if has_secret and file.stat().st_mode & 0o004:
                raise _fault(f"Every user can read a secret in it. Run: chmod o-r {_shell(file)}")
        if self._is_service and file and file != folders.SERVICE_SETTINGS:
            warnings = [*warnings, f"The service reads {folders.SERVICE_SETTINGS}, not this."]
        if file == folders.SERVICE_SETTINGS and self._unit.exists and not self._is_service:
            line = f'data = "{folders.SERVICE_DATA}"'
            warnings = [
                *warnings,
                f"These are not the service's games: set {line}.",
            ]
        text = str(file or "No file, so the defaults.")
        return _Note(" ".join([text, *warnings])) if warnings else text

    def ports(self) -> str:
        settings = self._settings
        if status := self._status or _status_of(settings):
            return f"The server is running on port {status['port']}."
        _check_free(settings.hosts, settings.port, "--port")
        if settings.web_port is None:
            return f"Port {settings.port} is free."
        _check_free(settings.hosts, settings.web_port, "--web-port")
        return f"Ports {settings.port} and {settings.web_port} are free."

    def host_key(self) -> str:
        settings = self._settings
        fixed = self._unit.flag("--hostkeys") if self._is_service else None
        if fixed and Path(fixed) != settings.hostkeys:
            raise _fault(
                f"The service keeps its host key in {fixed}, but hostkeys is {settings.hostkeys}. "
                "Take hostkeys out of the settings file."
            )
        folder, warning = host_keys.locate(settings)
        keys = host_keys.read_keys(folder)
        if HOST_KEY not in keys:
            if warning:
                raise _fault(warning)
            _check_writable(folder)
            return f"None yet: the first run makes one in {folder}."
        _check_private(*host_key_files(folder))
        fingerprints = host_keys.fingerprints(keys)
        if damaged := [folder / name for name in keys if name not in fingerprints]:
            raise _fault(f"The host key {damaged[0]} is damaged. Restore it from a backup.")
        if self._status and self._status["fingerprint"] != fingerprints[HOST_KEY]:
            running = self._status["fingerprint"]
            raise _fault(f"The running server's key is {running}, not the one in {folder}.")
        text = f"{fingerprints[HOST_KEY]} in {folder}."
        return _Note(f"{text} {warning}") if warning else text

    def data(self) -> str:
        if not self._is_handed_over:
            return f"systemd gives {self._settings.data} to the service at its start."
        _check_writable(self._settings.data)
        return f"{self._settings.data} can be written to."

    def database(self) -> str:
        path = self._settings.data / folders.DATABASE
        data_folder.check_games_are_there(self._settings.data)
        if self._status and self._status.get("can save") == "no":
            raise _fault("The running server cannot save a move. Its log says why.")
        if not path.exists():
            return "None yet: the first run makes one."
        _check_private(path)
        if not os.access(path, os.R_OK | os.W_OK, effective_ids=True):
            raise _fault(
                f"{self._user()} cannot write to {path}. "
                f"Run: chown {self.uid} {_shell(path)} && chmod u+rw {_shell(path)}"
            )
        if damage := database_damage(path):
            self.free_space()  # On a full disk even a sound one cannot be opened.
            fix = "Stop the server, then run: bertha admin restore --replace BACKUP"
            raise _fault(f"{path} is damaged ({damage}). {fix}")
        with closing(read_only(path)) as db:
            games = dict(db.execute("SELECT status, count(*) FROM games GROUP BY status"))
        counts = [f"{games.get('open', 0)} open", f"{games.get('over', 0)} finished"]
        if "damaged" in games:
            counts.append(f"{games['damaged']} set aside as damaged")
        return f"Sound. Games: {', '.join(counts)}."

    def free_space(self) -> str:
        free = shutil.disk_usage(nearest(self._settings.data)).free // 10**6
        if free < _LEAST_FREE_MB:
            fix = "Delete something, or move the games with a backup and --data."
            raise _fault(f"Only {free} MB is free, and a full disk pauses every game. {fix}")
        return f"{free:,} MB."

    def backups(self) -> str:
        settings = self._settings
        if not self._is_handed_over:
            return "None until the service has run."
        if "backups" not in settings.sources.origins:
            settings = last_start.as_served(settings)
        folder, latest = settings.backups, history.latest_for(settings)
        text = f"Last good one: {history.age_in_words(latest)}."
        if folder is None:
            return _Note(f"{text} Automatic backups are off: make your own, on another disk.")
        if self._is_service and self._unit.exists and not self._unit.may_write(folder):
            raise _fault(f"{text} The unit may not write to {folder}. Run: {_WRITE_UNIT}")
        _check_writable(folder)
        if self._status and (failure := self._status.get("backup failure")):
            raise _fault(f"{text} {failure}")
        if nearest(folder).stat().st_dev == nearest(settings.data).stat().st_dev:
            return _Note(f"{text} {folder} is on the games' own disk: set backups to another disk.")
        return f"{text} They go to {folder}."

    def access(self) -> str:
        settings, warnings = self._settings, []
        text = access_in_words(settings)
        running = self._status["access"] if self._status else None
        is_family_only = last_start.is_family_only(settings.given())
        if running == "open" and is_family_only:
            raise _fault("The running server is still open to anyone. Reload or restart it.")
        if running == "family only" and not is_family_only:
            text = "The running server is family only."
            warnings = ["A start with these settings would let anyone in."]
        if path := settings.authorized_keys:
            is_inside = path.is_relative_to(settings.data)
            if self._is_service and not is_inside and not self._unit.may_read(path):
                raise _fault(f"The unit hides {path} from the service. Move it to /etc.")
            keys = KeyList(path)
            text, warnings = f"{text} Keys in the list: {len(keys)}.", keys.warnings
        if settings.relay_user:
            relay_uid(settings.relay_user)
            text += f" sshd's user {settings.relay_user} may relay logins."
        return _Note(" ".join([text, *warnings])) if warnings else text

    def _user(self) -> str:
        try:
            return pwd.getpwuid(self.uid).pw_name
        except KeyError:
            return f"user {self.uid}"


def _status_of(settings: Settings) -> Row | None:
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
    existing = nearest(folder)
    if not existing.is_dir():
        raise _fault(f"{existing} is a file, not a folder. Choose another folder.")
    if not os.access(existing, os.W_OK | os.X_OK, effective_ids=True):
        raise _fault(f"Cannot write to {existing}. Give it to the server's user.")


def _owner(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_uid
    return None


def _shell(path: Path) -> str:
    return shlex.quote(str(path))


def _fault(text: str) -> Refusal:
    return Refusal("fault", text)
