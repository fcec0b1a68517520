"""`last-start.json`: all that the server remembers of its host keys and of who may come in."""

import os
import secrets
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct, field

from bertha_core.engine.refusal import Refusal
from bertha_core.store.textfile import read_text
from bertha_tui.server import folders
from bertha_tui.server.files import write_whole
from bertha_tui.server.setting_values import Values, key_named

# The settings that keep strangers out. They hold until others are set, so no slip drops them.
GATE = ("phrase", "authorized_keys")
# Where version 2 kept the settings that a restore brought back.
_RESTORED = "restored.toml"


class LastStart(Struct, frozen=True):
    """What the file holds.

    `overrides` names the settings that came from flags and variables, which no file shows.
    `restored` names those that came from a backup, which hold until they are set.
    `tag` marks this server's automatic backups, so that it never clears away another's.
    """

    hostkeys: str
    fingerprints: dict[str, str]
    settings: Values = {}
    overrides: list[str] = []
    restored: list[str] = []
    made_up_phrase: str | None = None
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


def forget_restored_file(data: Path) -> None:
    """Call this once its settings have been written here, or replaced by a later restore."""
    (data / _RESTORED).unlink(missing_ok=True)


def remembered(data: Path) -> tuple[Values, str | None]:
    """The settings that hold where no others are given, and the phrase that the server made up."""
    values: Values = {}
    if os.path.lexists(path := data / _RESTORED):
        try:
            values = {key_named(key): it for key, it in tomllib.loads(read_text(path)).items()}
        except tomllib.TOMLDecodeError as error:
            raise Refusal("bad_setting", f"{path} is not TOML: {error}.") from None
    # Not `read` alone, which refuses a folder that this user may not look into.
    if not (os.path.lexists(data / folders.LAST_START) and (last := read(data))):
        return values, None
    kept = {key: it for key, it in last.settings.items() if key in (*GATE, *last.restored)}
    return values | kept, last.made_up_phrase


def is_family_only(values: Values) -> bool:
    return any(key in values for key in (*GATE, "made_up_phrase"))
