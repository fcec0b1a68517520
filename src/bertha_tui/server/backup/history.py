"""The backups that have been made: their names, the latest good one, and which to keep."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from bertha_core.engine.phrasing import rounded_down, span
from bertha_tui.server import folders, last_start
from bertha_tui.server.backup.archive import is_intact
from bertha_tui.server.files import write_whole
from bertha_tui.server.settings import Settings, as_served

DAILY, WEEKLY = 7, 4
_STAMP = "%Y-%m-%d-%H%M%SZ"


class BackupFile(NamedTuple):
    """A backup on the disk, and when it was made."""

    at: float
    file: Path


def stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime(_STAMP)


def automatic_name(at: float, tag: str) -> str:
    return f"bertha-{stamp(at)}-{tag}.zip"


def automatic(folder: Path, tag: str = "*") -> list[BackupFile]:
    """One server's automatic backups, or every server's, the latest first."""
    found = []
    with suppress(OSError):
        for file in folder.glob(f"bertha-*-{tag}.zip"):
            with suppress(ValueError):
                when = datetime.strptime(file.name.rpartition("-")[0], f"bertha-{_STAMP}")
                found.append(BackupFile(when.replace(tzinfo=UTC).timestamp(), file))
    return sorted(found, reverse=True)


def outdated(backups: Iterable[BackupFile]) -> list[BackupFile]:
    """All but the last of each of 7 days, and the last of each of 4 weeks before those.

    Only days and weeks that have a backup count, so a server that was off for a year loses none.
    """
    days: set[date] = set()
    weeks: set[tuple[int, int]] = set()
    spare = []
    for backup in sorted(backups, reverse=True):
        day = datetime.fromtimestamp(backup.at, UTC).date()
        week = day.isocalendar()[:2]
        if day in days:
            spare.append(backup)
        elif len(days) < DAILY:
            days.add(day)
        elif week not in weeks and len(weeks) < WEEKLY:
            weeks.add(week)
        else:
            spare.append(backup)
    return spare


def note_by_hand(data: Path, file: Path) -> None:
    """Remember the host's own backup, if there is room to."""
    with suppress(OSError):
        note = json.dumps({"at": time.time(), "file": str(file.absolute())})
        write_whole(data / folders.LAST_BACKUP, note.encode())


def latest_good(data: Path, folder: Path | None, tag: str | None) -> BackupFile | None:
    """The latest backup, automatic or the host's own, that reads back whole.

    One that is dated in the future was made by a wrong clock, so nobody knows how old it is.
    """
    made = automatic(folder, tag) if folder and tag else []
    with suppress(OSError, ValueError, KeyError, TypeError):
        note = json.loads((data / folders.LAST_BACKUP).read_bytes())
        made.append(BackupFile(float(note["at"]), Path(note["file"])))
    past = sorted((each for each in made if each.at <= time.time()), reverse=True)
    return next((each for each in past if is_intact(each.file)), None)


def latest_for(settings: Settings) -> BackupFile | None:
    """The same, for a command that runs beside the server."""
    last = last_start.read(settings.data)
    folder = as_served(settings).backups
    return latest_good(settings.data, folder, last.tag if last else None)


def age_in_words(backup: BackupFile | None) -> str:
    if backup is None:
        return "none"
    seconds = time.time() - backup.at
    if seconds < 120:
        return "a minute ago or less"
    return f"{span(rounded_down(seconds, at_least=2))} ago"
