"""The changes that a host's answers call for: settings, user, games, service and proxy."""

import getpass
import os
import pwd
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import platformdirs
import tomli_w

from bertha_core.engine.refusal import Refusal
from bertha_core.store.textfile import read_text
from bertha_tui.server import admin_protocol, folders, systemd
from bertha_tui.server.admin_protocol import AdminRequest
from bertha_tui.server.files import write_whole
from bertha_tui.server.setting_values import checked, key_named
from bertha_tui.server.settings import Settings, load
from bertha_tui.server.setup import proxies
from bertha_tui.server.setup.changes import Change, need, run

Reach = Literal["house", "tailscale", "domain"]

_UNIT = folders.SERVICE_UNIT.name
_LOOPBACK = "127.0.0.1, ::1"


@dataclass(frozen=True)
class Install:
    """Where a service's files are: the machine's, or those of the user who runs it."""

    for_user: bool

    @property
    def file(self) -> Path:
        return folders.settings_files()[0] if self.for_user else folders.SERVICE_SETTINGS

    @property
    def unit(self) -> Path:
        own = platformdirs.user_config_path() / "systemd/user" / _UNIT
        return own if self.for_user else folders.SERVICE_UNIT

    @property
    def systemctl(self) -> tuple[str, ...]:
        return ("systemctl", "--user") if self.for_user else ("systemctl",)

    @property
    def log_command(self) -> str:
        return f"{'journalctl --user' if self.for_user else 'sudo journalctl'} -u big-bertha"

    def written(self) -> dict[str, Any]:
        """What its settings file holds."""
        if not self.file.exists():
            return {}
        self.settings()  # This names any fault in it.
        return {key_named(key): it for key, it in tomllib.loads(read_text(self.file)).items()}

    def settings(self) -> Settings:
        return load({"config": str(self.file)})


def reach_of(written: dict[str, Any]) -> Reach:
    if not (host := urlsplit(written.get("public_url", "")).hostname):
        return "house"
    return "tailscale" if host.endswith(".ts.net") else "domain"


def changes_for(
    install: Install, reach: Reach, domain: str, backups: str, caddyfile: Path
) -> list[Change]:
    """All that can be refused is refused here, before anything has changed."""
    need("systemctl", "On a machine without systemd, run the game with: bertha serve")
    old = install.written()
    web_port = checked("web_port", int, old.get("web_port", 8080), "web_port") or 8080
    new = {key: it for key, it in old.items() if key != "public_url"} | {"web_port": web_port}
    proxy = [] if reach == "domain" else proxies.without_caddy(caddyfile)
    if reach != "tailscale" and reach_of(old) == "tailscale" and shutil.which("tailscale"):
        proxy += proxies.without_funnel(web_port)
    if reach == "tailscale":
        new["public_url"], funnel = proxies.through_funnel(web_port)
        proxy += funnel
    elif reach == "domain":
        new["public_url"] = url = _url_of(domain)
        proxy += proxies.through_caddy(url, web_port, caddyfile)
    if reach != "house":
        new.setdefault("trusted_proxy", _LOOPBACK)
    if not install.for_user:
        new["data"] = str(folders.SERVICE_DATA)
    if backups and backups != old.get("backups"):
        is_off = checked("backups", str, backups, "The backups' folder") is None
        new["backups"] = "off" if is_off else str(Path(backups).expanduser().absolute())
    return [*_own_changes(install, old, new), *proxy]


def _url_of(domain: str) -> str:
    text = domain.strip().lower()
    url: str = checked(
        "public_url", str, text if "://" in text else f"https://{text}", "The domain"
    )
    parts = urlsplit(url)
    if parts.path or not re.fullmatch(r"[\w.:-]+", parts.netloc):
        raise Refusal("setup", "Give a domain alone, such as cards.example.org.")
    return parts._replace(netloc=parts.netloc.encode("idna").decode()).geturl()


def _own_changes(install: Install, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    owner = None if install.for_user else folders.SERVICE_USER
    earlier = _earlier_games(install)
    _check_stopped(install, earlier or Path(new.get("data", folders.default_data())))
    if owner and owner not in {each.pw_name for each in pwd.getpwall()}:
        command = "useradd", "--system", "--user-group", "--shell", "/usr/sbin/nologin", owner
        yield Change(f"Add the user {owner}, as whom the game runs.", partial(run, *command))
    if new != old:
        lines = [f"{key} = {it}" for key, it in new.items() if it != old.get(key)]
        lines += [f"no {key}" for key in old if key not in new]
        words = f"Set in {install.file}: {'; '.join(lines)}."
        yield Change(words, partial(_write_settings, install.file, new, owner))
    if (folder := Path(new.get("backups", "off"))).is_absolute() and not folder.exists():
        if not folder.parent.is_dir():
            raise Refusal("setup", f"{folder.parent} does not exist. Is that disk plugged in?")
        yield Change(f"Make {folder} for the daily backups.", partial(_make_folder, folder, owner))
    if earlier:
        words = f"Copy the games, players and host key from {earlier}."
        yield Change(words, partial(_bring_along, earlier, install))
    if install.for_user:
        linger = "loginctl", "enable-linger", getpass.getuser()
        advice = "Run that command once with sudo, and then setup again."
        if not Path("/var/lib/systemd/linger", linger[-1]).exists():
            yield Change("Keep it running when you log out.", partial(run, *linger, advice=advice))
    yield Change(
        f"Write {install.unit}, and start it now and at each boot.", partial(_start, install)
    )


def _earlier_games(install: Install) -> Path | None:
    """The folder of an earlier `bertha serve`, if the service has no games of its own yet."""
    if install.for_user or (folders.SERVICE_DATA / folders.DATABASE).exists():
        return None
    home = Path(f"~{os.environ.get('SUDO_USER', '')}").expanduser()
    data = home / ".local/share/big-bertha"
    if (file := home / ".config/big-bertha.toml").exists():
        named = tomllib.loads(read_text(file)).get("data", str(data))
        data = file.parent / named.replace("~", str(home), named.startswith("~"))
    return data if (data / folders.DATABASE).exists() else None


def _check_stopped(install: Install, data: Path) -> None:
    try:
        pid = admin_protocol.send(data, AdminRequest("status")).rows[0]["pid"]
    except Refusal:
        return
    if run(*install.systemctl, "show", "--property=MainPID", "--value", _UNIT).strip() != str(pid):
        raise Refusal(
            "setup", "The game is running in another terminal. Stop it with Ctrl+C first."
        )


def _write_settings(file: Path, values: dict[str, Any], group: str | None) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.exists():  # Its comments would be lost.
        write_whole(file.with_name(f"{file.name}.before"), file.read_bytes())
    write_whole(file, tomli_w.dumps(values).encode(), 0o640 if group else 0o600)
    if group:
        shutil.chown(file, group=group)


def _make_folder(folder: Path, owner: str | None) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    if owner:
        with suppress(PermissionError):  # A FAT disk has no owners.
            shutil.chown(folder, owner, owner)


def _bring_along(earlier: Path, install: Install) -> None:
    admin = sys.executable, "-m", "bertha_tui", "admin", "--config", install.file
    _make_folder(folders.SERVICE_DATA, folders.SERVICE_USER)
    with tempfile.TemporaryDirectory() as scratch:
        run(*admin, "--data", earlier, "backup", backup := Path(scratch, "games.zip"))
        run(*admin, "restore", backup)


def _start(install: Install) -> None:
    settings = install.settings()
    unit = systemd.user_unit(settings) if install.for_user else systemd.system_unit(settings)
    install.unit.parent.mkdir(parents=True, exist_ok=True)
    write_whole(install.unit, unit.encode(), 0o644)
    run(*install.systemctl, "daemon-reload")
    run(*install.systemctl, "enable", _UNIT)
    run(*install.systemctl, "restart", _UNIT, advice=f"To see why: {install.log_command}")
