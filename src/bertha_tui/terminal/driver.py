"""The Textual driver that puts an app on a Connection."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Callable, Coroutine
from functools import lru_cache
from typing import Any

from rich.ansi import AnsiDecoder
from rich.style import Style
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from bertha_core.cpu.turns import wait_for_turn
from bertha_tui.terminal.look import Look
from bertha_tui.terminal.painter import Painter
from bertha_tui.transport.connection import Connection

# A window that is being dragged is laid out when it has rested this long.
_RESIZE_SECONDS = 0.1

# As few modes as will do, since a dropped connection leaves them all set: the other screen and
# marked pastes. The painter switches wrapping and the cursor off only within a frame.
_ENTER = "\x1b[?1049h\x1b[?2004h"
_LEAVE = "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?1049l"
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;\x07\x1b[23;2t"
_MOUSE = {True: "\x1b[?1000h\x1b[?1006h", False: "\x1b[?1006l\x1b[?1000l"}

# Textual's output: a move to a row and a column, and then pieces of text, each in its style.
_MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_STYLED_TEXT = re.compile(r"(?:\x1b\[0m)*(?:\x1b\[([\d;]*)m)?([^\x1b\n]*)")


@lru_cache(maxsize=1024)
def _style_of(codes: str) -> Style:
    decoder = AnsiDecoder()
    decoder.decode_line(f"\x1b[{codes}m")
    return decoder.style


class Resized(Message, bubble=False):
    """The client's window has changed size."""


class ConnectionDriver(Driver):
    """Reads what Textual draws into the painter, which sends only what has changed."""

    def __init__(
        self,
        app: App[Any],
        connection: Connection,
        look: Look,
        on_fault: Callable[[Exception], None],
    ) -> None:
        super().__init__(app, size=connection.size)
        self._textual_app, self._on_fault = app, on_fault
        # How many times Textual has drawn.
        self.frames = 0
        # While this is set, nothing is sent, so that no half-made screen is seen.
        self.is_held = False
        self.painter = Painter(look)
        self.size = Size(*connection.size)
        self.painter.reset(*self.size)
        self._connection, self._modern = connection, look.modern
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_resizing = False
        self._catching_up = False
        self._active = False
        self._mouse_on = False
        self._title = ""
        # The bell and changes of mode go with the next frame, since each write is a packet.
        self._codes = ""

    def write(self, data: str) -> None:
        """Textual's own escape codes are not sent: all that the client gets is made here."""
        _, *pieces = _MOVE.split(data)
        self.frames += bool(pieces)
        for row, column, line in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            runs = [(text, codes) for codes, text in _STYLED_TEXT.findall(line) if text]
            self.painter.put(int(column) - 1, int(row) - 1, runs, _style_of)

    def flush(self) -> None:
        """Send a frame. A client that is behind gets one later, with all that it missed."""
        if self.is_held or self._catching_up or not self._active:
            return
        if self._connection.congested:
            self._catching_up = True
            self.start(self._catch_up())
        else:
            self._write_after_codes(self.painter.frame())

    def take_new_size(self) -> bool:
        """Assume nothing of what the window shows. False if it is back at the size that it had."""
        if self.size == self._connection.size:
            self.painter.resend()
            return False
        self.size = Size(*self._connection.size)
        self.painter.reset(*self.size)
        return True

    async def ready_to_draw(self) -> None:
        """Whatever changes meanwhile is then drawn as one frame."""
        await self._connection.share.rest()
        await wait_for_turn()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run this until the app closes. A fault in it closes the app."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def ring(self) -> None:
        self._codes += "\a"

    def copy(self, text: str) -> None:
        """Ask the terminal to put this on its clipboard. Not every one will."""
        if self._modern:
            self._codes += f"\x1b]52;c;{b64encode(text.encode()).decode()}\x07"

    def set_title(self, title: str) -> None:
        if self._modern and title != self._title:
            self._title = title
            self._codes += f"\x1b]2;{title}\x07"

    def set_mouse(self, on: bool) -> None:
        if self._modern and on != self._mouse_on:
            self._mouse_on = on
            self._codes += _MOUSE[on]

    def start_application_mode(self) -> None:
        self._active = True
        self._codes = _ENTER + _SAVE_TITLE if self._modern else _ENTER
        self._connection.on_resize = self._resized

    def disable_input(self) -> None:
        self._connection.on_resize = None
        for task in self._tasks:
            task.cancel()

    def stop_application_mode(self) -> None:
        self.disable_input()
        self.set_mouse(False)
        if self._active:
            self._write_after_codes(_LEAVE + _RESTORE_TITLE if self._modern else _LEAVE)
        self._active = False

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._on_fault(error)

    def _write_after_codes(self, text: str) -> None:
        text, self._codes = self._codes + text, ""
        if text:
            self._connection.write(text)

    async def _catch_up(self) -> None:
        await self._connection.drain()
        self._catching_up = False
        self.flush()

    def _resized(self) -> None:
        """However many window changes come, lay the screen out only when they pause."""
        if not self._is_resizing:
            self._is_resizing = True
            self.start(self._resize())

    async def _resize(self) -> None:
        size = None
        while size != self._connection.size:
            size = self._connection.size
            await asyncio.sleep(_RESIZE_SECONDS)
        await self.ready_to_draw()
        self._is_resizing = False
        self._textual_app.post_message(Resized())
