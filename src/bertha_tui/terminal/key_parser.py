"""From a terminal's bytes to keys, clicks and pastes, however the network splits or delays them.

Textual's own parser does not suit strangers' input: it keeps all of an endless paste, obeys window
sizes sent in band, and replays a sequence that it does not know as keys, which could play a card.
"""

import codecs
import re
from dataclasses import replace

from bertha_tui.terminal.keys import LATE_TAIL, Input, Key, Paste
from bertha_tui.terminal.sequences import ALT, character_key, raw_byte, sequence_input

# An Escape that nothing follows for this long is the Escape key.
ESCAPE_SECONDS = 0.1
# For this long afterwards, even one character that could go on from it is taken to do so.
LATE_SECONDS = 3.0

_ESC = "\x1b"
_PASTE_START, _PASTE_END = "[200~", "\x1b[201~"
_LONGEST_SEQUENCE = 64
_CONTROL = re.compile(r"([\x00-\x1f\x7f-\x9f])")
# The one-byte forms of Escape and a character: SS3, DCS, CSI, ST, OSC and APC.
_EIGHT_BIT = {0x8F: "O", 0x90: "P", 0x9B: "[", 0x9C: "\\", 0x9D: "]", 0x9F: "_"}

# These match what follows the Escape.
_WHOLE = re.compile(
    r"""
      \[M...                        # a mouse report, in the X10 or the UTF-8 encoding
    | \[\[[ -~]                     # a function key of the Linux console
    | \[[0-9]+\$                    # a shifted key of rxvt
    | \[(?![M\[])[ -?]*[@-~]        # CSI
    | O[0-9;]*[ -/:<-~]             # SS3
    """,
    re.VERBOSE | re.DOTALL,
)
_UNFINISHED = re.compile(r"\[M.{0,2}|\[\[|\[[ -?]*|O[0-9;]*|[\]P_]", re.DOTALL)
# How a terminal's replies begin: OSC, DCS and APC. Each runs on to a control character.
_REPLY = re.compile(r"\][0-9lL]|P[0-9>!$+=]|_G")


class KeyParser:
    """Takes one character at a time, so where the input was split never matters; only when."""

    def __init__(self, paste_length: int, *, has_pty: bool = True, term: str = "") -> None:
        """From a pty, a byte that is not UTF-8 is a key or a mouse report.

        From a script it is bad text, and each stretch of text is one paste.
        Without a `term`, any terminal's keys are expected.
        """
        self._paste_length, self._has_pty = paste_length, has_pty
        # The Linux console sends Shift+Tab as Escape and Tab.
        self._tab_may_be_tail = not term or term.startswith("linux")
        errors = "surrogateescape" if has_pty else "replace"
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors)
        self._time = 0.0
        self._previous = ""
        # What has come since an Escape, or None outside a sequence.
        self._sequence: str | None = None
        self._began = 0.0
        self._held = 0
        # The sequence's Escape has been given as a key, so its tail must give no other.
        self._escape_given = False
        self._in_reply = False
        self._pasted: str | None = None
        self._paste_ending = ""

    @property
    def deadline(self) -> float | None:
        """When to call `expire`, if only waiting will tell an Escape from a sequence."""
        if self._sequence == "" and not self._escape_given:
            return self._time + ESCAPE_SECONDS
        return None

    @property
    def in_paste(self) -> bool:
        return self._pasted is not None

    def expire(self) -> list[Input]:
        """Nothing has followed the Escape in time."""
        self._escape_given = True
        return [Key("escape", time=self._time)]

    def feed(self, data: bytes, time: float) -> list[Input]:
        """The inputs that are completed by these bytes, which arrived at this time."""
        inputs = self.expire() if self.deadline is not None and time >= self.deadline else []
        self._time = time
        text = self._decoder.decode(data)
        if self._sequence == "" and self._is_stale and len(data) == 1:
            self._sequence = None  # Long after an Escape, a character on its own was typed.
        for piece in (text,) if self._has_pty else _CONTROL.split(text):
            if self._is_script_text(piece):
                self._previous = piece[-1]
                inputs.append(Paste(piece, time))
            else:
                inputs += [replace(found, time=time) for found in map(self._take, piece) if found]
        return inputs

    def _is_script_text(self, piece: str) -> bool:
        is_between_keys = self._sequence is None and not (self.in_paste or self._in_reply)
        return not self._has_pty and is_between_keys and piece != "" and not _CONTROL.match(piece)

    @property
    def _is_stale(self) -> bool:
        return self._time - self._began > LATE_SECONDS

    def _take(self, character: str) -> Input | None:
        previous, self._previous = self._previous, character
        if self._pasted is not None:
            return self._continue_paste(self._pasted, character)
        if self._in_reply:
            return self._continue_reply(character)
        if self._sequence == "":
            return self._after_escape(character)
        if self._sequence is not None:
            return self._continue_sequence(self._sequence + character)
        if previous + character == "\r\n":
            return None
        return self._start(character)

    def _start(self, character: str) -> Key | None:
        self._sequence = None
        introducer = _EIGHT_BIT.get(raw_byte(character) or ord(character))
        if character != _ESC and introducer is None:
            return character_key(character)
        if introducer != "\\":
            self._sequence, self._began = introducer or "", self._time
            self._held, self._escape_given = 0, False
        return None

    def _after_escape(self, character: str) -> Input | None:
        if _UNFINISHED.fullmatch(character):
            self._sequence = character
            return None
        if character == _ESC and not self._escape_given:
            self._held = ALT  # Alt, sent as an Escape before a key's own sequence.
            return None
        self._sequence = None
        if character == "\\":
            return None  # The end of a reply.
        if not self._escape_given:
            return character_key(character, ALT)
        if character == "\t" and self._tab_may_be_tail and not self._is_stale:
            return LATE_TAIL
        return self._start(character)

    def _continue_sequence(self, sequence: str) -> Input | None:
        self._sequence = None
        if sequence == _PASTE_START:
            self._pasted = ""
        elif _REPLY.fullmatch(sequence):
            self._in_reply = True
            return LATE_TAIL if self._escape_given else None
        elif _WHOLE.fullmatch(sequence):
            if self._escape_given:
                return LATE_TAIL
            return None if self._is_stale else sequence_input(sequence, self._held)
        elif not _UNFINISHED.fullmatch(sequence):
            return self._start(sequence[-1])  # It was Alt and a key such as "[". This is the next.
        elif len(sequence) > _LONGEST_SEQUENCE:
            self._sequence = "[?"  # Still a sequence, but one with no meaning.
        else:
            self._sequence = sequence
        return None

    def _continue_reply(self, character: str) -> Key | None:
        if character >= " " and (raw_byte(character) or ord(character)) not in _EIGHT_BIT:
            return None
        self._in_reply = False
        if character == "\a":
            return None
        key = self._start(character)
        self._escape_given = character == _ESC  # It begins the reply's ending, and is no key.
        return key

    def _continue_paste(self, pasted: str, character: str) -> Paste | None:
        """A paste that is too long is refused at once, and the rest of it is never kept."""
        refused = len(pasted) > self._paste_length
        ending = self._paste_ending + character
        if ending == _PASTE_END:
            self._pasted, self._paste_ending = None, ""
            return None if refused else Paste(pasted)
        while not _PASTE_END.startswith(ending):
            pasted, ending = pasted + ending[0], ending[1:]
        self._pasted, self._paste_ending = pasted[: self._paste_length + 1], ending
        return Paste(None) if len(pasted) > self._paste_length and not refused else None
