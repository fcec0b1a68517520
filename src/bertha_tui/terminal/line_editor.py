"""A line being typed in text mode, with the editing keys of a shell. It draws nothing itself."""

import re
from collections.abc import Callable

from bertha_tui.terminal.keys import Key, is_text
from bertha_tui.terminal.width import cropped, is_mark, letters, text_width


def one_line(text: str) -> str:
    """Pasted text as one line, with no control characters."""
    return "".join(filter(is_text, re.sub(r"\r\n|\s", " ", text)))


class LineEditor:
    """An offered text is replaced by the first thing typed, as a selected one would be."""

    def __init__(self, limit: int, text: str = "", *, offered: bool = False) -> None:
        self.text, self.cursor = text, len(text)
        self.offered = offered and bool(text)
        # Something did not fit, and nothing has been erased since.
        self.overflowed = False
        self._limit = limit

    def press(self, key: Key) -> bool:
        """Type or edit. False for a key that does neither, such as Enter."""
        if key.character:
            self.insert(key.character)
        elif key.name in _MOVES:
            self.cursor = _MOVES[key.name](self.text, self.cursor)
        elif key.name in _ERASURES:
            self._erase_to(_ERASURES[key.name](self.text, self.cursor))
        else:
            return False
        self.offered = False
        return True

    def insert(self, text: str) -> None:
        """Put text in at the cursor, as one line with no control characters."""
        if self.offered:
            self.clear()
        plain = one_line(text)
        fitting = plain[: max(0, self._limit - len(self.text))]
        if fitting != plain:
            self.overflowed = True
        self.text = self.text[: self.cursor] + fitting + self.text[self.cursor :]
        self.cursor += len(fitting)

    def clear(self) -> None:
        self.text, self.cursor = "", 0
        self.offered = self.overflowed = False

    def window(self, width: int) -> tuple[str, int]:
        """The part to show in so many cells, and the cell of it that the cursor is on."""
        before, after = letters(self.text[: self.cursor]), self.text[self.cursor :]
        under_cursor = text_width(letters(after)[0]) if after else 1
        column = sum(map(text_width, before))
        while before and column + under_cursor > width:
            column -= text_width(before.pop(0))
        return cropped("".join(before) + after, width), column

    def _erase_to(self, place: int) -> None:
        start, end = sorted((place, self.cursor))
        self.text, self.cursor = self.text[:start] + self.text[end:], start
        self.overflowed = False


def _line_start(text: str, at: int) -> int:
    return 0


def _line_end(text: str, at: int) -> int:
    return len(text)


def _letter_before(text: str, at: int) -> int:
    return at - len(letters(text[:at])[-1]) if at else at


def _letter_after(text: str, at: int) -> int:
    return at + len(letters(text[at:])[0]) if at < len(text) else at


def _space_before(text: str, at: int) -> int:
    return text[:at].rstrip().rfind(" ") + 1


def _word_before(text: str, at: int) -> int:
    while at and not _is_in_word(text[at - 1]):
        at -= 1
    while at and _is_in_word(text[at - 1]):
        at -= 1
    return at


def _word_after(text: str, at: int) -> int:
    while at < len(text) and not _is_in_word(text[at]):
        at += 1
    while at < len(text) and _is_in_word(text[at]):
        at += 1
    return at


def _is_in_word(character: str) -> bool:
    return character.isalnum() or is_mark(character)


# Each finds a place in the text from the cursor's place.
_Place = Callable[[str, int], int]
_MOVES: dict[str, _Place] = {
    "left": _letter_before, "ctrl+b": _letter_before,
    "right": _letter_after, "ctrl+f": _letter_after,
    "home": _line_start, "ctrl+a": _line_start,
    "end": _line_end, "ctrl+e": _line_end,
    "ctrl+left": _word_before, "alt+left": _word_before, "alt+b": _word_before,
    "ctrl+right": _word_after, "alt+right": _word_after, "alt+f": _word_after,
}  # fmt: skip
_ERASURES: dict[str, _Place] = {
    "backspace": _letter_before, "shift+backspace": _letter_before, "delete": _letter_after,
    "alt+backspace": _word_before, "ctrl+backspace": _word_before, "ctrl+w": _space_before,
    "alt+d": _word_after, "ctrl+delete": _word_after,
    "ctrl+u": _line_start, "ctrl+k": _line_end,
}  # fmt: skip
