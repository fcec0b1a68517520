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

import click
import msgspec
from click.core import ParameterSource
from msgspec import Meta, Struct
from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.limits import Limits, Seconds
from bertha_core.store.textfile import read_text
from bertha_tui.server import folders, last_start
from bertha_tui.server.setting_values import (
    MAY_BE_OFF,
    PATHS,
    SECRETS,
    Values,
    addresses_in,
    checked,
    key_named,
)

_PREFIX = "BERTHA_"
LAST_START = "the last start"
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
    open: bool = False
    one_house: bool = True
    phrase: str | None = None
    authorized_keys: Path | None = None
    relay_user: str | None = None
    relay_socket: Path = folders.RELAY_SOCKET
    backups: Path | None = None
    backup_seconds: Seconds = 86_400
    web_port: _Port | None = 8080
    public_url: str | None = None
    trusted_proxy: tuple[str, ...] = ()
    ntfy_server: str | None = None
    ntfy_token: str | None = None
    smtp_url: str | None = None
    mail_from: str | None = None
    # These two are not set by the host.
    sources: Sources = Sources()
    made_up_phrase: str | None = None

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

    @property
    def has_made_up_phrase(self) -> bool:
        """Whether that phrase is what keeps strangers out, since nothing else has been set."""
        return not (self.open or self.phrase or self.authorized_keys)

    @property
    def needs_page(self) -> bool:
        """Whether the host asked for the page, so that a start without it would be a fault."""
        return bool({"web_port", "public_url"} & self.sources.origins.keys())

    @property
    def is_for_one_house(self) -> bool:
        is_public = self.public_address or self.public_url
        return self.has_made_up_phrase and self.one_house and not is_public

    def plain(self, key: str) -> str | float | None:
        """A setting as a file would give it, or None if it is not set."""
        value = getattr(self, key)
        if key in MAY_BE_OFF and value is None:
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
        if self.has_made_up_phrase:
            values["made_up_phrase"] = self.made_up_phrase
        return {key: value for key, value in values.items() if value is not None}


TYPES = {
    each.name: each.type
    for each in msgspec.structs.fields(Settings)
    if each.name not in ("sources", "made_up_phrase")
}
# A variable that is nearly one of these is refused: a slip there does too much harm.
_VITAL = ("data", "hostkeys", "host", "port", "public_address", "phrase", "authorized_keys")


def flag_for(key: str) -> str:
    return "--" + key.replace("_", "-")


def _variable_for(key: str) -> str:
    return _PREFIX + key.upper()


class _Option(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        """click skips an empty variable, so an empty BERTHA_PHRASE would go unnoticed."""
        value = os.environ.get(str(self.envvar))
        # Docker's --env-file keeps the quotes that a shell would take off.
        return value and re.sub(r"""^\s*(["'])(.*)\1\s*$""", r"\2", value)


_PARSER = click.Command(
    "settings",
    params=[
        _Option([flag_for(key)], envvar=_variable_for(key), type=click.UNPROCESSED) for key in TYPES
    ],
)


def load(flags: Mapping[str, str | None]) -> Settings:
    """The settings, checked. `flags` are those of a command, and may have `config`."""
    warnings = _misspelt_variables()
    files = _settings_files(flags.get("config"))
    file = files[0] if files else None
    warnings += [f"{other} is not read, because {file} comes first." for other in files[1:]]
    values, origins = _read(flags, file)
    data = values.get("data", folders.default_data())
    made_up_phrase = _add_remembered(data, values, origins)
    values["data"] = data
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
    sources = Sources(file, origins, warnings)
    return Settings(**values, sources=sources, made_up_phrase=made_up_phrase)


def _add_remembered(data: Path, values: dict[str, Any], origins: dict[str, str]) -> str | None:
    """Fill in what the server remembers and the host has not set. Gives the made-up phrase."""
    gate = [key for key in last_start.GATE if key in values]
    if gate and values.get("open"):
        raise Refusal(
            "bad_setting",
            f"open is set by {origins['open']}, and {gate[0]} by {origins[gate[0]]}. "
            "A server is open or private, so take one of them out.",
        )
    remembered, made_up_phrase = last_start.remembered(data)
    for key, value in remembered.items():
        is_replaced = key in values or (key in last_start.GATE and (gate or values.get("open")))
        if key in TYPES and not is_replaced:
            values[key], origins[key] = _recalled(key, value, data), LAST_START
    return made_up_phrase


def _recalled(key: str, value: object, data: Path) -> Any:
    value = checked(key, TYPES[key], value, f"{folders.LAST_START}: {key}")
    return data / value if key in PATHS and value is not None else value


def as_served(settings: Settings) -> Settings:
    """The settings of a command, with those that only the server was given laid over them."""
    if not (last := last_start.read(settings.data)):
        return settings
    origins, changes = dict(settings.sources.origins), {}
    is_private = settings.phrase or settings.authorized_keys
    for key, value in last.settings.items():
        is_own = (key in origins and key not in last.overrides) or (key == "open" and is_private)
        if key in TYPES and key not in ("data", "hostkeys") and not is_own:
            changes[key], origins[key] = _recalled(key, value, settings.data), LAST_START
    return replace(settings, sources=replace(settings.sources, origins=origins), **changes)


def to_remember(start: last_start.LastStart, settings: Settings) -> last_start.LastStart:
    origins = settings.sources.origins
    return replace(
        start,
        settings=settings.given(),
        overrides=[key for key, origin in origins.items() if not Path(origin).is_absolute()],
        restored=[key for key, origin in origins.items() if origin == LAST_START],
        made_up_phrase=settings.made_up_phrase,
    )


def _settings_files(flag: str | None) -> list[Path]:
    """The file that was named, or else those that exist in the usual places."""
    if named := flag or os.environ.get(_variable_for("config")):
        return [Path(named).expanduser().absolute()]
    # Not Path.exists, which raises for a home folder that the service may not look into.
    return [path for path in folders.settings_files() if os.path.lexists(path)]


def _read(
    flags: Mapping[str, str | None], file: Path | None
) -> tuple[dict[str, Any], dict[str, str]]:
    """The value of each setting that was given, and the flag, variable or file that gave it."""
    words = [f"{flag_for(key)}={flags[key]}" for key in TYPES if flags.get(key) is not None]
    parsed = _PARSER.make_context(None, words, default_map=_table_in(file) if file else {})
    values, origins = {}, {}
    for key, given in parsed.params.items():
        folder = Path()
        match parsed.get_parameter_source(key):
            case ParameterSource.COMMANDLINE:
                where = origins[key] = flag_for(key)
            case ParameterSource.ENVIRONMENT:
                where = origins[key] = _variable_for(key)
                _check_not_a_service_link(where, given)
            case ParameterSource.DEFAULT_MAP if file:
                where, origins[key], folder = f"{file}: {key}", str(file), file.parent
            case _:
                continue
        values[key] = checked(key, TYPES[key], given, where)
        if key in PATHS and values[key] is not None:
            values[key] = _full_path(values[key], folder, where)
    return values, origins


def _check_not_a_service_link(variable: str, value: str) -> None:
    if value.startswith("tcp://"):
        raise Refusal(
            "bad_setting",
            f"{variable} is {quoted(value, 40)}. Kubernetes sets that for a Service named bertha. "
            "Put enableServiceLinks: false in the pod's spec, or rename the Service.",
        )


def _full_path(text: str, folder: Path, where: str) -> Path:
    """The path with `~` and variables filled in. A relative one starts from `folder`."""
    filled = Template(text).safe_substitute({name: it for name, it in os.environ.items() if it})
    if unset := re.search(r"(?:^|/)(\$\{?\w+\}?)", filled):
        message = f"{where} needs {unset[1]}, which is not set. Write the path in full."
        raise Refusal("bad_setting", message)
    try:
        path = (folder / Path(filled).expanduser()).absolute()
    except RuntimeError:  # There is no such ~user.
        raise Refusal("bad_setting", f"{where} must be a path, not {quoted(text)}.") from None
    if filled != text and os.path.lexists(as_written := (folder / text).absolute()):
        raise Refusal("bad_setting", f"{where} means {path}, so move {as_written} there.")
    return path


def _misspelt_variables() -> list[str]:
    """Warnings. The environment is shared with other programs, so only a near miss gets one."""
    warnings = []
    for name in os.environ:
        if not name.startswith(_PREFIX) or name in map(_variable_for, TYPES):
            continue
        if near := get_close_matches(name.removeprefix(_PREFIX).lower(), TYPES, 1, cutoff=0.8):
            message = f"There is no setting {name}. Did you mean {_variable_for(near[0])}?"
            if near[0] in _VITAL:
                raise Refusal("bad_setting", message)
            warnings.append(message)
    return warnings


def _table_in(file: Path) -> dict[str, Any]:
    text = read_text(file)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = 'Write each setting as port = 2222 or phrase = "some words", with straight quotes.'
        if re.search("[\xa0\u202f\u200b]", text):
            hint = "It has a no-break space, as text copied from a web page can: retype the line."
        raise Refusal("bad_setting", f"{file} is not TOML: {error}. {hint}") from None
    for written in table:
        if key_named(written) not in TYPES:
            near = get_close_matches(key_named(written), TYPES, 1)
            guess = f"Did you mean {near[0]}? " if near else ""
            raise Refusal(
                "bad_setting",
                f"{file}: there is no setting {quoted(written)}. {guess}"
                f"The settings, under no [heading], are: {', '.join(sorted(TYPES))}.",
            )
    return {key_named(written): value for written, value in table.items()}
