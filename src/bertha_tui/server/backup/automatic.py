"""The backups that the server makes by itself: daily, before an upgrade, and as a rescue."""

import asyncio
import logging
import shutil
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tasks import log_fault
from bertha_core.store import schema
from bertha_core.store.database import OpenFiles, locked, read_only
from bertha_tui.server import folders, host_keys, last_start
from bertha_tui.server.backup import comparing, history, making
from bertha_tui.server.backup.archive import Backup, is_intact
from bertha_tui.server.files import make_backups_folder
from bertha_tui.server.last_start import LastStart
from bertha_tui.server.settings import Settings, to_remember

log = logging.getLogger("bertha")

_R = TypeVar("_R")
_LOOK_SECONDS = 2
_RETRY_SECONDS = 600
_PLAYED_SINCE = """
    SELECT 1 FROM games WHERE updated >= :at UNION ALL
    SELECT 1 FROM pads WHERE updated >= :at UNION ALL
    SELECT 1 FROM players
    WHERE CASE WHEN json_valid(data) THEN json_extract(data, '$.last_seen') >= :at END
    LIMIT 1
"""


def back_up_before_upgrade(settings: Settings) -> None:
    """If the next opening will migrate the database, keep it as the older version left it."""
    path = settings.data / folders.DATABASE
    if settings.backups is None or not path.exists():
        return
    with making.failing_as(f"Cannot use the database {path}"), locked(path):
        with closing(read_only(path)) as db:
            version = schema.version_of(db)
        if not 0 < version < len(schema.MIGRATIONS):
            return
        # Named for the file's last change, so that a migration which keeps failing makes one copy.
        name = f"before-upgrade-from-{version}-{history.stamp(path.stat().st_mtime)}"
        own = settings.data / folders.BACKUPS
        try:
            file = _copy_before_upgrade(settings, settings.backups, name)
        except Refusal as refusal:
            if settings.backups == own:
                raise
            log.error("backup failed: %s", refusal.message)
            file = _copy_before_upgrade(settings, own, name)
    log.info("backed up to %s", file)


def _copy_before_upgrade(settings: Settings, folder: Path, name: str) -> Path:
    with making.failing_as(f"Cannot back up to {folder} before upgrading the database"):
        make_backups_folder(folder)
        file = folder / f"{name}.zip"
        try:
            making.save(partial(making.gather, settings), file)
        except Refusal as refusal:
            if refusal.code == "disk_full":
                raise
            # A server with one corrupt page still plays, so it is kept as it is and upgraded.
            log.error("backup failed: %s", refusal.message)
            file = folder / f"{name}-unchecked.sqlite3"
            making.copy_files(settings.data / folders.DATABASE, file)
    return file


class _LastBackup(NamedTuple):
    """When the backups were last brought up to date, and how the server stood then."""

    at: float
    settings: Settings
    had_players: bool


class AutomaticBackups:
    """Makes the backups that are due, on its own thread. A reload replaces `settings`.

    It holds the database and the host keys from the start, so it can save them once deleted.
    """

    def __init__(self, settings: Settings, hostkeys: Path) -> None:
        self.settings = settings
        self.failure: str | None = None
        self._keys = host_keys.sound_keys(hostkeys)
        self._start = LastStart(str(hostkeys), host_keys.fingerprints(self._keys))
        last = last_start.read(settings.data)
        if last:
            self._start = replace(self._start, tag=last.tag)
        self._starts_as_before = last is not None and last.settings == settings.given()
        self._key_list = making.key_list_named_in(settings.given())
        self._db = read_only(settings.data / folders.DATABASE)
        self._files = OpenFiles(self._db)
        self._thread = ThreadPoolExecutor(1, "backup")
        self._recorded: Settings | None = None
        self._rescued: Path | None = None
        self._done: _LastBackup | None = None
        self._paused_in: tuple[Settings, Path | None] | None = None
        self._paused_until = 0.0
        self._record_start()

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()

    async def run(self) -> None:
        await self._on_thread(self._report_losses)
        while True:
            try:
                await self._on_thread(self._do_what_is_due)
            except Exception as error:  # A bug must not end the backups for good.
                log_fault("a backup", error)
                await asyncio.sleep(_RETRY_SECONDS)
            await asyncio.sleep(min(_LOOK_SECONDS, self.settings.backup_seconds))

    async def latest_good(self) -> history.BackupFile | None:
        settings = self.settings
        return await asyncio.to_thread(
            history.latest_good, settings.data, settings.backups, self._start.tag
        )

    async def rescue(self) -> Path | None:
        """If the database has gone from its folder, a backup of what the server still holds."""
        return await self._on_thread(self._rescue)

    async def _on_thread(self, work: Callable[[], _R]) -> _R:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _report_losses(self) -> None:
        if folder := self.settings.backups:
            database, own = (
                self.settings.data / folders.DATABASE,
                history.automatic(folder, self._start.tag),
            )
            if loss := comparing.gone_backwards(database, own):
                log.error("%s", loss)

    def _do_what_is_due(self) -> None:
        settings = self.settings
        self._record_start()
        # A reload, or the loss of the database, ends a pause.
        circumstances = (settings, self._files.lost())
        if circumstances == self._paused_in and time.monotonic() < self._paused_until:
            return
        try:
            if not self._rescue() and settings.backups:
                with making.failing_as(f"Cannot back up to {settings.backups}"):
                    self._back_up_if_due(settings, settings.backups)
            self.failure = None
        except Refusal as refusal:
            log.error("backup failed: %s", refusal.message)
            self.failure = refusal.message
            self._paused_in = circumstances
            self._paused_until = time.monotonic() + min(_RETRY_SECONDS, settings.backup_seconds)

    def _record_start(self) -> None:
        settings = self.settings
        if settings is not self._recorded and not self._files.lost():
            with suppress(OSError, Refusal):  # With no room, it is tried again at the next look.
                last_start.write(settings.data, to_remember(self._start, settings))
                last_start.forget_restored_file(settings.data)
                self._recorded = settings

    def _back_up_if_due(self, settings: Settings, folder: Path) -> None:
        """Back up daily, and for the first player, new settings, or a start that follows play."""
        now, tag, done = time.time(), self._start.tag, self._done
        has_players = bool(self._db.execute("SELECT 1 FROM players LIMIT 1").fetchall())
        if done and done == _LastBackup(done.at, settings, has_players) and self._is_fresh(done.at):
            return  # The folder is not read, so that its disk can sleep.
        own = history.automatic(folder, tag)
        if done is None and self._starts_as_before and (latest := self._up_to_date(own)):
            self._done = _LastBackup(latest.at, settings, has_players)
            return
        # An empty server's backup must not pass for the latest of a lost server that it follows.
        if has_players or history.automatic(folder) == own:
            make_backups_folder(folder)
            making.save(self._gather, folder / history.automatic_name(now, tag))
            _prune(folder, tag, now)
        self._done = _LastBackup(now, settings, has_players)

    def _up_to_date(self, backups: list[history.BackupFile]) -> history.BackupFile | None:
        """The latest good backup, if it is fresh and nobody has played since."""
        good = (each for each in backups if self._is_fresh(each.at) and is_intact(each.file))
        latest = next(good, None)
        if latest and self._db.execute(_PLAYED_SINCE, {"at": latest.at}).fetchall():
            return None
        return latest

    def _is_fresh(self, made_at: float) -> bool:
        """Whether no newer backup is due. One from the future is not fresh: a clock can be out."""
        return 0 <= time.time() - made_at < self.settings.backup_seconds

    def _rescue(self) -> Path | None:
        if self._files.lost() and not self._rescued:
            folder = self.settings.backups or self.settings.data / folders.BACKUPS
            file = folder / f"rescued-{history.stamp(time.time())}.zip"
            with making.failing_as(f"Cannot back up to {folder}"):
                make_backups_folder(folder)
            making.save(self._gather, file)
            self._rescued = file
            log.error("the database has gone: stop the server, and restore %s", file)
        return self._rescued

    def _gather(self, scratch: Path) -> Backup:
        values = self.settings.given()
        key_list = making.key_list_named_in(values)
        if key_list is not None or "authorized_keys" not in values:
            self._key_list = key_list
        backup = Backup(making.snapshot(self._db, scratch), self._keys, values, self._key_list)
        backup.check(self.settings.data)
        return backup


def _prune(folder: Path, tag: str, now: float) -> None:
    """Delete outdated backups, unless one holds games or moves that the newer ones lack.

    A spoilt one, or one from the future, displaces no good one.
    """
    good = [
        each for each in history.automatic(folder, tag) if each.at <= now and is_intact(each.file)
    ]
    for each in history.outdated(good):
        newer = [other.file for other in good if other.at > each.at and other.file.exists()]
        with suppress(OSError, sqlite3.Error):  # If it cannot be compared, it is kept.
            if not comparing.has_more_than(each.file, newer):
                each.file.unlink()
    for scratch in folder.glob(f"{making.SCRATCH_PREFIX}*"):  # Left by a power cut.
        if now - scratch.stat().st_mtime > 86_400:
            shutil.rmtree(scratch, ignore_errors=True)
