"""Lines in and lines out, with a pty or without one. It never sends an escape code."""

import math
import textwrap
from collections.abc import Callable
from enum import Enum, auto

from bertha_core.engine.refusal import Refusal
from bertha_tui.terminal.input_reader import InputReader
from bertha_tui.terminal.keys import Input, Key, Paste
from bertha_tui.terminal.line_editor import LineEditor
from bertha_tui.text.echo import Echo
from bertha_tui.transport.connection import Connection

_NARROWEST = 20
# An Enter that follows another this closely, on an empty line, is a bounce or a held key.
_DOUBLE_ENTER_SECONDS = 0.3


class Signal(Enum):
    INTERRUPT = auto()
    END = auto()


class Console:
    def __init__(self, connection: Connection, on_key: Callable[[], None]) -> None:
        self.connection = connection
        self.has_pty = connection.login.term is not None
        # When the first key of the latest line reached the server, by `time.monotonic()`.
        self.line_began = 0.0
        self._on_key = on_key
        self._reader = InputReader(connection)
        self._editor = LineEditor(connection.limits.paste_length)
        self._echo = Echo()
        self._last_enter = -math.inf

    async def read(self) -> str | Signal:
        """Keys typed ahead are echoed only here, so each line shows above its own answer."""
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

    def write(self, lines: list[str]) -> None:
        """A half-typed line is shown again below whatever interrupted it."""
        if not lines:
            return
        if not self.has_pty:
            self.connection.write("".join(f"{line}\n" for line in lines))
            return
        interruption = self._echo.end_row() if self._editor.text else ""
        self.connection.write(interruption + "".join(f"{line}\r\n" for line in lines))
        self._show_line()

    def wrapped(self, text: str) -> list[str]:
        """Broken between words, where a terminal would break it in the middle of one."""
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
