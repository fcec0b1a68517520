"""A clock for the hub that moves only when a test moves it."""

import asyncio
from dataclasses import dataclass

from bertha_core.hub.clock import Clock

MINUTE, HOUR, DAY = 60, 3600, 86_400


@dataclass(eq=False)
class FakeTimer:
    due: float
    callback: object
    timers: set

    def cancel(self):
        self.timers.discard(self)


class FakeClock(Clock):
    def __init__(self):
        self.date, self.elapsed, self.timers = 1_781_524_800.0, 0.0, set()
        self._waits = {}

    def unix(self):
        return self.date

    def monotonic(self):
        return self.elapsed

    def call_later(self, seconds, callback):
        timer = FakeTimer(self.elapsed + seconds, callback, self.timers)
        if seconds > 0:
            self.timers.add(timer)
        else:
            callback()
        return timer

    async def wait(self, event, seconds):
        self._waits[task := asyncio.current_task()] = event
        try:
            await super().wait(event, seconds)
        finally:
            del self._waits[task]

    def holds(self, task):
        """Whether the task will do nothing until time passes or something wakes it."""
        return task in self._waits and not self._waits[task].is_set()

    def advance(self, seconds):
        """Jump ahead, and fire the timers that fall due on the way."""
        self.date += seconds
        self.elapsed += seconds
        for timer in sorted(self.timers, key=lambda timer: timer.due):
            if timer.due <= self.elapsed and timer in self.timers:
                timer.cancel()
                timer.callback()
