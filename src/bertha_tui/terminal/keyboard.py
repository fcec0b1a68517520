"""From a client's bytes to keys, clicks and pastes.

Textual's own parser does not suit strangers' input: it keeps all of an endless paste, obeys window
sizes sent in band, and replays a sequence that it does not know as keys, which could play a card.
"""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple


class Key(NamedTuple):
    """A character as typed, or a name such as "left" or "enter"."""

    name: str


class Click(NamedTuple):
    x: int
    y: int


class Paste(NamedTuple):
    """`text` is None for a paste that was too long."""

    text: str | None


Input = Key | Click | Paste

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_LONGEST_SEQUENCE = 64
_CONTROLS = {
    "\r": "enter", "\n": "enter", "\t": "tab", "\x7f": "backspace", "\b": "backspace",
    "\x03": "ctrl+c", "\x04": "ctrl+c", "\x0c": "ctrl+l", "\x15": "ctrl+u", "\x1b": "escape",
}  # fmt: skip
_SEQUENCES = {
    "A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end", "M": "enter",
    "1~": "home", "7~": "home", "4~": "end", "8~": "end", "3~": "backspace",
    "5~": "pageup", "6~": "pagedown", "1;2C": "shift+right", "1;2D": "shift+left",
}  # fmt: skip
# An old-style mouse report, a Linux console function key, then any other CSI or SS3 sequence.
_SEQUENCE = re.compile(r"\x1b(?:\[M(?P<report>...)|\[\[.|\[(?![M[])[0-?]*[ -/]*[@-~]|O[@-~])", re.S)
_UNFINISHED = re.compile(r"\x1b(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O)?\Z", re.S)
_MOUSE = re.compile(r"<(\d{1,3});(\d{1,4});(\d{1,4})M")


class Keyboard:
    def __init__(self, paste_length: int) -> None:
        self._paste_length = paste_length
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._pending = ""
        self._pasted: str | None = None
        self._previous = ""

    @property
    def is_undecided(self) -> bool:
        """An Escape has come, and only waiting will tell whether a sequence follows."""
        return self._pasted is None and self._pending == "\x1b"

    def give_up(self) -> list[Input]:
        self._pending = ""
        return [Key("escape")]

    def feed(self, data: bytes) -> Iterator[Input]:
        text, self._pending = self._pending + self._decoder.decode(data), ""
        found: Input | None
        while text:
            if self._pasted is not None:
                text, found = self._continue_paste(self._pasted, text)
            elif text.startswith(_PASTE_START):
                text, found, self._pasted = text[len(_PASTE_START) :], None, ""
            elif match := _SEQUENCE.match(text):
                text, found = text[match.end() :], _meaning(match)
            elif _UNFINISHED.match(text):
                text, found, self._pending = "", None, text[:_LONGEST_SEQUENCE]
            else:
                text, found = text[1:], self._character(text[0])
            if found is not None:
                yield found

    def _character(self, char: str) -> Key | None:
        previous, self._previous = self._previous, char
        if previous + char == "\r\n":
            return None
        name = _CONTROLS.get(char, char if char.isprintable() else None)
        return Key(name) if name else None

    def _continue_paste(self, before: str, text: str) -> tuple[str, Paste | None]:
        more, end, rest = text.partition(_PASTE_END)
        if not end and (cut := more.rfind("\x1b")) >= 0 and _PASTE_END.startswith(more[cut:]):
            more, self._pending = more[:cut], more[cut:]
        pasted = (before + more)[: self._paste_length + 1]
        self._pasted = None if end else pasted
        if len(pasted) > self._paste_length:
            return rest, Paste(None) if len(before) <= self._paste_length else None
        return rest, Paste(pasted) if end else None


def _meaning(match: re.Match[str]) -> Input | None:
    body = match[0][2:]
    if match["report"]:
        button, x, y = (ord(char) - 32 for char in match["report"])
    elif mouse := _MOUSE.fullmatch(body):
        button, x, y = map(int, mouse.groups())
    else:
        return Key(_SEQUENCES[body]) if body in _SEQUENCES else None
    if button in (64, 65):
        return Key("up" if button == 64 else "down")
    return Click(x - 1, y - 1) if button == 0 else None
