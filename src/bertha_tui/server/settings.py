"""Every setting, by one name in three places: flags over the environment over a TOML file."""

import os
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from string import Template
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.limits import Limits, Seconds
from bertha_core.store.textfile import read_text
from bertha_tui.server import folders
from bertha_tui.server.setting_values import (
    PATHS,
    SECRETS,
    addresses_in,
    bad_value,
    checked,
    key_named,
)

_PREFIX = "BERTHA_"
# Settings as a file would give them.
Values = dict[str, str | int | float]
_Port = Annotated[int, Meta(ge=0, le=65535)]


class Sources(Struct, frozen=True):
    """The file that was read, where each given setting came from, and what looks wrong."""

    file: Path | None = None
    origins: dict[str, str] = {}
    warnings: list[str] = []


class Settings(Limits, frozen=True, kw_only=True):
    data: Path
    hostkeys: Path
    host: str = ""
    port: _Port = 2222
    public_address: str | None = None
    phrase: str | None = None
    authorized_keys: Path | None = None
    relay_user: str | None = None
    relay_socket: Path = folders.RELAY_SOCKET
    backups: Path | None = None
    backup_seconds: Seconds = 86_400
    web_port: _Port | None = None
    public_url: str | None = None
    trusted_proxy: tuple[str, ...] = ()
    ntfy_server: str | None = None
    ntfy_token: str | None = None
    smtp_url: str | None = None
    mail_from: str | None = None
    sources: Sources = Sources()

    def __repr__(self) -> str:
        return "Settings(...)"  # They hold secrets.

    @property
    def limits(self) -> Limits:
        return Limits(**{name: getattr(self, name) for name in Limits.__struct_fields__})

    @property
    def hosts(self) -> list[str]:
        return addresses_in(self.host) or [""]

    @property
    def trusted_networks(self) -> list[IPv4Network | IPv6Network]:
        return [ip_network(each, strict=False) for each in self.trusted_proxy]

    def plain(self, key: str) -> str | float | None:
        """A setting as a file would give it, or None if it is not set."""
        value = getattr(self, key)
        if key == "backups" and value is None:
            return "off"
        if isinstance(value, tuple):
            return ", ".join(value) or None
        return str(value) if isinstance(value, Path) else value

    def shown(self, key: str) -> str | float | None:
        """The same, with a secret hidden."""
        return "(hidden)" if key in SECRETS and getattr(self, key) else self.plain(key)

    def given(self) -> Values:
        """The settings that are not left to their defaults, secrets and all."""
        values = {key: self.plain(key) for key in self.sources.origins}
        return {key: value for key, value in values.items() if value is not None}


TYPES = {
    each.name: each.type for each in msgspec.structs.fields(Settings) if each.name != "sources"
}
# A variable that is nearly one of these is refused: a slip could leave the server open or lost.
_VITAL = ("data", "hostkeys", "host", "port", "public_address", "phrase", "authorized_keys")


def load(flags: Mapping[str, str | None], environ: Mapping[str, str] = os.environ) -> Settings:
    """`flags` may have `config`, the file to read."""
    reader = _Reader(environ)
    if file := _settings_file(flags.get("config"), environ):
        reader.read_file(file)
    reader.read_environment()
    reader.read_flags(flags)
    is_named = bool(flags.get("config") or environ.get(f"{_PREFIX}CONFIG"))
    if file and not is_named and file not in folders.version_1_settings_files():
        reader.keep_games_in_place(file)
    values = reader.values
    data = values.setdefault("data", folders.default_data())
    if os.path.lexists(data / folders.RESTORED_SETTINGS):
        restored = _Reader(environ)
        restored.read_file(data / folders.RESTORED_SETTINGS)
        values = restored.values | values
        reader.origins = restored.origins | reader.origins
    values.setdefault("hostkeys", folders.default_hostkeys(data))
    values.setdefault("backups", data / folders.BACKUPS)
    # A host who makes room for a crowd means it to be able to log in, too.
    for waiting, playing in (
        ("max_pending", "max_sessions"),
        ("max_pending_per_address", "max_per_address"),
    ):
        values.setdefault(waiting, max(getattr(Limits(), waiting), values.get(playing, 0)))
    if values.get("smtp_url") and not values.get("mail_from"):
        raise Refusal("bad_setting", "smtp_url needs mail_from, the address that mail comes from.")
    if file and not is_named:
        for other in _existing_files()[1:]:
            reader.warnings.append(f"{other} is not read, because {file} comes first.")
    return Settings(**values, sources=Sources(file, reader.origins, reader.warnings))


def _settings_file(flag: str | None, environ: Mapping[str, str]) -> Path | None:
    if named := flag or environ.get(f"{_PREFIX}CONFIG"):
        return Path(named).expanduser().absolute()
    return next(iter(_existing_files()), None)


def _existing_files() -> list[Path]:
    # Not Path.exists, which raises for a home folder that the service may not look into.
    return [path for path in folders.settings_files() if os.path.lexists(path)]


class _Reader:
    """Gathers settings. What is read later wins."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self.values: dict[str, Any] = {}
        self.origins: dict[str, str] = {}
        self.warnings: list[str] = []
        self._environ = environ

    def read_file(self, file: Path) -> None:
        for written, value in _table_in(file).items():
            key = key_named(written)
            if key not in TYPES:
                near = get_close_matches(key, TYPES, 1)
                guess = f"Did you mean {near[0]}? " if near else ""
                raise Refusal(
                    "bad_setting",
                    f"{file}: there is no setting {quoted(written)}. {guess}"
                    f"The settings, under no [heading], are: {', '.join(sorted(TYPES))}.",
                )
            self._set(key, value, f"{file}: {key}", file.parent)
            self.origins[key] = str(file)

    def read_environment(self) -> None:
        for name, text in self._environ.items():
            if not name.startswith(_PREFIX):
                continue
            key = name.removeprefix(_PREFIX).lower()
            if key in TYPES:
                self._set(key, text, name, Path())
                self.origins[key] = name
            # The environment is shared with other programs, so only a near miss is remarked on.
            elif near := get_close_matches(key, TYPES, 1, cutoff=0.8):
                message = f"There is no setting {name}. Did you mean {_PREFIX}{near[0].upper()}?"
                if near[0] in _VITAL:
                    raise Refusal("bad_setting", message)
                self.warnings.append(message)

    def read_flags(self, flags: Mapping[str, str | None]) -> None:
        for key, text in flags.items():
            if key != "config" and text is not None:
                flag = "--" + key.replace("_", "-")
                self._set(key, text, flag, Path())
                self.origins[key] = flag

    def keep_games_in_place(self, file: Path) -> None:
        """Version 1 did not read this file, so its games are where the defaults put them."""
        if self.origins.get("data") != str(file):
            return
        named, default = self.values["data"], folders.default_data()
        if _has_games(default) and not _has_games(named):
            for key in ("data", "hostkeys"):
                if self.origins.get(key) == str(file):
                    del self.values[key], self.origins[key]
            self.warnings.append(
                f"{file} says that data is {named}, but the games are in {default}, which is used. "
                "To change, stop the server and move them."
            )

    def _set(self, key: str, given: object, where: str, base: Path) -> None:
        value = checked(key, TYPES[key], given, where)
        if key in PATHS and value is not None:
            try:
                value = self._path(value, where, base)
            except RuntimeError:  # There is no such ~user.
                raise bad_value(key, TYPES[key], given, where) from None
        self.values[key] = value

    def _path(self, text: str, where: str, base: Path) -> Path:
        """Variables are filled in, unless something is kept under the name as it is written."""
        literal = (base / Path(text).expanduser()).absolute()
        if not (names := Template(text).get_identifiers()):
            return literal
        if unset := [name for name in names if not self._environ.get(name)]:
            if text.startswith("$") and not os.path.lexists(literal):
                message = f"{where} needs ${unset[0]}, which is not set. Write the path in full."
                raise Refusal("bad_setting", message)
            self.warnings.append(f"{where} is taken as {literal}, since ${unset[0]} is not set.")
            return literal
        filled = (
            base / Path(Template(text).safe_substitute(self._environ)).expanduser()
        ).absolute()
        if not os.path.lexists(literal):
            return filled
        self.warnings.append(
            f"{where} is taken as {literal}, which exists. "
            f"If you meant {filled}, stop the server and move it there."
        )
        return literal


def _has_games(data: Path) -> bool:
    return os.path.lexists(data / folders.DATABASE)


def _table_in(file: Path) -> dict[str, Any]:
    text = read_text(file)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = 'Write each setting as port = 2222 or phrase = "some words", with straight quotes.'
        if re.search("[\xa0\u202f\u200b]", text):
            hint = "It has a no-break space, as text copied from a web page can: retype the line."
        raise Refusal("bad_setting", f"{file} is not TOML: {error}. {hint}") from None
