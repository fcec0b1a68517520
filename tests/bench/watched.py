"""`bertha`, with a watch on its event loop: `watched REPORT serve ...`.

SIGUSR1 starts the watch, and the next one ends it and writes the longest stall, in seconds.
"""

import asyncio
import signal
import sys
from contextvars import Context
from pathlib import Path
from time import perf_counter

from bertha_tui.cli import main

BEAT_SECONDS = 0.005


class Watch:
    def __init__(self, report):
        self.report, self.timer = Path(report), None

    def switch(self):
        if self.timer:
            self.timer.cancel()
            self.timer = None
            self.report.write_text(f"{self.longest}\n")
        else:
            self.longest = 0
            self.beat(perf_counter())

    def beat(self, due):
        now = perf_counter()
        self.longest = max(self.longest, now - due)
        loop = asyncio.get_running_loop()
        self.timer = loop.call_later(BEAT_SECONDS, self.beat, now + BEAT_SECONDS)


if __name__ == "__main__":
    watch = Watch(sys.argv.pop(1))
    signal.signal(
        signal.SIGUSR1,
        lambda *_: asyncio.get_running_loop().call_soon_threadsafe(watch.switch, context=Context()),
    )
    main()
