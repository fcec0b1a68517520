"""Every setting, by one name in three places: flags over the environment over a TOML file."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.inspect import FloatType, IntType, type_info

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.limits import Limits
from bertha_core.store.textfile import read_text
from bertha_tui.server import folders
from bertha_tui.server.address import split_address

_PREFIX = "BERTHA_"


class Settings(Limits, frozen=True, kw_only=True):
    data: Path
    hostkeys: Path
    host: str = ""
    port: Annotated[int, Meta(ge=0, le=65535)] = 2222
    public_address: str | None = None
    phrase: str | None = None
    authorized_keys: Path | None = None
    relay_user: str | None = None
    relay_socket: Path = folders.RELAY_SOCKET

    def __repr__(self) -> str:
        return "Settings(...)"  # They hold the phrase.

    @property
    def limits(self) -> Limits:
        return Limits(**{name: getattr(self, name) for name in Limits.__struct_fields__})

    @property
    def hosts(self) -> list[str]:
        return self.host.replace(",", " ").replace("[", "").replace("]", "").split() or [""]


TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_PATHS = ("data", "hostkeys", "authorized_keys", "relay_socket")
_ALLOWED = dict.fromkeys(_PATHS, "a path") | {
    "host": 'addresses of this machine, such as "127.0.0.1, ::1"',
    "public_address": "a host, host:port or [IPv6]:port",
    "phrase": "text with a letter or digit in it, in quotes in a file",
    "relay_user": "the name of a user of this machine",
}


def settings_file(flag: str | None, environ: Mapping[str, str] = os.environ) -> Path | None:
    if named := flag or environ.get(f"{_PREFIX}CONFIG"):
        return Path(named).expanduser().absolute()
    # Not Path.exists, which raises for a home folder that the service may not look into.
    return next((path for path in folders.settings_files() if os.path.lexists(path)), None)


def load(flags: Mapping[str, str | None], environ: Mapping[str, str] = os.environ) -> Settings:
    """`flags` may have `config`, the file to read."""
    values: dict[str, Any] = {}
    if file := settings_file(flags.get("config"), environ):
        values.update(_from_file(file))
    values.update(_from_environment(environ))
    for key, text in flags.items():
        if key != "config" and text is not None:
            values[key] = _checked(key, text, "--" + key.replace("_", "-"), Path())
    values.setdefault("data", folders.default_data())
    values.setdefault("hostkeys", folders.default_hostkeys(values["data"]))
    # A host who makes room for a crowd means it to be able to log in, too.
    for waiting, playing in (
        ("max_pending", "max_sessions"),
        ("max_pending_per_address", "max_per_address"),
    ):
        values.setdefault(waiting, max(getattr(Limits(), waiting), values.get(playing, 0)))
    return Settings(**values)


def _from_file(file: Path) -> Iterator[tuple[str, Any]]:
    text = read_text(file)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = 'Write each setting as port = 2222 or phrase = "some words", with straight quotes.'
        if "\xa0" in text:
            hint = "It has a no-break space, as text copied from a web page can: retype the line."
        raise Refusal("bad_setting", f"{file} is not TOML: {error}. {hint}") from None
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in TYPES:
            guess = "".join(f"Did you mean {near}? " for near in get_close_matches(key, TYPES, 1))
            raise Refusal(
                "bad_setting",
                f"{file}: there is no setting {quoted(written)}. {guess}"
                f"The settings, under no [heading], are: {', '.join(sorted(TYPES))}.",
            )
        yield key, _checked(key, value, f"{file}: {key}", file.parent)


def _from_environment(environ: Mapping[str, str]) -> Iterator[tuple[str, Any]]:
    for name, text in environ.items():
        if not name.startswith(_PREFIX):
            continue
        key = name.removeprefix(_PREFIX).lower()
        if key in TYPES:
            yield key, _checked(key, text, name, Path())
        # The environment is shared with other programs, so only a near miss is an error.
        elif near := get_close_matches(key, TYPES, 1, cutoff=0.8):
            meant = _PREFIX + near[0].upper()
            raise Refusal("bad_setting", f"There is no setting {name}. Did you mean {meant}?")


def _checked(key: str, value: object, where: str, base: Path) -> object:
    try:
        if key not in _ALLOWED:
            return msgspec.convert(value, TYPES[key], strict=False)
        return _from_text(key, msgspec.convert(value, str).strip(), base)
    except (msgspec.ValidationError, ValueError, RuntimeError):
        given = "" if key == "phrase" else f", not {quoted(str(value))}"
        raise Refusal("bad_setting", f"{where} must be {_allowed(key)}{given}.") from None


def _from_text(key: str, text: str, base: Path) -> object:
    if "\0" in text or not (text or key == "host"):
        raise ValueError("empty")
    if key == "phrase" and not any(char.isalnum() for char in text):
        raise ValueError("nothing to type")
    if key == "host":
        text.encode("idna")
    if key == "public_address":
        split_address(text)
    return (base / Path(text).expanduser()).absolute() if key in _PATHS else text


def _allowed(key: str) -> str:
    if key in _ALLOWED:
        return _ALLOWED[key]
    match type_info(TYPES[key]):
        case IntType(ge=least, le=None):
            return f"a whole number, {least} or more"
        case IntType(ge=least, le=most):
            return f"a whole number from {least} to {most}"
        case FloatType(le=longest):
            return f"a number of seconds, above 0 and up to {longest:g}"
    raise AssertionError(key)
