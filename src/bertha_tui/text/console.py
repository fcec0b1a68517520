"""Lines in and lines out, with a pty or without one. It never sends an escape code."""

import math
import textwrap
from collections.abc import Callable
from enum import Enum, auto

from bertha_core.engine.refusal import Refusal
from bertha_tui.terminal.input_reader import InputReader
from bertha_tui.terminal.keys import Input, Key, Paste
from bertha_tui.terminal.line_editor import LineEditor
from bertha_tui.terminal.width import cropped, letters, text_width
from bertha_tui.transport.connection import Connection

_NARROWEST = 20
# An Enter that follows another this closely, on an empty line, is a bounce or a held key.
_DOUBLE_ENTER_SECONDS = 0.3


class Signal(Enum):
    INTERRUPT = auto()
    END = auto()


class Console:
    """Reads typed lines from a connection, and writes lines to it."""

    def __init__(self, connection: Connection, on_key: Callable[[], None]) -> None:
        self.connection = connection
        self.has_pty = connection.login.term is not None
        # When the first key of the latest line reached the server, by `time.monotonic()`.
        self.line_began = 0.0
        # Is told the half-typed line after each key.
        self.on_edit: Callable[[str], None] = lambda _: None
        self._on_key = on_key
        self._reader = InputReader(connection)
        self._editor = LineEditor(connection.limits.paste_length)
        self._echo = Echo()
        self._last_enter = -math.inf

    async def read(self) -> str | Signal:
        """Read a line. Keys typed ahead are echoed only here, so each shows above its answer."""
        await self.connection.pace()
        while True:
            await self.connection.drain()
            arrived = await self._reader.read()
            if arrived is None:
                # A script's last line needs no ending. A typist's was never sent.
                unended = self._editor.text and not (self.has_pty or self.connection.lost)
                return self._finish_line() if unended else Signal.END
            if self._is_double_enter(arrived):
                continue
            self._on_key()
            if (result := self._take(arrived)) is not None:
                return result
            self.on_edit(self._editor.text)

    def resume(self, text: str) -> None:
        """Go on with a line that was half typed on a connection that dropped."""
        if self.has_pty and text:
            self._editor.insert(text)
            self._show_line()

    def write(self, lines: list[str]) -> None:
        """Write lines. A half-typed line is shown again below them."""
        if not lines:
            return
        if not self.has_pty:
            self.connection.write("".join(f"{line}\n" for line in lines))
            return
        interruption = self._echo.end_row() if self._editor.text else ""
        self.connection.write(interruption + "".join(f"{line}\r\n" for line in lines))
        self._show_line()

    def wrapped(self, text: str) -> list[str]:
        """Break a sentence between words, since a terminal would break it in the middle of one."""
        if not self.has_pty:
            return [text]
        return textwrap.wrap(text, self._width, break_long_words=False, break_on_hyphens=False)

    def ring(self) -> None:
        if self.has_pty:
            self.connection.write("\a")

    @property
    def _width(self) -> int:
        return max(self.connection.size[0] - 1, _NARROWEST)

    def _is_double_enter(self, arrived: Input) -> bool:
        if arrived != Key("enter") or not self.has_pty:
            return False
        gap, self._last_enter = arrived.time - self._last_enter, arrived.time
        return gap < _DOUBLE_ENTER_SECONDS and not self._editor.text

    def _take(self, arrived: Input) -> str | Signal | None:
        """What this input completes, if anything."""
        if not self._editor.text:
            self.line_began = arrived.time
        match arrived:
            case Key("enter" | "alt+enter"):
                return self._finish_line()
            case Key("ctrl+c") if self._editor.text:
                self._end_line()
                raise Refusal("dropped", "That line is dropped.")
            case Key("ctrl+c"):
                return Signal.INTERRUPT
            case Key("ctrl+d") if not self._editor.text:
                return Signal.END
            case Key("tab"):
                self._editor.insert(" ")
            case Key():
                self._editor.press(arrived)
            case Paste(None):
                raise self._too_long()
            case Paste(str(text)):
                self._editor.insert(text)
        self._show_line()
        return None

    def _show_line(self) -> None:
        editor = self._editor
        if self.has_pty and (echo := self._echo.update(editor.text, editor.cursor, self._width)):
            self.connection.write(echo)

    def _finish_line(self) -> str:
        line, overflowed = self._editor.text, self._editor.overflowed
        self._end_line()
        if overflowed:
            raise self._too_long()
        return line.strip()

    def _end_line(self) -> None:
        self._editor.clear()
        if self.has_pty:
            self.connection.write(self._echo.end_row())

    def _too_long(self) -> Refusal:
        limit = self.connection.limits.paste_length
        return Refusal("too_long", f"A line can have at most {limit} characters.")


class Echo:
    """Shows a line as it is edited, with nothing but characters, backspaces and new rows.

    A backspace cannot go up a row, so when the cursor leaves one row it is given a new one.
    """

    def __init__(self) -> None:
        # Where in the line the terminal's current row starts, what it shows, and the cursor's cell.
        self._start, self._shown, self._column = 0, "", 0

    def update(self, text: str, cursor: int, width: int) -> str:
        """What to send so that the terminal shows this text, with its cursor at this index."""
        sent = ""
        if cursor < self._start:
            sent = self.end_row()
            self._start = cursor - len(cropped(text[:cursor][::-1], width // 2))
        while text_width(text[self._start : cursor]) > width:
            row = cropped(text[self._start :], width) or text[self._start]
            start = self._start + len(row)
            sent += self._draw(row, row) + self.end_row()
            self._start = start
        return sent + self._draw(cropped(text[self._start :], width), text[self._start : cursor])

    def end_row(self) -> str:
        """Go to a fresh row. The next update shows its line from the start."""
        self._start, self._shown, self._column = 0, "", 0
        return "\r\n"

    def _draw(self, row: str, before_cursor: str) -> str:
        old, new = letters(self._shown), letters(row)
        kept = 0
        while kept < min(len(old), len(new)) and old[kept] == new[kept]:
            kept += 1
        while text_width("".join(new[:kept])) > self._column:
            kept -= 1  # The only way to the right is to write the letters again.
        column = text_width(before_cursor)
        if row == self._shown:
            new = letters(before_cursor) if column > self._column else new[:kept]
        sent = "\b" * (self._column - text_width("".join(new[:kept]))) + "".join(new[kept:])
        rubbed_out = " " * (text_width(self._shown) - text_width(row))
        sent += rubbed_out + "\b" * (text_width("".join(new) + rubbed_out) - column)
        self._shown, self._column = row, column
        return sent
