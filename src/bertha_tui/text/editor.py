"""Keys into lines, as a terminal's own line discipline would do it."""

import unicodedata
from enum import Enum

from rich.cells import cell_len

from bertha_core.engine.refusal import Refusal

_LONGEST_SEQUENCE = 32


class Signal(Enum):
    INTERRUPT = "\x03"
    END = "\x04"


Typed = str | Signal | Refusal


class Editor:
    def __init__(self, limit: int) -> None:
        self.line = ""
        self._limit = limit
        self._echo = ""
        self._sequence = ""
        self._after_return = self._overflowed = False

    def take_echo(self) -> str:
        echo, self._echo = self._echo, ""
        return echo

    def press(self, key: str) -> Typed | None:
        """What this key completes, if anything."""
        if key in "\0\ufeff" or self._in_sequence(key):
            return None
        after_return, self._after_return = self._after_return, key == "\r"
        match key:
            case "\r" | "\n" if not (key == "\n" and after_return):
                return self._finished()
            case "\x03" if self.line:
                self._finished()
                return Refusal("dropped", "That line is dropped.")
            case "\x03" | "\x04" if not self.line:
                return Signal(key)
            case "\x7f" | "\b":
                self._keep(self._without_last_letter())
            case "\x15":
                self._keep("")
            case "\x17":
                self._keep(self.line[: self.line.rstrip().rfind(" ") + 1])
            case _ if key == "\t" or unicodedata.category(key) not in ("Cc", "Cf"):
                self._append(" " if key.isspace() else key)
        return None

    def _in_sequence(self, key: str) -> bool:
        """Arrow and function keys are swallowed whole. A lone Escape swallows nothing more."""
        sequence, self._sequence = self._sequence + key, ""
        if key == "\x1b":
            self._sequence = key
        elif sequence in ("\x1b[", "\x1bO", "\x1b[["):
            self._sequence = sequence
        elif len(sequence) < 3 or not " " <= key <= "~":
            return False
        elif key < "@" and len(sequence) < _LONGEST_SEQUENCE:
            self._sequence = sequence
        return True

    def _append(self, key: str) -> None:
        if len(self.line) < self._limit:
            self.line += key
            self._echo += key
        else:
            self._overflowed = True

    def _without_last_letter(self) -> str:
        kept = self.line
        while kept and unicodedata.category(kept[-1]).startswith("M"):
            kept = kept[:-1]
        return kept[:-1]

    def _keep(self, start: str) -> None:
        self._echo += "\b \b" * cell_len(self.line[len(start) :])
        self.line, self._overflowed = start, False

    def _finished(self) -> str | Refusal:
        line, overflowed = self.line, self._overflowed
        self.line, self._overflowed = "", False
        self._echo += "\r\n"
        if overflowed:
            return Refusal("too_long", f"A line can have at most {self._limit} characters.")
        return line.strip()
