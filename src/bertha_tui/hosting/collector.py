"""When the garbage collector runs. A full collection stops every table, so it is kept rare."""

import asyncio
import gc
from contextvars import Context

_QUIET_SECONDS = 5
# With no more connections than this, a full collection is too short to notice.
_FEW = 20


class Collector:
    """Only a full collection frees a closed app, so they are counted, and collected in batches."""

    def __init__(self) -> None:
        self._closed = 0
        self._timer: asyncio.TimerHandle | None = None
        gc.collect()
        gc.freeze()  # All that start-up imported is there for good, and need never be scanned.
        gc.set_threshold(20_000, 20, 100)

    def visit_ended(self, still_open: int) -> None:
        self._closed += 1
        if self._timer:
            self._timer.cancel()
        overdue = self._closed >= 2 * max(still_open, _FEW)
        if overdue or still_open <= _FEW:
            delay = 0 if overdue else _QUIET_SECONDS
            self._timer = asyncio.get_running_loop().call_later(
                delay, self._collect, context=Context()
            )

    def _collect(self) -> None:
        self._closed = 0
        gc.collect()
