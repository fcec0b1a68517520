"""Lines in and lines out, with a pty or without one. It never sends an escape code."""

import codecs
import textwrap
from collections import deque
from collections.abc import Callable

from bertha_core.hub.rate import Bucket
from bertha_tui.text.editor import Editor, Signal, Typed
from bertha_tui.transport.connection import Connection

_NARROWEST = 20


class Console:
    def __init__(self, connection: Connection, on_key: Callable[[], None]) -> None:
        self.connection = connection
        self.has_pty = connection.login.term is not None
        self._on_key = on_key
        self._editor = Editor(connection.limits.paste_length)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._keys: deque[str] = deque()
        rate = connection.limits.requests_per_second
        self._rate = Bucket(2 * rate, rate)

    async def read(self) -> Typed:
        """Keys typed ahead are echoed only now, so each line shows above its own answer."""
        await self._rate.wait()
        while not self.connection.lost:
            await self.connection.drain()
            if (typed := self._edit()) is not None:
                return typed
            if data := await self.connection.read():
                self._keys.extend(self._decoder.decode(data))
            elif self._editor.line:  # A script's last line needs no ending.
                self._keys.append("\r")
            else:
                break
        return Signal.END

    def write(self, lines: list[str]) -> None:
        """A half-typed line is shown again below whatever interrupted it."""
        text = "".join(f"{line}\n" for line in lines)
        if text and self.has_pty:
            typing = self._editor.line
            text = ("\n" * bool(typing) + text + typing).replace("\n", "\r\n")
        if text:
            self.connection.write(text)

    def wrapped(self, text: str) -> list[str]:
        """Broken between words, where a terminal would break it in the middle of one."""
        if not self.has_pty:
            return [text]
        width = max(self.connection.size[0] - 1, _NARROWEST)
        return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)

    def ring(self) -> None:
        if self.has_pty:
            self.connection.write("\a")

    def _edit(self) -> Typed | None:
        typed = None
        while self._keys and typed is None:
            typed = self._editor.press(self._keys.popleft())
        # The second half of a CRLF echoes nothing, so it does not undo an "away".
        if echo := self._editor.take_echo():
            self._on_key()
            if self.has_pty:
                self.connection.write(echo)
        return typed
