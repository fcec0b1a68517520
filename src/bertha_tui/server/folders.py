"""Where things are kept when the host has not said."""

import os
from pathlib import Path

import platformdirs

DATABASE = "bertha.sqlite3"
ADMIN_SOCKET = "admin.sock"
BACKUPS = "backups"
HOSTKEYS = "hostkeys"
KEY_LIST = "authorized_keys"
LAST_BACKUP = "last-backup.json"
LAST_START = "last-start.json"

SERVICE_DATA = Path("/var/lib/big-bertha")
SERVICE_SETTINGS = Path("/etc/big-bertha.toml")
SERVICE_UNIT = Path("/etc/systemd/system/big-bertha.service")
SERVICE_USER = "bertha"
RELAY_SOCKET = Path("/run/big-bertha/relay.sock")


def default_data() -> Path:
    return platformdirs.user_data_path("big-bertha")


def default_hostkeys(data: Path) -> Path:
    root = Path(__file__).parents[3]
    in_checkout = (root / "pyproject.toml").is_file() and (root / HOSTKEYS).is_dir()
    # The service has a key of its own, even when it runs from a checkout.
    return (root if in_checkout and data != SERVICE_DATA else data) / HOSTKEYS


def settings_files() -> tuple[Path, ...]:
    """The first of these that exists is read."""
    # Where the platform's folder is another, as on macOS, ~/.config is looked in as well.
    dot_config = Path(os.path.expanduser("~/.config/big-bertha.toml"))  # noqa: PTH111
    own = platformdirs.user_config_path() / "big-bertha.toml"
    return tuple(dict.fromkeys((own, SERVICE_SETTINGS, dot_config)))
