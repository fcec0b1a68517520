"""The hub's one source of time. A test gives the hub a subclass that it moves by hand."""

import asyncio
import time
from collections.abc import Callable
from math import inf
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def unix(self) -> float:
        """The date and time, to show or to store. It can jump, so nothing waits on it."""
        return time.time()

    def monotonic(self) -> float:
        """Seconds from some moment in this run of the server. It never goes back."""
        return time.monotonic()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)

    async def sleep(self, seconds: float) -> None:
        await self.wait(asyncio.Event(), seconds)

    async def wait(self, event: asyncio.Event, seconds: float) -> None:
        """Wait for the event. If these seconds pass first, the clock sets it."""
        timer = None if seconds == inf else self.call_later(seconds, event.set)
        try:
            await event.wait()
        finally:
            if timer:
                timer.cancel()


SYSTEM_CLOCK = Clock()


class Uptime:
    """The seconds that the server has run, over all its starts.

    Tables keep their times in it, so a stored deadline does not count time that the server was
    down, and setting the machine's date moves none.
    """

    def __init__(self, clock: Clock, stored: float) -> None:
        self.at_start = stored
        self._clock = clock
        self._offset = stored - clock.monotonic()
        self._unix_offset = clock.unix() - stored

    def now(self) -> float:
        return self._clock.monotonic() + self._offset

    def as_unix(self, uptime: float) -> float:
        """The date that this moment has, if the server keeps running."""
        offset = self._clock.unix() - self.now()
        if abs(offset - self._unix_offset) > 1:  # Less is jitter, which must not change a view.
            self._unix_offset = offset
        return round(uptime + self._unix_offset, 3)
