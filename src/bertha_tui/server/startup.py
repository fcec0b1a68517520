"""The warnings that a start gives, and the settings that SIGHUP reads again."""

import logging
import os
from collections.abc import Callable

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players.auth import Auth
from bertha_tui.server import folders, last_start
from bertha_tui.server.access import access_in_words, family_of
from bertha_tui.server.backup import history
from bertha_tui.server.backup.automatic import AutomaticBackups
from bertha_tui.server.settings import TYPES, Settings
from bertha_tui.transport.keys import host_key_files

log = logging.getLogger("bertha")

RELOADABLE = ("open", "phrase", "authorized_keys", "backups", "backup_seconds")


def warnings_for(settings: Settings) -> list[str]:
    """What looks wrong about a start with these settings, though it does not stop one."""
    warnings = list(settings.sources.warnings)
    last = last_start.read(settings.data)
    if settings.open and last and last_start.is_family_only(last.settings):
        warnings.append("This server was family-only when it last ran, and is open to anyone.")
    is_new = not (settings.data / folders.DATABASE).exists()
    usual = folders.default_data()
    is_from_file = settings.sources.origins.get("data") == str(settings.sources.file)
    if is_new and is_from_file and os.path.lexists(usual / folders.DATABASE):
        warnings.append(
            f"{settings.data} has no games, but {usual} has. To play those, stop the server and "
            f"take data out of {settings.sources.file}."
        )
    if is_new and settings.backups and (earlier := history.automatic(settings.backups)):
        warnings.append(
            f"{settings.data} has no games, so this is a new server, with no players. To have "
            f"the old one and its host key back: bertha admin restore --replace {earlier[0].file}"
        )
    return warnings


def check_no_key_is_lost(settings: Settings) -> None:
    """Refuse to make a first host key while the backups show that players know another."""
    if last_start.read(settings.data) or host_key_files(settings.hostkeys) or not settings.backups:
        return
    if earlier := history.automatic(settings.backups):
        raise Refusal(
            "host_key_changed",
            f"There is no host key in {settings.hostkeys}, but {settings.backups} has a server's "
            f"backups. To have it back, run: bertha admin restore --replace {earlier[0].file}\n"
            "To start a new server instead, run: bertha admin accept-host-key",
        )


def reload(load: Callable[[], Settings], auth: Auth, backups: AutomaticBackups) -> None:
    """Apply what can change under a running server. A mistake leaves everything as it was."""
    old = backups.settings
    try:
        new = load()
        if new.data != old.data:  # Its remembered phrase and its backups folder would be another's.
            raise Refusal("bad_setting", "A change of data needs a restart.")
        applied = _with_reloadable(old, new)
        family = family_of(applied)
    except Refusal as refusal:
        log.error("settings not reloaded: %s", refusal.message)
        return
    backups.settings, auth.family = applied, family
    log.info("settings reloaded. %s", access_in_words(applied))
    waiting = [key for key in TYPES if getattr(new, key) != getattr(backups.settings, key)]
    if waiting:
        log.warning("warning: A change of %s needs a restart.", ", ".join(waiting))
    for warning in new.sources.warnings:
        log.warning("warning: %s", warning)


def _with_reloadable(old: Settings, new: Settings) -> Settings:
    origins = {key: at for key, at in old.sources.origins.items() if key not in RELOADABLE}
    origins |= {key: at for key, at in new.sources.origins.items() if key in RELOADABLE}
    changes = {key: getattr(new, key) for key in RELOADABLE}
    return replace(old, sources=replace(new.sources, origins=origins), **changes)
