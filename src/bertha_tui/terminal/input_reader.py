"""A connection's input, one key, click or paste at a time."""

import asyncio
from collections import deque
from contextlib import suppress
from time import monotonic

from bertha_core.hub.rate import Bucket
from bertha_tui.terminal.key_parser import KeyParser
from bertha_tui.terminal.keys import Input
from bertha_tui.transport.connection import Connection

# A flood of bytes is slowed to this many reads a second, even if it holds no key.
_READS_PER_SECOND = 100


class InputReader:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        has_pty = connection.login.term is not None
        self._parser = KeyParser(connection.limits.paste_length, eight_bit=has_pty)
        self._parsed: deque[Input] = deque()
        self._allowance = Bucket(3 * _READS_PER_SECOND, _READS_PER_SECOND)

    async def read(self) -> Input | None:
        """The next input, or None once there will be no more. Cancelling it loses nothing."""
        while not self._parsed:
            await self._allowance.wait()
            if await self._escape_stands_alone():
                self._parsed.extend(self._parser.expire())
            elif data := await self._connection.read():
                self._parsed.extend(self._parser.feed(data, self._connection.arrival_time))
            else:
                return None
        return None if self._connection.lost else self._parsed.popleft()

    async def _escape_stands_alone(self) -> bool:
        if (deadline := self._parser.deadline) is None:
            return False
        with suppress(TimeoutError):
            async with asyncio.timeout(deadline - monotonic()):
                await self._connection.wait_for_input()
        return not self._connection.has_input
