"""When the garbage collector runs. A collection stops every table, so on a busy server it is rare.

It can be, because play makes no cycles and a closed app takes itself apart.
"""

import asyncio
import gc
from contextvars import Context

_DELAY_SECONDS = 5
# With no more connections than this, a full collection is too short to notice.
_FEW = 20


class GcSchedule:
    """Collects the little garbage that connections leave, at times when that is cheap."""

    def __init__(self) -> None:
        self._is_due = False
        gc.collect()
        gc.freeze()  # All that start-up imported is there for good, and need never be scanned.
        gc.set_threshold(20_000, 10, 10)

    def connection_ended(self, still_open: int) -> None:
        if still_open <= _FEW and not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_later(_DELAY_SECONDS, self._collect, context=Context())

    def _collect(self) -> None:
        self._is_due = False
        gc.collect()
