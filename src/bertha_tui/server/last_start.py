"""`last-start.json`: the host keys and settings of the last start, so that a change is noticed."""

import secrets
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_tui.server import folders
from bertha_tui.server.files import write_whole
from bertha_tui.server.setting_values import PATHS, checked
from bertha_tui.server.settings import TYPES, Settings, Values


class LastStart(Struct, frozen=True):
    """What the file holds.

    `overrides` names the settings that came from flags and variables, which no file shows.
    `tag` marks this server's automatic backups, so that it never clears away another's.
    """

    hostkeys: str
    fingerprints: dict[str, str]
    settings: Values = {}
    overrides: list[str] = []
    tag: str = field(default_factory=lambda: secrets.token_hex(3))


def read(data: Path) -> LastStart | None:
    path = data / folders.LAST_START
    try:
        return msgspec.json.decode(path.read_bytes(), type=LastStart)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeError):
        return None
    except OSError as error:
        raise Refusal("storage", f"Cannot read {path}: {error.strerror}. Try sudo.") from None


def write(data: Path, start: LastStart) -> None:
    if start != read(data):
        write_whole(data / folders.LAST_START, msgspec.json.format(msgspec.json.encode(start)))


def with_settings(start: LastStart, settings: Settings) -> LastStart:
    given, origins = settings.given(), settings.sources.origins
    overrides = [key for key in given if not Path(origins[key]).is_absolute()]
    return replace(start, settings=given, overrides=overrides)


def as_served(settings: Settings) -> Settings:
    """The settings of a command, with those that only the server was given laid over them."""
    if not (last := read(settings.data)):
        return settings
    origins, changes = dict(settings.sources.origins), {}
    for key, value in last.settings.items():
        is_own = key in origins and key not in last.overrides
        if key in TYPES and key not in ("data", "hostkeys") and not is_own:
            changes[key] = checked(key, TYPES[key], value, f"{folders.LAST_START}: {key}")
            if key in PATHS and changes[key] is not None:
                changes[key] = Path(changes[key])
            origins[key] = "the last start"
    sources = replace(settings.sources, origins=origins)
    return replace(settings, sources=sources, **changes)


def is_family_only(values: Values) -> bool:
    return "phrase" in values or "authorized_keys" in values
