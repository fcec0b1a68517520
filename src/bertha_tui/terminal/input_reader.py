"""A connection's input, one key, click or paste at a time."""

import asyncio
from collections import deque
from contextlib import suppress
from time import monotonic

from bertha_tui.terminal.key_parser import KeyParser
from bertha_tui.terminal.keys import Input, Paste
from bertha_tui.transport.connection import Connection

# A paste that the terminal did not mark has ended when nothing more comes for this long.
_PAUSE_SECONDS = 0.25


class InputReader:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._has_pty = connection.login.term is not None
        self._parser = self._new_parser()
        self._parsed: deque[Input] = deque()

    @property
    def has_input(self) -> bool:
        """Whether `read` has something that has already been typed."""
        return bool(self._parsed)

    async def read(self) -> Input | None:
        """The next input, or None once there will be no more. Cancelling it loses nothing."""
        connection = self._connection
        if self._parsed:
            await asyncio.sleep(0)  # Keys typed far ahead must not keep the others waiting.
        while not self._parsed:
            deadline = self._parser.deadline
            if deadline is not None and not await self._has_input_by(deadline):
                self._parsed.extend(self._parser.expire())
            elif data := await connection.read():
                self._parsed.extend(self._parser.feed(data, connection.arrival_time))
            else:
                return None
        if self._is_flooded:
            await self._skip_flood()
        await connection.share.rest()
        return None if connection.lost else self._parsed.popleft()

    @property
    def _is_flooded(self) -> bool:
        """Nobody types this far ahead at a terminal, so it is a paste, and too long a one."""
        ahead = len(self._parsed) + self._connection.unread
        is_unmarked = self._has_pty and not self._parser.in_paste
        return is_unmarked and ahead > self._connection.limits.paste_length

    async def _skip_flood(self) -> None:
        self._parser, self._parsed = self._new_parser(), deque([Paste(None, monotonic())])
        while await self._has_input_by(monotonic() + _PAUSE_SECONDS):
            await self._connection.read()

    async def _has_input_by(self, deadline: float) -> bool:
        if not self._connection.unread:
            with suppress(TimeoutError):
                async with asyncio.timeout(deadline - monotonic()):
                    await self._connection.wait_for_input()
        return self._connection.unread > 0

    def _new_parser(self) -> KeyParser:
        limits, term = self._connection.limits, self._connection.login.term or ""
        return KeyParser(limits.paste_length, has_pty=self._has_pty, term=term)
