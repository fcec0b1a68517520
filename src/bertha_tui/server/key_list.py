"""The family's `authorized_keys` file. An edit takes effect at the next login."""

import logging
from pathlib import Path

from bertha_core.engine.refusal import Refusal
from bertha_core.store.textfile import read_text
from bertha_tui.transport.fingerprint import fingerprint

log = logging.getLogger("bertha")


class KeyList:
    def __init__(self, path: Path) -> None:
        """At the start a bad line is refused, because the host is there to put it right."""
        self._path, self._text = path, read_text(path)
        self._keys, faults = _parsed(path, self._text)
        if faults:
            raise Refusal("bad_keys", faults[0])

    def __len__(self) -> int:
        return len(self._keys)

    def lists(self, key: str) -> bool:
        try:
            text = read_text(self._path)
        except Refusal as refusal:
            log.error("key list: %s", refusal.message)
            return False
        if text != self._text:
            self._text = text
            self._keys, faults = _parsed(self._path, text)
            for fault in faults[:3]:
                log.error("key list: %s", fault)
        return key in self._keys


def _parsed(path: Path, text: str) -> tuple[set[str], list[str]]:
    keys, faults = set(), []
    for number, line in enumerate(text.split("\n"), 1):
        # Files joined with `cat` keep their byte-order marks.
        if not (line := line.strip().lstrip("\ufeff")) or line.startswith("#"):
            continue
        if key := fingerprint(line):
            keys.add(key)
        else:
            faults.append(
                f"{path}, line {number}, is not a whole public key. "
                "Each key is one line, as in id_ed25519.pub: ssh-ed25519 AAAA..."
            )
    return keys, faults
